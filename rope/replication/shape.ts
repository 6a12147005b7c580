// A rope's shape as the host tells it: points on a grid, and the tension.

import { clamp, lerp, rule, vec, type Vec3 } from "../../common/mod.ts";
import type { Bend } from "../path/bend.ts";

/** Grid cells in a metre: for a shape that is soon replaced, and for one that must last. */
const COARSE = 64, FINE = 512;

/** Tension travels as its logarithm, in this many steps to a factor of e: to 3%, and to 0.1%. */
const COARSE_TENSION = 16, FINE_TENSION = 512;

/** In N. */
const MOST_TENSION = 1e12;

export interface Shape {
  readonly isFine: boolean;
  /** In steps of its logarithm. */
  readonly tension: number;
  /** x, y, z in grid cells for each of its points: all of the rope's, or evenly picked keys. */
  readonly cells: Int32Array;
  /** Only in a save, and on the host that has just restored it. It never travels. */
  readonly exact?: ExactShape;
}

/** A rope as its host has it. */
export interface ExactShape {
  /** x, y, z of every point, in m and in m/s. */
  readonly points: Float64Array;
  readonly velocities?: Float64Array;
  /** Each point's share of the length, if something holds it between its ends. */
  readonly places?: readonly number[];
  /** Those of each leg of its path, which the table of paths has only now and then. */
  readonly bends?: readonly (readonly Bend[])[];
}

/** Picks `count` points from a rope's `segments + 1`. */
export function shapeOf(
  points: Float64Array,
  segments: number,
  count: number,
  tension: number,
  isFine: boolean,
): Shape {
  const cells = new Int32Array(count * 3), perMetre = isFine ? FINE : COARSE;
  for (let key = 0; key < count; key++) {
    const first = particleOf(key, count, segments) * 3;
    for (let axis = 0; axis < 3; axis++) {
      cells[key * 3 + axis] = inWorld(Math.round(points[first + axis] * perMetre), isFine);
    }
  }
  const steps = Math.log1p(Math.min(tension, MOST_TENSION)) *
    (isFine ? FINE_TENSION : COARSE_TENSION);
  return { isFine, tension: Math.round(steps), cells };
}

/** Holds a coordinate, in cells, to the world. */
export function inWorld(cell: number, isFine: boolean): number {
  const most = rule.WORLD_LIMIT * (isFine ? FINE : COARSE);
  return clamp(cell, -most, most);
}

/** Which of a rope's particles a key is. */
export function particleOf(key: number, count: number, segments: number): number {
  return Math.round(key * segments / (count - 1));
}

export function countOf(shape: Shape): number {
  return shape.cells.length / 3;
}

/** In m. */
export function cellSize(shape: Shape): number {
  return 1 / (shape.isFine ? FINE : COARSE);
}

/** In N. */
export function tensionOf({ tension, isFine }: Shape): number {
  return Math.min(Math.expm1(tension / (isFine ? FINE_TENSION : COARSE_TENSION)), MOST_TENSION);
}

/** The point a share of the way along it. */
export function pointOf(shape: Shape, at: number): Vec3 {
  const { cells } = shape, size = cellSize(shape), last = countOf(shape) - 1;
  const key = Math.min(Math.floor(at * last), last - 1), share = at * last - key;
  const along = (axis: number) => lerp(cells[key * 3 + axis], cells[key * 3 + 3 + axis], share);
  return vec.of(along(0) * size, along(1) * size, along(2) * size);
}

/** Fills `out` with a rope's every point, on straight lines between the keys. */
export function pointsOf(shape: Shape, segments: number, out: Float64Array): Float64Array {
  const size = cellSize(shape);
  return spread((key, axis) => shape.cells[key * 3 + axis] * size, countOf(shape), segments, out);
}

/** Fills `out` with x, y, z for every particle, blended from the values at `count` keys. */
export function spread(
  valueAt: (key: number, axis: number) => number,
  count: number,
  segments: number,
  out: Float64Array,
): Float64Array {
  for (let key = 1; key < count; key++) {
    const start = particleOf(key - 1, count, segments), end = particleOf(key, count, segments);
    for (let axis = 0; axis < 3; axis++) {
      const from = valueAt(key - 1, axis), to = valueAt(key, axis);
      for (let index = start; index <= end; index++) {
        out[index * 3 + axis] = lerp(from, to, (index - start) / (end - start || 1));
      }
    }
  }
  return out;
}

/** From a point to the box round a shape, in m. */
export function distanceTo(shape: Shape, point: Vec3): number {
  const { cells } = shape, size = cellSize(shape);
  function gap(axis: number, coordinate: number): number {
    let least = Infinity, most = -Infinity;
    for (let index = axis; index < cells.length; index += 3) {
      least = Math.min(least, cells[index]);
      most = Math.max(most, cells[index]);
    }
    return Math.max(least * size - coordinate, coordinate - most * size, 0);
  }
  return Math.sqrt(gap(0, point.x) ** 2 + gap(1, point.y) ** 2 + gap(2, point.z) ** 2);
}
