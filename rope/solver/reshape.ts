// Changes to a rope's shape that do not come from a step.

import { clamp, lerp, vec, type Vec3 } from "../../common/mod.ts";
import { hang } from "./catenary.ts";
import type { Kernel } from "./engine.ts";
import * as at from "./kernel/layout.ts";
import { type Rope, SPEED_LIMIT } from "./rope.ts";

/** In m: contacts are planes, which stand for a curved or finite surface only this far. */
const STRIDE = 0.1;
const MOST_STRIDES = 64;

const kept = new Float32Array(257 * 3);

/** Moves the free particles by `offsets`. With an engine, colliders stop them. */
export function shift(rope: Rope, offsets: ArrayLike<number>, engine: Kernel | null): void {
  const count = (rope.segments + 1) * 3;
  let farthest = 0;
  for (let value = 0; value < count; value++) {
    farthest = Math.max(farthest, Math.abs(offsets[value]));
    kept[value] = rope.header(fieldOf(value) + at.VELOCITY);
  }

  const strides = engine ? clamp(Math.ceil(farthest / STRIDE), 1, MOST_STRIDES) : 1;
  for (let stride = 0; stride < strides; stride++) {
    for (let value = 0; value < count; value++) {
      const move = isFree(rope, value) ? offsets[value] / strides : 0;
      rope.setHeader(fieldOf(value) + at.VELOCITY, move);
    }
    engine?.clip(rope.address);
    for (let value = 0; value < count; value++) {
      const field = fieldOf(value);
      const moved = rope.header(field + at.POSITION) + rope.header(field + at.VELOCITY);
      rope.setHeader(field + at.POSITION, moved);
    }
  }

  for (let value = 0; value < count; value++) {
    rope.setHeader(fieldOf(value) + at.VELOCITY, kept[value]);
  }
}

/** Adds to the free particles' velocities. */
export function hasten(rope: Rope, offsets: ArrayLike<number>): void {
  for (let value = 0; value < (rope.segments + 1) * 3; value++) {
    const field = fieldOf(value) + at.VELOCITY;
    if (isFree(rope, value)) rope.setHeader(field, rope.header(field) + offsets[value]);
  }
}

/** Lowers the rope from a straight line into its sag, so that it lands on what lies beneath. */
export function lay(rope: Rope, from: Vec3, to: Vec3, gravity: Vec3, engine: Kernel | null): void {
  const straight = hang(from, to, 0, rope.segments, gravity);
  const sag = hang(from, to, rope.length, rope.segments, gravity);

  rope.spaceEvenly();
  rope.needsWeighing = true;
  rope.overwrite(straight);
  shift(rope, sag.map((value, index) => value - straight[index]), engine);
  rope.copyField(at.POSITION, at.PREVIOUS);
  rope.clear(at.PULL);
}

/** Takes a rope with one pin to that pin, in the shape that it has, at rest. */
export function carry(rope: Rope, end: number): void {
  const { x, y, z } = vec.subtract(
    rope.pins[end].target,
    rope.point(end * rope.segments, vec.of()),
  );
  const jump = [x, y, z];
  rope.overwrite(tabulate(rope, (index, axis) => rope.coordinate(index, axis) + jump[axis]));
}

/** Shares an impulse between the two particles round an index with a fraction. */
export function strike(rope: Rope, index: number, impulse: Vec3): void {
  for (let particle = Math.floor(index); particle < index + 1; particle++) {
    const gain = (1 - Math.abs(index - particle)) * rope.get(particle, at.INVERSE_MASS);
    for (let axis = 0; axis < 3; axis++) {
      const field = at.VELOCITY + axis * at.FIELD;
      const amount = axis === 0 ? impulse.x : axis === 1 ? impulse.y : impulse.z;
      const speed = rope.get(particle, field) + amount * gain;
      rope.set(particle, field, clamp(speed, -SPEED_LIMIT, SPEED_LIMIT));
    }
  }
}

/** Gives the rope the shape and motion of a list of any number of points. */
export function spreadOver(
  rope: Rope,
  points: ArrayLike<number>,
  velocities?: ArrayLike<number>,
): void {
  const given = points.length / 3 - 1;
  const spread = (values: ArrayLike<number>) =>
    tabulate(rope, (index, axis) => {
      const place = index * given / rope.segments, whole = Math.min(Math.floor(place), given - 1);
      return lerp(values[whole * 3 + axis], values[whole * 3 + 3 + axis], place - whole);
    });
  rope.overwrite(spread(points), velocities && spread(velocities));
}

/** Gives `piece` the shape, motion and history of `rope` from `start` on. */
export function copyStretch(rope: Rope, start: number, piece: Rope): void {
  const sample = (index: number, field: number) =>
    rope.sample(rope.indexAt(start + piece.places[index] * piece.length), field);

  for (let field = 0; field < 3 * at.FIELD; field += at.FIELD) {
    piece.setHeader(at.ORIGIN + field, rope.header(at.ORIGIN + field));
    for (let index = 0; index <= piece.segments; index++) {
      for (const vector of [at.POSITION, at.VELOCITY, at.PREVIOUS]) {
        piece.set(index, vector + field, sample(index, vector + field));
      }
    }
  }
}

export function lengthAlong(points: ArrayLike<number>): number {
  const pointAt = (first: number) => vec.of(points[first], points[first + 1], points[first + 2]);
  let length = 0;
  for (let first = 3; first < points.length; first += 3) {
    length += vec.distance(pointAt(first - 3), pointAt(first));
  }
  return length;
}

/** x, y, z for each of the rope's particles. */
function tabulate(rope: Rope, read: (index: number, axis: number) => number): Float64Array {
  const values = new Float64Array((rope.segments + 1) * 3);
  return values.map((_, value) => read(Math.floor(value / 3), value % 3));
}

/** Where the row and axis of the `value`th number in a list of x, y, z lie in a rope's lane. */
function fieldOf(value: number): number {
  return at.HEADER + Math.floor(value / 3) * at.ROW + (value % 3) * at.FIELD;
}

function isFree(rope: Rope, value: number): boolean {
  return rope.get(Math.floor(value / 3), at.INVERSE_MASS) > 0;
}
