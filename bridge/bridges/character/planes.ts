import { vec, type Vec3 } from "../../../common/mod.ts";

/** Motion into a plane below this is rounding error. */
const SLACK = 1e-12;

/**
 * The motion nearest to `wanted` that goes into none of the planes: along one of them, along the
 * crease of two, or nowhere. Taking all the planes at once is what keeps a corner still.
 */
export function clip(wanted: Vec3, normals: readonly Vec3[]): Vec3 {
  const isAllowed = (motion: Vec3) => normals.every((normal) => vec.dot(motion, normal) >= -SLACK);
  if (isAllowed(wanted)) return wanted;

  // Each candidate is a projection of `wanted`, so the longest is the nearest.
  let best = vec.of();
  const consider = (motion: Vec3) => {
    if (vec.dot(motion, motion) > vec.dot(best, best) && isAllowed(motion)) best = motion;
  };

  normals.forEach((normal, i) => {
    consider(vec.addScaled(wanted, normal, -vec.dot(wanted, normal)));
    for (let j = 0; j < i; j++) {
      const crease = vec.normalize(vec.cross(normal, normals[j]));
      consider(vec.scale(crease, vec.dot(wanted, crease)));
    }
  });
  return best;
}

/** `motion` without its vertical part. */
export function level(motion: Vec3): Vec3 {
  return vec.of(motion.x, 0, motion.z);
}

/** The normal of an upright wall that stands where a surface does. Zero for a floor or a ceiling. */
export function upright(normal: Vec3): Vec3 {
  return Math.abs(normal.y) > 0.999999 ? vec.of() : vec.normalize(level(normal));
}
