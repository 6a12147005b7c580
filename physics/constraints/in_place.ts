// Vector steps that write into their argument, because a substep must not allocate.

import type { Vec3 } from "../../common/mod.ts";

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

export function cross(a: Vec3, b: Vec3, out: Vec3): void {
  const x = a.y * b.z - a.z * b.y, y = a.z * b.x - a.x * b.z, z = a.x * b.y - a.y * b.x;
  out.x = x;
  out.y = y;
  out.z = z;
}

export function mask(target: Vec3, factors: Vec3): void {
  target.x *= factors.x;
  target.y *= factors.y;
  target.z *= factors.z;
}
