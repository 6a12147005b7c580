// Finds every segment's tension at once. reference/tension.ts gives the equations. Work rows from
// `first` to `last` have a mobility matrix; the rest have only their inverse mass.

import * as at from "../kernel/layout.ts";
import * as tuning from "../kernel/tuning.ts";
import {
  add,
  all,
  div,
  dot,
  dotAt,
  get,
  ifAbove,
  increase,
  least,
  minus,
  most,
  mul,
} from "./lanes.ts";
import { plus, set, setVector, square, sub, timesX, timesY, timesZ, X, Y, Z } from "./lanes.ts";
import * as its from "./work.ts";

/** Finds each segment's predicted edge, its target length and its give. */
function measureSegments(batch: i32, segments: i32, h: f64): void {
  const compliance = get(batch, at.COMPLIANCE), softness = get(batch, at.SOFTNESS);
  const perImpulse = all(1 / (h * h));
  const count = most(f32x4.convert_i32x4_s(get(batch, at.SEGMENTS)), all(1));
  const mendLimit = div(all(tuning.MEND_SPEED * h), count);
  const isLimp = f32x4.eq(get(batch, at.BENDING), all(0));
  const slackGive = div(
    v128.and(isLimp, all(tuning.SLACK_GIVE)),
    add(get(batch, at.SEGMENT_MASS), all(1e-12)),
  );
  const zero = all(0);

  let row = batch + at.HEADER, work = at.WORK;
  let x = get(row, at.POSITION + X), y = get(row, at.POSITION + Y), z = get(row, at.POSITION + Z);
  let mx = get(work, at.MOVE + X), my = get(work, at.MOVE + Y), mz = get(work, at.MOVE + Z);
  for (let index = 0; index < segments; index++, row += at.ROW, work += at.WORK_ROW) {
    const nextX = get(row, at.ROW + at.POSITION + X), nextMx = get(work, at.WORK_ROW + at.MOVE + X);
    const nextY = get(row, at.ROW + at.POSITION + Y), nextMy = get(work, at.WORK_ROW + at.MOVE + Y);
    const nextZ = get(row, at.ROW + at.POSITION + Z), nextMz = get(work, at.WORK_ROW + at.MOVE + Z);
    const oldX = sub(nextX, x), oldY = sub(nextY, y), oldZ = sub(nextZ, z);
    const ex = add(oldX, sub(nextMx, mx)), ey = add(oldY, sub(nextMy, my));
    const ez = add(oldZ, sub(nextMz, mz));
    x = nextX;
    y = nextY;
    z = nextZ;
    mx = nextMx;
    my = nextMy;
    mz = nextMz;
    setVector(work, its.EDGE, ex, ey, ez);
    const oldLength = f32x4.sqrt(square(oldX, oldY, oldZ));
    const length = f32x4.sqrt(square(ex, ey, ez));

    const rest = get(row, at.REST);
    const stretchiness = mul(rest, compliance);
    const fault = minus(sub(oldLength, rest), mul(stretchiness, get(row, at.PULL)), oldLength);
    const limit = plus(mendLimit, f32x4.abs(fault), all(tuning.MEND_FLOOR));
    const mended = least(most(mul(fault, all(tuning.MEND_SHARE)), f32x4.neg(limit)), limit);
    const target = most(add(rest, sub(fault, mended)), least(length, rest));
    const isSqueezed = f32x4.gt(sub(target, length), mul(rest, all(tuning.SQUEEZED)));
    const isSlack = v128.and(isSqueezed, f32x4.le(get(row, at.PULL), zero));
    const give = add(plus(softness, stretchiness, perImpulse), v128.and(isSlack, slackGive));
    set(work, its.LENGTH, length);
    set(work, its.OVER_LENGTH, div(all(1), add(length, all(1e-12))));
    set(work, its.TARGET, target);
    set(work, its.GIVE, give);
  }
}

/** The forward sweep of (J·W·Jᵀ + give)·λ = error. */
export function eliminateLengths(batch: i32, segments: i32, h: f64, first: i32, last: i32): void {
  measureSegments(batch, segments, h);
  const zero = all(0), one = all(1);

  // Of the segment before: its direction, its result, its pivot's inverse, and the part of its
  // pivot that is not owed to the particle they share.
  let px = zero, py = zero, pz = zero;
  let partial = zero, overPivot = zero, residue = zero;
  // And, with contacts, the part that is.
  let next = zero;

  let row = batch + at.HEADER, work = at.WORK;
  for (let index = 0; index < segments; index++, row += at.ROW, work += at.WORK_ROW) {
    const length = get(work, its.LENGTH);
    let give = get(work, its.GIVE);

    // The directions in which the segment acts on its near particle, and on its far one.
    const overLength = get(work, its.OVER_LENGTH);
    let dx = mul(get(work, its.EDGE + X), overLength),
      dy = mul(get(work, its.EDGE + Y), overLength);
    let dz = mul(get(work, its.EDGE + Z), overLength);
    let farX = dx, farY = dy, farZ = dz;
    let error = sub(length, get(work, its.TARGET)), spent = zero;

    const before = work - at.WORK_ROW;
    const isTouching = work >= first && work < last;
    const followsProp = isTouching && work > first && i32.load(before + its.HAS_PROP) !== 0;
    if (isTouching && i32.load(work + its.HAS_PROP)) {
      const lean = eliminateProp(work, followsProp, dx, dy, dz, px, py, pz, overPivot, partial);
      set(work, its.PROP_LEAN, lean);
      const farLean = mul(lean, get(work, its.PROP_SHARE)), nearLean = sub(lean, farLean);
      farX = plus(dx, farLean, get(work, its.PROP_NORMAL + X));
      farY = plus(dy, farLean, get(work, its.PROP_NORMAL + Y));
      farZ = plus(dz, farLean, get(work, its.PROP_NORMAL + Z));
      dx = minus(dx, nearLean, get(work, its.PROP_NORMAL + X));
      dy = minus(dy, nearLean, get(work, its.PROP_NORMAL + Y));
      dz = minus(dz, nearLean, get(work, its.PROP_NORMAL + Z));
      give = plus(give, mul(lean, lean), propGiveOf(work));
      error = minus(error, lean, get(work, its.PROP_DEPTH));
    }
    if (followsProp) {
      const lifted = dotAt(before, its.LIFTED, dx, dy, dz);
      const carry = mul(lifted, get(before, its.OVER_PROP_PIVOT));
      set(before, its.PROP_CARRY, carry);
      spent = mul(lifted, carry);
      error = minus(error, lifted, get(before, its.PROP_PARTIAL));
    }

    // Under a heavy load the pivot is a tiny difference of large numbers. Working from the turn
    // between the segments gets it without subtracting them.
    const turnX = sub(dx, px), turnY = sub(dy, py), turnZ = sub(dz, pz);
    let own: v128, shared: v128, kink: v128;
    if (isTouching) {
      const wx = timesX(work, its.MOBILITY, turnX, turnY, turnZ);
      const wy = timesY(work, its.MOBILITY, turnX, turnY, turnZ);
      const wz = timesZ(work, its.MOBILITY, turnX, turnY, turnZ);
      const mixed = dot(px, py, pz, wx, wy, wz), turned = dot(turnX, turnY, turnZ, wx, wy, wz);
      shared = add(next, mixed);
      own = most(add(add(shared, mixed), turned), zero);
      kink = most(minus(mul(next, turned), mixed, mixed), zero);

      const mobility = at.WORK_ROW + its.MOBILITY;
      const x = timesX(work, mobility, farX, farY, farZ),
        y = timesY(work, mobility, farX, farY, farZ);
      next = most(dot(farX, farY, farZ, x, y, timesZ(work, mobility, farX, farY, farZ)), zero);
    } else {
      own = get(row, at.INVERSE_MASS);
      const half = mul(mul(square(turnX, turnY, turnZ), all(0.5)), own);
      shared = sub(own, half);
      kink = most(mul(half, add(own, shared)), zero);
      next = get(row, at.ROW + at.INVERSE_MASS);
    }

    if (index > 0) {
      own = mul(plus(kink, own, residue), overPivot);
      set(before, its.CARRY, mul(shared, overPivot));
    }
    if (followsProp) own = most(sub(own, spent), zero);
    residue = add(give, own);
    overPivot = ifAbove(get(row, at.REST), zero, div(one, add(residue, next)));
    partial = mul(plus(error, shared, partial), overPivot);
    set(work, its.PARTIAL, partial);
    px = farX;
    py = farY;
    pz = farZ;
  }
}

// @inline
function propGiveOf(work: i32): v128 {
  return div(all(1), most(get(work, its.PROP_STIFFNESS), all(1e-9)));
}

/**
 * Eliminates a prop's row. `d` is its segment's direction, and the rest describe the segment before.
 * Returns how much of the prop's impulse each unit of the segment's takes away.
 */
// @inline
function eliminateProp(
  work: i32,
  followsProp: bool,
  dx: v128,
  dy: v128,
  dz: v128,
  px: v128,
  py: v128,
  pz: v128,
  overPivot: v128,
  partial: v128,
): v128 {
  const before = work - at.WORK_ROW, next = work + at.WORK_ROW, w = its.MOBILITY;
  const b = get(work, its.PROP_SHARE), a = sub(all(1), b);
  const nx = get(work, its.PROP_NORMAL + X), ny = get(work, its.PROP_NORMAL + Y);
  const nz = get(work, its.PROP_NORMAL + Z);
  const ax = mul(a, nx), ay = mul(a, ny), az = mul(a, nz);

  const gx = timesX(work, w, px, py, pz), gy = timesY(work, w, px, py, pz);
  const gz = timesZ(work, w, px, py, pz);
  const wx = timesX(work, w, ax, ay, az), wy = timesY(work, w, ax, ay, az);
  const wz = timesZ(work, w, ax, ay, az);
  const dragged = dot(gx, gy, gz, ax, ay, az), farCarry = mul(dragged, overPivot);
  let own = minus(dot(ax, ay, az, wx, wy, wz), dragged, farCarry);
  let mixed = minus(dot(dx, dy, dz, wx, wy, wz), dot(gx, gy, gz, dx, dy, dz), farCarry);
  let error = plus(get(work, its.PROP_DEPTH), dragged, partial);
  if (work > at.WORK) set(before, its.FAR_CARRY, farCarry);

  if (followsProp) {
    const lifted = dotAt(before, its.LIFTED, ax, ay, az);
    const carry = mul(lifted, get(before, its.OVER_PROP_PIVOT));
    set(before, its.PROP_FAR_CARRY, carry);
    own = minus(own, lifted, carry);
    mixed = minus(mixed, dotAt(before, its.LIFTED, dx, dy, dz), carry);
    error = minus(error, lifted, get(before, its.PROP_PARTIAL));
  }

  const lx = mul(b, timesX(next, w, nx, ny, nz)), ly = mul(b, timesY(next, w, nx, ny, nz));
  const lz = mul(b, timesZ(next, w, nx, ny, nz));
  const pivot = plus(add(most(own, all(0)), propGiveOf(work)), b, dot(nx, ny, nz, lx, ly, lz));
  const overPropPivot = div(all(1), pivot);
  setVector(work, its.LIFTED, lx, ly, lz);
  set(work, its.OVER_PROP_PIVOT, overPropPivot);
  set(work, its.PROP_PARTIAL, mul(error, overPropPivot));
  return mul(sub(mixed, dot(dx, dy, dz, lx, ly, lz)), overPropPivot);
}

/**
 * The backward sweep. It leaves each segment's force and spring, and returns whether any spring is
 * too strong to be a plain force.
 */
export function findForces(
  batch: i32,
  segments: i32,
  h: f64,
  share: f64,
  first: i32,
  last: i32,
): bool {
  const pushLimit = mul(get(batch, at.SEGMENT_MASS), all(-tuning.PUSH_LIMIT));
  const plain = mul(get(batch, at.SEGMENT_MASS), all(tuning.PLAIN_SPRING));
  const perImpulse = all(1 / (h * h)), weight = all(share / (h * h)), zero = all(0);
  let sway = all(segments & 1 ? tuning.BUCKLE : -tuning.BUCKLE);
  let impulse = zero, propImpulse = zero, springs = zero, precedesProp = false;

  let row = batch + at.HEADER + segments * at.ROW, work = at.WORK + segments * at.WORK_ROW;
  setVector(work, its.FORCE, zero, zero, zero);
  set(work, its.SPRING, zero);
  while (work > at.WORK) {
    row -= at.ROW;
    work -= at.WORK_ROW;
    const beyond = impulse, rest = get(row, at.REST);
    impulse = plus(get(work, its.PARTIAL), get(work, its.CARRY), beyond);
    if (precedesProp) impulse = plus(impulse, get(work, its.FAR_CARRY), propImpulse);
    impulse = most(impulse, mul(pushLimit, rest));

    const hasProp = work >= first && work < last && i32.load(work + its.HAS_PROP) !== 0;
    if (hasProp) {
      let partial = get(work, its.PROP_PARTIAL);
      if (precedesProp) partial = minus(partial, get(work, its.PROP_FAR_CARRY), propImpulse);
      propImpulse = minus(partial, get(work, its.PROP_CARRY), beyond);
      set(work, its.PROP_IMPULSE, minus(propImpulse, get(work, its.PROP_LEAN), impulse));
    }
    precedesProp = hasProp;

    const pulled = plus(get(work, its.TARGET), get(work, its.GIVE), impulse);
    const length = v128.bitselect(get(work, its.LENGTH), pulled, f32x4.lt(impulse, zero));
    const pull = div(impulse, most(length, plus(all(1e-9), rest, all(0.05))));
    set(row, at.PULL, mul(pull, perImpulse));
    increase(row, at.TENSION, mul(impulse, weight));

    const buckle = mul(mul(least(pull, zero), rest), sway);
    sway = f32x4.neg(sway);
    set(work, its.FORCE + X, plus(buckle, pull, get(work, its.EDGE + X)));
    set(work, its.FORCE + Y, mul(pull, get(work, its.EDGE + Y)));
    set(work, its.FORCE + Z, plus(buckle, pull, get(work, its.EDGE + Z)));

    const spring = most(sub(pull, plain), zero);
    set(work, its.SPRING, spring);
    springs = add(springs, spring);
  }
  return v128.any_true(f32x4.gt(springs, zero));
}
