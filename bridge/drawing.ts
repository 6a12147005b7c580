import { type PawnId, vec, type Vec3 } from "../common/mod.ts";
import { TICK_RATE } from "../net/mod.ts";
import type { Look, PawnView } from "./api.ts";
import { eyeHeight, socketOf } from "./geometry.ts";
import type { Prediction } from "./prediction.ts";
import type { PawnReading } from "./seam.ts";
import type { PawnState } from "./state.ts";

/** Ticks over which another player's velocity is judged. */
const VELOCITY_SPAN = 6;

/** How pawns are drawn on this peer: its own as predicted, and the others as interpolated. */
export class Drawing {
  /** Where this player last asked to look. It is drawn at once, between ticks too. */
  look: Look | undefined;

  readonly #state: PawnState;
  readonly #prediction: Prediction;
  readonly #read: (pawn: PawnId) => PawnReading | undefined;

  constructor(
    state: PawnState,
    prediction: Prediction,
    read: (pawn: PawnId) => PawnReading | undefined,
  ) {
    this.#state = state;
    this.#prediction = prediction;
    this.#read = read;
  }

  view(pawn: PawnId, out = blankView()): PawnView | undefined {
    const state = this.#state, info = state.rows.get(pawn), motion = this.#read(pawn)?.motion;
    const pose = pawn === this.#prediction.pawn
      ? { ...motion!, position: this.#prediction.position() }
      : state.poses.drawn(pawn);
    if (!info || !pose) return undefined;

    const { yaw, pitch } = (pawn === state.pawnOf(state.net.player) && this.look) || pose;
    out.yaw = yaw;
    out.pitch = pitch;
    out.mode = motion?.mode ?? pose.mode;
    vec.copy(pose.position, out.position);
    vec.copy(motion?.velocity ?? this.#seenVelocity(pawn), out.velocity);
    vec.copy(pose.position, out.eye).y += eyeHeight(info, out.mode, state.settings.character);
    return out;
  }

  socket(pawn: PawnId, name: string, out?: Vec3): Vec3 | undefined {
    const view = this.view(pawn);
    return view && vec.copy(socketOf(this.#state.rows.get(pawn)!, name, view), out);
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

function blankView(): PawnView {
  return { position: vec.of(), velocity: vec.of(), eye: vec.of(), yaw: 0, pitch: 0, mode: "" };
}
