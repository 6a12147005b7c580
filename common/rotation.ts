import * as vec from "./vector.ts";
import type { Vec3 } from "./vector.ts";

/** A rotation, as a unit quaternion. three.js and Babylon quaternions fit as they are. */
export interface Quat {
  /** The axis's x, times the sine of half the angle. */
  x: number;
  /** The same for y. */
  y: number;
  /** The same for z. */
  z: number;
  /** The cosine of half the angle. */
  w: number;
}

export const IDENTITY: Readonly<Quat> = /* @__PURE__ */ Object.freeze({ x: 0, y: 0, z: 0, w: 1 });

const inverse: Quat = { x: 0, y: 0, z: 0, w: 1 };

/** Copies `from` into `out`, or into a new quaternion. */
export function copy(from: Quat, out: Quat = { x: 0, y: 0, z: 0, w: 1 }): Quat {
  out.x = from.x;
  out.y = from.y;
  out.z = from.z;
  out.w = from.w;
  return out;
}

/** A turn of `angle` radians about the unit vector `axis`. */
export function fromAxisAngle(axis: Vec3, angle: number): Quat {
  const sine = Math.sin(angle / 2);
  return { x: axis.x * sine, y: axis.y * sine, z: axis.z * sine, w: Math.cos(angle / 2) };
}

/** The turn of a view that looks along -Z: up by `pitch`, then about the upright by `yaw`. */
export function fromLook(yaw: number, pitch: number): Quat {
  return multiply(fromAxisAngle(vec.UP, yaw), fromAxisAngle(vec.of(1, 0, 0), pitch));
}

/** The rotation `b`, then `a`. */
export function multiply(a: Quat, b: Quat): Quat {
  return {
    x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    y: a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
    z: a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
    w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  };
}

export function invert(q: Quat): Quat {
  return { x: -q.x, y: -q.y, z: -q.z, w: q.w };
}

/** `v`, turned by `q`. `out` may be `v`. */
export function rotate(q: Quat, v: Vec3, out: Vec3 = vec.of()): Vec3 {
  // v + w·t + q × t, where t = 2·(q × v). It is spelt out, since every contact and query comes here.
  const { x, y, z, w } = q;
  const tx = (y * v.z - z * v.y) * 2, ty = (z * v.x - x * v.z) * 2, tz = (x * v.y - y * v.x) * 2;
  out.x = v.x + tx * w + (y * tz - z * ty);
  out.y = v.y + ty * w + (z * tx - x * tz);
  out.z = v.z + tz * w + (x * ty - y * tx);
  return out;
}

/** Undoes `rotate`, with no quaternion made for it. `out` may be `v`. */
export function rotateBack(q: Quat, v: Vec3, out: Vec3 = vec.of()): Vec3 {
  inverse.x = -q.x;
  inverse.y = -q.y;
  inverse.z = -q.z;
  inverse.w = q.w;
  return rotate(inverse, v, out);
}

export function dot(a: Quat, b: Quat): number {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/** `q` at unit length, or the identity when it has none. */
export function normalize(q: Quat): Quat {
  const size = Math.sqrt(dot(q, q));
  if (size < 1e-12) return copy(IDENTITY);
  return { x: q.x / size, y: q.y / size, z: q.z / size, w: q.w / size };
}

/** Blends along the shorter way round. Close to a slerp for the small turns between two ticks. */
export function lerp(a: Quat, b: Quat, t: number): Quat {
  const s = 1 - t;
  const u = dot(a, b) < 0 ? -t : t;
  return normalize({
    x: a.x * s + b.x * u,
    y: a.y * s + b.y * u,
    z: a.z * s + b.z * u,
    w: a.w * s + b.w * u,
  });
}

/** Whether `value` has finite `x`, `y`, `z` and `w`. */
export function isFinite(value: unknown): value is Quat {
  return vec.isFinite(value) && "w" in value && Number.isFinite(value.w);
}
