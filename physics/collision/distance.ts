// The distance between two convex cores, by Gilbert, Johnson and Keerthi's method: the point of the
// set A - B that is nearest the origin, found with a simplex of up to four of the set's corners.

import { vec, type Vec3 } from "../../common/mod.ts";
import { assign, type Convex } from "./convex.ts";

/** Cores nearer than this, in metres, count as intersecting. */
const TOUCHING = 1e-8;
/** How near the true distance an answer must be, in metres. */
const TOLERANCE = 1e-10;
const MAX_ROUNDS = 48;

/** A point of A - B, with the point of B that made it. */
class Corner {
  x = 0;
  y = 0;
  z = 0;
  readonly onB = vec.of();
}

const corners = /* @__PURE__ */ Array.from({ length: 4 }, () => new Corner());
const onA = /* @__PURE__ */ vec.of(), direction = /* @__PURE__ */ vec.of();

// The nearest point found on the simplex, and each corner's share in it.
const nearest = { x: 0, y: 0, z: 0, squared: 0 };
const weights = /* @__PURE__ */ new Float64Array(4);

/**
 * The distance between the cores, or 0 when they intersect. Unless they do, `normal` is set to the
 * direction from `b` to `a`, and `point` to the nearest point of `b`'s core.
 */
export function coreDistance(a: Convex, b: Convex, normal: Vec3, point: Vec3): number {
  let x = a.position.x - b.position.x;
  let y = a.position.y - b.position.y;
  let z = a.position.z - b.position.z;
  let squared = Infinity;
  let count = 0;

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const added = corners[count];
    assign(direction, x, y, z);
    a.support(direction, -1, onA);
    b.support(direction, 1, added.onB);
    added.x = onA.x - added.onB.x;
    added.y = onA.y - added.onB.y;
    added.z = onA.z - added.onB.z;

    const gain = squared - (x * added.x + y * added.y + z * added.z);
    if (count > 0 && gain <= TOLERANCE * Math.sqrt(squared)) break;

    // Only parts of the simplex that hold the new corner can be nearer than the last answer.
    nearest.squared = Infinity;
    if (count === 0) tryCorner(0);
    else if (count === 1) tryEdge(0, 1);
    else if (count === 2) tryFace(0, 1, 2);
    else if (enclosesOrigin()) return 0;
    else {
      tryFace(0, 1, 3);
      tryFace(0, 2, 3);
      tryFace(1, 2, 3);
    }

    if (nearest.squared < TOUCHING * TOUCHING) return 0;
    if (nearest.squared >= squared) break;
    ({ x, y, z, squared } = nearest);
    count = keepWeighted(count + 1, point);
  }

  const distance = Math.sqrt(squared);
  assign(normal, x / distance, y / distance, z / distance);
  return distance;
}

/** Drops the corners that have no share, and blends the others' points on B into `point`. */
function keepWeighted(count: number, point: Vec3): number {
  let kept = 0;
  assign(point, 0, 0, 0);
  for (let i = 0; i < count; i++) {
    if (weights[i] === 0) continue;
    const corner = corners[i];
    point.x += weights[i] * corner.onB.x;
    point.y += weights[i] * corner.onB.y;
    point.z += weights[i] * corner.onB.z;
    corners[i] = corners[kept];
    corners[kept++] = corner;
  }
  return kept;
}

/** Takes a point as the nearest if it is, and then clears the weights for the caller to set. */
function offer(x: number, y: number, z: number): boolean {
  const squared = x * x + y * y + z * z;
  if (!(squared < nearest.squared)) return false;
  nearest.x = x;
  nearest.y = y;
  nearest.z = z;
  nearest.squared = squared;
  weights[0] =
    weights[1] =
    weights[2] =
    weights[3] =
      0;
  return true;
}

function tryCorner(i: number): void {
  if (offer(corners[i].x, corners[i].y, corners[i].z)) weights[i] = 1;
}

function tryEdge(i: number, j: number): void {
  const a = corners[i], b = corners[j];
  const x = b.x - a.x, y = b.y - a.y, z = b.z - a.z;
  const t = -(a.x * x + a.y * y + a.z * z) / (x * x + y * y + z * z);
  if (!(t > 0 && t < 1)) return tryCorner(t <= 0 ? i : j);
  if (!offer(a.x + t * x, a.y + t * y, a.z + t * z)) return;
  weights[i] = 1 - t;
  weights[j] = t;
}

function tryFace(i: number, j: number, k: number): void {
  const a = corners[i], b = corners[j], c = corners[k];
  const ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z;
  const vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
  const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
  const area = nx * nx + ny * ny + nz * nz;

  if (area > 1e-20 * (ux * ux + uy * uy + uz * uz) * (vx * vx + vy * vy + vz * vz)) {
    const s =
      (nx * (vy * a.z - vz * a.y) + ny * (vz * a.x - vx * a.z) + nz * (vx * a.y - vy * a.x)) / area;
    const t =
      (nx * (a.y * uz - a.z * uy) + ny * (a.z * ux - a.x * uz) + nz * (a.x * uy - a.y * ux)) / area;
    if (s >= 0 && t >= 0 && s + t <= 1) {
      // Going along the normal, not blending corners, keeps the direction exact on a huge face.
      const along = (nx * a.x + ny * a.y + nz * a.z) / area;
      if (!offer(nx * along, ny * along, nz * along)) return;
      weights[i] = 1 - s - t;
      weights[j] = s;
      weights[k] = t;
      return;
    }
  }

  tryEdge(i, k);
  tryEdge(j, k);
}

function enclosesOrigin(): boolean {
  const a = corners[0], b = corners[1], c = corners[2], d = corners[3];
  return isBehind(a, b, c, d) && isBehind(a, b, d, c) && isBehind(a, c, d, b) &&
    isBehind(b, c, d, a);
}

/** Whether the origin is on the same side of a face as `opposite`. Never so for a flat simplex. */
function isBehind(a: Corner, b: Corner, c: Corner, opposite: Corner): boolean {
  const ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z;
  const vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
  const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
  const origin = -(nx * a.x + ny * a.y + nz * a.z);
  const height = nx * (opposite.x - a.x) + ny * (opposite.y - a.y) + nz * (opposite.z - a.z);
  return origin * height >= 0 && Math.abs(origin) <= Math.abs(height) &&
    height * height > 1e-20 * (nx * nx + ny * ny + nz * nz);
}
