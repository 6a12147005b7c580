import type { BodyId, PawnId, PlayerId } from "../../common/mod.ts";
import { ticksIn, type Turn } from "../../net/mod.ts";
import { findRoomSolver } from "../../physics/mod.ts";
import { JumpDetector } from "./jumps.ts";
import { type Blows, collideWithBodies, mayCollide } from "../contact/collisions.ts";
import { pawnLoadsOn } from "../contact/loads.ts";
import { applyPush } from "../contact/pushes.ts";
import { Lead } from "./lead.ts";
import type { PawnControls } from "../seam.ts";
import { partOf, type PawnState } from "../state.ts";
import { type Holder, Step } from "../step/step.ts";
import { stopsIn } from "../contact/stops.ts";
import { finishRide, inherit } from "./succession.ts";
import { bearWeights } from "../contact/weight.ts";

/** How often standbys are told of a ride that is being steered, since they could not run it again. */
const STEERED_CHECKPOINT = ticksIn(0.1);

/** Pressure that lets up for less than this is one crush. */
const CRUSH_PAUSE = ticksIn(0.5);

/** A pawn on the host. */
interface Kept extends Holder, Blows {
  lead: Lead;
  jumps?: JumpDetector;
  /** What host code last asked of it. */
  driven?: PawnControls;
  /** Whether host code has the jump button down, whatever `driven` has yet to deliver. */
  isJumpDown?: boolean;
  /** Whether its ride has been steered since standbys were last told. */
  wasSteered?: boolean;
  /** On a new host, until its player is back: the input frame that its ride has got to. */
  riddenTo?: number;
  /** What has pushed it aside in this tick's steps. */
  pressedBy?: Step["pressedBy"];
  /** The last tick on which it was being crushed. */
  crushedAt?: number;
}

/** On the host: every pawn's true state, stepped and published on each tick. */
export class PawnHost {
  readonly holders: Map<PawnId, Kept> = new Map();

  readonly #state: PawnState;
  /** The last frame that this peer played as a client. */
  #predictedFrame = 0;

  constructor(state: PawnState) {
    this.#state = state;
    const { net } = state;

    net.hook("frame", (turn) => {
      if (turn.role === "predict") this.#predictedFrame = turn.frame;
      const step = turn.role === "host" && this.stepFor(turn);
      if (step) this.#advance(step, turn.viewTick);
    });
    net.step("prepare", { host: () => this.#driveAll() });
    // In the tick of a player's return, so that its snapshot does not show it a ride that is over.
    net.step("prepare", { host: () => this.#finishRides((player) => net.lastFrame(player)) });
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
    bearWeights(state, (pawn) => {
      const holder = this.holders.get(pawn);
      return holder && state.motionOf(holder.parts).footing;
    });
    // After the bodies have moved, so that a pawn on a lift is published where the lift now is.
    net.step("simulate", {
      host: () => {
        state.islands?.report();
        const left = new Set(this.holders.keys());
        // From the bottom of each stack, for the same reason.
        const publish = (pawn: PawnId | null) => {
          if (pawn === null || !left.delete(pawn)) return;
          publish(this.holders.get(pawn)!.lead.carrier);
          this.publish(pawn, "set");
        };
        left.forEach(publish);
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
    const isOut = () =>
      (state.poses.sample(pawn)?.value.position.y ?? Infinity) < state.bodies.seam.fallLimit;

    if (how === "place") holder.lead = new Lead();
    const position = holder.lead.shown(state, info, motion, crush), wasOut = isOut();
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
    if (isOut() && !wasOut) state.fellOut.emit({ pawn });
    state.reports[how](pawn, { frame: player === null ? 0 : state.net.lastFrame(player), parts });
    if (holder.wasSteered && state.net.tick % STEERED_CHECKPOINT === 0) {
      state.reports.checkpoint(pawn);
      holder.wasSteered = false;
    }
  }

  noteCrush(pawn: PawnId, body: BodyId): void {
    const { net: { tick }, crushed } = this.#state, holder = this.holders.get(pawn)!;
    if (tick - (holder.crushedAt ?? -Infinity) > CRUSH_PAUSE) crushed.emit({ pawn, body });
    holder.crushedAt = tick;
  }

  #meetBodies(): void {
    const state = this.#state;
    pawnLoadsOn(state.bodies).clear();
    for (const push of state.pushes) applyPush(state, push);
    const solver = findRoomSolver(state.bodies)?.current;
    const stops = solver && stopsIn(solver, state.physics);

    for (const [pawn, holder] of this.holders) {
      const { lead, pressedBy } = holder;
      const position = lead.present(state, state.motionOf(holder.parts));
      holder.pressedBy = undefined;
      if (!mayCollide(state, position, holder)) continue;

      collideWithBodies(state, this.read(pawn)!, {
        tick: state.net.tick,
        position,
        ground: lead.ground,
        pressedBy,
        blows: holder,
        stops,
        news: {
          struck: (event) => state.struck.emit(event),
          crushed: (body) => this.noteCrush(pawn, body),
        },
      });
    }
    stops?.removeStale();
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

  /** Steps the pawns that no input frame does. */
  #driveAll(): void {
    const state = this.#state;

    for (const [pawn, holder] of this.holders) {
      if (state.rows.get(pawn)!.player !== null) continue;
      // The bodies have yet to move this tick.
      this.#advance(new Step(state, pawn, holder, undefined, holder.driven), state.net.tick - 1);
      holder.driven &&= { ...holder.driven, jump: holder.isJumpDown ? "held" : "up" };
    }
  }

  /** Takes up each pawn from the streams, on becoming the host; or lets them go, on ceasing to be. */
  #restore(): void {
    const state = this.#state;
    this.holders.clear();
    if (!state.net.isHost) return;

    for (const pawn of state.rows.ids()) {
      // The last host has told of any crush that is under way.
      const crushedAt = state.net.tick;
      this.holders.set(pawn, { ...inherit(state, pawn), lead: new Lead(), crushedAt });
    }
    this.#finishRides((player) => player === state.net.player ? this.#predictedFrame : 0);
  }

  /** `frameOf` gives the frame that a player has played up to, or 0 while that is not known. */
  #finishRides(frameOf: (player: PlayerId) => number): void {
    for (const [pawn, holder] of this.holders) {
      const { riddenTo } = holder;
      if (riddenTo === undefined) continue;

      const { player } = this.#state.rows.get(pawn)!, frame = player === null ? 0 : frameOf(player);
      if (frame === 0) continue;

      holder.riddenTo = undefined;
      finishRide(this.#state, pawn, holder, frame - riddenTo);
    }
  }
}
