import { clamp, lerp, type RopeId, rule, vec, type Vec3 } from "../../common/mod.ts";
import type { Guide, Path } from "../path/path.ts";
import type { RopeEnd } from "../places.ts";
import type { Grip } from "../seam.ts";
import type { RopePreset } from "../settings.ts";
import { type GripHandle, MAX_GRIPS, MAX_SEGMENTS } from "../solver/mod.ts";
import type { NearestPoint, RopeHandle, RopeWorld } from "../solver/mod.ts";
import { ENDS, LONGEST_GLIDE, placeOf, type RopeRow } from "../state.ts";

/** Numbers enough for any rope's points. */
export const MOST_COORDINATES = (MAX_SEGMENTS + 1) * 3;

/** In m. A pin ignores a smaller move, so that a body's jitter does not keep its rope awake. */
const LEAST_MOVE = 0.0005;

/** The share of a correction that is still hidden after each tick, and the metres too few to hide. */
const LAG_KEPT = 0.75, LEAST_LAG = 0.0005;

/** In m/s². */
const STRAINING = 20;

const scratch = /* @__PURE__ */ new Float64Array(MOST_COORDINATES);
const box = { min: /* @__PURE__ */ vec.of(), max: /* @__PURE__ */ vec.of() };

/** This peer's copy of one rope in the solver. */
export class Strand {
  /** Where each end is pinned. */
  readonly pins: Record<RopeEnd, Vec3 | null> = { from: null, to: null };
  /** On a client: where the host last had an end whose anchor this peer hears nothing of. */
  readonly strays: Record<RopeEnd, Vec3 | null> = { from: null, to: null };
  /** The last tick on which a pin or a grip moved, or something else set it going. */
  disturbedAt = -Infinity;
  /** On a client: the last tick on which something predicted held it. */
  predictedAt = -Infinity;
  /** The last tick on which it must be looked at, unless something more happens. */
  busyUntil = 0;
  /** Rises whenever its points change. */
  revision = 0;
  /** How it would run if it were pulled tight, if anything could pull it so. */
  path: Path | undefined;
  /** Where its particles are held to that. */
  guides: readonly Guide[] = [];
  /** Whether a feature's grip is on it. */
  isGripped = false;
  /** Whether the game may be showing it on this peer. */
  isInView = true;
  /** On a client: whether it is left out of the step, and moved by the host's shapes alone. */
  isThrottled = false;
  /** The ticks on which this peer has simulated it, and the corrections that were counted. */
  steps = 0;
  corrections = 0;

  readonly #world: RopeWorld;
  #grips: { handle: GripHandle; at: number; position: Vec3 }[] = [];
  /** How far behind the simulation each point is drawn, as the last tick began and ended. */
  #lag: [Float64Array, Float64Array] | null = null;

  constructor(
    world: RopeWorld,
    readonly id: RopeId,
    readonly handle: RopeHandle,
    readonly preset: RopePreset,
    public row: RopeRow,
  ) {
    this.#world = world;
  }

  get segments(): number {
    return this.row.segments;
  }

  get length(): number {
    return this.#world.length(this.handle);
  }

  get isAsleep(): boolean {
    return this.#world.isAsleep(this.handle);
  }

  /** Whether its drawing changes from frame to frame of its own accord. */
  get isLively(): boolean {
    return this.#lag !== null || !this.isAsleep;
  }

  /** Whether anything holds it between its ends. */
  get isHeld(): boolean {
    return this.#grips.length > 0;
  }

  /** Whether its particles touch something, and pull harder than its weight and friction explain. */
  get isStrained(): boolean {
    const { massPerMetre, friction } = this.preset, world = this.#world;
    const dragging = massPerMetre * this.length * STRAINING * (1 + friction);
    return world.peakTension(this.handle).value > dragging && this.isTouching;
  }

  /** Whether its path is much longer than it is, as nothing holds its ends back. */
  get hasOverrun(): boolean {
    return this.path?.sections.some(({ distance }) => distance > this.length + LONGEST_GLIDE) ??
      false;
  }

  get isTouching(): boolean {
    return this.#world.firstContact(this.handle, "from") !== null;
  }

  /** In m: from the box round it to the nearest of some points, or `Infinity` if there are none. */
  distanceToBounds(points: readonly Vec3[]): number {
    const { min, max } = this.#world.bounds(this.handle, box);
    let least = Infinity;
    for (const { x, y, z } of points) {
      const squared = (x - clamp(x, min.x, max.x)) ** 2 + (y - clamp(y, min.y, max.y)) ** 2 +
        (z - clamp(z, min.z, max.z)) ** 2;
      least = Math.min(least, squared);
    }
    return Math.sqrt(least);
  }

  /** `at` is a share of its length. */
  nearestTo(point: Vec3): NearestPoint {
    const nearest = this.#world.nearestToPoint(this.handle, vec.within(point, rule.WORLD_LIMIT));
    return { ...nearest, at: nearest.at / this.length };
  }

  /** Of the particles around one, that which is nearest to a point. */
  particleNear(around: number, point: Vec3): number {
    const first = Math.max(around - 2, 0), last = Math.min(around + 2, this.segments);
    this.#world.points(this.handle, scratch);
    const distances = Array.from(
      { length: last - first + 1 },
      (_, step) => vec.distance(particleAt(first + step), point),
    );
    return first + distances.indexOf(Math.min(...distances));
  }

  /** Its particles between two shares of its length. */
  pointsBetween(start: number, end: number): Vec3[] {
    const { segments } = this, points: Vec3[] = [];
    this.#world.points(this.handle, scratch);
    for (
      let index = Math.round(start * segments) + 1;
      index < Math.round(end * segments);
      index++
    ) {
      points.push(particleAt(index));
    }
    return points;
  }

  pointAt(at: number, out?: Vec3): Vec3 {
    return this.#world.pointAt(this.handle, at * this.length, out);
  }

  /** Pins an end or frees it, and says whether that is a change. */
  pin(end: RopeEnd, position: Vec3 | undefined): boolean {
    const last = this.pins[end];
    if (position ? last && vec.distance(last, position) < LEAST_MOVE : !last) return false;

    const target = this.pins[end] = position ? vec.within(position, rule.WORLD_LIMIT) : null;
    if (target) this.#world.pin(this.handle, end, target);
    else this.#world.unpin(this.handle, end);
    return true;
  }

  /** Holds it with its guides and these grips alone, and says whether that is a change. */
  hold(hands: readonly Grip[]): boolean {
    const grips = this.holdsWith(hands),
      world = this.#world,
      held = this.#grips,
      count = grips.length;
    this.isGripped = hands.length > 0;
    let hasChanged = count !== held.length;
    for (const { handle } of held.splice(count)) world.release(handle);

    for (let index = 0; index < count; index++) {
      const at = grips[index].at * this.length;
      const position = vec.within(grips[index].position, rule.WORLD_LIMIT);
      const last = held.at(index);
      if (last && Math.abs(last.at - at) + vec.distance(last.position, position) < LEAST_MOVE) {
        continue;
      }

      if (last) world.moveGrip(last.handle, at, position);
      held[index] = { handle: last?.handle ?? world.grip(this.handle, at, position), at, position };
      hasChanged = true;
    }
    return hasChanged;
  }

  /** All that holds it between its ends, in order. */
  holdsWith(hands: readonly Grip[]): readonly (Grip | Guide)[] {
    const grips = hands.length > MAX_GRIPS ? hands.slice(0, MAX_GRIPS) : hands;
    return this.guides.length === 0
      ? grips
      : [...grips, ...this.guides].sort((a, b) => a.at - b.at);
  }

  /** Gives it this shape, through any obstacle. Pinned ends stay, so `points` is changed. */
  overwrite(points: Float64Array, velocities?: Float64Array): void {
    for (const end of ENDS) {
      const pin = this.pins[end];
      if (pin) points.set([pin.x, pin.y, pin.z], placeOf(end) * this.segments * 3);
    }
    this.#world.setPoints(this.handle, points, velocities);
    this.revision++;
  }

  /** Runs something that moves its points, and has the drawing follow over the next few ticks. */
  smoothly(change: () => void): void {
    const count = (this.segments + 1) * 3;
    this.#lag ??= [new Float64Array(count), new Float64Array(count)];

    this.#addToLag(1);
    change();
    this.#addToLag(-1);
  }

  /** Lets the drawing catch up by one tick. */
  fade(): void {
    if (!this.#lag) return;
    const [before, after] = this.#lag;
    let most = 0;
    for (let index = 0; index < after.length; index++) {
      most = Math.max(most, Math.abs(before[index] = after[index]));
      after[index] *= LAG_KEPT;
    }
    if (most < LEAST_LAG) this.dropLag();
  }

  dropLag(): void {
    this.#lag = null;
    this.revision++;
  }

  /** Takes on the lag of the part of `parent` between two places. */
  inheritLag(parent: Strand, start: number, end: number): void {
    const part = (lag: Float64Array) =>
      new Float64Array((this.segments + 1) * 3).map((_, index) => {
        const at = lerp(start, end, Math.floor(index / 3) / this.segments);
        return lag[Math.round(at * parent.segments) * 3 + index % 3];
      });
    this.#lag = parent.#lag && [part(parent.#lag[0]), part(parent.#lag[1])];
  }

  /** Fills `out` with its points as they are shown, a share `alpha` through the last tick. */
  shown(out: Float64Array, alpha: number): void {
    this.#world.points(this.handle, out, alpha);
    if (!this.#lag) return;

    const [before, after] = this.#lag;
    for (let index = 0; index < after.length; index++) {
      out[index] += lerp(before[index], after[index], alpha);
    }
  }

  #addToLag(sign: number): void {
    this.#lag!.forEach((lag, alpha) => {
      this.#world.points(this.handle, scratch, alpha);
      for (let index = 0; index < lag.length; index++) lag[index] += sign * scratch[index];
    });
  }
}

/** Of the points that were last read into `scratch`. */
function particleAt(index: number): Vec3 {
  return vec.of(scratch[3 * index], scratch[3 * index + 1], scratch[3 * index + 2]);
}
