// Standing on a body. A pawn that has a footing is carried by it, and its velocity is relative to it.

import { type BodyId, pose, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_RATE } from "../../net/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { PawnMotion, PawnStep } from "../seam.ts";

/** Ticks over which a footing's velocity is judged. A long span keeps the rounding of poses out of it. */
const GROUND_SPAN = 12;

/** A footing slower than this, in m/s, is taken to be still. */
const STILL_GROUND = 0.25;

/** A footing whose velocity changes by more than this within the span, in m/s, was teleported. */
const JUMP = 8;

/** A pawn stands on what is within this many metres below it, on a slope of up to 45 degrees. */
export const FOOTING_REACH = 0.05, WALKABLE = 0.7;

type Footing = PawnMotion["footing"];

/** What carries a pawn: a body, or another pawn. */
export type Mount = NonNullable<Footing | PawnMotion["carrier"]>;

/** What a pawn stands on: a body, or with `null` the level. */
export interface Support {
  readonly body: BodyId | null;
}

/** The footing and the velocity of a pawn whose step from `from` ends on `support`, or in the air. */
export function settleOn(
  bodies: Bodies,
  step: PawnStep,
  from: Vec3,
  { position, velocity }: Pick<PawnMotion, "position" | "velocity">,
  support: Support | null,
): Pick<PawnMotion, "footing" | "velocity"> {
  const before = step.motion.footing, body = support?.body ?? null;
  // Standing still must not creep, as it would if the place were rounded afresh each tick.
  if (before?.body === body && vec.equal(position, from)) return { footing: before, velocity };

  const ground = body === null ? undefined : bodies.seam.poseAt(body, step.viewTick);
  const footing = ground ? { body: body!, local: pose.toLocal(ground, position) } : null;
  if (footing?.body === before?.body) return { footing, velocity };

  const change = vec.subtract(
    groundVelocity(bodies, before, step.viewTick),
    groundVelocity(bodies, footing, step.viewTick),
  );
  return { footing, velocity: vec.add(velocity, support ? { ...change, y: 0 } : change) };
}

function groundVelocity(bodies: Bodies, footing: Footing, tick: number): Vec3 {
  return velocityOver(tick, (then) => {
    const ground = footing && bodies.seam.poseAt(footing.body, then);
    return ground ? pose.toWorld(ground, footing.local) : undefined;
  });
}

/** The velocity of a place to stand, from where it has been. */
export function velocityOver(tick: number, placeAt: (tick: number) => Vec3 | undefined): Vec3 {
  const [now, between, before] = [0, 0.5, 1].map((share) => placeAt(tick - share * GROUND_SPAN));
  if (!now || !between || !before) return vec.ZERO;

  const late = vec.scale(vec.subtract(now, between), 2 * TICK_RATE / GROUND_SPAN);
  const early = vec.scale(vec.subtract(between, before), 2 * TICK_RATE / GROUND_SPAN);
  const slower = vec.length(late) < vec.length(early) ? late : early;
  const velocity = vec.distance(late, early) > JUMP ? slower : vec.lerp(late, early, 0.5);
  return vec.length(velocity) < STILL_GROUND ? vec.ZERO : velocity;
}
