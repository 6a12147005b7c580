// Each step, Rapier turns a spinning body's angular momentum L = I·ω by the gyroscopic term:
//
//   L' = L − h · ω × L, scaled back to the length of L.
//
// Ropes, joints and locked axes count on a free body keeping its spin, as it does on ammo.js, and
// Rapier's bindings cannot switch the term off. So it is given the spin that it will turn into the
// one that is wanted.

import { type Quat, quat, vec, type Vec3 } from "../../common/mod.ts";
import { masked } from "../motion.ts";

/** Each round shrinks the error by h·|ω| or better, which Rapier keeps under π/4. */
const MOST_ROUNDS = 16;

/** In rad/s: a change that is not worth making. */
const NEGLIGIBLE = 1e-5;

/** The spin that becomes `spin` after a step, or `null` if that is `spin` itself. */
export function spinBefore(
  spin: Vec3,
  rotation: Quat,
  inertia: Vec3,
  seconds: number,
): Vec3 | null {
  const inverse = vec.of(1 / inertia.x, 1 / inertia.y, 1 / inertia.z);
  const wanted = quat.rotateBack(rotation, spin);

  let guess = wanted;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const momentum = masked(guess, inertia);
    const turned = vec.addScaled(momentum, vec.cross(guess, momentum), -seconds);
    const after = masked(vec.scale(vec.normalize(turned), vec.length(momentum)), inverse);
    const error = vec.subtract(wanted, after);
    if (vec.length(error) < NEGLIGIBLE) break;
    guess = vec.add(guess, error);
  }
  return guess === wanted ? null : quat.rotate(rotation, guess);
}
