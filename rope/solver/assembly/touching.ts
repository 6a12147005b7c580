// Contacts. Each makes its particle heavy along its normal, and friction makes it heavy across, so
// masses become 3×3 matrices. reference/touching.ts explains each step. `first` and `last` are the
// work rows between which the batch has contacts.

import * as at from "../kernel/layout.ts";
import * as tuning from "../kernel/tuning.ts";
import { add, addOuter, addScaled, all, div, dot, dotAt, get, ifAbove, increase } from "./lanes.ts";
import { least, minus, most, mul, plus, set, setDiagonal, setInverse, setVector } from "./lanes.ts";
import { square, sub, timesX, timesY, timesZ, X, XX, XY, XZ, Y, YY, YZ, Z, ZZ } from "./lanes.ts";
import * as its from "./work.ts";

/** Sets each particle's inertia and mobility, and brings its move to its contacts' planes. */
export function pressContacts(batch: i32, seconds: f64, first: i32, last: i32): void {
  const start = (first - at.WORK) / at.WORK_ROW, h = all(seconds);
  const firstRow = batch + at.HEADER + start * at.ROW;
  measureTugs(firstRow, mul(h, h), first, last);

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
    if (!i32.load(work + its.IS_PRESSED)) {
      const row = firstRow + (work - first) / at.WORK_ROW * at.ROW;
      setDiagonal(work, its.MOBILITY, get(row, at.INVERSE_MASS));
      continue;
    }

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
    increase(work, at.MOVE + X, timesX(work, its.MOBILITY, x, y, z));
    increase(work, at.MOVE + Y, timesY(work, its.MOBILITY, x, y, z));
    increase(work, at.MOVE + Z, timesZ(work, its.MOBILITY, x, y, z));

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

  for (let work = first; work <= last; row += at.ROW, work += at.WORK_ROW) {
    const spring = mul(most(get(row, at.PULL), zero), squared);
    const tx = mul(spring, sub(get(row, at.ROW + at.POSITION + X), get(row, at.POSITION + X)));
    const ty = mul(spring, sub(get(row, at.ROW + at.POSITION + Y), get(row, at.POSITION + Y)));
    const tz = mul(spring, sub(get(row, at.ROW + at.POSITION + Z), get(row, at.POSITION + Z)));
    const w = get(row, at.INVERSE_MASS);
    setVector(work, its.TUG, mul(sub(tx, x), w), mul(sub(ty, y), w), mul(sub(tz, z), w));
    set(work, its.TAUTNESS, add(spring, before));
    setVector(work, its.LOAD, zero, zero, zero);
    setDiagonal(work, its.INERTIA, get(row, at.MASS));
    i32.store(work + its.HAS_PROP, 0);
    i32.store(work + its.IS_PRESSED, 0);
    x = tx;
    y = ty;
    z = tz;
    before = spring;
  }
}

/** A value at a contact's place on its segment. Most contacts are at the particle itself. */
// @inline
function between(base: i32, offset: i32, stride: i32, b: v128, isBetween: bool): v128 {
  const value = get(base, offset);
  return isBetween ? plus(value, b, sub(get(base, offset + stride), value)) : value;
}

// @inline
function press(batch: i32, row: i32, work: i32, contact: i32, isLive: v128, h: v128): void {
  const zero = all(0);
  const nx = get(contact, at.NORMAL + X), ny = get(contact, at.NORMAL + Y);
  const nz = get(contact, at.NORMAL + Z);
  const b = v128.and(get(contact, at.SHARE), isLive), a = sub(all(1), b);
  const isBetween = v128.any_true(b);
  const gap = get(contact, at.GAP);

  // The predicted move, relative to the surface.
  const sx = get(contact, at.SURFACE + X), sy = get(contact, at.SURFACE + Y);
  const sz = get(contact, at.SURFACE + Z);
  const rx = minus(between(work, at.MOVE + X, at.WORK_ROW, b, isBetween), sx, h);
  const ry = minus(between(work, at.MOVE + Y, at.WORK_ROW, b, isBetween), sy, h);
  const rz = minus(between(work, at.MOVE + Z, at.WORK_ROW, b, isBetween), sz, h);
  const leaving = dot(nx, ny, nz, rx, ry, rz);

  const rest = get(batch, at.HEADER + at.REST);
  const escape = plus(mul(h, all(tuning.ESCAPE_SPEED)), rest, all(tuning.ESCAPE_SHARE));
  const overlap = f32x4.neg(gap);
  let depth = sub(least(least(overlap, mul(overlap, all(tuning.CONTACT_MEND))), escape), leaving);
  const meets = v128.and(isLive, v128.or(f32x4.gt(depth, zero), f32x4.le(gap, zero)));
  if (!v128.any_true(meets)) return;

  const rebound = mul(f32x4.neg(leaving), get(batch, at.RESTITUTION));
  const isFast = f32x4.lt(leaving, mul(h, all(-tuning.BOUNCE_SPEED)));
  const bounces = v128.and(v128.and(isFast, f32x4.gt(depth, zero)), f32x4.gt(rebound, zero));
  depth = v128.bitselect(most(depth, sub(rebound, leaving)), depth, bounces);

  const wa = mul(a, get(row, at.INVERSE_MASS)), wb = mul(b, get(row, at.ROW + at.INVERSE_MASS));
  const mass = div(all(1), add(isBetween ? plus(mul(a, wa), b, wb) : wa, all(1e-12)));
  const tugX = between(work, its.TUG + X, at.WORK_ROW, b, isBetween);
  const tugY = between(work, its.TUG + Y, at.WORK_ROW, b, isBetween);
  const tugZ = between(work, its.TUG + Z, at.WORK_ROW, b, isBetween);
  const tautness = between(work, its.TAUTNESS, at.WORK_ROW, b, isBetween);
  const pressure = mul(sub(depth, dot(nx, ny, nz, tugX, tugY, tugZ)), mass);
  const isActive = v128.and(meets, f32x4.gt(pressure, zero));

  const vx = sub(between(row, at.VELOCITY + X, at.ROW, b, isBetween), sx);
  const vy = sub(between(row, at.VELOCITY + Y, at.ROW, b, isBetween), sy);
  const vz = sub(between(row, at.VELOCITY + Z, at.ROW, b, isBetween), sz);
  const off = dot(nx, ny, nz, vx, vy, vz);
  const sliding = square(minus(vx, nx, off), minus(vy, ny, off), minus(vz, nz, off));
  const haul = mul(get(batch, at.HAUL), all(tuning.HAUL_SHARE));
  const hauled = div(mul(haul, tautness), add(mass, tautness));
  const slip = mul(most(most(f32x4.sqrt(sliding), hauled), all(tuning.CREEP_SPEED)), h);
  const stiffness = v128.and(isActive, mul(add(mass, tautness), all(tuning.CONTACT_STIFFNESS)));
  const wanted = v128.and(isActive, div(mul(get(contact, at.GRIP), pressure), slip));
  const friction = least(wanted, mul(stiffness, all(tuning.FRICTION_LIMIT)));

  i32.store(work + its.IS_PRESSED, 1);
  const isProp = f32x4.gt(b, zero);
  const normal = v128.andnot(stiffness, isProp), frictionA = mul(friction, a);
  addOuter(work, its.INERTIA, nx, ny, nz, sub(normal, frictionA), frictionA);
  addScaled(work, its.LOAD, nx, ny, nz, plus(mul(normal, depth), frictionA, leaving));
  addScaled(work, its.LOAD, rx, ry, rz, f32x4.neg(frictionA));
  if (!v128.any_true(v128.and(isActive, isProp))) return;

  const next = work + at.WORK_ROW, frictionB = mul(friction, b);
  i32.store(next + its.IS_PRESSED, 1);
  addOuter(next, its.INERTIA, nx, ny, nz, f32x4.neg(frictionB), frictionB);
  addScaled(next, its.LOAD, nx, ny, nz, mul(frictionB, leaving));
  addScaled(next, its.LOAD, rx, ry, rz, f32x4.neg(frictionB));

  if (!i32.load(work + its.HAS_PROP)) {
    for (let field = its.PROP_NORMAL; field <= its.PROP_PRESSURE; field += at.FIELD) {
      set(work, field, zero);
    }
    i32.store(work + its.HAS_PROP, 1);
  }
  const added = v128.and(v128.and(isActive, isProp), pressure);
  increase(work, its.PROP_PRESSURE, added);
  const weight = div(added, most(get(work, its.PROP_PRESSURE), all(1e-30)));
  blend(work, its.PROP_NORMAL + X, nx, weight);
  blend(work, its.PROP_NORMAL + Y, ny, weight);
  blend(work, its.PROP_NORMAL + Z, nz, weight);
  blend(work, its.PROP_SHARE, b, weight);
  blend(work, its.PROP_DEPTH, plus(add(depth, leaving), dot(nx, ny, nz, sx, sy, sz), h), weight);
  blend(work, its.PROP_STIFFNESS, stiffness, weight);
}

// @inline
function blend(base: i32, offset: i32, value: v128, weight: v128): void {
  increase(base, offset, mul(sub(value, get(base, offset)), weight));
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
      const nextGap = add(gap, minus(move, dotAt(contact, at.SURFACE, nx, ny, nz), h));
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
