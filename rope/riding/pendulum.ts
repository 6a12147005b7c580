// The one constraint on a pawn: a line that can pull but not push. Swings, grapples and roped pawns
// all move freely for a step, and are then held by it. It knows no pawn, no rope and no level.

import { vec, type Vec3 } from "../../common/mod.ts";

/** A bob, relative to its pivot. */
export interface Bob {
  readonly offset: Vec3;
  readonly velocity: Vec3;
}

/** Where a bob would be after a step, with no line. */
export function coast({ offset, velocity }: Bob, acceleration: Vec3, seconds: number): Bob {
  const mean = vec.addScaled(velocity, acceleration, seconds / 2);
  return {
    offset: vec.addScaled(offset, mean, seconds),
    velocity: vec.addScaled(velocity, acceleration, seconds),
  };
}

/**
 * Holds a bob that has gone from `start` to `free`, as RATTLE does (Andersen, 1983): the line's pull
 * is taken along the line as it lay when the step began. That is symplectic, so a taut swing neither
 * gains nor loses energy. A slack line that snaps taut does not bounce. A bob that started beyond
 * `length` gets no farther; drawing it in is no part of its momentum, and is left to the caller.
 */
export function holdBob(
  start: Vec3,
  free: Bob,
  length: number,
  seconds: number,
): Bob & { readonly isTaut: boolean } {
  const radius = Math.max(length, vec.length(start));
  const excess = vec.dot(free.offset, free.offset) - radius * radius;
  if (excess <= 0) return { ...free, isTaut: false };

  // |free - pull · outward| = radius. A step too long for the circle has no root, and is drawn in.
  const outward = vec.normalize(start), along = vec.dot(free.offset, outward);
  const offset = along > 0 && along * along >= excess
    ? vec.addScaled(free.offset, outward, Math.sqrt(along * along - excess) - along)
    : vec.limit(free.offset, radius);

  // The line stops it going outward, and gives it no speed inward.
  const pulled = vec.addScaled(free.velocity, vec.subtract(offset, free.offset), 1 / seconds);
  const radial = vec.normalize(offset), kept = Math.min(0, vec.dot(free.velocity, radial));
  const velocity = vec.addScaled(pulled, radial, kept - vec.dot(pulled, radial));
  return { offset, velocity, isTaut: true };
}

/** A vector, less any part of it that goes along a unit `direction`. What goes against it stays. */
export function without(vector: Vec3, direction: Vec3): Vec3 {
  return vec.addScaled(vector, direction, -Math.max(0, vec.dot(vector, direction)));
}
