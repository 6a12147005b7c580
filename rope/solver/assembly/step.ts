// The kernel's entry: one step of one batch of four ropes. reference/step.ts is the same, for one.

import * as at from "../kernel/layout.ts";
import { holdLeash } from "../kernel/leash.ts";
import { findContacts, obstruct, refreshContacts } from "../kernel/narrow_phase.ts";
import { SPEED_LIMIT, SUBSTEPS_PER_SEARCH } from "../kernel/tuning.ts";
import { bend } from "./bending.ts";
import { add, all, div, get, ifAbove, increase, least, most, mul, plus, set } from "./lanes.ts";
import { setVector, square, sub, X, Y, Z } from "./lanes.ts";
import { pullInAir, pullOverContacts, pullPlainly } from "./pulling.ts";
import { eliminateLengths, findForces } from "./tension.ts";
import { keepOut, pressContacts } from "./touching.ts";

export function step(batch: i32, seconds: f64, substeps: i32): void {
  const h = seconds / substeps, share = 1.0 / substeps;
  const segments = mostSegments(batch);
  const hasColliders = i32.load(at.FIXED_TREE) !== 0 ||
    i32.load(at.LOOSE_START) < i32.load(at.LOOSE_END);
  remember(batch, segments);

  // One bit for each lane that has contacts.
  let touching = 0;
  for (let substep = 0; substep < substeps; substep++) {
    const phase = substep % SUBSTEPS_PER_SEARCH;
    const ahead = min(SUBSTEPS_PER_SEARCH - phase, substeps - substep) * h;
    if (hasColliders && phase === 0) {
      measureReach(batch, segments);
      touching = 0;
    }
    for (let lane = 0; hasColliders && lane < 4; lane++) {
      const rope = batch + lane * at.LANE;
      if (phase > 0) {
        if (touching & (1 << lane)) refreshContacts(rope, substep * h, ahead);
      } else if (i32.load(rope + at.SEGMENTS) > 0 && findContacts(rope, substep * h, ahead)) {
        touching |= 1 << lane;
      }
    }

    predict(batch, segments, h);
    if (v128.any_true(get(batch, at.BENDING))) bend(batch, segments, h);
    if (v128.any_true(get(batch, at.LEASH))) {
      for (let lane = 0; lane < 4; lane++) holdLeash(batch + lane * at.LANE, share / (h * h));
    }
    pull(batch, segments, h, share, touching !== 0);
    advance(batch, segments, h);
  }

  let motion = all(0);
  for (let index = 0, row = batch + at.HEADER; index <= segments; index++, row += at.ROW) {
    motion = most(motion, speedOf(row));
  }
  set(batch, at.MOTION, motion);
}

/** Takes one rope's velocities as whole moves, and shortens those that a collider would stop. */
export function clip(rope: i32): void {
  const batch = rope & -at.FIELD;
  measureReach(batch, mostSegments(batch));
  obstruct(rope);
}

function pull(batch: i32, segments: i32, h: f64, share: f64, isTouching: bool): void {
  // Only the rows that have contacts, and those just beside them, pay for matrices.
  let first = 0, last = 0;
  const end = at.WORK + segments * at.WORK_ROW;
  for (let index = 0; isTouching && index <= segments; index++) {
    if (!v128.any_true(get(at.CONTACTS + index * at.CONTACT_ROW, at.CONTACT_COUNT))) continue;
    if (first === 0) first = at.WORK + max(index - 1, 0) * at.WORK_ROW;
    last = min(at.WORK + (index + 2) * at.WORK_ROW, end);
  }

  if (first) pressContacts(batch, h, first, last);
  eliminateLengths(batch, segments, h, first, last);
  if (!findForces(batch, segments, h, share, first, last)) pullPlainly(batch, end, first, last);
  else if (first) pullOverContacts(batch, end, first, last);
  else pullInAir(batch, segments);
  if (first) keepOut(batch, h, first, last);
}

function advance(batch: i32, segments: i32, h: f64): void {
  const perSecond = all(1 / h);
  let row = batch + at.HEADER, work = at.WORK;
  for (let index = 0; index <= segments; index++, row += at.ROW, work += at.WORK_ROW) {
    const x = get(work, at.MOVE + X), y = get(work, at.MOVE + Y), z = get(work, at.MOVE + Z);
    increase(row, at.POSITION + X, x);
    increase(row, at.POSITION + Y, y);
    increase(row, at.POSITION + Z, z);
    setVector(row, at.VELOCITY, mul(x, perSecond), mul(y, perSecond), mul(z, perSecond));
  }
}

function mostSegments(batch: i32): i32 {
  let segments = 0;
  for (let lane = 0; lane < 4; lane++) {
    segments = max(segments, i32.load(batch + at.SEGMENTS + lane * at.LANE));
  }
  return segments;
}

// @inline
function speedOf(row: i32): v128 {
  return square(get(row, at.VELOCITY + X), get(row, at.VELOCITY + Y), get(row, at.VELOCITY + Z));
}

function remember(batch: i32, segments: i32): void {
  for (let index = 0, row = batch + at.HEADER; index <= segments; index++, row += at.ROW) {
    const x = get(row, at.POSITION + X), y = get(row, at.POSITION + Y);
    setVector(row, at.PREVIOUS, x, y, get(row, at.POSITION + Z));
    set(row, at.TENSION, all(0));
    set(row, at.TOUCH, all(0));
  }
}

/** Measures what the search for contacts needs, and empties the lists. */
function measureReach(batch: i32, segments: i32): void {
  let row = batch + at.HEADER;
  let x = get(row, at.POSITION + X), y = get(row, at.POSITION + Y), z = get(row, at.POSITION + Z);
  let minX = x, minY = y, minZ = z, maxX = x, maxY = y, maxZ = z;
  let longest = all(0), fastest = all(0);

  for (let index = 0; index <= segments; index++, row += at.ROW) {
    set(at.CONTACTS + index * at.CONTACT_ROW, at.CONTACT_COUNT, all(0));
    set(at.CONTACTS + index * at.CONTACT_ROW, at.BETWEEN, all(0));
    fastest = most(fastest, speedOf(row));

    // Past a rope's end the last particle stands in.
    const exists = f32x4.gt(get(row, at.REST), all(0));
    const nextX = v128.bitselect(get(row, at.ROW + at.POSITION + X), x, exists);
    const nextY = v128.bitselect(get(row, at.ROW + at.POSITION + Y), y, exists);
    const nextZ = v128.bitselect(get(row, at.ROW + at.POSITION + Z), z, exists);
    longest = most(longest, square(sub(nextX, x), sub(nextY, y), sub(nextZ, z)));
    x = nextX;
    y = nextY;
    z = nextZ;
    minX = least(minX, x);
    minY = least(minY, y);
    minZ = least(minZ, z);
    maxX = most(maxX, x);
    maxY = most(maxY, y);
    maxZ = most(maxZ, z);
  }

  setVector(0, at.REACH_MIN, minX, minY, minZ);
  setVector(0, at.REACH_MAX, maxX, maxY, maxZ);
  set(0, at.LONGEST, longest);
  set(0, at.FASTEST, fastest);
}

function predict(batch: i32, segments: i32, seconds: f64): void {
  const h = all(seconds), drag = get(batch, at.DRAG), zero = all(0);
  const kept = div(h, plus(all(1), h, add(get(batch, at.DAMPING), drag)));
  const gainX = mul(h, plus(get(0, at.GRAVITY + X), drag, get(0, at.WIND + X)));
  const gainY = mul(h, plus(get(0, at.GRAVITY + Y), drag, get(0, at.WIND + Y)));
  const gainZ = mul(h, plus(get(0, at.GRAVITY + Z), drag, get(0, at.WIND + Z)));

  let row = batch + at.HEADER, work = at.WORK;
  for (let index = 0; index <= segments; index++, row += at.ROW, work += at.WORK_ROW) {
    // A pinned particle keeps the velocity that takes it to its pin.
    const w = get(row, at.INVERSE_MASS);
    const scale = v128.bitselect(kept, h, f32x4.gt(w, zero));
    const limit = v128.bitselect(all(SPEED_LIMIT), all(1e30), f32x4.gt(w, zero));
    const x = add(within(get(row, at.VELOCITY + X), limit), ifAbove(w, zero, gainX));
    const y = add(within(get(row, at.VELOCITY + Y), limit), ifAbove(w, zero, gainY));
    const z = add(within(get(row, at.VELOCITY + Z), limit), ifAbove(w, zero, gainZ));
    setVector(work, at.MOVE, mul(x, scale), mul(y, scale), mul(z, scale));
  }
}

// @inline
function within(value: v128, limit: v128): v128 {
  return least(most(value, f32x4.neg(limit)), limit);
}
