// Each function returns a new vector unless it takes `out`. Lengths use `Math.sqrt`, which every
// engine rounds alike; `Math.hypot` does not, and prediction compares results across engines.

import { clamp } from "./scalar.ts";

/** A point or a direction. Y is up, right-handed. three.js and Babylon vectors fit as they are. */
export interface Vec3 {
  /** To the right. */
  x: number;
  /** Up. */
  y: number;
  /** Backward: a view of yaw 0 looks along -Z. */
  z: number;
}

export const ZERO: Readonly<Vec3> = /* @__PURE__ */ Object.freeze({ x: 0, y: 0, z: 0 });
/** One metre up. */
export const UP: Readonly<Vec3> = /* @__PURE__ */ Object.freeze({ x: 0, y: 1, z: 0 });

/** A new vector. */
export function of(x = 0, y = 0, z = 0): Vec3 {
  return { x, y, z };
}

/** Copies `from` into `out`, or into a new vector. */
export function copy(from: Vec3, out: Vec3 = of()): Vec3 {
  out.x = from.x;
  out.y = from.y;
  out.z = from.z;
  return out;
}

/** `a + b`. */
export function add(a: Vec3, b: Vec3): Vec3 {
  return { x: a.x + b.x, y: a.y + b.y, z: a.z + b.z };
}

/** `a - b`. */
export function subtract(a: Vec3, b: Vec3): Vec3 {
  return { x: a.x - b.x, y: a.y - b.y, z: a.z - b.z };
}

/** `a · factor`. */
export function scale(a: Vec3, factor: number): Vec3 {
  return { x: a.x * factor, y: a.y * factor, z: a.z * factor };
}

/** `a + b · factor`. */
export function addScaled(a: Vec3, b: Vec3, factor: number): Vec3 {
  return { x: a.x + b.x * factor, y: a.y + b.y * factor, z: a.z + b.z * factor };
}

/** The dot product. */
export function dot(a: Vec3, b: Vec3): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}

/** How long `a` is. Unlike `Math.hypot`, it is the same in every JavaScript engine. */
export function length(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

/** How far apart two points are, the same in every JavaScript engine. */
export function distance(a: Vec3, b: Vec3): number {
  const x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
  return Math.sqrt(x * x + y * y + z * z);
}

/** The unit vector along `a`, or zero when `a` has no direction. */
export function normalize(a: Vec3): Vec3 {
  const size = length(a);
  return size > 1e-12 ? scale(a, 1 / size) : of();
}

/** `a`, shortened to `max` if it is longer. */
export function limit(a: Vec3, max: number): Vec3 {
  const size = length(a);
  return size > max ? scale(a, max / size) : copy(a);
}

/** `a`, with each coordinate held within `±max`. */
export function within(a: Vec3, max: number): Vec3 {
  return { x: clamp(a.x, -max, max), y: clamp(a.y, -max, max), z: clamp(a.z, -max, max) };
}

/** The point a share `t` of the way from `a` to `b`. */
export function lerp(a: Vec3, b: Vec3, t: number): Vec3 {
  return { x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t, z: a.z + (b.z - a.z) * t };
}

export function equal(a: Vec3, b: Vec3): boolean {
  return a.x === b.x && a.y === b.y && a.z === b.z;
}

/** Whether `value` has finite `x`, `y` and `z`. */
export function isFinite(value: unknown): value is Vec3 {
  if (typeof value !== "object" || value === null) return false;
  const { x, y, z } = value as Partial<Vec3>;
  return Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z);
}
