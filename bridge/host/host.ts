import type { BodyId, PawnId, PlayerId, Vec3 } from "../../common/mod.ts";
import { ticksIn, type Turn } from "../../net/mod.ts";
import { findRoomSolver } from "../../physics/mod.ts";
import { JumpDetector } from "./jumps.ts";
import { Kept } from "./kept.ts";
import { collideWithBodies, mayCollide } from "../contact/collisions.ts";
import { pawnLoadsOn } from "../contact/loads.ts";
import { applyPush } from "../contact/pushes.ts";
import { Lead } from "./lead.ts";
import { partOf, type PawnState } from "../state.ts";
import { Step } from "../step/step.ts";
import { type Stops, stopsIn } from "../contact/stops.ts";
import { finishRide, inherit } from "./succession.ts";
import { bearWeights } from "../contact/weight.ts";

/** How often standbys are told of a ride that is being steered, since they could not run it again. */
const STEERED_CHECKPOINT = ticksIn(0.1);

/** Pressure that lets up for less than this is one crush. */
const CRUSH_PAUSE = ticksIn(0.5);

/** On the host: every pawn's true state, stepped and published on each tick. */
export class PawnHost {
  readonly holders: Map<PawnId, Kept> = new Map();

  readonly #state: PawnState;
  /** The last frame that this peer played as a client. */
  #predictedFrame = 0;
  #round = 0;

  constructor(state: PawnState) {
    this.#state = state;
    const { net } = state;

    net.hook("frame", (turn) => {
      if (turn.role === "predict") this.#predictedFrame = turn.frame;
      const step = turn.role === "host" && this.stepFor(turn);
      if (step) this.#advance(step, turn.viewTick);
    });
    const drive = this.#drive.bind(this);
    net.step("prepare", { host: () => this.holders.forEach(drive) });
    // In the tick of a player's return, so that its snapshot does not show it a ride that is over.
    const catchUp = this.#finishRide.bind(this, (player) => net.lastFrame(player));
    net.step("prepare", { host: () => this.holders.forEach(catchUp) });
    state.presentOf = (pawn) => {
      const holder = this.holders.get(pawn);
      if (!holder) return undefined;
      const { lead } = holder, motion = state.motionOf(holder.parts);
      return { ...motion, position: lead.present(state, motion), carrier: lead.carrier };
    };
    // Not in `start`, where contacts note how bodies were moving of their own accord.
    let isDue = false;
    state.bodies.seam.substep({
      start: () => void (isDue = true),
      before: () => {
        if (isDue) this.#meetBodies();
        isDue = false;
      },
    });
    net.step("finish", { host: () => void (state.pushes.length = 0) });
    bearWeights(state, this.holders);
    // After the bodies have moved, so that a pawn on a lift is published where the lift now is.
    net.step("simulate", {
      host: () => {
        state.islands?.report();
        this.#round++;
        this.holders.forEach(this.#publishInTurn);
      },
    });
    net.hook("resync", () => this.#restore());
    state.reports.saveFrom((pawn) => {
      const { parts } = this.holders.get(pawn)!, isPlayed = state.rows.get(pawn)!.player !== null;
      // Whoever takes a saved pawn counts its frames from the start.
      return {
        frame: 0,
        parts: isPlayed ? state.facing.toSave(pawn, parts, state.motionOf(parts)) : parts,
      };
    });
    net.viewpoint((player) => {
      const pawn = state.pawnOf(player);
      return pawn === null ? undefined : state.poses.sample(pawn)?.value.position;
    });
  }

  stepFor(turn: Turn): Step | undefined {
    const pawn = this.#state.pawnOf(turn.player), holder = pawn !== null && this.holders.get(pawn);
    return holder ? new Step(this.#state, pawn, holder, turn) : undefined;
  }

  read(pawn: PawnId): Step | undefined {
    const holder = this.holders.get(pawn);
    return holder && new Step(this.#state, pawn, holder);
  }

  publish(pawn: PawnId, how: "set" | "place"): void {
    const state = this.#state, holder = this.holders.get(pawn);
    if (!holder) return;

    const { parts } = holder, motion = state.motionOf(parts), { yaw, pitch, mode } = motion;
    const info = state.rows.get(pawn)!, { player } = info, crush = partOf(parts, state.crush);

    if (how === "place") holder.lead = new Lead();
    const position = holder.lead.shown(state, info, motion, crush), wasOut = this.#isOut(pawn);
    const { carrier } = holder.lead;
    if (crush) this.noteCrush(pawn, crush.body);
    const hasJumped = (holder.jumps ??= new JumpDetector()).moveTo(position);
    state.poses[hasJumped || holder.lead.hasJumped ? "place" : how](pawn, {
      position,
      yaw,
      pitch,
      mode,
      carrier,
    });
    if (this.#isOut(pawn) && !wasOut) state.fellOut.emit({ pawn });
    state.reports[how](pawn, { frame: player === null ? 0 : state.net.lastFrame(player), parts });
    if (holder.wasSteered && state.net.tick % STEERED_CHECKPOINT === 0) {
      state.reports.checkpoint(pawn);
      holder.wasSteered = false;
    }
  }

  noteCrush(pawn: PawnId, body: BodyId): void {
    const { net: { tick }, crushed } = this.#state, holder = this.holders.get(pawn)!;
    if (tick - holder.crushedAt > CRUSH_PAUSE) crushed.emit({ pawn, body });
    holder.crushedAt = tick;
  }

  /** From the bottom of each stack, so that a pawn is published where its carrier now is. */
  readonly #publishInTurn = (holder: Kept | undefined, pawn: PawnId): void => {
    if (!holder || holder.round === this.#round) return;
    holder.round = this.#round;

    const { carrier } = holder.lead;
    if (carrier !== null) this.#publishInTurn(this.holders.get(carrier), carrier);
    this.publish(pawn, "set");
  };

  #isOut(pawn: PawnId): boolean {
    const { poses, bodies } = this.#state, shown = poses.sample(pawn);
    return shown !== undefined && shown.value.position.y < bodies.seam.fallLimit;
  }

  #meetBodies(): void {
    const state = this.#state, loads = pawnLoadsOn(state.bodies);
    if (loads.size > 0) loads.clear();
    for (let index = 0; index < state.pushes.length; index++) applyPush(state, state.pushes[index]);

    this.holders.forEach(this.#meet);
    this.#stops?.removeStale();
  }

  readonly #meet = (holder: Kept, pawn: PawnId): void => {
    const position = holder.lead.present(this.#state, this.#state.motionOf(holder.parts));
    if (mayCollide(this.#state, position, holder)) this.#collide(pawn, holder, position);
    holder.pressedBy = undefined;
  };

  #collide(pawn: PawnId, holder: Kept, position: Vec3): void {
    const state = this.#state;
    collideWithBodies(state, this.read(pawn)!, {
      tick: state.net.tick,
      position,
      ground: holder.lead.ground,
      pressedBy: holder.pressedBy,
      blows: holder,
      stops: this.#stops,
      news: {
        struck: (event) => state.struck.emit(event),
        crushed: (body) => this.noteCrush(pawn, body),
      },
    });
  }

  get #stops(): Stops | undefined {
    const { bodies, physics } = this.#state, solver = findRoomSolver(bodies)?.current;
    return solver && stopsIn(solver, physics);
  }

  #advance(step: Step, seenTick: number): void {
    const holder = this.holders.get(step.pawn)!;
    holder.lead.viewTick = seenTick;
    step.advance();
    holder.lead.spend(step.carriedBy);
    holder.jumps?.noteStep(step.motion.velocity);
    holder.pressedBy ??= step.pressedBy;
    holder.wasSteered ||= step.wasSteered;
  }

  /** Steps a pawn, if no input frame does. */
  #drive(holder: Kept, pawn: PawnId): void {
    const state = this.#state;
    if (state.rows.get(pawn)!.player !== null) return;

    // The bodies have yet to move this tick.
    this.#advance(new Step(state, pawn, holder, undefined, holder.driven), state.net.tick - 1);
    holder.driven &&= { ...holder.driven, jump: holder.isJumpDown ? "held" : "up" };
  }

  /** Takes up each pawn from the streams, on becoming the host; or lets them go, on ceasing to be. */
  #restore(): void {
    const state = this.#state;
    this.holders.clear();
    if (!state.net.isHost) return;

    for (const pawn of state.rows.ids()) {
      // The last host has told of any crush that is under way.
      const { parts, riddenTo } = inherit(state, pawn), crushedAt = state.net.tick;
      this.holders.set(pawn, Object.assign(new Kept(parts), { riddenTo, crushedAt }));
    }
    const frameOf = (player: PlayerId) => player === state.net.player ? this.#predictedFrame : 0;
    this.holders.forEach(this.#finishRide.bind(this, frameOf));
  }

  /** `frameOf` gives the frame that a player has played up to, or 0 while that is not known. */
  #finishRide(frameOf: (player: PlayerId) => number, holder: Kept, pawn: PawnId): void {
    const { riddenTo } = holder;
    if (riddenTo === undefined) return;

    const { player } = this.#state.rows.get(pawn)!, frame = player === null ? 0 : frameOf(player);
    if (frame === 0) return;

    holder.riddenTo = undefined;
    finishRide(this.#state, pawn, holder, frame - riddenTo);
  }
}
