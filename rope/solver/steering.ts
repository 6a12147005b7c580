// Turns a rope's pins and grips into what the kernel reads: immovable particles, with the
// velocities that take them to their targets, and rest lengths that can span them.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";
import * as at from "./kernel/layout.ts";
import { SUBSTEPS_PER_SECOND } from "./kernel/tuning.ts";
import { FARTHEST_FROM_ORIGIN, type Rope } from "./rope.ts";

/** In m/s: anything that is moved faster than this was put there, not carried. */
export const TELEPORT_SPEED = 90;

/** In m/s: a rope is never stretched so far that it would recoil faster. */
const RECOIL_SPEED = 200;
/** A straight rope would need endless tension to bear its weight. This slack bounds it. */
const LEAST_SLACK = 2e-5;
/** In N for each kg that it moves: the stiffness of a rope that is not meant to stretch at all. */
const RIGIDITY = 1e7;
/** In m/s²: a load's leash leaves room for the stretch that this would cause. */
const LEASH_ACCELERATION = 1000;
const LEASH_SLACK = 5e-4;
/** In segments: how near a grip may come to another held particle. */
const CLEARANCE = 0.02;

const here = vec.of(), there = vec.of();
const places = new Float64Array(257);
const samples = new Float64Array(257);

/** Whether a pin is too far from its end to get there in this step. */
export function hasTeleported(rope: Rope): boolean {
  const limit = Math.max(TELEPORT_SPEED * rope.heap.seconds, 0.1);
  for (let end = 0; end < 2; end++) {
    const { isHeld, target } = rope.pins[end];
    if (isHeld && vec.distance(rope.point(end * rope.segments, here), target) > limit) return true;
  }
  return false;
}

/** Gives a new rope its masses and rest lengths, outside a step. */
export function prepare(rope: Rope): void {
  rope.heap.seconds = 1;
  steer(rope);
}

/** Readies the rope for the step under way. */
export function steer(rope: Rope): void {
  if (rope.needsWeighing) {
    seatGrips(rope);
    weigh(rope);
  }

  rope.needsSteering = false;
  rope.setHeader(at.HAUL, 0);
  for (let end = 0; end < 2; end++) {
    const { isHeld, target } = rope.pins[end];
    if (isHeld) aim(rope, end * rope.segments, target, false);
  }
  for (let index = 0; index < rope.grips.length; index++) {
    const { particle, target } = rope.grips[index];
    if (particle >= 0) aim(rope, particle, target, true);
  }
  fit(rope);
}

/** Writes each particle's mass, and all that follows from mass and length. */
export function weigh(rope: Rope): void {
  const { segments, places, pins, grips, material } = rope;
  for (let index = 0; index <= segments; index++) {
    const share = (places[Math.min(index + 1, segments)] - places[Math.max(index - 1, 0)]) / 2;
    const mass = rope.mass * share + (index === segments ? rope.endMass : 0);
    rope.set(index, at.MASS, mass);
    rope.set(index, at.INVERSE_MASS, 1 / mass);
  }
  if (pins[0].isHeld) hold(rope, 0);
  if (pins[1].isHeld) hold(rope, segments);
  for (let index = 0; index < grips.length; index++) {
    if (grips[index].particle >= 0) hold(rope, grips[index].particle);
  }

  const rest = rope.length / segments;
  const load = pins[1].isHeld ? 0 : rope.endMass;
  const isLeashed = load > rope.mass && pins[0].isHeld && grips.length === 0;
  const slack = LEASH_SLACK + load * LEASH_ACCELERATION / material.stretchStiffness;
  rope.setHeader(at.SEGMENT_MASS, rope.mass / segments);
  rope.setHeader(at.SOFTNESS, rest * SUBSTEPS_PER_SECOND ** 2 / (RIGIDITY * (rope.mass + load)));
  rope.setHeader(at.BENDING, material.bendStiffness / rest ** 3);
  rope.setHeader(at.LEASH, isLeashed ? rope.length * (1 + slack) : 0);
}

function hold(rope: Rope, index: number): void {
  rope.set(index, at.MASS, at.IMMOVABLE);
  rope.set(index, at.INVERSE_MASS, 0);
}

/** Slides the nearest particle along the rope to each grip, so that the rope bends at the hand. */
function seatGrips(rope: Rope): void {
  const { segments, grips, pins } = rope;
  rope.needsWeighing = false;
  for (let index = 0; index <= segments; index++) places[index] = index / segments;

  // An insertion sort, because `sort` allocates.
  for (let next = 1; next < grips.length; next++) {
    for (let index = next; index > 0 && grips[index].at < grips[index - 1].at; index--) {
      const grip = grips[index];
      grips[index] = grips[index - 1];
      grips[index - 1] = grip;
    }
  }

  let taken = pins[0].isHeld ? 0 : -1;
  for (let index = 0; index < grips.length; index++) {
    const wanted = clamp(grips[index].at / rope.length, 0, 1) * segments;
    const first = wanted < CLEARANCE ? 0 : 1;
    const last = wanted > segments - CLEARANCE && !pins[1].isHeld ? segments : segments - 1;
    const room = last - (grips.length - 1 - index);
    const particle = Math.max(Math.min(Math.round(wanted), room), first, taken + 1);
    grips[index].particle = particle <= last ? particle : -1;
    if (particle > last) continue;

    taken = particle;
    if (particle === 0 || particle === segments) continue;
    const lowest = places[particle - 1] * segments + CLEARANCE;
    const highest = segments - CLEARANCE * (segments - particle);
    places[particle] = Math.max(Math.min(wanted, highest), lowest) / segments;
  }

  // Position and velocity lie side by side.
  for (let field = at.POSITION; field < at.VELOCITY + 3 * at.FIELD; field += at.FIELD) {
    for (let index = 1; index < segments; index++) {
      if (places[index] === rope.places[index]) continue;
      samples[index] = rope.sample(rope.indexAt(places[index] * rope.length), field);
    }
    for (let index = 1; index < segments; index++) {
      if (places[index] !== rope.places[index]) rope.set(index, field, samples[index]);
    }
  }
  for (let index = 1; index < segments; index++) rope.places[index] = places[index];
}

function aim(rope: Rope, index: number, target: Vec3, isGrip: boolean): void {
  const { seconds } = rope.heap, topSpeed = isGrip ? TELEPORT_SPEED : Infinity;
  const distance = vec.distance(rope.point(index, here), target);
  const rounding = 2e-7 * (FARTHEST_FROM_ORIGIN + vec.distance(rope.point(0, there), here));
  const rate = distance > rounding ? Math.min(1 / seconds, topSpeed / distance) : 0;

  rope.set(index, at.VELOCITY, (target.x - here.x) * rate);
  rope.set(index, at.VELOCITY + at.FIELD, (target.y - here.y) * rate);
  rope.set(index, at.VELOCITY + 2 * at.FIELD, (target.z - here.z) * rate);
  rope.setHeader(at.HAUL, Math.max(rope.header(at.HAUL), distance * rate));
  if (rate > 0) rope.needsSteering = true;
}

/** Writes the rest lengths, lengthened wherever two held particles are too far apart for them. */
function fit(rope: Rope): void {
  const { segments, places, length } = rope, { seconds } = rope.heap;
  const waveSpeed = Math.sqrt(rope.material.stretchStiffness * length / rope.mass);
  const mostStretch = 1 + RECOIL_SPEED / waveSpeed;

  for (let start = 0, end = 1; end <= segments; end++) {
    const isHeld = rope.get(end, at.INVERSE_MASS) === 0;
    if (!isHeld && end < segments) continue;

    let fitted = length;
    if (isHeld && rope.get(start, at.INVERSE_MASS) === 0) {
      let now = 0, next = 0;
      for (let field = 0; field < 3 * at.FIELD; field += at.FIELD) {
        const span = rope.get(end, at.POSITION + field) - rope.get(start, at.POSITION + field);
        const rate = rope.get(end, at.VELOCITY + field) - rope.get(start, at.VELOCITY + field);
        now += span * span;
        next += (span + rate * seconds) ** 2;
      }
      const needed = Math.sqrt(Math.max(now, next)) * (1 + LEAST_SLACK) / mostStretch;
      fitted = Math.max(length, needed / (places[end] - places[start]));
    }
    for (; start < end; start++) {
      rope.set(start, at.REST, (places[start + 1] - places[start]) * fitted);
    }
  }
}
