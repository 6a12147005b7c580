// On the host: a rope that snaps taut on a pawn in the air. That pawn's step has stopped it as if the
// far end were fixed, which took the speed u from it. An inelastic impulse J along the rope gives
//
//   J = u / (1/m₁ + c²/m₂)
//
// where c is the share of the rope's direction that the partner is free to move along: the ground
// takes any part that points down, and a braced partner has c = 0. The partner gains c·J/m₂.

import { type RopeId, vec, type Vec3 } from "../../../common/mod.ts";
import { TICK_SECONDS } from "../../../net/mod.ts";
import type { HaulContext } from "../context.ts";
import { isMovable } from "../pawn/posture.ts";
import type { Roped } from "../pawn/roped.ts";
import type { Chains } from "./chains.ts";
import { farOf, isPawnEnd, type PawnEnd } from "./span.ts";

/** In m/s: less than this in one tick is the steady pull of a hang or a swing. */
const LEAST_JOLT = 1;

/** Passes a pawn's `jolt` on along the rope that gave it, and returns that rope's tension in N. */
export function jerk(
  { pawns }: HaulContext,
  roped: Roped,
  chains: Chains,
  ends: readonly PawnEnd[],
  jolt: Vec3,
): { rope: RopeId; tension: number } | undefined {
  const lost = vec.length(jolt);
  if (lost < LEAST_JOLT) return undefined;

  const fit = ({ inward, span }: PawnEnd) => vec.dot(jolt, inward) / lost - Math.max(0, span.slack);
  const near = ends.reduce((best, end) => fit(end) > fit(best) ? end : best), far = farOf(near);
  const { span, anchor: { pawn } } = near, { mass } = pawns.get(pawn)!;
  if (span.load) return undefined;

  function push({ anchor }: PawnEnd, change: Vec3): void {
    pawns.seam.edit(anchor.pawn, (step) => {
      step.follow(step.motion.position, vec.add(step.motion.velocity, change));
    });
  }

  let impulse = mass * lost;
  if (isPawnEnd(far)) {
    const other = pawns.seam.read(far.anchor.pawn)!;
    const { isFooted, isBraced } = roped.postureOf(other.pawn);
    // Two in flight have shared their momentum in their own steps.
    if (isFooted && !isBraced && isMovable(other)) {
      const way = { ...far.inward, y: Math.max(0, far.inward.y) };
      impulse = lost / (1 / mass + vec.dot(way, way) / other.info.mass);
      push(far, vec.scale(way, impulse / other.info.mass));
      // A leash does not move with the partner, and would only take this back as a second jolt.
      if (chains.isFree(span)) push(near, vec.scale(near.inward, impulse / mass - lost));
    }
  }
  return { rope: span.rope, tension: impulse / TICK_SECONDS };
}
