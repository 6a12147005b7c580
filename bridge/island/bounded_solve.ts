// The impulse λ of length at most L that best meets A·λ = b, for a symmetric, positive definite A.
//
// Past the limit it is λ(μ) = (A + μ·I)⁻¹·b, for the μ > 0 at which |λ| = L. Newton's method on
// 1/|λ(μ)|, which is nearly linear, finds that μ, as for a trust region. Merely shortening A⁻¹·b would
// turn the force toward whichever way the body is hardest to move.

import { vec, type Vec3 } from "../../common/mod.ts";

const NEWTON_STEPS = 4;

export function solveWithin(response: (impulse: Vec3) => Vec3, wanted: Vec3, limit: number): Vec3 {
  const x = response(vec.of(1, 0, 0)), y = response(vec.of(0, 1, 0)), z = response(vec.of(0, 0, 1));

  let shift = 0;
  /** By Cramer's rule. */
  function solve(right: Vec3): Vec3 {
    const a = { ...x, x: x.x + shift }, b = { ...y, y: y.y + shift }, c = { ...z, z: z.z + shift };
    const rows = [vec.cross(b, c), vec.cross(c, a), vec.cross(a, b)];
    return vec.scale(vec.of(...rows.map((row) => vec.dot(row, right))), 1 / vec.dot(a, rows[0]));
  }

  let impulse = solve(wanted);
  for (let step = 0; step < NEWTON_STEPS && vec.length(impulse) > limit; step++) {
    const length = vec.length(impulse);
    shift += (length / limit - 1) * length ** 2 / vec.dot(impulse, solve(impulse));
    impulse = solve(wanted);
  }
  return vec.limit(impulse, limit);
}
