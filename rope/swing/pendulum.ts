// A point on a line that can pull but not push. It knows no pawn, no rope and no level.

import { vec, type Vec3 } from "../../common/mod.ts";

/** A bob, relative to its pivot. */
export interface Bob {
  readonly offset: Vec3;
  readonly velocity: Vec3;
}

/**
 * One step of RATTLE (Andersen, 1983): velocity Verlet, with the line's pull taken along the line as
 * it lay when the step began. It is symplectic, so a taut swing neither gains nor loses energy. A
 * slack line that snaps taut does not bounce. The bob must start within `radius`.
 */
export function swing(
  bob: Bob,
  radius: number,
  acceleration: Vec3,
  seconds: number,
): Bob & { readonly isTaut: boolean } {
  const coasting = vec.addScaled(bob.velocity, acceleration, seconds / 2);
  const free = vec.addScaled(bob.offset, coasting, seconds);
  const excess = vec.dot(free, free) - radius * radius;
  if (excess <= 0) {
    const velocity = vec.addScaled(coasting, acceleration, seconds / 2);
    return { offset: free, velocity, isTaut: false };
  }

  // |free - pull · outward| = radius. A step too long for the circle has no root, and is drawn in.
  const outward = vec.normalize(bob.offset), along = vec.dot(free, outward);
  const offset = along > 0 && along * along >= excess
    ? vec.addScaled(free, outward, Math.sqrt(along * along - excess) - along)
    : vec.limit(free, radius);

  const mean = vec.scale(vec.subtract(offset, bob.offset), 1 / seconds);
  const velocity = vec.addScaled(mean, acceleration, seconds / 2);
  return { offset, velocity: without(velocity, vec.normalize(offset)), isTaut: true };
}

/** A vector, less any part of it that goes along a unit `direction`. What goes against it stays. */
export function without(vector: Vec3, direction: Vec3): Vec3 {
  return vec.addScaled(vector, direction, -Math.max(0, vec.dot(vector, direction)));
}
