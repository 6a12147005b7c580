// One rope: what it is, and access to its lane in the heap.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";
import type { RopeMaterial } from "./definitions.ts";
import type { Heap } from "./storage/heap.ts";
import * as at from "./kernel/layout.ts";
import type { GripHandle, RopeHandle } from "./rope_world.ts";
import type { Batched, BatchList } from "./storage/batches.ts";

/** In m: how far a rope may stray from its origin before 32-bit positions get coarse. */
export const FARTHEST_FROM_ORIGIN = 8;

/** In m/s along each axis. */
export const SPEED_LIMIT = 300;

export interface Pin {
  isHeld: boolean;
  /** Where the end is to be after the next step. */
  readonly target: Vec3;
}

export interface GripPin {
  readonly handle: GripHandle;
  readonly rope: Rope;
  at: number;
  readonly target: Vec3;
  /** The particle that it holds, or -1 when none is free. */
  particle: number;
}

export class Rope implements Batched {
  // No parameter properties: they make every field start as `undefined`, and V8 then allocates for
  // each fraction that is stored in one.
  readonly heap: Heap;
  readonly handle: RopeHandle;
  readonly material: Required<RopeMaterial>;
  readonly segments: number;
  length = 0;
  mass = 0;
  endMass = 0;

  batchList: BatchList | null = null;
  slot = 0;
  address = 0;

  isAwake = true;
  /** Whether it sleeps through a change of wind. */
  isSheltered = false;
  /** Its place in the world's list of awake or of sleeping ropes. */
  listIndex = 0;
  stillSeconds = 0;
  /** The shape that it was last seen to shiver about. */
  readonly shiveredAbout: Float32Array;
  /** How long it has been gentle, while it takes substeps. */
  gentleSeconds = 0;
  /** Least and greatest x, y, z. Kept only while it sleeps. */
  readonly box = new Float64Array(6);

  readonly pins: readonly [Pin, Pin] = [
    { isHeld: false, target: vec.of() },
    { isHeld: false, target: vec.of() },
  ];
  readonly grips: GripPin[] = [];
  /** Whether a pin or a grip has somewhere to go, or has yet to stop. */
  needsSteering = true;
  /** Whether masses must be written again, because they or the held particles changed. */
  needsWeighing = true;
  /** Each particle's share of the length. Even, except that a grip draws one to itself. */
  readonly places: Float64Array;

  constructor(
    heap: Heap,
    handle: RopeHandle,
    material: Required<RopeMaterial>,
    segments: number,
    length: number,
    mass: number,
    endMass: number,
  ) {
    this.heap = heap;
    this.handle = handle;
    this.material = material;
    this.segments = segments;
    this.length = length;
    this.mass = mass;
    this.endMass = endMass;
    this.places = new Float64Array(segments + 1);
    this.shiveredAbout = new Float32Array(3 * (segments + 1));
    this.spaceEvenly();
  }

  spaceEvenly(): void {
    for (let index = 0; index <= this.segments; index++) this.places[index] = index / this.segments;
  }

  header(field: number): number {
    return this.heap.floats[(this.address + field) >> 2];
  }

  setHeader(field: number, value: number): void {
    this.heap.floats[(this.address + field) >> 2] = value;
  }

  get(index: number, field: number): number {
    return this.header(at.HEADER + index * at.ROW + field);
  }

  set(index: number, field: number, value: number): void {
    this.setHeader(at.HEADER + index * at.ROW + field, value);
  }

  /** One coordinate of a particle's position in the world. */
  coordinate(index: number, axis: number): number {
    return this.header(at.ORIGIN + axis * at.FIELD) +
      this.get(index, at.POSITION + axis * at.FIELD);
  }

  /** The position in the world at a particle index, which may have a fraction. */
  point(index: number, out: Vec3): Vec3 {
    out.x = this.header(at.ORIGIN) + this.sample(index, at.POSITION);
    out.y = this.header(at.ORIGIN + at.FIELD) + this.sample(index, at.POSITION + at.FIELD);
    out.z = this.header(at.ORIGIN + 2 * at.FIELD) + this.sample(index, at.POSITION + 2 * at.FIELD);
    return out;
  }

  /** A field at a particle index, which may have a fraction. */
  sample(index: number, field: number): number {
    const whole = Math.floor(index), share = index - whole;
    return this.get(whole, field) * (1 - share) + this.get(whole + 1, field) * share;
  }

  /** The particle index, with a fraction, at a distance along the rope. */
  indexAt(distance: number): number {
    const { places, segments } = this;
    const place = clamp(distance / this.length, 0, 1);
    let index = Math.min(Math.floor(place * segments), segments - 1);
    while (index > 0 && places[index] > place) index--;
    while (places[index + 1] < place) index++;
    return index + (place - places[index]) / (places[index + 1] - places[index]);
  }

  /** The inverse of `indexAt`. */
  distanceAt(index: number): number {
    const whole = Math.min(Math.floor(index), this.segments - 1), { places } = this;
    return (places[whole] + (places[whole + 1] - places[whole]) * (index - whole)) * this.length;
  }

  /** The group of colliders that it passes through for the sake of one end, or 0. */
  ignored(side: number): number {
    return this.heap.ints[(this.address + at.IGNORED + side * at.FIELD) >> 2];
  }

  ignore(side: number, group: number): void {
    this.heap.ints[(this.address + at.IGNORED + side * at.FIELD) >> 2] = group;
  }

  /** Writes what does not change, once the rope has a lane. */
  writeMaterial(): void {
    const { material } = this;
    this.heap.ints[(this.address + at.SEGMENTS) >> 2] = this.segments;
    this.heap.ints[(this.address + at.MASK) >> 2] = material.collisionMask;
    this.setHeader(at.RADIUS, material.radius);
    this.setHeader(at.FRICTION, material.friction);
    this.setHeader(at.RESTITUTION, material.restitution);
    this.setHeader(at.DAMPING, material.damping);
    this.setHeader(at.DRAG, material.drag);
    this.setHeader(at.COMPLIANCE, 1 / material.stretchStiffness);
  }

  /** Overwrites the shape and the motion, with no history, and brings the pins along. */
  overwrite(points: ArrayLike<number>, velocities?: ArrayLike<number>): void {
    for (let axis = 0; axis < 3; axis++) {
      const origin = Math.round(points[axis]), field = axis * at.FIELD;
      this.setHeader(at.ORIGIN + field, origin);
      for (let index = 0; index <= this.segments; index++) {
        this.set(index, at.POSITION + field, points[index * 3 + axis] - origin);
        this.set(index, at.VELOCITY + field, velocities ? velocities[index * 3 + axis] : 0);
      }
    }
    this.copyField(at.POSITION, at.PREVIOUS);

    for (let end = 0; end < 2; end++) {
      const { target } = this.pins[end], first = end * this.segments * 3;
      target.x = points[first];
      target.y = points[first + 1];
      target.z = points[first + 2];
    }
    this.needsSteering = true;
  }

  /** Copies one vector of every particle to another. */
  copyField(from: number, to: number): void {
    for (let index = 0; index <= this.segments; index++) {
      for (let field = 0; field < 3 * at.FIELD; field += at.FIELD) {
        this.set(index, to + field, this.get(index, from + field));
      }
    }
  }

  /** Sets a field to 0 for every particle. */
  clear(field: number): void {
    for (let index = 0; index <= this.segments; index++) this.set(index, field, 0);
  }

  stop(): void {
    for (let axis = 0; axis < 3; axis++) this.clear(at.VELOCITY + axis * at.FIELD);
  }

  /** Holds every particle to the speed limit. */
  restrain(): void {
    if (this.header(at.MOTION) <= SPEED_LIMIT ** 2) return;
    for (let index = 0; index <= this.segments; index++) {
      for (let field = at.VELOCITY; field < at.VELOCITY + 3 * at.FIELD; field += at.FIELD) {
        this.set(index, field, clamp(this.get(index, field), -SPEED_LIMIT, SPEED_LIMIT));
      }
    }
  }

  /** Moves the origin to the rope if the rope has left it. */
  recentre(): void {
    for (let field = 0; field < 3 * at.FIELD; field += at.FIELD) {
      const first = this.get(0, at.POSITION + field);
      if (Math.abs(first) < FARTHEST_FROM_ORIGIN) continue;

      const before = this.header(at.ORIGIN + field);
      this.setHeader(at.ORIGIN + field, before + Math.round(first));
      const shift = this.header(at.ORIGIN + field) - before;
      for (let index = 0; index <= this.segments; index++) {
        this.set(index, at.POSITION + field, this.get(index, at.POSITION + field) - shift);
        this.set(index, at.PREVIOUS + field, this.get(index, at.PREVIOUS + field) - shift);
      }
    }
  }

  /** Fills `box`. */
  measureBox(): void {
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity, max = -Infinity;
      for (let index = 0; index <= this.segments; index++) {
        min = Math.min(min, this.coordinate(index, axis));
        max = Math.max(max, this.coordinate(index, axis));
      }
      this.box[axis] = min - this.material.radius;
      this.box[axis + 3] = max + this.material.radius;
    }
  }
}
