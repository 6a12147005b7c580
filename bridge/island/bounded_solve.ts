// The impulse λ of length at most L that best meets A·λ = b, for a symmetric, positive definite A.
//
// Past the limit it is λ(μ) = (A + μ·I)⁻¹·b, for the μ > 0 at which |λ| = L. Newton's method on
// 1/|λ(μ)|, which is nearly linear, finds that μ, as for a trust region. Merely shortening A⁻¹·b would
// turn the force toward whichever way the body is hardest to move.

import { vec, type Vec3 } from "../../common/mod.ts";

const NEWTON_STEPS = 4;

/** Within this share of the limit is near enough. */
const TOLERANCE = 1e-3;

/** A symmetric matrix, by its columns. */
export type Matrix = readonly [Vec3, Vec3, Vec3];

export function matrixOf(linear: (given: Vec3) => Vec3): Matrix {
  return [linear(vec.of(1, 0, 0)), linear(vec.of(0, 1, 0)), linear(vec.of(0, 0, 1))];
}

export function transform([x, y, z]: Matrix, given: Vec3): Vec3 {
  return vec.of(vec.dot(x, given), vec.dot(y, given), vec.dot(z, given));
}

export function solveWithin(matrix: Matrix, wanted: Vec3, limit: number): Vec3 {
  for (let step = 0, shift = 0;; step++) {
    const inverse = invertShifted(matrix, shift);
    const impulse = transform(inverse, wanted), length = vec.length(impulse);
    if (length <= limit * (1 + TOLERANCE) || step === NEWTON_STEPS) {
      return vec.limit(impulse, limit);
    }
    shift += (length / limit - 1) * length ** 2 / vec.dot(impulse, transform(inverse, impulse));
  }
}

/** (A + μ·I)⁻¹, by Cramer's rule. */
function invertShifted([x, y, z]: Matrix, shift: number): Matrix {
  const a = vec.of(x.x + shift, x.y, x.z);
  const b = vec.of(y.x, y.y + shift, y.z);
  const c = vec.of(z.x, z.y, z.z + shift);
  const first = vec.cross(b, c), scale = 1 / vec.dot(a, first);
  return [
    vec.scale(first, scale),
    vec.scale(vec.cross(c, a), scale),
    vec.scale(vec.cross(a, b), scale),
  ];
}
