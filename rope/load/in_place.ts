// Vector steps that write into their argument, because a substep must not allocate.

import type { Quat, Vec3 } from "../../common/mod.ts";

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

/** Turns `v` by `q`, or back by it when `way` is -1. `out` may be `v`. */
export function rotate(q: Quat, way: 1 | -1, v: Vec3, out: Vec3): void {
  const w = q.w * way;
  const x = 2 * (q.y * v.z - q.z * v.y);
  const y = 2 * (q.z * v.x - q.x * v.z);
  const z = 2 * (q.x * v.y - q.y * v.x);
  out.x = v.x + w * x + q.y * z - q.z * y;
  out.y = v.y + w * y + q.z * x - q.x * z;
  out.z = v.z + w * z + q.x * y - q.y * x;
}
