// Vector steps that write into their argument, because substeps and contacts must not allocate.

import { vec, type Vec3 } from "../common/mod.ts";

export function scale(target: Vec3, factor: number): void {
  target.x *= factor;
  target.y *= factor;
  target.z *= factor;
}

export function addScaled(target: Vec3, step: Vec3, factor: number): void {
  target.x += step.x * factor;
  target.y += step.y * factor;
  target.z += step.z * factor;
}

export function cross(a: Vec3, b: Vec3, out: Vec3): Vec3 {
  const x = a.y * b.z - a.z * b.y, y = a.z * b.x - a.x * b.z, z = a.x * b.y - a.y * b.x;
  out.x = x;
  out.y = y;
  out.z = z;
  return out;
}

/** `a + b · factor`, as `vec.addScaled` rounds it. */
export function combine(a: Vec3, b: Vec3, factor: number, out: Vec3): Vec3 {
  out.x = a.x + b.x * factor;
  out.y = a.y + b.y * factor;
  out.z = a.z + b.z * factor;
  return out;
}

/** Makes it unit length, or zero if it has no direction. */
export function normalize(target: Vec3): Vec3 {
  const size = vec.length(target);
  if (size > 1e-12) scale(target, 1 / size);
  else vec.copy(vec.ZERO, target);
  return target;
}

export function mask(target: Vec3, factors: Vec3): void {
  target.x *= factors.x;
  target.y *= factors.y;
  target.z *= factors.z;
}
