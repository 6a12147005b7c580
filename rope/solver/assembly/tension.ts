// The heart of a substep: find every segment's tension at once, then apply it implicitly.
// reference/tension.ts gives the equations.

import * as at from "../kernel/layout.ts";
import * as tuning from "../kernel/tuning.ts";
import { add, all, div, dot, get, ifAbove, increase, least, minus, most, mul } from "./lanes.ts";
import { plus, set, setVector, square, sub, timesX, timesY, timesZ, X, Y, Z } from "./lanes.ts";
import * as its from "./work.ts";

/**
 * The forward sweep of (J·W·Jᵀ + give)·λ = error. `isTouching` is a constant wherever this is
 * inlined, and says whether W is a matrix.
 */
// @inline
export function eliminateLengths(batch: i32, segments: i32, h: f64, isTouching: bool): void {
  const compliance = get(batch, at.COMPLIANCE), softness = get(batch, at.SOFTNESS);
  const perImpulse = all(1 / (h * h));
  const count = most(f32x4.convert_i32x4_s(get(batch, at.SEGMENTS)), all(1));
  const mendLimit = div(all(tuning.MEND_SPEED * h), count);
  const zero = all(0), one = all(1);

  // Of the segment before: its direction, its result, its pivot's inverse, and the part of its
  // pivot that is not owed to the particle they share.
  let px = zero, py = zero, pz = zero;
  let partial = zero, overPivot = zero, residue = zero;

  let row = batch + at.HEADER, work = at.WORK;
  for (let index = 0; index < segments; index++, row += at.ROW, work += at.WORK_ROW) {
    const oldX = sub(get(row, at.ROW + at.POSITION + X), get(row, at.POSITION + X));
    const oldY = sub(get(row, at.ROW + at.POSITION + Y), get(row, at.POSITION + Y));
    const oldZ = sub(get(row, at.ROW + at.POSITION + Z), get(row, at.POSITION + Z));
    const ex = add(oldX, sub(get(work, at.WORK_ROW + at.MOVE + X), get(work, at.MOVE + X)));
    const ey = add(oldY, sub(get(work, at.WORK_ROW + at.MOVE + Y), get(work, at.MOVE + Y)));
    const ez = add(oldZ, sub(get(work, at.WORK_ROW + at.MOVE + Z), get(work, at.MOVE + Z)));
    setVector(work, its.EDGE, ex, ey, ez);
    const oldLength = f32x4.sqrt(square(oldX, oldY, oldZ));
    const length = f32x4.sqrt(square(ex, ey, ez));

    const rest = get(row, at.REST);
    const stretchiness = mul(rest, compliance);
    const fault = minus(sub(oldLength, rest), mul(stretchiness, get(row, at.PULL)), oldLength);
    const limit = plus(mendLimit, f32x4.abs(fault), all(tuning.MEND_FLOOR));
    const mended = least(most(mul(fault, all(tuning.MEND_SHARE)), f32x4.neg(limit)), limit);
    const target = most(add(rest, sub(fault, mended)), least(length, rest));
    const give = plus(softness, stretchiness, perImpulse);
    set(work, its.TARGET, target);
    set(work, its.GIVE, give);

    const overLength = div(one, add(length, all(1e-12)));
    const dx = mul(ex, overLength), dy = mul(ey, overLength), dz = mul(ez, overLength);
    const turnX = sub(dx, px), turnY = sub(dy, py), turnZ = sub(dz, pz);

    // Under a heavy load the pivot is a tiny difference of large numbers. Working from the turn
    // between the segments gets it without subtracting them.
    let own: v128, shared: v128, kink: v128, next: v128;
    if (isTouching) {
      const wx = timesX(work, its.MOBILITY, turnX, turnY, turnZ);
      const wy = timesY(work, its.MOBILITY, turnX, turnY, turnZ);
      const wz = timesZ(work, its.MOBILITY, turnX, turnY, turnZ);
      const before = get(work, its.CARRY);
      const mixed = dot(px, py, pz, wx, wy, wz), turned = dot(turnX, turnY, turnZ, wx, wy, wz);
      shared = add(before, mixed);
      own = most(add(add(shared, mixed), turned), zero);
      kink = most(minus(mul(before, turned), mixed, mixed), zero);

      const mobility = at.WORK_ROW + its.MOBILITY;
      const nx = timesX(work, mobility, dx, dy, dz), ny = timesY(work, mobility, dx, dy, dz);
      next = most(dot(dx, dy, dz, nx, ny, timesZ(work, mobility, dx, dy, dz)), zero);
      set(work, at.WORK_ROW + its.CARRY, next);
    } else {
      own = get(row, at.INVERSE_MASS);
      const half = mul(mul(square(turnX, turnY, turnZ), all(0.5)), own);
      shared = sub(own, half);
      kink = most(mul(half, add(own, shared)), zero);
      next = get(row, at.ROW + at.INVERSE_MASS);
    }

    if (index === 0) {
      shared = zero;
      residue = add(give, own);
    } else {
      residue = plus(give, plus(kink, own, residue), overPivot);
      set(work - at.WORK_ROW, its.CARRY, mul(shared, overPivot));
    }
    overPivot = ifAbove(rest, zero, div(one, add(residue, next)));
    partial = mul(plus(sub(length, target), shared, partial), overPivot);
    set(work, its.PARTIAL, partial);
    px = dx;
    py = dy;
    pz = dz;
  }
  set(work - at.WORK_ROW, its.CARRY, zero);
}

/** Turns a segment's impulse into the spring that applies it, and records its tension. */
// @inline
export function springOf(
  row: i32,
  work: i32,
  impulse: v128,
  pushLimit: v128,
  perImpulse: v128,
  weight: v128,
): v128 {
  const length = plus(get(work, its.TARGET), get(work, its.GIVE), impulse);
  const shortest = plus(all(1e-9), get(row, at.REST), all(0.05));
  const spring = most(div(impulse, most(length, shortest)), pushLimit);
  set(row, at.PULL, mul(spring, perImpulse));
  increase(row, at.TENSION, mul(impulse, weight));
  set(work, its.SPRING, spring);
  return spring;
}

/** The sideways part of a pushing segment's force. `sway` changes sign from one to the next. */
// @inline
export function buckleOf(row: i32, spring: v128, sway: v128): v128 {
  return mul(mul(least(spring, all(0)), get(row, at.REST)), sway);
}

/** The first `sway` of a backward sweep. */
// @inline
export function lastSway(segments: i32): v128 {
  return all(segments & 1 ? tuning.BUCKLE : -tuning.BUCKLE);
}

/** Applies the tensions to a batch that touches nothing, and moves it. */
export function pullFree(batch: i32, segments: i32, h: f64, share: f64): void {
  eliminateLengths(batch, segments, h, false);

  const pushLimit = mul(get(batch, at.SEGMENT_MASS), all(-tuning.PUSH_LIMIT));
  const perImpulse = all(1 / (h * h)), weight = all(share / (h * h));
  let sway = lastSway(segments);
  let row = batch + at.HEADER + segments * at.ROW, work = at.WORK + segments * at.WORK_ROW;

  // One backward sweep finishes the tensions and starts the moves. It carries the mass that the
  // rope beyond seems to have, and the impulse that it passes on.
  let impulse = all(0);
  let mass = get(row, at.MASS);
  let fx = all(0), fy = all(0), fz = all(0);
  for (let index = 0; index < segments; index++) {
    row -= at.ROW;
    work -= at.WORK_ROW;
    impulse = plus(get(work, its.PARTIAL), get(work, its.CARRY), impulse);
    const spring = springOf(row, work, impulse, pushLimit, perImpulse, weight);
    const buckle = buckleOf(row, spring, sway);
    sway = f32x4.neg(sway);

    const tx = plus(buckle, spring, get(work, its.EDGE + X));
    const ty = mul(spring, get(work, its.EDGE + Y));
    const tz = plus(buckle, spring, get(work, its.EDGE + Z));
    const overPivot = div(all(1), add(mass, spring));
    const sx = mul(sub(fx, tx), overPivot), sy = mul(sub(fy, ty), overPivot);
    const sz = mul(sub(fz, tz), overPivot);
    const carry = mul(spring, overPivot);
    setVector(work, at.WORK_ROW + its.SHIFT, sx, sy, sz);
    set(work, at.WORK_ROW + its.SPRING, carry);

    fx = plus(tx, spring, sx);
    fy = plus(ty, spring, sy);
    fz = plus(tz, spring, sz);
    mass = plus(get(row, at.MASS), carry, mass);
  }
  setVector(work, its.SHIFT, div(fx, mass), div(fy, mass), div(fz, mass));

  const perSecond = all(1 / h);
  let x = all(0), y = all(0), z = all(0);
  for (let index = 0; index <= segments; index++, row += at.ROW, work += at.WORK_ROW) {
    const carry = get(work, its.SPRING);
    x = plus(get(work, its.SHIFT + X), carry, x);
    y = plus(get(work, its.SHIFT + Y), carry, y);
    z = plus(get(work, its.SHIFT + Z), carry, z);
    const moveX = add(get(work, at.MOVE + X), x), moveY = add(get(work, at.MOVE + Y), y);
    advance(row, moveX, moveY, add(get(work, at.MOVE + Z), z), perSecond);
  }
}

/** Moves a particle, and gives it the velocity of that move. */
// @inline
export function advance(row: i32, x: v128, y: v128, z: v128, perSecond: v128): void {
  increase(row, at.POSITION + X, x);
  increase(row, at.POSITION + Y, y);
  increase(row, at.POSITION + Z, z);
  setVector(row, at.VELOCITY, mul(x, perSecond), mul(y, perSecond), mul(z, perSecond));
}
