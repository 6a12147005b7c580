// Contacts. Each makes its particle heavy along its normal, and friction makes it heavy across, so
// masses become 3×3 matrices. reference/touching.ts explains each step. `first` and `last` are the
// work rows between which the batch has contacts.

import * as at from "../kernel/layout.ts";
import { hasMovers } from "../kernel/narrow_phase.ts";
import * as tuning from "../kernel/tuning.ts";
import { add, addOuter, addScaled, all, div, dot, dotAt, get, ifAbove, increase } from "./lanes.ts";
import { least, minus, most, mul, plus, set, setDiagonal, setInverse, setVector } from "./lanes.ts";
import { addTimes, square, sub, X, XX, XY, XZ, Y, YY, YZ, Z, ZZ } from "./lanes.ts";
import * as its from "./work.ts";

// What holds for a whole batch. Unlike memory, a variable costs no bounds check.
let isBouncy = false, isHauled = false;
/** How far a substep may lift a rope out of a collider. */
let escape: v128;

/** Sets each particle's inertia and mobility, and brings its move to its contacts' planes. */
export function pressContacts(batch: i32, seconds: f64, first: i32, last: i32): void {
  const start = (first - at.WORK) / at.WORK_ROW, h = all(seconds);
  const firstRow = batch + at.HEADER + start * at.ROW;
  measureTugs(firstRow, mul(h, h), first, last);
  isBouncy = v128.any_true(get(batch, at.RESTITUTION));
  isHauled = v128.any_true(get(batch, at.HAUL));
  const rest = least(get(batch, at.HEADER + at.REST), all(tuning.ESCAPE_SEGMENT));
  escape = plus(mul(h, all(tuning.ESCAPE_SPEED)), rest, all(tuning.ESCAPE_SHARE));

  let list = at.CONTACTS + start * at.CONTACT_ROW;
  for (let row = firstRow, work = first; work <= last; row += at.ROW, work += at.WORK_ROW) {
    const count = get(list, at.CONTACT_COUNT);
    for (let slot = 0, contact = list + at.FIRST_CONTACT;; slot++, contact += at.CONTACT) {
      const isLive = i32x4.gt_s(count, i32x4.splat(slot));
      if (!v128.any_true(isLive)) break;
      press(batch, row, work, contact, isLive, h);
    }
    list += at.CONTACT_ROW;
  }

  // A loop of its own lets the processor overlap the divisions of several rows.
  for (let work = first; work <= last; work += at.WORK_ROW) {
    const m = its.INERTIA;
    setInverse(
      work,
      its.MOBILITY,
      get(work, m + XX),
      get(work, m + YY),
      get(work, m + ZZ),
      get(work, m + XY),
      get(work, m + XZ),
      get(work, m + YZ),
    );
    const x = get(work, its.LOAD + X), y = get(work, its.LOAD + Y), z = get(work, its.LOAD + Z);
    addTimes(work, at.MOVE, its.MOBILITY, x, y, z);

    const before = work - at.WORK_ROW;
    if (work === first || !i32.load(before + its.HAS_PROP)) continue;
    const nx = get(before, its.PROP_NORMAL + X), ny = get(before, its.PROP_NORMAL + Y);
    const nz = get(before, its.PROP_NORMAL + Z), near = dotAt(before, at.MOVE, nx, ny, nz);
    const moved = plus(
      near,
      get(before, its.PROP_SHARE),
      sub(dotAt(work, at.MOVE, nx, ny, nz), near),
    );
    set(before, its.PROP_DEPTH, sub(get(before, its.PROP_DEPTH), moved));
  }
}

/** The first row's tug is wrong unless it is the rope's first, but then it has no contact. */
function measureTugs(row: i32, squared: v128, first: i32, last: i32): void {
  const zero = all(0);
  let x = zero, y = zero, z = zero, before = zero;
  let px = get(row, at.POSITION + X), py = get(row, at.POSITION + Y);
  let pz = get(row, at.POSITION + Z);

  for (let work = first; work <= last; row += at.ROW, work += at.WORK_ROW) {
    const spring = mul(most(get(row, at.PULL), zero), squared);
    const nextX = get(row, at.ROW + at.POSITION + X), nextY = get(row, at.ROW + at.POSITION + Y);
    const nextZ = get(row, at.ROW + at.POSITION + Z);
    const tx = mul(spring, sub(nextX, px)), ty = mul(spring, sub(nextY, py));
    const tz = mul(spring, sub(nextZ, pz));
    const w = get(row, at.INVERSE_MASS);
    setVector(work, its.TUG, mul(sub(tx, x), w), mul(sub(ty, y), w), mul(sub(tz, z), w));
    set(work, its.TAUTNESS, add(spring, before));
    setVector(work, its.LOAD, zero, zero, zero);
    setDiagonal(work, its.INERTIA, get(row, at.MASS));
    i32.store(work + its.HAS_PROP, 0);

    px = nextX;
    py = nextY;
    pz = nextZ;
    x = tx;
    y = ty;
    z = tz;
    before = spring;
  }
}

/** Adds one contact of each live lane. Most are at the particle itself, and skip the blending. */
// @inline
function press(batch: i32, row: i32, work: i32, contact: i32, isLive: v128, h: v128): void {
  const zero = all(0), next = work + at.WORK_ROW;
  const nx = get(contact, at.NORMAL + X), ny = get(contact, at.NORMAL + Y);
  const nz = get(contact, at.NORMAL + Z);
  const b = v128.and(get(contact, at.SHARE), isLive), isBetween = v128.any_true(b);
  const gap = get(contact, at.GAP), overlap = f32x4.neg(gap);

  // The predicted move, relative to the surface.
  let rx = get(work, at.MOVE + X), ry = get(work, at.MOVE + Y), rz = get(work, at.MOVE + Z);
  if (isBetween) {
    rx = mix(rx, get(next, at.MOVE + X), b);
    ry = mix(ry, get(next, at.MOVE + Y), b);
    rz = mix(rz, get(next, at.MOVE + Z), b);
  }
  if (hasMovers) {
    rx = minus(rx, get(contact, at.SURFACE + X), h);
    ry = minus(ry, get(contact, at.SURFACE + Y), h);
    rz = minus(rz, get(contact, at.SURFACE + Z), h);
  }
  const leaving = dot(nx, ny, nz, rx, ry, rz);

  let depth = sub(least(least(overlap, mul(overlap, all(tuning.CONTACT_MEND))), escape), leaving);
  const meets = v128.and(isLive, v128.or(f32x4.gt(depth, zero), f32x4.le(gap, zero)));
  if (!v128.any_true(meets)) return;

  if (isBouncy) {
    const rebound = mul(f32x4.neg(leaving), get(batch, at.RESTITUTION));
    const isFast = f32x4.lt(leaving, mul(h, all(-tuning.BOUNCE_SPEED)));
    const bounces = v128.and(v128.and(isFast, f32x4.gt(depth, zero)), f32x4.gt(rebound, zero));
    depth = v128.bitselect(most(depth, sub(rebound, leaving)), depth, bounces);
  }

  let vx = get(row, at.VELOCITY + X), vy = get(row, at.VELOCITY + Y);
  let vz = get(row, at.VELOCITY + Z);
  let mass = get(row, at.MASS), tautness = get(work, its.TAUTNESS);
  let tug = dotAt(work, its.TUG, nx, ny, nz);
  if (isBetween) {
    const a = sub(all(1), b), near = plus(all(1e-12), mul(a, a), get(row, at.INVERSE_MASS));
    mass = div(all(1), plus(near, mul(b, b), get(row, at.ROW + at.INVERSE_MASS)));
    tautness = mix(tautness, get(next, its.TAUTNESS), b);
    tug = mix(tug, dotAt(next, its.TUG, nx, ny, nz), b);
    vx = mix(vx, get(row, at.ROW + at.VELOCITY + X), b);
    vy = mix(vy, get(row, at.ROW + at.VELOCITY + Y), b);
    vz = mix(vz, get(row, at.ROW + at.VELOCITY + Z), b);
  }
  if (hasMovers) {
    vx = sub(vx, get(contact, at.SURFACE + X));
    vy = sub(vy, get(contact, at.SURFACE + Y));
    vz = sub(vz, get(contact, at.SURFACE + Z));
  }
  const off = dot(nx, ny, nz, vx, vy, vz);
  const sliding = square(minus(vx, nx, off), minus(vy, ny, off), minus(vz, nz, off));
  let slip = most(f32x4.sqrt(sliding), all(tuning.CREEP_SPEED));
  if (isHauled) {
    const haul = mul(get(batch, at.HAUL), all(tuning.HAUL_SHARE));
    slip = most(slip, div(mul(haul, tautness), add(mass, tautness)));
  }

  const pressure = v128.and(meets, most(mul(sub(depth, tug), mass), zero));
  const stiffness = ifAbove(
    pressure,
    zero,
    mul(add(mass, tautness), all(tuning.CONTACT_STIFFNESS)),
  );
  const wanted = div(mul(get(contact, at.GRIP), pressure), mul(slip, h));
  const friction = least(wanted, mul(stiffness, all(tuning.FRICTION_LIMIT)));

  const isProp = f32x4.gt(b, zero), farFriction = mul(friction, b);
  const normal = v128.andnot(stiffness, isProp), nearFriction = sub(friction, farFriction);
  const lift = plus(mul(normal, depth), nearFriction, leaving);
  addOuter(work, its.INERTIA, nx, ny, nz, sub(normal, nearFriction), nearFriction);
  increase(work, its.LOAD + X, minus(mul(nx, lift), rx, nearFriction));
  increase(work, its.LOAD + Y, minus(mul(ny, lift), ry, nearFriction));
  increase(work, its.LOAD + Z, minus(mul(nz, lift), rz, nearFriction));
  const added = v128.and(isProp, pressure);
  if (!v128.any_true(added)) return;

  addOuter(next, its.INERTIA, nx, ny, nz, f32x4.neg(farFriction), farFriction);
  addScaled(next, its.LOAD, nx, ny, nz, mul(farFriction, leaving));
  addScaled(next, its.LOAD, rx, ry, rz, f32x4.neg(farFriction));

  if (!i32.load(work + its.HAS_PROP)) {
    for (let field = its.PROP_NORMAL; field <= its.PROP_PRESSURE; field += at.FIELD) {
      set(work, field, zero);
    }
    i32.store(work + its.HAS_PROP, 1);
  }
  increase(work, its.PROP_PRESSURE, added);
  const weight = div(added, most(get(work, its.PROP_PRESSURE), all(1e-30)));
  const goal = plus(add(depth, leaving), dotAt(contact, at.SURFACE, nx, ny, nz), h);
  blend(work, its.PROP_NORMAL + X, nx, weight);
  blend(work, its.PROP_NORMAL + Y, ny, weight);
  blend(work, its.PROP_NORMAL + Z, nz, weight);
  blend(work, its.PROP_SHARE, b, weight);
  blend(work, its.PROP_DEPTH, goal, weight);
  blend(work, its.PROP_STIFFNESS, stiffness, weight);
}

// @inline
function mix(a: v128, b: v128, share: v128): v128 {
  return plus(a, sub(b, a), share);
}

// @inline
function blend(base: i32, offset: i32, value: v128, weight: v128): void {
  set(base, offset, mix(get(base, offset), value, weight));
}

/** Stops what the sweeps did not foresee from sinking in, and keeps the gaps current. */
export function keepOut(batch: i32, seconds: f64, first: i32, last: i32): void {
  const start = (first - at.WORK) / at.WORK_ROW, h = all(seconds), zero = all(0);
  const sink = mul(get(batch, at.RADIUS), all(tuning.SINK));

  let row = batch + at.HEADER + start * at.ROW, list = at.CONTACTS + start * at.CONTACT_ROW;
  for (let work = first; work <= last; row += at.ROW, work += at.WORK_ROW) {
    const count = get(list, at.CONTACT_COUNT);
    for (let slot = 0, contact = list + at.FIRST_CONTACT;; slot++, contact += at.CONTACT) {
      const isLive = i32x4.gt_s(count, i32x4.splat(slot));
      if (!v128.any_true(isLive)) break;

      const nx = get(contact, at.NORMAL + X), ny = get(contact, at.NORMAL + Y);
      const nz = get(contact, at.NORMAL + Z);
      const b = v128.and(get(contact, at.SHARE), isLive);
      let move = dotAt(work, at.MOVE, nx, ny, nz);
      if (v128.any_true(b)) {
        move = plus(move, b, sub(dotAt(work, at.WORK_ROW + at.MOVE, nx, ny, nz), move));
      }
      const gap = get(contact, at.GAP);
      if (hasMovers) move = minus(move, dotAt(contact, at.SURFACE, nx, ny, nz), h);
      const nextGap = add(gap, move);
      const depth = v128.and(isLive, most(sub(least(gap, f32x4.neg(sink)), nextGap), zero));
      set(contact, at.GAP, v128.and(isLive, add(nextGap, depth)));
      if (!v128.any_true(f32x4.gt(depth, zero))) continue;

      const a = ifAbove(get(row, at.INVERSE_MASS), zero, sub(all(1), b));
      const freeB = ifAbove(get(row, at.ROW + at.INVERSE_MASS), zero, b);
      const push = div(depth, most(plus(mul(a, a), freeB, freeB), all(0.1)));
      addScaled(work, at.MOVE, nx, ny, nz, mul(a, push));
      addScaled(work, at.WORK_ROW + at.MOVE, nx, ny, nz, mul(freeB, push));
    }
    list += at.CONTACT_ROW;
  }
}
