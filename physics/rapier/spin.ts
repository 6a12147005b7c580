// Ropes, joints and locked axes count on a free body keeping its spin ω through a step of h, and
// turning by exactly h·ω. Rapier departs from that in three ways, and its bindings have no switch
// for any of them:
//
// - It adds the gyroscopic term: L' = L − h · ω × L, scaled back to the length of L = I·ω.
// - It slows a body that would turn by more than π/4.
// - It turns by 2·atan(h·ω / 2).

import { type Quat, quat, vec, type Vec3 } from "../../common/mod.ts";
import { masked } from "../motion.ts";

/** In radians a step: Rapier's limit. */
export const MOST_TURN = Math.PI / 4;

/** The most that a free body leaves to Rapier. Undoing the gyroscopic term needs the rest. */
const MOST_FREE_TURN = 0.5;

/** Each round shrinks the error by h·|ω| or better, which Rapier keeps under π/4. */
const MOST_ROUNDS = 16;

/** In radians, or rad/s: a change that is not worth making. */
const NEGLIGIBLE = 1e-5;

/** The turn that Rapier's step falls short by, and the spin that was kept from it. */
export interface Rest {
  readonly turn: Quat;
  readonly spin: Vec3;
}

/** How much of a free body's spin Rapier is given, and what is left to do after its step. */
export function shareSpin(spin: Vec3, seconds: number): { given: Vec3; rest: Rest | null } {
  const given = vec.limit(spin, MOST_FREE_TURN / seconds);
  const angle = vec.length(spin) * seconds - 2 * Math.atan(vec.length(given) * seconds / 2);
  if (angle < NEGLIGIBLE) return { given, rest: null };

  const turn = quat.fromAxisAngle(vec.normalize(spin), angle);
  return { given, rest: { turn, spin: vec.subtract(spin, given) } };
}

/** The spin that the gyroscopic term makes into `spin`, or `null` if that is `spin` itself. */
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
