import { vec } from "../../../common/mod.ts";
import type { HaulContext } from "../context.ts";

/** What a weightless load is dragged at, in times the `haulSpeed`. */
const LIGHT_PACE = 3;

/** In m/s: how fast a load of so many kg follows a pawn that walks away with its rope. */
export function draggingSpeed(
  { physics, settings: { haulSpeed, strength } }: HaulContext,
  mass: number,
): number {
  const burden = mass * vec.length(physics.gravity) / (strength + 1);
  return haulSpeed * Math.max(1, LIGHT_PACE * (1 - 2 * burden));
}
