import { describe, type PawnId, type Pose, type Quat, quat } from "../../common/mod.ts";
import { RopekitError, rule, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_RATE } from "../../net/mod.ts";
import type { PawnView } from "../api.ts";
import type { Look, PawnInfo } from "../pawn.ts";
import { Eye } from "./eye.ts";
import { eyeHeight, socketOf, turned } from "../step/geometry.ts";
import type { Prediction } from "./prediction.ts";
import type { PawnReading } from "../seam.ts";
import type { PawnState } from "../state.ts";

/** Ticks over which another player's velocity is judged. */
const VELOCITY_SPAN = 6;

/** How pawns are drawn on this peer: its own as predicted, and the others as interpolated. */
export class PawnDrawing {
  /** Where this player last asked to look. It is drawn at once, between ticks too. */
  look: Look | undefined;
  /** Features that draw some pawns away from the delayed clock. The first to answer decides. */
  readonly shifts: ((pawn: PawnId, usual: Vec3) => Vec3 | undefined)[] = [];

  readonly #state: PawnState;
  readonly #prediction: Prediction;
  readonly #read: (pawn: PawnId) => PawnReading | undefined;
  readonly #eyes = new Map<PawnId, Eye>();
  /** Poses in the pawn's frame that stand in for the declared offsets, by socket. */
  readonly #posed = new Map<PawnId, Map<string, Pose>>();

  constructor(
    state: PawnState,
    prediction: Prediction,
    read: (pawn: PawnId) => PawnReading | undefined,
  ) {
    this.#state = state;
    this.#prediction = prediction;
    this.#read = read;

    state.rows.mirror((pawn, row) => {
      if (row) return;
      this.#eyes.delete(pawn);
      this.#posed.delete(pawn);
    });
  }

  view(pawn: PawnId, out = blankView()): PawnView | undefined {
    const state = this.#state, info = state.rows.get(pawn);
    if (!info) return undefined;

    const motion = this.#read(pawn)?.motion;
    const pose = pawn === this.#prediction.pawn
      ? { ...motion!, position: this.#prediction.position() }
      : state.poses.drawn(pawn);
    if (!pose) return undefined;

    const { yaw, pitch } = (pawn === state.pawnOf(state.net.player) && this.look) || pose;
    out.yaw = yaw;
    out.pitch = pitch;
    out.mode = motion?.mode ?? pose.mode;
    vec.copy(vec.add(pose.position, this.shiftOf(pawn)), out.position);
    vec.copy(motion?.velocity ?? this.#seenVelocity(pawn), out.velocity);
    vec.copy(out.position, out.eye).y += this.#eyeHeight(pawn, info, out);
    return out;
  }

  shiftOf(pawn: PawnId): Vec3 {
    if (this.#state.net.isHost || pawn === this.#prediction.pawn) return vec.ZERO;

    for (const shift of this.shifts) {
      const usual = this.#state.poses.drawn(pawn), by = usual && shift(pawn, usual.position);
      if (by) return by;
    }
    return vec.ZERO;
  }

  socket(pawn: PawnId, name: string, out?: Vec3): Vec3 | undefined {
    const view = this.view(pawn), offset = this.#posed.get(pawn)?.get(name)?.position;
    if (!view) return undefined;

    const place = offset
      ? vec.add(view.position, turned(offset, view.yaw))
      : socketOf(this.#state.rows.get(pawn)!, name, view);
    return vec.copy(place, out);
  }

  socketRotation(pawn: PawnId, name: string, out?: Quat): Quat | undefined {
    const view = this.view(pawn), turn = this.#posed.get(pawn)?.get(name)?.rotation;
    return view && quat.copy(quat.multiply(facing(view.yaw), turn ?? quat.IDENTITY), out);
  }

  poseSocket(pawn: PawnId, name: string, given: Vec3 | null, givenRotation?: Quat): void {
    const rotation = rule.optional(rule.rotation())(givenRotation, "pawns.poseSocket(rotation)");
    const position = rule.nullable(rule.vector({ unit: "m" }))(given, "pawns.poseSocket(position)");
    // A model may outlive its pawn by a frame, so a stale id is no error here.
    const view = this.view(pawn);
    if (!view) return;

    const names = this.#state.rows.get(pawn)!.sockets.map((socket) => socket.name);
    if (!names.includes(name)) {
      throw new RopekitError(
        "invalid-value",
        `pawns.poseSocket: pawn ${pawn} has no socket ${describe(name)}. Its sockets are: ${
          names.join(", ")
        }.`,
      );
    }

    const poses = this.#posed.get(pawn) ?? new Map<string, Pose>();
    this.#posed.set(pawn, poses);
    if (!position) return void poses.delete(name);
    poses.set(name, {
      position: turned(vec.subtract(position, view.position), -view.yaw),
      rotation: rotation ? quat.multiply(facing(-view.yaw), rotation) : quat.IDENTITY,
    });
  }

  #eyeHeight(pawn: PawnId, info: PawnInfo, { position, mode }: PawnView): number {
    const { net, poses, settings: { character } } = this.#state;
    const eye = this.#eyes.get(pawn) ?? new Eye();
    this.#eyes.set(pawn, eye);

    return eye.follow({
      time: net.time,
      feet: position.y,
      height: eyeHeight(info, mode, character),
      isGrounded: mode === "walking" || mode === "crouching",
      generation: pawn === this.#prediction.pawn
        ? this.#prediction.generation
        : poses.sample(pawn, net.tick)?.generation,
    }, character.stepHeight);
  }

  #seenVelocity(pawn: PawnId): Vec3 {
    const { poses, net: { drawTick, tick } } = this.#state;
    const then = drawTick - VELOCITY_SPAN;
    if (poses.sample(pawn, then)?.generation !== poses.sample(pawn, tick)?.generation) {
      return vec.ZERO;
    }

    const travel = vec.subtract(poses.at(pawn, drawTick)!.position, poses.at(pawn, then)!.position);
    return vec.scale(travel, TICK_RATE / VELOCITY_SPAN);
  }
}

function facing(yaw: number): Quat {
  return quat.fromAxisAngle(vec.UP, yaw);
}

function blankView(): PawnView {
  return { position: vec.of(), velocity: vec.of(), eye: vec.of(), yaw: 0, pitch: 0, mode: "" };
}
