// The `RopeWorld` interface, implemented: it checks each call, and hands it on.

import { describe, type Id, invalid, type Quat } from "../../common/mod.ts";
import { RopekitError, rule, vec, type Vec3 } from "../../common/mod.ts";
import { checkEndMass, checkLength, checkNumber, checkTriples, checkVector } from "./checks.ts";
import { checkPlace, checkRotation, RATE_LIMIT, readCollider, readRope } from "./checks.ts";
import { readGroup, SHORTEST_PIECE, sideOf } from "./checks.ts";
import { Collider } from "./colliders/collider.ts";
import { Colliders } from "./colliders/colliders.ts";
import type { ColliderDefinition, RopeDefinition, RopeEnd } from "./definitions.ts";
import { MAX_GRIPS, type RopeWorldOptions } from "./definitions.ts";
import type { Kernel } from "./engine.ts";
import * as layout from "./kernel/layout.ts";
import * as readings from "./readings.ts";
import * as reshape from "./reshape.ts";
import { type GripPin, Rope } from "./rope.ts";
import type { ColliderHandle, GripHandle, NearestPoint, PointArray } from "./rope_world.ts";
import type { RopeBounds, RopeContact, RopeHandle, RopePeak, RopeWorld } from "./rope_world.ts";
import { ActiveSet } from "./storage/active_set.ts";
import { freeSnags } from "./snags.ts";
import { hasSettled } from "./settling.ts";
import { stepBatches } from "./stepping.ts";
import { hasTeleported, prepare, steer, weigh } from "./steering.ts";

/** In seconds. Less is saved up, since it would turn rounding into speed; more is dropped. */
const SHORTEST_STEP = 0.0005, LONGEST_STEP = 0.1;
/** In m: how near to a sleeping rope a change of colliders wakes it. */
const WAKING_DISTANCE = 0.05;

export class World implements RopeWorld {
  readonly #engine: Kernel;
  readonly #maxRopes: number;
  readonly #maxGrips: number;
  readonly #activeSet: ActiveSet;
  readonly #scenery: Colliders;
  readonly #ropes = new Map<RopeHandle, Rope>();
  readonly #grips = new Map<GripHandle, GripPin>();
  readonly #colliders = new Map<ColliderHandle, Collider>();
  readonly #gravity = vec.of();
  readonly #wind = vec.of();
  #lastHandle = 0;
  #unspent = 0;

  constructor(engine: Kernel, settings: Required<RopeWorldOptions>, maxGrips = MAX_GRIPS) {
    this.#maxGrips = maxGrips;
    this.#engine = engine;
    this.#maxRopes = settings.maxRopes;
    this.#activeSet = new ActiveSet(engine.heap);
    this.#scenery = new Colliders(engine.heap);
    this.setGravity(settings.gravity);
    this.setWind(settings.wind);
  }

  get engine(): Kernel["name"] {
    return this.#engine.name;
  }

  get count(): number {
    return this.#ropes.size;
  }

  get awakeCount(): number {
    return this.#activeSet.awake.length;
  }

  step(given: number): void {
    checkNumber("seconds", given, 0, 3600, "s");
    this.#unspent += given;
    if (this.#unspent < SHORTEST_STEP) return;
    const { heap } = this.#engine, seconds = Math.min(this.#unspent, LONGEST_STEP);
    heap.seconds = heap.doubles[layout.STEP_SECONDS / 8] = seconds;
    this.#unspent = 0;

    const ropes = this.#activeSet.awake;
    this.#scenery.beginStep(this.#disturb);
    for (let index = 0; index < ropes.length; index++) {
      const rope = ropes[index];
      if (!rope.needsSteering) continue;
      if (hasTeleported(rope)) this.#follow(rope);
      steer(rope);
    }

    stepBatches(this.#engine, this.#activeSet);
    this.#scenery.endStep();
    for (let index = ropes.length - 1; index >= 0; index--) {
      ropes[index].restrain();
      ropes[index].recentre();
      if (hasSettled(ropes[index])) this.#activeSet.sleep(ropes[index]);
    }
  }

  setGravity(gravity: Vec3): void {
    checkVector("gravity", gravity, "m/s²", RATE_LIMIT);
    if (this.#change(this.#gravity, gravity, layout.GRAVITY)) {
      this.#activeSet.wakeWhere(always, null);
    }
  }

  setWind(wind: Vec3): void {
    checkVector("wind", wind, "m/s", RATE_LIMIT);
    if (this.#change(this.#wind, wind, layout.WIND)) this.#activeSet.wakeWhere(feelsWind, null);
  }

  add(definition: RopeDefinition): RopeHandle {
    const { from, to, points, velocities, pinned, mass, endMass, ...rest } = readRope(definition);
    const { length: givenLength, segments: givenSegments, ...material } = rest;
    const segments = givenSegments ?? (points ? points.length / 3 - 1 : 32);
    const length = givenLength ?? (points ? reshape.lengthAlong(points) : vec.distance(from!, to!));
    checkLength("rope.length, which defaults to the distance,", length);
    this.#checkRoom();

    const rope = this.#enrol(material, segments, length, mass, endMass);
    rope.pins[0].isHeld = pinned === "both" || pinned === "from";
    rope.pins[1].isHeld = pinned === "both" || pinned === "to";
    prepare(rope);
    if (points) reshape.spreadOver(rope, points, velocities);
    else this.#lay(rope, from!, to!);
    return rope.handle;
  }

  remove(handle: RopeHandle): void {
    const rope = this.#rope(handle);
    for (const grip of rope.grips) this.#grips.delete(grip.handle);
    this.#activeSet.remove(rope);
    this.#ropes.delete(handle);
  }

  has(handle: RopeHandle): boolean {
    return this.#ropes.has(handle);
  }

  split(handle: RopeHandle, at: number): [RopeHandle, RopeHandle] {
    const rope = this.#rope(handle);
    checkNumber("at", at, SHORTEST_PIECE, rope.length - SHORTEST_PIECE, "m");
    this.#checkRoom();

    const segments = Math.round(rope.segments * at / rope.length);
    const pieces = [
      this.#cutOut(rope, 0, 0, at, segments),
      this.#cutOut(rope, 1, at, rope.length, rope.segments - segments),
    ];
    for (const grip of rope.grips.splice(0)) {
      const piece = pieces[grip.at > at ? 1 : 0];
      const moved = { ...grip, rope: piece, at: grip.at > at ? grip.at - at : grip.at };
      piece.grips.push(moved);
      this.#grips.set(grip.handle, moved);
    }
    this.remove(handle);
    return [pieces[0].handle, pieces[1].handle];
  }

  pin(handle: RopeHandle, end: RopeEnd, position?: Vec3): void {
    const rope = this.#rope(handle), side = sideOf(end), pin = rope.pins[side];
    if (position !== undefined) checkVector("position", position, "m");
    if (pin.isHeld && position && vec.equal(position, pin.target)) return;

    if (position) vec.copy(position, pin.target);
    else rope.point(side * rope.segments, pin.target);
    this.#resteer(rope, !pin.isHeld);
    pin.isHeld = true;
  }

  unpin(handle: RopeHandle, end: RopeEnd): void {
    const rope = this.#rope(handle), pin = rope.pins[sideOf(end)];
    if (!pin.isHeld) return;
    pin.isHeld = false;
    this.#resteer(rope, true);
    weigh(rope);
  }

  ignore(handle: RopeHandle, end: RopeEnd, group: number): void {
    const rope = this.#rope(handle), side = sideOf(end), checked = readGroup(group, "group");
    if (checked === rope.ignored(side)) return;
    rope.ignore(side, checked);
    this.#activeSet.wake(rope);
  }

  isPinned(handle: RopeHandle, end: RopeEnd): boolean {
    return this.#rope(handle).pins[sideOf(end)].isHeld;
  }

  lay(handle: RopeHandle, from: Vec3, to: Vec3): void {
    const rope = this.#rope(handle);
    checkVector("from", from, "m");
    checkVector("to", to, "m");
    this.#activeSet.wake(rope);
    this.#lay(rope, from, to);
  }

  setLength(handle: RopeHandle, length: number): void {
    const rope = this.#rope(handle);
    checkLength("length", length);
    if (length === rope.length) return;
    rope.mass *= length / rope.length;
    rope.length = length;
    this.#resteer(rope, true);
  }

  setEndMass(handle: RopeHandle, endMass: number): void {
    const rope = this.#rope(handle);
    checkEndMass("endMass", endMass);
    if (endMass === rope.endMass) return;
    rope.endMass = endMass;
    this.#resteer(rope, true);
  }

  grip(handle: RopeHandle, at: number, position: Vec3): GripHandle {
    const rope = this.#rope(handle);
    checkPlace(at);
    checkVector("position", position, "m");
    if (rope.grips.length === this.#maxGrips) {
      throw new RopekitError("limit", `A rope can have ${MAX_GRIPS} grips. Release one first.`);
    }

    const grip: GripPin = {
      handle: this.#newHandle(),
      rope,
      at,
      target: vec.copy(position),
      particle: -1,
    };
    rope.grips.push(grip);
    this.#grips.set(grip.handle, grip);
    this.#resteer(rope, true);
    return grip.handle;
  }

  moveGrip(handle: GripHandle, at: number, position: Vec3): void {
    const grip = this.#grips.get(handle) ?? stale("grip", handle);
    checkPlace(at);
    checkVector("position", position, "m");
    if (at === grip.at && vec.equal(position, grip.target)) return;

    this.#resteer(grip.rope, at !== grip.at);
    grip.at = at;
    vec.copy(position, grip.target);
  }

  release(handle: GripHandle): boolean {
    const grip = this.#grips.get(handle);
    if (!grip) return false;
    grip.rope.grips.splice(grip.rope.grips.indexOf(grip), 1);
    this.#resteer(grip.rope, true);
    return this.#grips.delete(handle);
  }

  applyImpulse(handle: RopeHandle, at: number, impulse: Vec3): void {
    const rope = this.#rope(handle);
    checkPlace(at);
    checkVector("impulse", impulse, "N·s", 1e9);
    this.#activeSet.wake(rope);
    weigh(rope);
    reshape.strike(rope, rope.indexAt(at), impulse);
  }

  displace(handle: RopeHandle, offsets: ArrayLike<number>, velocities?: ArrayLike<number>): void {
    const rope = this.#rope(handle), count = rope.segments + 1;
    checkTriples("offsets", offsets, count, "m", 1000);
    if (velocities) checkTriples("velocityOffsets", velocities, count, "m/s", RATE_LIMIT);

    this.#activeSet.wake(rope);
    if (rope.needsWeighing) weigh(rope);
    reshape.shift(rope, offsets, this.#obstacles());
    if (velocities) reshape.hasten(rope, velocities);
  }

  setPoints(handle: RopeHandle, points: ArrayLike<number>, velocities?: ArrayLike<number>): void {
    const rope = this.#rope(handle), count = rope.segments + 1;
    checkTriples("points", points, count, "m");
    if (velocities) checkTriples("velocities", velocities, count, "m/s", RATE_LIMIT);
    this.#activeSet.wake(rope);
    rope.overwrite(points, velocities);
  }

  places(handle: RopeHandle): Float64Array {
    return this.#rope(handle).places;
  }

  freeSnags(handle: RopeHandle, from: number, to: number): void {
    freeSnags(this.#rope(handle), from, to);
  }

  isAsleep(handle: RopeHandle): boolean {
    return !this.#rope(handle).isAwake;
  }

  sleep(handle: RopeHandle): void {
    this.#activeSet.sleep(this.#rope(handle));
  }

  shelter(handle: RopeHandle, isSheltered: boolean): void {
    this.#rope(handle).isSheltered = isSheltered;
  }

  wake(handle: RopeHandle): void {
    this.#activeSet.wake(this.#rope(handle));
  }

  awakeAt(index: number): RopeHandle {
    const rope = this.#activeSet.awake[index];
    if (rope) return rope.handle;
    throw invalid("index", `a whole number below awakeCount, ${this.awakeCount}`, index);
  }

  length(handle: RopeHandle): number {
    return this.#rope(handle).length;
  }

  segments(handle: RopeHandle): number {
    return this.#rope(handle).segments;
  }

  points(handle: RopeHandle, out: PointArray, alpha = 1): number {
    const rope = this.#rope(handle);
    checkFits(out, rope);
    checkNumber("alpha", alpha, 0, 1);
    readings.points(rope, out, alpha);
    return rope.segments + 1;
  }

  velocities(handle: RopeHandle, out: PointArray): number {
    const rope = this.#rope(handle);
    checkFits(out, rope);
    readings.velocities(rope, out);
    return rope.segments + 1;
  }

  pointAt(handle: RopeHandle, at: number, out = vec.of()): Vec3 {
    const rope = this.#rope(handle);
    checkPlace(at);
    return rope.point(rope.indexAt(at), out);
  }

  nearestToPoint(handle: RopeHandle, point: Vec3, out = noNearest()): NearestPoint {
    checkVector("point", point, "m");
    return readings.nearest(this.#rope(handle), point, point, 0, out);
  }

  nearestToRay(
    handle: RopeHandle,
    origin: Vec3,
    direction: Vec3,
    reach: number,
    out = noNearest(),
  ): NearestPoint {
    checkVector("origin", origin, "m");
    checkVector("direction", direction, "");
    checkNumber("reach", reach, 0, Infinity, "m");
    const size = vec.length(direction);
    if (size < 1e-12) throw invalid("direction", "a vector that is not zero", direction);

    const scale = Math.min(reach, 4 * rule.WORLD_LIMIT) / size;
    return readings.nearest(this.#rope(handle), origin, direction, scale, out);
  }

  bounds(handle: RopeHandle, out = { min: vec.of(), max: vec.of() }): RopeBounds {
    const rope = this.#rope(handle), { box } = rope, { min, max } = out;
    if (rope.isAwake) rope.measureBox();
    min.x = box[0];
    min.y = box[1];
    min.z = box[2];
    max.x = box[3];
    max.y = box[4];
    max.z = box[5];
    return out;
  }

  tension(handle: RopeHandle, at: number): number {
    checkPlace(at);
    return readings.tension(this.#rope(handle), at);
  }

  peakTension(handle: RopeHandle, out = { at: 0, value: 0 }): RopePeak {
    return readings.peakTension(this.#rope(handle), out);
  }

  stretch(handle: RopeHandle): number {
    return readings.stretch(this.#rope(handle));
  }

  sharpestBend(handle: RopeHandle, out = { at: 0, value: 0 }): RopePeak {
    return readings.sharpestBend(this.#rope(handle), out);
  }

  firstContact(handle: RopeHandle, end: RopeEnd, out?: RopeContact): RopeContact | null {
    const rope = this.#rope(handle);
    const index = readings.firstTouch(rope, sideOf(end) === 0);
    return index < 0 ? null : readings.contactAt(rope, index, out ?? { at: 0, point: vec.of() });
  }

  tautLength(handle: RopeHandle): number {
    return readings.tautLength(this.#rope(handle));
  }

  addCollider(definition: ColliderDefinition): ColliderHandle {
    const collider = new Collider(this.#engine.heap, readCollider(definition));
    const handle: ColliderHandle = this.#newHandle();
    this.#colliders.set(handle, collider);
    this.#scenery.add(collider);
    this.#disturb(collider);
    return handle;
  }

  moveCollider(handle: ColliderHandle, position: Vec3, rotation?: Quat): void {
    const collider = this.#colliders.get(handle) ?? stale("collider", handle);
    checkVector("position", position, "m");
    if (rotation !== undefined) checkRotation("rotation", rotation);
    if (collider.aim(position, rotation)) this.#scenery.move(collider);
  }

  removeCollider(handle: ColliderHandle): void {
    const collider = this.#colliders.get(handle) ?? stale("collider", handle);
    this.#disturb(collider);
    this.#scenery.remove(collider);
    this.#colliders.delete(handle);
  }

  #rope(handle: RopeHandle): Rope {
    return this.#ropes.get(handle) ?? stale("rope", handle);
  }

  #newHandle<Kind extends string>(): Id<Kind> {
    return ++this.#lastHandle as Id<Kind>;
  }

  #checkRoom(): void {
    if (this.count < this.#maxRopes) return;
    const message = `This world holds ${this.#maxRopes} ropes. Remove one, or raise maxRopes.`;
    throw new RopekitError("limit", message);
  }

  #enrol(
    material: Rope["material"],
    segments: number,
    length: number,
    mass: number,
    endMass: number,
  ): Rope {
    const { heap } = this.#engine;
    const rope = new Rope(heap, this.#newHandle(), material, segments, length, mass, endMass);
    this.#activeSet.add(rope);
    this.#ropes.set(rope.handle, rope);
    rope.writeMaterial();
    return rope;
  }

  /** A new rope that copies a stretch of `rope`, with the pin on one `side`. */
  #cutOut(rope: Rope, side: number, start: number, end: number, segments: number): Rope {
    const length = end - start, mass = rope.mass * length / rope.length;
    const piece = this.#enrol(rope.material, segments || 1, length, mass, side * rope.endMass);
    reshape.copyStretch(rope, start, piece);
    piece.pins[side].isHeld = rope.pins[side].isHeld;
    vec.copy(rope.pins[side].target, piece.pins[side].target);
    piece.ignore(side, rope.ignored(side));
    prepare(piece);
    this.#resteer(piece, true);
    return piece;
  }

  #resteer(rope: Rope, needsWeighing: boolean): void {
    rope.needsSteering = true;
    rope.needsWeighing ||= needsWeighing;
    this.#activeSet.wake(rope);
  }

  #lay(rope: Rope, from: Vec3, to: Vec3): void {
    reshape.lay(rope, from, to, this.#gravity, this.#obstacles());
  }

  /** Takes a rope to its teleported pins. */
  #follow(rope: Rope): void {
    const [from, to] = rope.pins;
    if (from.isHeld && to.isHeld) this.#lay(rope, from.target, to.target);
    else reshape.carry(rope, from.isHeld ? 0 : 1);
  }

  /** The engine, ready to find contacts, or null when there is nothing to meet. */
  #obstacles(): Kernel | null {
    this.#scenery.publish();
    return this.#scenery.isEmpty ? null : this.#engine;
  }

  readonly #disturb = (collider: Collider): void =>
    this.#activeSet.wakeWhere(isDisturbed, collider);

  /** Sets one of the world's vectors, and returns whether that changed it. */
  #change(current: Vec3, value: Vec3, address: number): boolean {
    if (vec.equal(current, value)) return false;
    vec.copy(value, current);

    const { floats } = this.#engine.heap;
    floats.fill(value.x, address / 4, address / 4 + 4);
    floats.fill(value.y, address / 4 + 4, address / 4 + 8);
    floats.fill(value.z, address / 4 + 8, address / 4 + 12);
    return true;
  }
}

function always(): boolean {
  return true;
}

function feelsWind(rope: Rope): boolean {
  return rope.material.drag > 0 && !rope.isSheltered;
}

function isDisturbed(rope: Rope, collider: Collider): boolean {
  return (rope.material.collisionMask & collider.layer) !== 0 &&
    readings.isNear(rope, collider.box, WAKING_DISTANCE);
}

function noNearest(): NearestPoint {
  return { at: 0, point: vec.of(), distance: 0 };
}

function stale(kind: string, handle: unknown): never {
  const message = `There is no ${kind} ${describe(handle)}: it was removed, or never existed.`;
  throw new RopekitError("stale-id", message);
}

function checkFits(out: PointArray, rope: Rope): void {
  const needed = (rope.segments + 1) * 3;
  if (!(out?.length >= needed)) {
    throw invalid("out", `at least ${needed} numbers long`, out?.length);
  }
}
