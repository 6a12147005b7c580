// One step in plain TypeScript, a rope at a time. It does what the kernel does, in the same memory,
// and is the place to read how the solver works. It also runs where WebAssembly is forbidden.

import { contactsOf, rowOf } from "../kernel/contacts.ts";
import * as at from "../kernel/layout.ts";
import { holdLeash } from "../kernel/leash.ts";
import { double, float, int, setFloat, setInt } from "../kernel/memory.ts";
import { findContacts, obstruct, refreshContacts } from "../kernel/narrow_phase.ts";
import { GENTLE_SPRING, GLIDE_PUSH, SUBSTEPS_PER_SEARCH } from "../kernel/tuning.ts";
import { Vector } from "./algebra.ts";
import { bend } from "./bending.ts";
import { glideRope } from "./gliding.ts";
import { Particle } from "./particle.ts";
import { applyTensions, findTensions } from "./tension.ts";
import { keepOut, pressContacts } from "./touching.ts";

const chain: Particle[] = [];
const gain = /* @__PURE__ */ new Vector(), scratch = /* @__PURE__ */ new Vector();

export function step(batch: number, substeps: number): number {
  const h = double(at.STEP_SECONDS) / substeps;
  return lanesWhere(batch, (rope, segments) => {
    substepRope(rope, segments, h, substeps);
    return isUnhindered(rope, segments) && isLightlyTaut(rope, segments, h);
  });
}

export function glide(batch: number): number {
  return lanesWhere(batch, (rope, segments) => {
    measureReach(rope, segments);
    findContacts(rope, 0, double(at.STEP_SECONDS));
    if (!isUnhindered(rope, segments) || !glideRope(rope, chain, segments)) return false;
    setFloat(rope + at.MOTION, fastest(segments));
    return true;
  });
}

/** Takes one rope's velocities as whole moves, and shortens those that a collider would stop. */
export function clip(rope: number): void {
  measureReach(rope, load(rope));
  obstruct(rope);
}

/** Loads each of a batch's ropes in turn, and returns a bit for each that `run` says yes to. */
function lanesWhere(batch: number, run: (rope: number, segments: number) => boolean): number {
  let lanes = 0;
  for (let lane = 0; lane < 4; lane++) {
    const rope = batch + lane * at.LANE;
    if (int(rope + at.SEGMENTS) > 0 && run(rope, load(rope))) lanes |= 1 << lane;
  }
  return lanes;
}

/** Whether only tension acts on it: no bending, no leash, and no contact in the last search. */
function isUnhindered(rope: number, segments: number): boolean {
  for (let index = 0; index <= segments; index++) {
    if (int(contactsOf(rope, index) + at.CONTACT_COUNT) > 0) return false;
  }
  return float(rope + at.BENDING) === 0 && float(rope + at.LEASH) === 0;
}

function isLightlyTaut(rope: number, segments: number, h: number): boolean {
  for (let index = 0; index < segments; index++) {
    const spring = float(chain[index].row + at.PULL) * h * h / float(rope + at.SEGMENT_MASS);
    if (spring > GENTLE_SPRING || spring < -GLIDE_PUSH / 4) return false;
  }
  return true;
}

function substepRope(rope: number, segments: number, h: number, substeps: number): void {
  for (let index = 0; index <= segments; index++) {
    const { row, position } = chain[index];
    position.store(row + at.PREVIOUS);
    setFloat(row + at.TENSION, 0);
    setFloat(row + at.TOUCH, 0);
  }

  for (let substep = 0; substep < substeps; substep++) {
    const phase = substep % SUBSTEPS_PER_SEARCH;
    const ahead = Math.min(SUBSTEPS_PER_SEARCH - phase, substeps - substep) * h;
    if (phase === 0) {
      measureReach(rope, segments);
      findContacts(rope, substep * h, ahead);
    } else {
      refreshContacts(rope, substep * h, ahead);
    }

    predict(rope, segments, h);
    if (float(rope + at.BENDING) > 0) bend(rope, chain, segments, h);
    if (float(rope + at.LEASH) > 0) restrainLoad(rope, segments, 1 / (substeps * h * h));
    pressContacts(rope, chain, segments, h);
    findTensions(rope, chain, segments, h, 1 / substeps);
    applyTensions(rope, chain, segments);
    keepOut(rope, chain, segments, h);

    for (let index = 0; index <= segments; index++) {
      const { row, position, velocity, move } = chain[index];
      position.add(move).store(row + at.POSITION);
      velocity.copy(move, 1 / h).store(row + at.VELOCITY);
    }
  }
  setFloat(rope + at.MOTION, fastest(segments));
}

/** Reads a rope into the chain, and returns its segment count. */
function load(rope: number): number {
  const segments = int(rope + at.SEGMENTS);
  for (let index = 0; index < segments + at.SPARE_ROWS; index++) {
    const particle = chain[index] ??= new Particle();
    const row = particle.row = rowOf(rope, index);
    particle.position.load(row + at.POSITION);
    particle.velocity.load(row + at.VELOCITY);
    particle.mass = float(row + at.MASS);
    particle.inverseMass = float(row + at.INVERSE_MASS);
    particle.rest = float(row + at.REST);
  }
  return segments;
}

/** Where gravity, wind and damping alone would take each particle. */
function predict(rope: number, segments: number, h: number): void {
  const drag = float(rope + at.DRAG);
  const kept = 1 - h * (float(rope + at.DAMPING) + drag);
  gain.load(at.GRAVITY).add(scratch.load(at.WIND), drag);

  for (let index = 0; index <= segments; index++) {
    const { velocity, move, inverseMass } = chain[index];
    // A pinned particle keeps the velocity that takes it to its pin.
    move.copy(velocity, h);
    if (inverseMass > 0) move.copy(move, kept).add(gain, h * h);
  }
}

/** The leash is shared with the kernel, and finds the two ends' moves in memory. */
function restrainLoad(rope: number, segments: number, scale: number): void {
  const first = at.WORK + rope % at.FIELD + at.MOVE, last = first + segments * at.WORK_ROW;
  chain[0].move.store(first);
  chain[segments].move.store(last);
  holdLeash(rope, scale);
  chain[segments].move.load(last);
}

/** The greatest squared speed. */
function fastest(segments: number): number {
  let most = 0;
  for (let index = 0; index <= segments; index++) {
    most = Math.max(most, chain[index].velocity.dot(chain[index].velocity));
  }
  return most;
}

/** Measures what the search for contacts needs, and empties the lists. */
function measureReach(rope: number, segments: number): void {
  const lane = rope % at.FIELD;
  for (let axis = 0; axis < 3 * at.FIELD; axis += at.FIELD) {
    let min = Infinity, max = -Infinity;
    for (let index = 0; index <= segments; index++) {
      const value = float(chain[index].row + at.POSITION + axis);
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    setFloat(at.REACH_MIN + lane + axis, min);
    setFloat(at.REACH_MAX + lane + axis, max);
  }

  let longest = 0;
  for (let index = 0; index <= segments; index++) {
    scratch.copy(chain[index].position).add(chain[Math.max(index - 1, 0)].position, -1);
    longest = Math.max(longest, scratch.dot(scratch));
    setInt(contactsOf(rope, index) + at.CONTACT_COUNT, 0);
    setInt(contactsOf(rope, index) + at.SLIDING, 0);
  }
  setFloat(at.LONGEST + lane, longest);
  setFloat(at.FASTEST + lane, fastest(segments));
}
