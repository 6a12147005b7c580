// The rules that hold for a pawn on any rope. The host and the pawn's owner share them.

import { type Log, type PawnId, type RopeId, vec, type Vec3 } from "../../common/mod.ts";
import type { PawnReading, PawnStep } from "../../bridge/mod.ts";
import { TICK_RATE, ticksIn } from "../../net/mod.ts";
import type { Anchor } from "../places.ts";
import { LONGEST_GLIDE } from "../state.ts";
import type { RiderPreset } from "./preset.ts";

/** A pawn this near to where it was sent, in metres, got there. Positions are rounded to 0.12 mm. */
export const ARRIVED = 0.0005;

/** Ticks over which an anchor's velocity is judged, to keep the rounding of poses out of it. */
const ANCHOR_SPAN = 6;

/** Every reason for which a request to get onto a rope may be refused. */
export const BOARDING_REASONS = [
  "invalid-target",
  "wrong-preset",
  "invalid-anchor",
  "already-riding",
  "already-held",
  "out-of-reach",
  "no-line-of-sight",
] as const;

/** Why a pawn cannot start a ride, whatever the rope. */
export function riderRefusal(
  pawn: PawnReading,
  preset: RiderPreset,
): "already-riding" | "already-held" | undefined {
  if (pawn.riding !== null) return "already-riding";
  if (pawn.isLaden && !preset.mountLaden) return "already-held";
}

/** Whether an end can take a pawn's weight: it is tied, and not to that same pawn. */
export function canBear(anchor: Anchor, pawn: PawnId): boolean {
  return anchor.kind !== "free" && !(anchor.kind === "pawn" && anchor.pawn === pawn);
}

/** How fast an anchor was moving on a recent tick, in m/s. */
export function anchorVelocity(anchorAt: (tick: number) => Vec3 | undefined, tick: number): Vec3 {
  const now = anchorAt(tick), earlier = anchorAt(tick - ANCHOR_SPAN);
  if (!now || !earlier) return vec.ZERO;

  // One that moves on covers about as much ground in each half of that time. One that jumped does not.
  const middle = anchorAt(tick - ANCHOR_SPAN / 2) ?? now;
  const hasJumped = vec.distance(middle, vec.lerp(earlier, now, 0.5)) > LONGEST_GLIDE / 2;
  return hasJumped ? vec.ZERO : vec.scale(vec.subtract(now, earlier), TICK_RATE / ANCHOR_SPAN);
}

/** Where a rider at `position` holds the rope. */
export function handAt(position: Vec3, preset: RiderPreset): Vec3 {
  return vec.addScaled(position, vec.UP, preset.hang);
}

/** What a rider who leaves as it meant to leaves with. */
export function exitVelocity(velocity: Vec3, preset: RiderPreset): Vec3 {
  return vec.addScaled(vec.scale(velocity, preset.exitScale), vec.UP, preset.exitKick);
}

/** Whether so many stalled ticks in a row end the ride. If they do, the host warns. */
export function isStuck(
  log: Log,
  step: PawnStep,
  rope: RopeId | null,
  stalledTicks: number,
  preset: RiderPreset,
): boolean {
  if (stalledTicks < ticksIn(preset.stuckTime)) return false;

  if (step.role === "host") {
    log.warn(
      `stuck ${step.pawn} ${rope}`,
      `Pawn ${step.pawn} made no progress on rope ${rope} for ${preset.stuckTime} s, and was ` +
        `dismounted. Something is in its way, or the bridge "${step.info.bridge}" ignores rides.`,
    );
  }
  return true;
}
