import { lerp, type RopeId, rule, vec, type Vec3 } from "../../common/mod.ts";
import type { RopeEnd } from "../places.ts";
import type { Grip } from "../seam.ts";
import type { RopePreset } from "../settings.ts";
import { type GripHandle, MAX_GRIPS, MAX_SEGMENTS } from "../solver/mod.ts";
import type { RopeHandle, RopeWorld } from "../solver/mod.ts";
import { ENDS, placeOf, type RopeRow } from "../state.ts";

/** Numbers enough for any rope's points. */
export const MOST_COORDINATES = (MAX_SEGMENTS + 1) * 3;

/** In m. A pin ignores a smaller move, so that a body's jitter does not keep its rope awake. */
const LEAST_MOVE = 0.0005;

/** The share of a correction that is still hidden after each tick, and the metres too few to hide. */
const LAG_KEPT = 0.75, LEAST_LAG = 0.0005;

const scratch = /* @__PURE__ */ new Float64Array(MOST_COORDINATES);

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

  get isGripped(): boolean {
    return this.#grips.length > 0;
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

  /** Holds it with these grips alone, and says whether that is a change. */
  hold(grips: readonly Grip[]): boolean {
    const world = this.#world, held = this.#grips, count = Math.min(grips.length, MAX_GRIPS);
    let hasChanged = count !== held.length;
    for (const { handle } of held.splice(count)) world.release(handle);

    for (let index = 0; index < count; index++) {
      const at = grips[index].at * this.length;
      const position = vec.within(grips[index].position, rule.WORLD_LIMIT);
      const last = held.at(index);
      if (last?.at === at && vec.distance(last.position, position) < LEAST_MOVE) continue;

      if (last) world.moveGrip(last.handle, at, position);
      held[index] = { handle: last?.handle ?? world.grip(this.handle, at, position), at, position };
      hasChanged = true;
    }
    return hasChanged;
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
