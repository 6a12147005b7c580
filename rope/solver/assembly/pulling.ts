// Applies the segments' forces to the moves. reference/tension.ts does this in one general way; here
// are three that give the same result, each as cheaply as a batch allows.

import * as at from "../kernel/layout.ts";
import {
  add,
  addOuter,
  addScaled,
  addTimes,
  all,
  div,
  dot,
  dotAt,
  get,
  increase,
  minus,
} from "./lanes.ts";
import { mul, plus, set, setDiagonal, setInverse, setVector, sub, timesX } from "./lanes.ts";
import { timesY, timesZ, X, XX, XY, XZ, Y, YY, YZ, Z, ZZ } from "./lanes.ts";
import * as its from "./work.ts";

/** With no springs there is nothing to solve. Rows from `first` to `last` have mobilities. */
export function pullPlainly(batch: i32, end: i32, first: i32, last: i32): void {
  // What the segment before does to this particle, negated.
  let bx = all(0), by = all(0), bz = all(0);

  for (
    let row = batch + at.HEADER, work = at.WORK;
    work <= end;
    row += at.ROW, work += at.WORK_ROW
  ) {
    let x = sub(get(work, its.FORCE + X), bx), y = sub(get(work, its.FORCE + Y), by);
    let z = sub(get(work, its.FORCE + Z), bz);
    bx = get(work, its.FORCE + X);
    by = get(work, its.FORCE + Y);
    bz = get(work, its.FORCE + Z);
    if (work < first || work > last) {
      addScaled(work, at.MOVE, x, y, z, get(row, at.INVERSE_MASS));
      continue;
    }

    if (i32.load(work + its.HAS_PROP)) {
      const far = mul(get(work, its.PROP_IMPULSE), get(work, its.PROP_SHARE));
      const near = sub(get(work, its.PROP_IMPULSE), far);
      x = plus(x, near, get(work, its.PROP_NORMAL + X));
      y = plus(y, near, get(work, its.PROP_NORMAL + Y));
      z = plus(z, near, get(work, its.PROP_NORMAL + Z));
      bx = minus(bx, far, get(work, its.PROP_NORMAL + X));
      by = minus(by, far, get(work, its.PROP_NORMAL + Y));
      bz = minus(bz, far, get(work, its.PROP_NORMAL + Z));
    }
    addTimes(work, at.MOVE, its.MOBILITY, x, y, z);
  }
}

/** With no contacts the three axes share one scalar system. */
export function pullInAir(batch: i32, segments: i32): void {
  let row = batch + at.HEADER + segments * at.ROW, work = at.WORK + segments * at.WORK_ROW;

  // The mass that the rope beyond seems to have, and the impulse that it passes on.
  let mass = get(row, at.MASS);
  let x = all(0), y = all(0), z = all(0);
  while (work > at.WORK) {
    row -= at.ROW;
    work -= at.WORK_ROW;
    const spring = get(work, its.SPRING), overPivot = div(all(1), add(mass, spring));
    const sx = mul(sub(x, get(work, its.FORCE + X)), overPivot);
    const sy = mul(sub(y, get(work, its.FORCE + Y)), overPivot);
    const sz = mul(sub(z, get(work, its.FORCE + Z)), overPivot);
    const carry = mul(spring, overPivot);
    setVector(work, its.SHIFT, sx, sy, sz);
    set(work, its.CARRY, carry);

    x = plus(get(work, its.FORCE + X), spring, sx);
    y = plus(get(work, its.FORCE + Y), spring, sy);
    z = plus(get(work, its.FORCE + Z), spring, sz);
    mass = plus(get(row, at.MASS), carry, mass);
  }

  x = div(x, mass);
  y = div(y, mass);
  z = div(z, mass);
  for (let index = 0; index <= segments; index++, work += at.WORK_ROW) {
    increase(work, at.MOVE + X, x);
    increase(work, at.MOVE + Y, y);
    increase(work, at.MOVE + Z, z);
    x = plus(get(work, its.SHIFT + X), get(work, its.CARRY), x);
    y = plus(get(work, its.SHIFT + Y), get(work, its.CARRY), y);
    z = plus(get(work, its.SHIFT + Z), get(work, its.CARRY), z);
  }
}

/** With both springs and contacts it is a system of 3×3 blocks. */
export function pullOverContacts(batch: i32, end: i32, first: i32, last: i32): void {
  for (
    let row = batch + at.HEADER, work = at.WORK;
    work <= end;
    row += at.ROW, work += at.WORK_ROW
  ) {
    setVector(
      work,
      its.LOAD,
      get(work, its.FORCE + X),
      get(work, its.FORCE + Y),
      get(work, its.FORCE + Z),
    );
    if (work < first || work > last) {
      setDiagonal(work, its.INERTIA, get(row, at.MASS));
      i32.store(work + its.HAS_PROP, 0);
    }
  }
  for (let work = first; work < last; work += at.WORK_ROW) {
    if (i32.load(work + its.HAS_PROP)) loadProp(work);
  }
  eliminateMoves(end);
  substituteMoves(end);
}

function loadProp(work: i32): void {
  const x = get(work, its.PROP_NORMAL + X), y = get(work, its.PROP_NORMAL + Y);
  const z = get(work, its.PROP_NORMAL + Z);
  let share = get(work, its.PROP_SHARE);

  for (let particle = work; particle <= work + at.WORK_ROW; particle += at.WORK_ROW) {
    share = sub(all(1), share);
    const stiffness = mul(get(work, its.PROP_STIFFNESS), share);
    addOuter(particle, its.INERTIA, x, y, z, mul(stiffness, share), all(0));
    addScaled(particle, its.LOAD, x, y, z, mul(stiffness, get(work, its.PROP_DEPTH)));
  }
}

/** How firmly a prop ties its two particles' moves along its normal. */
// @inline
function tieOf(work: i32): v128 {
  const b = get(work, its.PROP_SHARE);
  return mul(mul(get(work, its.PROP_STIFFNESS), b), sub(b, all(1)));
}

function eliminateMoves(end: i32): void {
  const zero = all(0);

  // What the rope beyond adds to a particle's inertia, and the impulse that it passes on.
  let xx = zero, yy = zero, zz = zero, xy = zero, xz = zero, yz = zero;
  let fx = zero, fy = zero, fz = zero;

  for (let work = end;; work -= at.WORK_ROW) {
    const before = work - at.WORK_ROW;
    let spring = zero, tx = zero, ty = zero, tz = zero;
    if (work > at.WORK) {
      spring = get(before, its.SPRING);
      tx = get(before, its.FORCE + X);
      ty = get(before, its.FORCE + Y);
      tz = get(before, its.FORCE + Z);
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
    if (work === at.WORK) break;

    // The link is spring·I + tie·n·nᵀ. It passes on link·shift, and spring·I − link·pivot·link.
    fx = mul(spring, sx);
    fy = mul(spring, sy);
    fz = mul(spring, sz);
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
  }
}

function substituteMoves(end: i32): void {
  let fx = all(0), fy = all(0), fz = all(0);
  for (let work = at.WORK; work <= end; work += at.WORK_ROW) {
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
