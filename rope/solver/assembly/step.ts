// The kernel's entry: one step of one batch of four ropes. reference/step.ts is the same, for one.

import * as at from "../kernel/layout.ts";
import { holdLeash } from "../kernel/leash.ts";
import { findContacts, forgetMovers, obstruct, refreshContacts } from "../kernel/narrow_phase.ts";
import { GENTLE_SPRING, GLIDE_PUSH, SUBSTEPS_PER_SEARCH } from "../kernel/tuning.ts";
import { bend } from "./bending.ts";
import { glideLanes } from "./gliding.ts";
import { add, all, get, increase, least, most, mul, plus, set } from "./lanes.ts";
import { setVector, square, sub, X, Y, Z } from "./lanes.ts";
import { pullInAir, pullOverContacts, pullPlainly } from "./pulling.ts";
import { eliminateLengths, findForces } from "./tension.ts";
import { keepOut, pressContacts } from "./touching.ts";

// The work rows that have contacts, and those just beside them. Only these pay for matrices.
let first = 0, last = 0;
/** One bit for each lane that has a contact sliding along a segment. */
let sliding = 0;
/** Not 0 in the lanes that have any contact. */
let touching: v128;

export function step(batch: i32, substeps: i32): i32 {
  const h = f64.load(at.STEP_SECONDS) / substeps, share = 1.0 / substeps;
  const segments = mostSegments(batch), end = at.WORK + segments * at.WORK_ROW;
  const hasColliders = forgetContacts();
  advance(batch, segments, h, true);

  for (let substep = 0; substep < substeps; substep++) {
    if (hasColliders) search(batch, segments, h, substep, substeps);
    if (v128.any_true(get(batch, at.BENDING))) bend(batch, segments, h);
    if (v128.any_true(get(batch, at.LEASH))) {
      for (let lane = 0; lane < 4; lane++) holdLeash(batch + lane * at.LANE, share / (h * h));
    }

    if (first) pressContacts(batch, h, first, last);
    eliminateLengths(batch, segments, h, first, last);
    if (!findForces(batch, segments, h, share, first, last)) pullPlainly(batch, end, first, last);
    else if (first) pullOverContacts(batch, end, first, last);
    else pullInAir(batch, segments);
    if (first) keepOut(batch, h, first, last);
    if (substep < substeps - 1) advance(batch, segments, h, false);
  }
  return i32x4.bitmask(v128.and(finish(batch, end, h), isUnhindered(batch)));
}

export function glide(batch: i32): i32 {
  const segments = mostSegments(batch);
  if (forgetContacts()) search(batch, segments, f64.load(at.STEP_SECONDS), 0, 1);
  return i32x4.bitmask(glideLanes(batch, segments, isUnhindered(batch)));
}

/** Takes one rope's velocities as whole moves, and shortens those that a collider would stop. */
export function clip(rope: i32): void {
  const batch = rope & -at.FIELD;
  measureReach(batch, mostSegments(batch));
  obstruct(rope);
}

/** Returns whether the world has any collider. */
function forgetContacts(): bool {
  first = last = 0;
  touching = all(0);
  forgetMovers();
  return i32.load(at.FIXED_TREE) !== 0 || i32.load(at.LOOSE_START) < i32.load(at.LOOSE_END);
}

/** The lanes on which only tension acts: no bending, no leash, and no contact in the last search. */
function isUnhindered(batch: i32): v128 {
  return i32x4.eq(v128.or(touching, v128.or(get(batch, at.BENDING), get(batch, at.LEASH))), all(0));
}

function search(batch: i32, segments: i32, h: f64, substep: i32, substeps: i32): void {
  const phase = substep % SUBSTEPS_PER_SEARCH;
  const ahead = min(SUBSTEPS_PER_SEARCH - phase, substeps - substep) * h;
  if (phase === 0) measureReach(batch, segments);
  else if (sliding === 0) return;

  for (let lane = 0; lane < 4; lane++) {
    const rope = batch + lane * at.LANE;
    if (phase === 0 && i32.load(rope + at.SEGMENTS) > 0) findContacts(rope, substep * h, ahead);
    if (phase > 0 && sliding & (1 << lane)) refreshContacts(rope, substep * h, ahead);
  }

  let lanes = all(0);
  touching = all(0);
  first = last = 0;
  for (let index = 0, list = at.CONTACTS; index <= segments; index++, list += at.CONTACT_ROW) {
    const count = get(list, at.CONTACT_COUNT);
    lanes = v128.or(lanes, get(list, at.SLIDING));
    if (!v128.any_true(count)) continue;
    touching = v128.or(touching, count);
    if (first === 0) first = at.WORK + max(index - 1, 0) * at.WORK_ROW;
    last = at.WORK + min(index + 2, segments) * at.WORK_ROW;
  }
  sliding = i32x4.bitmask(i32x4.neg(lanes));
}

/**
 * Makes the moves of the substep that has ended, or at the start of a step remembers the positions.
 * The same pass predicts the next moves, from gravity, wind and damping alone.
 */
function advance(batch: i32, segments: i32, seconds: f64, isStart: bool): void {
  const h = all(seconds), perSecond = all(1 / seconds), drag = get(batch, at.DRAG), zero = all(0);
  const squared = mul(h, h), lost = mul(squared, add(get(batch, at.DAMPING), drag));
  const gainX = mul(squared, plus(get(0, at.GRAVITY + X), drag, get(0, at.WIND + X)));
  const gainY = mul(squared, plus(get(0, at.GRAVITY + Y), drag, get(0, at.WIND + Y)));
  const gainZ = mul(squared, plus(get(0, at.GRAVITY + Z), drag, get(0, at.WIND + Z)));

  let row = batch + at.HEADER, work = at.WORK;
  for (let index = 0; index <= segments; index++, row += at.ROW, work += at.WORK_ROW) {
    let x: v128, y: v128, z: v128;
    if (isStart) {
      setVector(
        row,
        at.PREVIOUS,
        get(row, at.POSITION + X),
        get(row, at.POSITION + Y),
        get(row, at.POSITION + Z),
      );
      set(row, at.TENSION, zero);
      set(row, at.TOUCH, zero);
      x = get(row, at.VELOCITY + X);
      y = get(row, at.VELOCITY + Y);
      z = get(row, at.VELOCITY + Z);
    } else {
      increase(row, at.POSITION + X, x = get(work, at.MOVE + X));
      increase(row, at.POSITION + Y, y = get(work, at.MOVE + Y));
      increase(row, at.POSITION + Z, z = get(work, at.MOVE + Z));
      x = mul(x, perSecond);
      y = mul(y, perSecond);
      z = mul(z, perSecond);
      setVector(row, at.VELOCITY, x, y, z);
    }

    // A pinned particle keeps the velocity that takes it to its pin.
    const isFree = f32x4.gt(get(row, at.INVERSE_MASS), zero),
      scale = sub(h, v128.and(isFree, lost));
    set(work, at.MOVE + X, plus(v128.and(isFree, gainX), x, scale));
    set(work, at.MOVE + Y, plus(v128.and(isFree, gainY), y, scale));
    set(work, at.MOVE + Z, plus(v128.and(isFree, gainZ), z, scale));
  }
}

/** Makes the last substep's moves, finds the greatest speed, and returns the lightly taut lanes. */
function finish(batch: i32, end: i32, seconds: f64): v128 {
  const perSecond = all(1 / seconds);
  let motion = all(0), strongest = all(0), weakest = all(0), row = batch + at.HEADER;
  for (let work = at.WORK; work <= end; row += at.ROW, work += at.WORK_ROW) {
    const x = get(work, at.MOVE + X), y = get(work, at.MOVE + Y), z = get(work, at.MOVE + Z);
    const vx = mul(x, perSecond), vy = mul(y, perSecond), vz = mul(z, perSecond);
    increase(row, at.POSITION + X, x);
    increase(row, at.POSITION + Y, y);
    increase(row, at.POSITION + Z, z);
    setVector(row, at.VELOCITY, vx, vy, vz);
    motion = most(motion, square(vx, vy, vz));
    const pull = get(row, at.PULL);
    strongest = most(strongest, pull);
    weakest = least(weakest, pull);
  }
  set(batch, at.MOTION, motion);

  const unit = mul(get(batch, at.SEGMENT_MASS), mul(perSecond, perSecond));
  const isLight = f32x4.le(strongest, mul(unit, all(GENTLE_SPRING)));
  return v128.and(isLight, f32x4.ge(weakest, mul(unit, all(-GLIDE_PUSH / 4))));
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

/** Measures what the search for contacts needs, and empties the lists. */
function measureReach(batch: i32, segments: i32): void {
  let row = batch + at.HEADER;
  let x = get(row, at.POSITION + X), y = get(row, at.POSITION + Y), z = get(row, at.POSITION + Z);
  let minX = x, minY = y, minZ = z, maxX = x, maxY = y, maxZ = z;
  let longest = all(0), fastest = all(0);

  for (let index = 0; index <= segments; index++, row += at.ROW) {
    set(at.CONTACTS + index * at.CONTACT_ROW, at.CONTACT_COUNT, all(0));
    set(at.CONTACTS + index * at.CONTACT_ROW, at.SLIDING, all(0));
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
