// A whole step in two solves, for ropes that bear and touch nothing. reference/gliding.ts gives the
// method.

import * as at from "../kernel/layout.ts";
import * as tuning from "../kernel/tuning.ts";
import { add, all, div, dot, get, ifAbove, least, minus, most, mul, plus } from "./lanes.ts";
import { set, setVector, square, sub, X, Y, Z } from "./lanes.ts";
import * as its from "./work.ts";

const COAST = (1 - tuning.STAGE) / tuning.STAGE;

// The substeps' fields are free.
/** Three fields each: the line of the segment's pull, and the move from which the second stage starts. */
const DIRECTION = its.EDGE, COASTED = its.SHIFT;
/** The segment's length at the start, how much of that tension gave it, and how much is mended. */
const START_LENGTH = its.TARGET, STRETCH = its.TAUTNESS, MENDED = its.SPRING;
/** How much too long it would be after the predicted moves. */
const ERROR = its.LENGTH;
/** Its impulse in the stage just solved, and in the whole step. */
const IMPULSE = its.PARTIAL, WHOLE_IMPULSE = its.GIVE;

/** What a stage's damping takes from a free particle's move, as a share, and what is added to it. */
let lost: v128, gainX: v128, gainY: v128, gainZ: v128;
/** The force that gives a unit of impulse in a stage, after that damping. */
let perImpulse: v128;
/** A segment stretches by this many m/N, and by that many for each metre of its length. */
let softness: v128, compliance: v128;

/** Steps the lanes that are gentle and that stay so, and returns those. */
export function glideLanes(batch: i32, segments: i32, isGentle: v128): v128 {
  const seconds = f64.load(at.STEP_SECONDS), h = seconds * tuning.STAGE;
  isGentle = v128.andnot(isGentle, begin(batch, segments, seconds, h));
  for (let stage = 0; stage < 2; stage++) {
    measure(batch, segments, stage === 0);
    eliminate(batch, segments);
    isGentle = pull(batch, segments, h, isGentle, stage === 0);
  }
  finish(batch, segments, h, isGentle);
  return isGentle;
}

/**
 * Predicts the first stage's moves, and decides how much of each segment's old error to mend.
 * Returns the lanes that have a slack segment.
 */
function begin(batch: i32, segments: i32, seconds: f64, stage: f64): v128 {
  const h = all(stage), drag = get(batch, at.DRAG), zero = all(0), one = all(1);
  const kept = div(one, plus(one, h, add(get(batch, at.DAMPING), drag)));
  const scale = mul(mul(h, h), kept);
  lost = sub(one, kept);
  perImpulse = div(one, scale);
  gainX = mul(scale, plus(get(0, at.GRAVITY + X), drag, get(0, at.WIND + X)));
  gainY = mul(scale, plus(get(0, at.GRAVITY + Y), drag, get(0, at.WIND + Y)));
  gainZ = mul(scale, plus(get(0, at.GRAVITY + Z), drag, get(0, at.WIND + Z)));

  softness = mul(get(batch, at.SOFTNESS), all(tuning.SOFT_STRETCH));
  compliance = get(batch, at.COMPLIANCE);
  const count = most(f32x4.convert_i32x4_s(get(batch, at.SEGMENTS)), one);
  const limit = div(all(tuning.MEND_SPEED * seconds), count);

  let row = batch + at.HEADER, work = at.WORK, isSlack = zero;
  let x = get(row, at.POSITION + X), y = get(row, at.POSITION + Y), z = get(row, at.POSITION + Z);
  for (let index = 0; index <= segments; index++, row += at.ROW, work += at.WORK_ROW) {
    const isFree = f32x4.gt(get(row, at.INVERSE_MASS), zero);
    set(work, at.MOVE + X, predict(mul(get(row, at.VELOCITY + X), h), gainX, isFree));
    set(work, at.MOVE + Y, predict(mul(get(row, at.VELOCITY + Y), h), gainY, isFree));
    set(work, at.MOVE + Z, predict(mul(get(row, at.VELOCITY + Z), h), gainZ, isFree));

    const nextX = get(row, at.ROW + at.POSITION + X), nextY = get(row, at.ROW + at.POSITION + Y);
    const nextZ = get(row, at.ROW + at.POSITION + Z), rest = get(row, at.REST);
    const length = f32x4.sqrt(square(sub(nextX, x), sub(nextY, y), sub(nextZ, z)));
    const stretch = mul(mul(plus(softness, rest, compliance), get(row, at.PULL)), length);
    const mended = mul(sub(sub(length, rest), stretch), all(tuning.GLIDE_MEND_SHARE));
    isSlack = v128.or(isSlack, f32x4.lt(length, minus(rest, rest, all(tuning.SQUEEZED))));
    set(work, START_LENGTH, length);
    set(work, STRETCH, stretch);
    set(work, MENDED, least(most(mended, f32x4.neg(limit)), limit));
    x = nextX;
    y = nextY;
    z = nextZ;
  }
  return isSlack;
}

/** One axis of a stage's move, from what the velocity alone would give. A pin keeps its velocity. */
// @inline
function predict(move: v128, gain: v128, isFree: v128): v128 {
  return add(move, v128.and(isFree, minus(gain, move, lost)));
}

/** Finds each segment's line of pull, and its error. */
function measure(batch: i32, segments: i32, isFirst: bool): void {
  const elapsed = isFirst ? all(tuning.STAGE) : all(1);
  const lead = div(all(tuning.GLIDE_LEAD / f64.load(at.STEP_SECONDS)), elapsed);
  let row = batch + at.HEADER, work = at.WORK;
  let x = get(row, at.POSITION + X), y = get(row, at.POSITION + Y), z = get(row, at.POSITION + Z);
  let mx = get(work, at.MOVE + X), my = get(work, at.MOVE + Y), mz = get(work, at.MOVE + Z);
  for (let index = 0; index < segments; index++, row += at.ROW, work += at.WORK_ROW) {
    const nextX = get(row, at.ROW + at.POSITION + X), nextMx = get(work, at.WORK_ROW + at.MOVE + X);
    const nextY = get(row, at.ROW + at.POSITION + Y), nextMy = get(work, at.WORK_ROW + at.MOVE + Y);
    const nextZ = get(row, at.ROW + at.POSITION + Z), nextMz = get(work, at.WORK_ROW + at.MOVE + Z);
    const oldX = sub(nextX, x), oldY = sub(nextY, y), oldZ = sub(nextZ, z);
    const dx = sub(nextMx, mx), dy = sub(nextMy, my), dz = sub(nextMz, mz);
    const ex = add(oldX, dx), ey = add(oldY, dy), ez = add(oldZ, dz);
    x = nextX;
    y = nextY;
    z = nextZ;
    mx = nextMx;
    my = nextMy;
    mz = nextMz;

    const length = add(f32x4.sqrt(square(ex, ey, ez)), all(1e-12)), scale = div(all(1), length);
    set(work, DIRECTION + X, mul(plus(ex, dx, lead), scale));
    set(work, DIRECTION + Y, mul(plus(ey, dy, lead), scale));
    set(work, DIRECTION + Z, mul(plus(ez, dz, lead), scale));

    // Subtracting the two lengths would leave their rounding, which the coast magnifies.
    const along = dot(dx, dy, dz, ex, ey, ez);
    const growth = isFirst
      ? mul(along, scale)
      : div(add(along, dot(dx, dy, dz, oldX, oldY, oldZ)), add(length, get(work, START_LENGTH)));
    set(work, ERROR, plus(add(growth, get(work, STRETCH)), get(work, MENDED), elapsed));
  }
}

/** The forward sweep. Each row's carry belongs to the segment before it. */
function eliminate(batch: i32, segments: i32): void {
  const give = mul(softness, perImpulse), givePerMetre = mul(compliance, perImpulse);
  const zero = all(0), one = all(1);

  let row = batch + at.HEADER, work = at.WORK, own = get(row, at.INVERSE_MASS);
  let px = zero, py = zero, pz = zero, partial = zero, overPivot = zero;
  for (let index = 0; index < segments; index++, row += at.ROW, work += at.WORK_ROW) {
    const dx = get(work, DIRECTION + X), dy = get(work, DIRECTION + Y);
    const dz = get(work, DIRECTION + Z);
    const rest = get(row, at.REST), next = get(row, at.ROW + at.INVERSE_MASS);
    const shared = mul(own, dot(dx, dy, dz, px, py, pz));
    const lowest = add(plus(give, rest, givePerMetre), next);
    const pivot = most(minus(add(lowest, own), mul(shared, shared), overPivot), lowest);

    set(work, its.CARRY, mul(shared, overPivot));
    overPivot = ifAbove(rest, zero, div(one, pivot));
    partial = mul(plus(get(work, ERROR), shared, partial), overPivot);
    set(work, its.PARTIAL, partial);
    px = dx;
    py = dy;
    pz = dz;
    own = next;
  }
}

/**
 * The backward sweep, which also applies the impulses. After the first stage it coasts on, and
 * predicts the second. Returns the lanes that are still gentle.
 */
function pull(batch: i32, segments: i32, h: f64, isGentle: v128, isFirst: bool): v128 {
  const strongest = mul(get(batch, at.SEGMENT_MASS), all(tuning.PLAIN_SPRING));
  const weakest = mul(get(batch, at.SEGMENT_MASS), all(-tuning.GLIDE_PUSH));
  const zero = all(0), coast = all(COAST), overshoot = all(h * (COAST - 1));

  // The impulse of the segment beyond, as a vector too, and how much of it passes to this one.
  let impulse = zero, bx = zero, by = zero, bz = zero, carry = zero;

  let row = batch + at.HEADER + segments * at.ROW, work = at.WORK + segments * at.WORK_ROW;
  for (; work >= at.WORK; row -= at.ROW, work -= at.WORK_ROW) {
    let fx = zero, fy = zero, fz = zero;
    if (work > at.WORK) {
      const before = work - at.WORK_ROW, rest = get(row - at.ROW, at.REST);
      impulse = plus(get(before, its.PARTIAL), carry, impulse);
      carry = get(before, its.CARRY);
      isGentle = v128.and(isGentle, f32x4.le(f32x4.abs(impulse), mul(strongest, rest)));

      // A lane that is given up stays finite, since every batch works in this memory.
      const applied = v128.and(isGentle, impulse);
      set(before, IMPULSE, applied);
      if (isFirst) set(before, WHOLE_IMPULSE, mul(applied, coast));
      else {
        const whole = add(applied, get(before, WHOLE_IMPULSE));
        isGentle = v128.and(isGentle, f32x4.ge(whole, mul(weakest, rest)));
        set(before, WHOLE_IMPULSE, whole);
      }
      fx = mul(applied, get(before, DIRECTION + X));
      fy = mul(applied, get(before, DIRECTION + Y));
      fz = mul(applied, get(before, DIRECTION + Z));
    }

    const w = get(row, at.INVERSE_MASS);
    let x = plus(get(work, at.MOVE + X), w, sub(bx, fx));
    let y = plus(get(work, at.MOVE + Y), w, sub(by, fy));
    let z = plus(get(work, at.MOVE + Z), w, sub(bz, fz));
    if (isFirst) {
      const isFree = f32x4.gt(w, zero);
      setVector(work, COASTED, x = mul(x, coast), y = mul(y, coast), z = mul(z, coast));
      x = add(x, predict(minus(x, get(row, at.VELOCITY + X), overshoot), gainX, isFree));
      y = add(y, predict(minus(y, get(row, at.VELOCITY + Y), overshoot), gainY, isFree));
      z = add(z, predict(minus(z, get(row, at.VELOCITY + Z), overshoot), gainZ, isFree));
    }
    setVector(work, at.MOVE, x, y, z);
    bx = fx;
    by = fy;
    bz = fz;
  }
  return isGentle;
}

/** Makes the gentle lanes' moves. The others keep all that their substeps will start from. */
function finish(batch: i32, segments: i32, h: f64, isGentle: v128): void {
  const perSecond = all(1 / h), weight = mul(perImpulse, all(tuning.STAGE));

  let motion = all(0), row = batch + at.HEADER, work = at.WORK;
  for (let index = 0; index <= segments; index++, row += at.ROW, work += at.WORK_ROW) {
    const x = finishAxis(row, work, X, perSecond, isGentle);
    const y = finishAxis(row, work, Y, perSecond, isGentle);
    motion = most(motion, square(x, y, finishAxis(row, work, Z, perSecond, isGentle)));
    set(row, at.TOUCH, all(0));
    if (index === segments) break;

    const tension = mul(get(work, IMPULSE), perImpulse), rest = get(row, at.REST);
    const length = plus(add(rest, all(1e-9)), plus(softness, rest, compliance), tension);
    set(row, at.PULL, v128.bitselect(div(tension, length), get(row, at.PULL), isGentle));
    set(row, at.TENSION, mul(get(work, WHOLE_IMPULSE), weight));
  }
  set(batch, at.MOTION, motion);
}

/** Returns the new velocity. */
// @inline
function finishAxis(row: i32, work: i32, axis: i32, perSecond: v128, isGentle: v128): v128 {
  const position = get(row, at.POSITION + axis), move = get(work, at.MOVE + axis);
  const velocity = mul(sub(move, get(work, COASTED + axis)), perSecond);
  set(row, at.PREVIOUS + axis, position);
  set(row, at.POSITION + axis, add(position, v128.and(isGentle, move)));
  set(row, at.VELOCITY + axis, v128.bitselect(velocity, get(row, at.VELOCITY + axis), isGentle));
  return velocity;
}
