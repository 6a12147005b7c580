// What a new host makes of a pawn. A standby's copy of the parts may be a second old, so a ride is
// brought up to date by running its own step again. No ride needs any code of its own for this.

import { type PawnId, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS, ticksIn } from "../../net/mod.ts";
import type { Parts, PawnState } from "../state.ts";
import { type Holder, Step } from "../step/step.ts";

/** The most ticks that a ride is run on by. It also bounds what a player gains by claiming more. */
const MOST_RIDDEN = ticksIn(10);

/** A pawn as a new host finds it. */
export interface Inheritance extends Holder {
  /** The input frame that its ride has got to, if it is on one. */
  readonly riddenTo?: number;
}

/** A pawn's parts, from its last report, the tables, and the more recent pose that this peer drew. */
export function inherit(state: PawnState, pawn: PawnId): Inheritance {
  const report = state.reports.sample(pawn), seen = state.poses.sample(pawn);
  const holder = { parts: report?.value.parts ?? state.partsField.initial };
  const step = new Step(state, pawn, holder);
  const agreeWithTables = () => state.activities.forEach((activity) => activity.restore(step));

  agreeWithTables();
  const age = (seen?.tick ?? -1) - (report?.tick ?? -1);
  if (step.riding === null || !report) {
    if (seen && age > 0 && !step.motion.footing) step.move({ position: seen.value.position });
    return holder;
  }

  const { parts, ticks } = rideOn(state, pawn, holder.parts, report.tick, age);
  holder.parts = parts;
  agreeWithTables();

  // The ride ran without the player's input, which the pose has had.
  if (age > 0) step.move({ position: seen!.value.position, ...seenVelocity(state, pawn) });
  return { parts: holder.parts, riddenTo: report.value.frame + ticks };
}

/**
 * Ends a ride that ran out in the `frames` that its owner played while the room had no host. The
 * owner has heard it end, and that cannot be unsaid. Any other ride goes on from where it was seen.
 */
export function finishRide(state: PawnState, pawn: PawnId, holder: Holder, frames: number): void {
  const { parts, hasEnded } = rideOn(state, pawn, holder.parts, state.net.tick, frames);
  if (!hasEnded) return;

  holder.parts = parts;
  new Step(state, pawn, holder).ride();
}

/** Replays a pawn's ride with no input, for `most` ticks, or up to the tick that would end it. */
function rideOn(
  state: PawnState,
  pawn: PawnId,
  parts: Parts,
  fromTick: number,
  most: number,
): { parts: Parts; ticks: number; hasEnded: boolean } {
  let ticks = 0;
  for (; ticks < Math.min(most, MOST_RIDDEN); ticks++) {
    const trial = { parts };
    const step = new Step(state, pawn, trial, {
      role: "replay",
      vetted: true,
      frame: 0,
      viewTick: Math.min(fromTick + ticks, state.net.tick),
      read: (input) => input.neutral,
    });
    if (step.riding === null) break;

    step.ride();
    if (step.riding === null) return { parts, ticks, hasEnded: true };
    parts = trial.parts;
  }
  return { parts, ticks, hasEnded: false };
}

/** By its last two poses, unless it was teleported between them. */
function seenVelocity({ poses }: PawnState, pawn: PawnId): { velocity?: Vec3 } {
  const seen = poses.sample(pawn)!, earlier = poses.sample(pawn, seen.tick - 1);
  if (earlier?.generation !== seen.generation) return {};

  const travel = vec.subtract(seen.value.position, earlier.value.position);
  return { velocity: vec.scale(travel, 1 / ((seen.tick - earlier.tick) * TICK_SECONDS)) };
}
