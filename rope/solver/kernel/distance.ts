// The distance from a point to each kind of shape, in the shape's own frame. Every shape is convex,
// so along a segment the distance has one minimum.

import * as at from "./layout.ts";
import { double, float, type Int, int } from "./memory.ts";

/** The direction away from the shape, as the last `distanceTo` found it. */
export let awayX = 0.0;
export let awayY = 0.0;
export let awayZ = 0.0;

export function larger(a: number, b: number): number {
  return a > b ? a : b;
}

export function smaller(a: number, b: number): number {
  return a < b ? a : b;
}

/** Negative inside. `triangle` is the address of one of a mesh's, and 0 for other shapes. */
export function distanceTo(collider: Int, triangle: Int, x: number, y: number, z: number): number {
  const kind = int(collider + at.KIND);
  if (kind === at.ROUNDED_BOX) return toBox(collider, x, y, z) - double(collider + at.ROUNDING);
  if (kind === at.CYLINDER) return toCylinder(collider, x, y, z);
  if (kind === at.HULL) return toHull(collider, x, y, z);
  return toTriangle(triangle, x, y, z);
}

function face(x: number, y: number, z: number, distance: number): number {
  awayX = x;
  awayY = y;
  awayZ = z;
  return distance;
}

function along(x: number, y: number, z: number): number {
  const distance = Math.sqrt(x * x + y * y + z * z);
  if (distance < 1e-12) return face(0, 1, 0, 0);
  const scale = 1 / distance;
  return face(x * scale, y * scale, z * scale, distance);
}

export function side(value: number): number {
  return value < 0 ? -1.0 : 1.0;
}

function toBox(collider: Int, x: number, y: number, z: number): number {
  const halfX = double(collider + at.HALF), halfY = double(collider + at.HALF + 8);
  const halfZ = double(collider + at.HALF + 16);
  const pastX = beyond(x, halfX), pastY = beyond(y, halfY), pastZ = beyond(z, halfZ);
  if (pastX * pastX + pastY * pastY + pastZ * pastZ > 1e-20) return along(pastX, pastY, pastZ);

  const outX = Math.abs(x) - halfX, outY = Math.abs(y) - halfY, outZ = Math.abs(z) - halfZ;
  if (outY >= outX && outY >= outZ) return face(0, side(y), 0, outY);
  return outX > outZ ? face(side(x), 0, 0, outX) : face(0, 0, side(z), outZ);
}

/** How far a value lies outside ±`half`, with its sign. A branch here would often be mispredicted. */
// @inline
function beyond(value: number, half: number): number {
  const over = value - half, under = value + half;
  return (over + Math.abs(over) + (under - Math.abs(under))) * 0.5;
}

function toCylinder(collider: Int, x: number, y: number, z: number): number {
  const fromAxis = Math.sqrt(x * x + z * z);
  const unitX = fromAxis > 0 ? x / fromAxis : 1.0;
  const unitZ = fromAxis > 0 ? z / fromAxis : 0.0;
  const outSide = fromAxis - double(collider + at.HALF);
  const outCap = Math.abs(y) - double(collider + at.HALF + 8);

  if (outSide > 0 && outCap > 0) return along(unitX * outSide, outCap * side(y), unitZ * outSide);
  return outSide > outCap ? face(unitX, 0, unitZ, outSide) : face(0, side(y), 0, outCap);
}

/** The distance to the farthest face's plane. It is short near an edge, as if that were mitred. */
function toHull(collider: Int, x: number, y: number, z: number): number {
  let farthest = -1e30;
  for (let plane = int(collider + at.DATA); plane < int(collider + at.DATA_END); plane += 16) {
    const distance = float(plane) * x + float(plane + 4) * y + float(plane + 8) * z -
      float(plane + 12);
    if (distance > farthest) {
      farthest = face(float(plane), float(plane + 4), float(plane + 8), distance);
    }
  }
  return farthest;
}

function toTriangle(triangle: Int, x: number, y: number, z: number): number {
  const ax = float(triangle), ay = float(triangle + 4), az = float(triangle + 8);
  const ux = float(triangle + 12) - ax, vx = float(triangle + 24) - ax;
  const uy = float(triangle + 16) - ay, vy = float(triangle + 28) - ay;
  const uz = float(triangle + 20) - az, vz = float(triangle + 32) - az;
  const px = x - ax, py = y - ay, pz = z - az;

  // The nearest point is a + s·u + t·v. First try the triangle's plane.
  const uu = ux * ux + uy * uy + uz * uz, pu = px * ux + py * uy + pz * uz;
  const vv = vx * vx + vy * vy + vz * vz, pv = px * vx + py * vy + pz * vz;
  const uv = ux * vx + uy * vy + uz * vz;
  const area = uu * vv - uv * uv;
  let s = vv * pu - uv * pv;
  let t = uu * pv - uv * pu;

  if (area > 0 && s >= 0 && t >= 0 && s + t <= area) {
    s /= area;
    t /= area;
  } else {
    // Then the best of the three edges, by squared distance less the common |p|².
    const onU = share(pu, uu), onV = share(pv, vv);
    const third = uu - 2 * uv + vv, toThird = pv - pu + uu - uv;
    const onThird = share(toThird, third);
    const byU = onU * (onU * uu - 2 * pu), byV = onV * (onV * vv - 2 * pv);
    const byThird = uu - 2 * pu + onThird * (onThird * third - 2 * toThird);

    const isThird = byThird < smaller(byU, byV);
    s = isThird ? 1 - onThird : byU <= byV ? onU : 0.0;
    t = isThird ? onThird : byU <= byV ? 0.0 : onV;
  }
  return along(px - s * ux - t * vx, py - s * uy - t * vy, pz - s * uz - t * vz);
}

function share(part: number, whole: number): number {
  return part <= 0 ? 0.0 : part >= whole ? 1.0 : part / whole;
}
