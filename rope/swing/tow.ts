// Drawing a hooked body toward a pawn.

import { type BodyId, clamp, vec, type Vec3 } from "../../common/mod.ts";
import type { PawnStep } from "../../bridge/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import { lengthOfRoute } from "../path/polyline.ts";

/** The hardest that a line speeds a body up or slows it, in m/s². */
const MAX_ACCELERATION = 60;

/** Near the pawn a body slows, closing this share of what is left each second. */
const ARRIVAL_RATE = 6;

/** A body this near to the end of its tow, in metres, is left alone, so that it can rest. */
const SETTLED = 0.1;

/** Pulls a body along its line for one step, until its centre is `nearest` metres from the hand. */
export function tow(
  bodies: Bodies,
  step: PawnStep,
  body: BodyId,
  /** The line's bends, and then the hand. */
  route: readonly Vec3[],
  limits: { readonly speed: number; readonly nearest: number },
): void {
  // At its centre: a pull at the hook would spin a light body wildly.
  const centre = bodies.seam.present(body)!.position, way = vec.subtract(route[0], centre);
  const left = lengthOfRoute([centre, ...route]) - limits.nearest, inward = vec.normalize(way);
  // A pawn cannot lift what it stands on.
  if (left < SETTLED || step.motion.footing?.body === body) return;

  const wanted = Math.min(limits.speed, left * ARRIVAL_RATE),
    most = MAX_ACCELERATION * step.seconds;
  const change = clamp(wanted - vec.dot(bodies.motion(body)!.linear, inward), -most, most);
  step.pushBody(body, vec.scale(inward, change * bodies.get(body)!.mass), centre);
}
