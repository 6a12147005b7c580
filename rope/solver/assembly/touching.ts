// A substep for a batch with contacts. Each contact makes its particles heavy along its normal, and
// friction makes them heavy across it, so masses become 3×3 matrices. reference/touching.ts
// explains each step.

import * as at from "../kernel/layout.ts";
import * as tuning from "../kernel/tuning.ts";
import {
  add,
  addOuter,
  addScaled,
  all,
  div,
  dot,
  dotAt,
  get,
  ifAbove,
  increase,
  least,
} from "./lanes.ts";
import { minus, most, mul, plus, set, setDiagonal, setInverse, setVector } from "./lanes.ts";
import { square, sub, timesX, timesY, timesZ, X, XX, XY, XZ, Y, YY, YZ, Z, ZZ } from "./lanes.ts";
import { advance, buckleOf, eliminateLengths, lastSway, springOf } from "./tension.ts";
import * as its from "./work.ts";

/** Applies contacts and tensions to a batch, and moves it. */
export function pullTouching(batch: i32, segments: i32, h: f64, share: f64): void {
  measureTugs(batch, segments, h);
  pressContacts(batch, segments, h);
  eliminateLengths(batch, segments, h, true);
  eliminateMoves(batch, segments, h, share);
  substituteMoves(segments);
  advanceWithinContacts(batch, segments, h);
}

function measureTugs(batch: i32, segments: i32, h: f64): void {
  const squared = all(h * h), zero = all(0);
  let x = zero, y = zero, z = zero, before = zero;

  let row = batch + at.HEADER, work = at.WORK;
  for (let index = 0; index <= segments + 1; index++, row += at.ROW, work += at.WORK_ROW) {
    const spring = mul(most(get(row, at.PULL), zero), squared);
    const tx = mul(spring, sub(get(row, at.ROW + at.POSITION + X), get(row, at.POSITION + X)));
    const ty = mul(spring, sub(get(row, at.ROW + at.POSITION + Y), get(row, at.POSITION + Y)));
    const tz = mul(spring, sub(get(row, at.ROW + at.POSITION + Z), get(row, at.POSITION + Z)));
    const w = get(row, at.INVERSE_MASS);
    setVector(work, its.TUG, mul(sub(tx, x), w), mul(sub(ty, y), w), mul(sub(tz, z), w));
    set(work, its.TAUTNESS, add(spring, before));
    setVector(work, its.LOAD, zero, zero, zero);
    setDiagonal(work, its.INERTIA, get(row, at.MASS));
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
function press(
  batch: i32,
  row: i32,
  work: i32,
  contact: i32,
  isLive: v128,
  h: v128,
  isBetween: bool,
): void {
  const zero = all(0);
  const nx = get(contact, at.NORMAL + X), ny = get(contact, at.NORMAL + Y);
  const nz = get(contact, at.NORMAL + Z);
  const b = isBetween ? v128.and(get(contact, at.SHARE), isLive) : zero, a = sub(all(1), b);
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
  const meets = v128.or(f32x4.gt(depth, zero), f32x4.le(gap, zero));
  const isActive = v128.and(v128.and(isLive, meets), f32x4.gt(pressure, zero));
  if (!v128.any_true(isActive)) return;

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

  const isProp = f32x4.gt(b, zero);
  const normal = isBetween ? v128.andnot(stiffness, isProp) : stiffness;
  const frictionA = isBetween ? mul(friction, a) : friction;
  addOuter(work, its.INERTIA, nx, ny, nz, sub(normal, frictionA), frictionA);
  addScaled(work, its.LOAD, nx, ny, nz, plus(mul(normal, depth), frictionA, leaving));
  addScaled(work, its.LOAD, rx, ry, rz, f32x4.neg(frictionA));
  if (!isBetween || !v128.any_true(v128.and(isActive, isProp))) return;

  const next = work + at.WORK_ROW, frictionB = mul(friction, b);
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

function pressContacts(batch: i32, segments: i32, seconds: f64): void {
  const h = all(seconds);
  let row = batch + at.HEADER, work = at.WORK, list = at.CONTACTS;
  for (let index = 0; index <= segments; index++) {
    i32.store(work + its.HAS_PROP, 0);
    const count = get(list, at.CONTACT_COUNT);
    for (let slot = 0, contact = list + at.FIRST_CONTACT;; slot++, contact += at.CONTACT) {
      const isLive = i32x4.gt_s(count, i32x4.splat(slot));
      if (!v128.any_true(isLive)) break;
      if (v128.any_true(v128.and(isLive, get(contact, at.SHARE)))) {
        press(batch, row, work, contact, isLive, h, true);
      } else {
        press(batch, row, work, contact, isLive, h, false);
      }
    }
    row += at.ROW;
    work += at.WORK_ROW;
    list += at.CONTACT_ROW;
  }

  // A loop of its own lets the processor overlap the divisions of several rows.
  for (let index = 0, work = at.WORK; index <= segments; index++, work += at.WORK_ROW) {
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
    const dx = timesX(work, its.MOBILITY, x, y, z), dy = timesY(work, its.MOBILITY, x, y, z);
    addScaled(work, at.MOVE, dx, dy, timesZ(work, its.MOBILITY, x, y, z), all(1));
    setVector(work, its.LOAD, all(0), all(0), all(0));
    if (index > 0 && i32.load(work - at.WORK_ROW + its.HAS_PROP)) loadProp(work - at.WORK_ROW);
  }
}

/** Adds a prop to its particles' inertias, which their mobilities must not include. */
function loadProp(work: i32): void {
  const next = work + at.WORK_ROW, zero = all(0);
  const x = get(work, its.PROP_NORMAL + X), y = get(work, its.PROP_NORMAL + Y);
  const z = get(work, its.PROP_NORMAL + Z);
  const b = get(work, its.PROP_SHARE), a = sub(all(1), b);
  const moved = plus(mul(a, dotAt(work, at.MOVE, x, y, z)), b, dotAt(next, at.MOVE, x, y, z));
  const depth = sub(get(work, its.PROP_DEPTH), moved);
  set(work, its.PROP_DEPTH, depth);

  const near = mul(get(work, its.PROP_STIFFNESS), a), far = mul(get(work, its.PROP_STIFFNESS), b);
  addOuter(work, its.INERTIA, x, y, z, mul(near, a), zero);
  addOuter(next, its.INERTIA, x, y, z, mul(far, b), zero);
  addScaled(work, its.LOAD, x, y, z, mul(near, depth));
  addScaled(next, its.LOAD, x, y, z, mul(far, depth));
}

/** How firmly a prop ties its two particles' moves along its normal. */
// @inline
function tieOf(work: i32): v128 {
  const b = get(work, its.PROP_SHARE);
  return mul(mul(get(work, its.PROP_STIFFNESS), b), sub(b, all(1)));
}

/** The backward sweep: finishes the tensions, and eliminates the block-tridiagonal system. */
function eliminateMoves(batch: i32, segments: i32, h: f64, share: f64): void {
  const pushLimit = mul(get(batch, at.SEGMENT_MASS), all(-tuning.PUSH_LIMIT));
  const perImpulse = all(1 / (h * h)), weight = all(share / (h * h)), zero = all(0);
  let sway = lastSway(segments);
  let impulse = zero, propImpulse = zero;

  // What the rope beyond adds to a particle's inertia, and the impulse that it passes on.
  let xx = zero, yy = zero, zz = zero, xy = zero, xz = zero, yz = zero;
  let fx = zero, fy = zero, fz = zero;

  let row = batch + at.HEADER + segments * at.ROW, work = at.WORK + segments * at.WORK_ROW;
  for (let index = segments;; index--) {
    row -= at.ROW;
    const before = work - at.WORK_ROW;
    let spring = zero, tx = zero, ty = zero, tz = zero;
    if (index > 0) {
      const beyond = impulse, precedesProp = i32.load(work + its.HAS_PROP) !== 0;
      impulse = plus(get(before, its.PARTIAL), get(before, its.CARRY), beyond);
      if (precedesProp) impulse = plus(impulse, get(before, its.FAR_CARRY), propImpulse);
      if (i32.load(before + its.HAS_PROP)) {
        const carried = precedesProp ? mul(get(before, its.PROP_FAR_CARRY), propImpulse) : zero;
        propImpulse = minus(
          sub(get(before, its.PROP_PARTIAL), carried),
          get(before, its.PROP_CARRY),
          beyond,
        );
      }
      impulse = most(impulse, mul(pushLimit, get(row, at.REST)));

      const force = springOf(row, before, impulse, perImpulse, weight);
      const buckle = buckleOf(row, force, sway);
      sway = f32x4.neg(sway);
      spring = most(force, zero);
      set(before, its.SPRING, spring);
      tx = plus(buckle, force, get(before, its.EDGE + X));
      ty = mul(force, get(before, its.EDGE + Y));
      tz = plus(buckle, force, get(before, its.EDGE + Z));
    }

    const m = its.INERTIA, p = its.PIVOT;
    setInverse(
      work,
      p,
      add(add(get(work, m + XX), spring), xx),
      add(add(get(work, m + YY), spring), yy),
      add(add(get(work, m + ZZ), spring), zz),
      add(get(work, m + XY), xy),
      add(get(work, m + XZ), xz),
      add(get(work, m + YZ), yz),
    );
    fx = add(sub(fx, tx), get(work, its.LOAD + X));
    fy = add(sub(fy, ty), get(work, its.LOAD + Y));
    fz = add(sub(fz, tz), get(work, its.LOAD + Z));
    const sx = timesX(work, p, fx, fy, fz), sy = timesY(work, p, fx, fy, fz);
    const sz = timesZ(work, p, fx, fy, fz);
    setVector(work, its.SHIFT, sx, sy, sz);
    if (index === 0) break;

    // The link is spring·I + tie·n·nᵀ. It passes on link·shift, and spring·I − link·pivot·link.
    fx = plus(tx, spring, sx);
    fy = plus(ty, spring, sy);
    fz = plus(tz, spring, sz);
    const loss = f32x4.neg(mul(spring, spring));
    xx = plus(spring, loss, get(work, p + XX));
    yy = plus(spring, loss, get(work, p + YY));
    zz = plus(spring, loss, get(work, p + ZZ));
    xy = mul(loss, get(work, p + XY));
    xz = mul(loss, get(work, p + XZ));
    yz = mul(loss, get(work, p + YZ));

    if (i32.load(before + its.HAS_PROP)) {
      const nx = get(before, its.PROP_NORMAL + X), ny = get(before, its.PROP_NORMAL + Y);
      const nz = get(before, its.PROP_NORMAL + Z), tie = tieOf(before);
      const pushed = mul(tie, dot(nx, ny, nz, sx, sy, sz));
      fx = plus(fx, nx, pushed);
      fy = plus(fy, ny, pushed);
      fz = plus(fz, nz, pushed);

      // What the tie adds to link·pivot·link is n·uᵀ + u·nᵀ.
      const qx = timesX(work, p, nx, ny, nz), qy = timesY(work, p, nx, ny, nz);
      const qz = timesZ(work, p, nx, ny, nz), cross = mul(tie, spring);
      const half = mul(mul(mul(tie, dot(nx, ny, nz, qx, qy, qz)), tie), all(0.5));
      const ux = plus(mul(cross, qx), half, nx), uy = plus(mul(cross, qy), half, ny);
      const uz = plus(mul(cross, qz), half, nz);
      xx = minus(xx, nx, add(ux, ux));
      yy = minus(yy, ny, add(uy, uy));
      zz = minus(zz, nz, add(uz, uz));
      xy = minus(minus(xy, nx, uy), ny, ux);
      xz = minus(minus(xz, nx, uz), nz, ux);
      yz = minus(minus(yz, ny, uz), nz, uy);
    }
    work = before;
  }
}

function substituteMoves(segments: i32): void {
  let fx = all(0), fy = all(0), fz = all(0);
  for (let index = 0, work = at.WORK; index <= segments; index++, work += at.WORK_ROW) {
    const x = add(get(work, its.SHIFT + X), timesX(work, its.PIVOT, fx, fy, fz));
    const y = add(get(work, its.SHIFT + Y), timesY(work, its.PIVOT, fx, fy, fz));
    const z = add(get(work, its.SHIFT + Z), timesZ(work, its.PIVOT, fx, fy, fz));
    addScaled(work, at.MOVE, x, y, z, all(1));

    const spring = get(work, its.SPRING);
    fx = mul(spring, x);
    fy = mul(spring, y);
    fz = mul(spring, z);
    if (i32.load(work + its.HAS_PROP)) {
      const pushed = mul(tieOf(work), dotAt(work, its.PROP_NORMAL, x, y, z));
      fx = plus(fx, get(work, its.PROP_NORMAL + X), pushed);
      fy = plus(fy, get(work, its.PROP_NORMAL + Y), pushed);
      fz = plus(fz, get(work, its.PROP_NORMAL + Z), pushed);
    }
  }
}

/** Stops what the sweeps did not foresee from sinking in, keeps the gaps current, and moves. */
function advanceWithinContacts(batch: i32, segments: i32, seconds: f64): void {
  const h = all(seconds), perSecond = all(1 / seconds), zero = all(0);
  const sink = mul(get(batch, at.RADIUS), all(tuning.SINK));

  let row = batch + at.HEADER, work = at.WORK, list = at.CONTACTS;
  for (let index = 0; index <= segments; index++) {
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

    advance(row, get(work, at.MOVE + X), get(work, at.MOVE + Y), get(work, at.MOVE + Z), perSecond);
    row += at.ROW;
    work += at.WORK_ROW;
    list += at.CONTACT_ROW;
  }
}
