// What can be read from a rope. Nothing here changes one, or allocates.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";
import * as at from "./kernel/layout.ts";
import type { Rope } from "./rope.ts";
import type { NearestPoint, PointArray, RopeContact, RopePeak } from "./rope_world.ts";

const start = vec.of(), end = vec.of();
const edge = vec.of(), before = vec.of();

export function points(rope: Rope, out: PointArray, alpha: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const field = axis * at.FIELD, origin = rope.header(at.ORIGIN + field);
    for (let index = 0; index <= rope.segments; index++) {
      out[index * 3 + axis] = origin + rope.get(index, at.POSITION + field) * alpha +
        rope.get(index, at.PREVIOUS + field) * (1 - alpha);
    }
  }
}

export function velocities(rope: Rope, out: PointArray): void {
  for (let axis = 0; axis < 3; axis++) {
    for (let index = 0; index <= rope.segments; index++) {
      out[index * 3 + axis] = rope.get(index, at.VELOCITY + axis * at.FIELD);
    }
  }
}

/** The place nearest to the line from `origin` to `origin + direction · scale`. */
export function nearest(
  rope: Rope,
  origin: Vec3,
  direction: Vec3,
  scale: number,
  out: NearestPoint,
): NearestPoint {
  const rx = direction.x * scale, ry = direction.y * scale, rz = direction.z * scale;
  const rr = rx * rx + ry * ry + rz * rz;
  let best = Infinity, bestIndex = 0;

  for (let index = 0; index < rope.segments; index++) {
    readEdge(rope, index);
    const ox = start.x - origin.x, oy = start.y - origin.y, oz = start.z - origin.z;
    const ee = vec.dot(edge, edge), er = edge.x * rx + edge.y * ry + edge.z * rz;
    const eo = edge.x * ox + edge.y * oy + edge.z * oz, ro = rx * ox + ry * oy + rz * oz;

    // The lines' nearest points, then each held to its own extent in turn.
    let s = shareOf(er * ro - eo * rr, ee * rr - er * er);
    const t = shareOf(er * s + ro, rr);
    s = shareOf(er * t - eo, ee);

    const squared = (ox + edge.x * s - rx * t) ** 2 + (oy + edge.y * s - ry * t) ** 2 +
      (oz + edge.z * s - rz * t) ** 2;
    if (squared < best) {
      best = squared;
      bestIndex = index + s;
    }
  }

  out.at = rope.distanceAt(bestIndex);
  out.distance = Math.sqrt(best);
  rope.point(bestIndex, out.point);
  return out;
}

/** A segment's tension is that at its middle, so it is blended between middles. */
export function tension(rope: Rope, distance: number): number {
  const index = rope.indexAt(distance) - 0.5;
  return Math.max(rope.sample(clamp(index, 0, rope.segments - 1), at.TENSION), 0);
}

export function peakTension(rope: Rope, out: RopePeak): RopePeak {
  out.at = out.value = 0;
  for (let index = 0; index < rope.segments; index++) {
    keepPeak(rope, index + 0.5, rope.get(index, at.TENSION), out);
  }
  return out;
}

export function stretch(rope: Rope): number {
  let length = 0;
  for (let index = 0; index < rope.segments; index++) length += vec.length(readEdge(rope, index));
  return Math.max(length / rope.length - 1, 0);
}

export function sharpestBend(rope: Rope, out: RopePeak): RopePeak {
  out.at = out.value = 0;
  readEdge(rope, 0);
  for (let index = 1; index < rope.segments; index++) {
    vec.copy(edge, before);
    const lengths = vec.length(before) * vec.length(readEdge(rope, index));
    if (lengths === 0) continue;
    keepPeak(rope, index, Math.acos(clamp(vec.dot(before, edge) / lengths, -1, 1)), out);
  }
  return out;
}

/** The particle index, with a fraction, of the first contact from one end, or -1. */
export function firstTouch(rope: Rope, isFromStart: boolean): number {
  for (let step = 0; step <= rope.segments; step++) {
    const index = isFromStart ? step : rope.segments - step;
    const touch = rope.get(index, at.TOUCH);
    if (touch > 0) return index + touch - 1;
  }
  return -1;
}

export function contactAt(rope: Rope, index: number, out: RopeContact): RopeContact {
  out.at = rope.distanceAt(index);
  rope.point(index, out.point);
  return out;
}

export function tautLength(rope: Rope): number {
  let length = 0;
  rope.point(0, start);
  for (let index = 0; index <= rope.segments; index++) {
    const touch = index === rope.segments ? 1 : rope.get(index, at.TOUCH);
    if (touch === 0) continue;
    length += vec.distance(start, rope.point(index + touch - 1, end));
    vec.copy(end, start);
  }
  return length;
}

/** Whether a sleeping rope comes within `margin` of a box of least and greatest x, y, z. */
export function isNear(rope: Rope, box: Float64Array, margin: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (rope.box[axis] - margin > box[axis + 3]) return false;
    if (rope.box[axis + 3] + margin < box[axis]) return false;
  }

  const reach = margin + rope.material.radius;
  for (let index = 0; index < rope.segments; index++) {
    let meets = true;
    for (let axis = 0; meets && axis < 3; axis++) {
      const a = rope.coordinate(index, axis), b = rope.coordinate(index + 1, axis);
      meets = Math.min(a, b) - reach <= box[axis + 3] && Math.max(a, b) + reach >= box[axis];
    }
    if (meets) return true;
  }
  return false;
}

/** Fills `start`, `end` and `edge` with a segment. */
function readEdge(rope: Rope, index: number): Vec3 {
  rope.point(index, start);
  rope.point(index + 1, end);
  edge.x = end.x - start.x;
  edge.y = end.y - start.y;
  edge.z = end.z - start.z;
  return edge;
}

function keepPeak(rope: Rope, index: number, value: number, peak: RopePeak): void {
  if (value <= peak.value) return;
  peak.at = rope.distanceAt(index);
  peak.value = value;
}

function shareOf(part: number, whole: number): number {
  return whole > 0 ? clamp(part / whole, 0, 1) : 0;
}
