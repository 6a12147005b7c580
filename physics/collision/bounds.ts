import type { Vec3 } from "../../common/mod.ts";

/** An axis-aligned box: the least x, y and z, then the greatest. */
export type Bounds = Float64Array;

export function emptyBounds(out: Bounds = new Float64Array(6)): Bounds {
  out[0] = out[1] = out[2] = Infinity;
  out[3] = out[4] = out[5] = -Infinity;
  return out;
}

export function boundsBetween(min: Vec3, max: Vec3, out: Bounds = emptyBounds()): Bounds {
  out[0] = min.x;
  out[1] = min.y;
  out[2] = min.z;
  out[3] = max.x;
  out[4] = max.y;
  out[5] = max.z;
  return out;
}

/** The cube that reaches `range` each way from a point. */
export function boundsAround(point: Vec3, range: number, out: Bounds): Bounds {
  return grown(boundsBetween(point, point, out), range, out);
}

/** The same box, `padding` larger on every side. */
export function grown(bounds: Bounds, padding: number, out: Bounds = emptyBounds()): Bounds {
  for (let axis = 0; axis < 3; axis++) {
    out[axis] = bounds[axis] - padding;
    out[axis + 3] = bounds[axis + 3] + padding;
  }
  return out;
}

/** Grows `bounds` to hold the box that starts at `boxes[at]`. */
export function include(bounds: Bounds, boxes: Float64Array, at = 0): void {
  for (let axis = 0; axis < 3; axis++) {
    if (boxes[at + axis] < bounds[axis]) bounds[axis] = boxes[at + axis];
    if (boxes[at + axis + 3] > bounds[axis + 3]) bounds[axis + 3] = boxes[at + axis + 3];
  }
}

/** A box moving in a straight line: all that a query can reach. */
export class SweptBounds {
  /** The share of the way that still matters. A cast lowers it as it finds things. */
  limit = 1;

  readonly #start = emptyBounds();
  readonly #whole = emptyBounds();
  readonly #travel = new Float64Array(3);

  /** The box is widened by `padding`, which also keeps rounding from hiding a touch. */
  set(start: Bounds, travel: Vec3, padding = 1e-5): this {
    this.limit = 1;
    this.#travel[0] = travel.x;
    this.#travel[1] = travel.y;
    this.#travel[2] = travel.z;

    for (let axis = 0; axis < 3; axis++) {
      this.#start[axis] = start[axis] - padding;
      this.#start[axis + 3] = start[axis + 3] + padding;
      this.#whole[axis] = this.#start[axis] + Math.min(this.#travel[axis], 0);
      this.#whole[axis + 3] = this.#start[axis + 3] + Math.max(this.#travel[axis], 0);
    }
    return this;
  }

  /** Whether all that it can reach is inside a box. */
  staysIn(box: Bounds): boolean {
    const whole = this.#whole;
    return whole[0] >= box[0] && whole[1] >= box[1] && whole[2] >= box[2] &&
      whole[3] <= box[3] && whole[4] <= box[4] && whole[5] <= box[5];
  }

  /** Gives a box all that it can reach. */
  copyTo(out: Bounds): void {
    for (let side = 0; side < 6; side++) out[side] = this.#whole[side];
  }

  /** The place of the first box that it touches, among those from `first` up to `end`; or `end`. */
  nextMet(boxes: Float64Array, first: number, end: number): number {
    const whole = this.#whole, left = whole[0], right = whole[3], front = whole[2], back = whole[5];
    for (let place = first, at = 6 * first; place < end; place++, at += 6) {
      // Nearly all are ruled out from above, without a call.
      if (boxes[at] > right || boxes[at + 3] < left) continue;
      if (boxes[at + 2] > back || boxes[at + 5] < front) continue;
      if (this.meets(boxes, at)) return place;
    }
    return end;
  }

  /** Whether it touches the box that starts at `boxes[at]`. */
  meets(boxes: Float64Array, at = 0): boolean {
    const whole = this.#whole;
    if (
      boxes[at] > whole[3] || boxes[at + 3] < whole[0] ||
      boxes[at + 2] > whole[5] || boxes[at + 5] < whole[2] ||
      boxes[at + 1] > whole[4] || boxes[at + 4] < whole[1]
    ) return false;

    let enter = 0, leave = this.limit;
    for (let axis = 0; axis < 3; axis++) {
      const travel = this.#travel[axis];
      if (travel === 0) continue;
      const low = (boxes[at + axis] - this.#start[axis + 3]) / travel;
      const high = (boxes[at + axis + 3] - this.#start[axis]) / travel;
      enter = Math.max(enter, travel > 0 ? low : high);
      leave = Math.min(leave, travel > 0 ? high : low);
    }
    return enter <= leave;
  }
}
