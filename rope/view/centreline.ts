import { MOST_POINTS } from "./source.ts";

/** A ring is its centre, its unit tangent, its distance along the rope, and its cap. */
export const RING = 8;
export const TANGENT = 3, ALONG = 6, CAP = 7;

/** How finely a rope is drawn. */
export interface Detail {
  sides: number;
  /** Every this many points are used. */
  stride: number;
  /** Rings for each span between those. */
  splits: number;
}

/** Points nearer than this, in metres, give no direction and count as one. */
const SAME_POINT = 1e-6;
/** Beyond this many points, a rope is smooth enough without rings between them. */
const MOST_SPLIT_POINTS = 130;

/**
 * The rings of one tube, on a smooth curve through a rope's points. Each piece starts and ends with
 * a cap, a ring of no radius, whose `CAP` is -1 or 1. The triangles from one cap to the next have
 * no area, so a rope with gaps is still one strip.
 */
export class Centreline {
  /** A gap after every other point makes the most rings. */
  readonly rings = new Float64Array((MOST_POINTS * 2 + MOST_SPLIT_POINTS) * RING);
  count = 0;
  /** In metres, as the rope lies. */
  length = 0;

  /** x, y, z of each point in use, then the distance to the next. */
  readonly #knots = new Float64Array(MOST_POINTS * 4);
  readonly #tangents = new Float64Array(MOST_POINTS * 3);

  trace(points: Float64Array, count: number, gaps: readonly number[], detail: Detail): void {
    this.count = this.length = 0;
    const splits = count > MOST_SPLIT_POINTS ? 1 : detail.splits;

    for (let first = 0, last = 0; last < count; last++) {
      if (last < count - 1 && !gaps.includes(last)) continue;
      const knots = this.#pickKnots(points, first, last, detail.stride);
      if (knots > 1) this.#addPiece(knots, splits);

      first = last + 1;
      if (first < count) this.length += distance(points, last * 3, points, first * 3);
    }
  }

  #pickKnots(points: Float64Array, first: number, last: number, stride: number): number {
    const knots = this.#knots;
    let count = 0;
    for (let point = first; point <= last; point++) {
      if ((point - first) % stride !== 0 && point !== last) continue;
      if (count > 0) {
        knots[count * 4 - 1] = distance(points, point * 3, knots, count * 4 - 4);
        if (knots[count * 4 - 1] < SAME_POINT) continue;
      }
      for (let axis = 0; axis < 3; axis++) knots[count * 4 + axis] = points[point * 3 + axis];
      count++;
    }
    return count;
  }

  #findTangents(count: number): void {
    const knots = this.#knots, tangents = this.#tangents;
    for (let knot = 0; knot < count; knot++) {
      const before = Math.max(knot - 1, 0) * 4, after = Math.min(knot, count - 2) * 4;

      // As long as the shorter span, so that a long one beside a corner does not bulge.
      const reach = Math.min(knots[before + 3], knots[after + 3]) / 2;
      for (let axis = 0; axis < 3; axis++) {
        const arriving = (knots[before + 4 + axis] - knots[before + axis]) / knots[before + 3];
        const leaving = (knots[after + 4 + axis] - knots[after + axis]) / knots[after + 3];
        tangents[knot * 3 + axis] = (arriving + leaving) * reach;
      }
    }
  }

  #addPiece(count: number, splits: number): void {
    this.#findTangents(count);
    this.#addRing(0, 0, splits, -1);
    for (let span = 0; span < count - 1; span++) {
      for (let split = 0; split < splits; split++) this.#addRing(span, split, splits, 0);
      if (span === count - 2) {
        this.#addRing(span, splits, splits, 0);
        this.#addRing(span, splits, splits, 1);
      }
      this.length += this.#knots[span * 4 + 3];
    }
  }

  /** Adds the ring part of the way along a span's cubic Hermite curve. */
  #addRing(span: number, split: number, splits: number, cap: number): void {
    const { rings } = this;
    const knots = this.#knots, tangents = this.#tangents, at = this.count++ * RING;
    const t = split / splits, s = 1 - t;

    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const start = knots[span * 4 + axis], chord = knots[span * 4 + 4 + axis] - start;
      const leaving = tangents[span * 3 + axis], arriving = tangents[span * 3 + 3 + axis];
      rings[at + axis] = start + t * (t * (3 - 2 * t) * chord + s * (s * leaving - t * arriving));

      // A trace of the chord gives a direction where the rope folds straight back.
      const slope = (6 * t * s + 1e-6) * chord + s * (1 - 3 * t) * leaving +
        t * (3 * t - 2) * arriving;
      rings[at + TANGENT + axis] = slope;
      squared += slope * slope;
    }

    const toUnit = 1 / Math.sqrt(squared);
    for (let axis = 0; axis < 3; axis++) rings[at + TANGENT + axis] *= toUnit;
    rings[at + ALONG] = this.length + t * knots[span * 4 + 3];
    rings[at + CAP] = cap;
  }
}

function distance(a: Float64Array, i: number, b: Float64Array, j: number): number {
  const x = a[i] - b[j], y = a[i + 1] - b[j + 1], z = a[i + 2] - b[j + 2];
  return Math.sqrt(x * x + y * y + z * z);
}
