// Standing on a body. A pawn that has a footing is carried by it, and its velocity is relative to it.

import { type BodyId, pose, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_RATE } from "../../net/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { PawnMotion, PawnStep } from "../seam.ts";

/** Ticks over which a footing's velocity is judged. A long span keeps the rounding of poses out of it. */
const GROUND_SPAN = 12;

/** A footing slower than this, in m/s, is taken to be still. */
const STILL_GROUND = 0.25;

type Footing = PawnMotion["footing"];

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
  const now = footing && bodies.seam.poseAt(footing.body, tick);
  const before = footing && bodies.seam.poseAt(footing.body, tick - GROUND_SPAN);
  if (!now || !before) return vec.ZERO;

  const travel = vec.subtract(
    pose.toWorld(now, footing.local),
    pose.toWorld(before, footing.local),
  );
  const velocity = vec.scale(travel, TICK_RATE / GROUND_SPAN);
  return vec.length(velocity) < STILL_GROUND ? vec.ZERO : velocity;
}
