// Bending, as an implicit five-band solve. reference/bending.ts gives the equation.

import * as at from "../kernel/layout.ts";
import { BEND_LIMIT } from "../kernel/tuning.ts";
import { add, all, div, get, ifAbove, increase, least, minus, mul } from "./lanes.ts";
import { plus, set, sub, Z } from "./lanes.ts";
import * as its from "./work.ts";

// The tension sweeps come later, so their fields are free.
const JOINT = its.SPRING, OVER_PIVOT = its.GIVE, NEAR = its.CARRY, FAR = its.TARGET;

export function bend(batch: i32, segments: i32, h: f64): void {
  const zero = all(0), first = batch + at.HEADER;
  const limit = mul(get(batch, at.SEGMENT_MASS), all(BEND_LIMIT));
  const stiffness = least(mul(get(batch, at.BENDING), all(h * h)), limit);

  // Factor as L·D·Lᵀ. `near` and `far` are L's entries one and two rows below the diagonal.
  let before = zero, joint = zero;
  let near = zero, far = zero, pivot = zero, farBefore = zero, pivotBefore = zero;
  for (let index = 0; index <= segments; index++) {
    const row = first + index * at.ROW, work = at.WORK + index * at.WORK_ROW;
    const after = ifAbove(get(row, at.ROW + at.REST), zero, stiffness);
    const diagonal = plus(add(get(row, at.MASS), add(before, after)), joint, all(4));
    const carried = mul(near, pivot);
    const next = minus(minus(diagonal, near, carried), mul(farBefore, farBefore), pivotBefore);
    const overPivot = div(all(1), next);

    near = mul(minus(mul(add(joint, after), all(-2)), far, carried), overPivot);
    farBefore = far;
    far = mul(after, overPivot);
    pivotBefore = pivot;
    pivot = next;
    before = joint;
    joint = after;
    set(work, JOINT, after);
    set(work, OVER_PIVOT, overPivot);
    set(work, NEAR, near);
    set(work, FAR, far);
  }

  for (let axis = 0; axis <= Z; axis += at.FIELD) {
    let bendBefore = zero, bendHere = zero, owed = zero, owedNext = zero;
    let edge = edgeOf(first + axis, at.WORK + axis);
    for (let index = 0; index <= segments; index++) {
      const row = first + index * at.ROW, work = at.WORK + index * at.WORK_ROW;
      const nextEdge = edgeOf(row + at.ROW + axis, work + at.WORK_ROW + axis);
      const bendAfter = mul(get(work, JOINT), sub(nextEdge, edge));
      const value = sub(sub(add(bendHere, bendHere), add(bendBefore, bendAfter)), owed);
      set(work, its.PARTIAL, mul(value, get(work, OVER_PIVOT)));
      owed = plus(owedNext, get(work, NEAR), value);
      owedNext = mul(get(work, FAR), value);
      bendBefore = bendHere;
      bendHere = bendAfter;
      edge = nextEdge;
    }

    let one = zero, two = zero;
    for (let work = at.WORK + segments * at.WORK_ROW; work >= at.WORK; work -= at.WORK_ROW) {
      const shift = minus(minus(get(work, its.PARTIAL), get(work, FAR), two), get(work, NEAR), one);
      increase(work + axis, at.MOVE, shift);
      two = one;
      one = shift;
    }
  }
}

// @inline
function edgeOf(row: i32, work: i32): v128 {
  const now = sub(get(row, at.ROW + at.POSITION), get(row, at.POSITION));
  return add(now, sub(get(work, at.WORK_ROW + at.MOVE), get(work, at.MOVE)));
}
