import { clamp, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { Rapier } from "./load.ts";

/**
 * Rapier puts to sleep what has been slower than 0.1 m/s for half a second, which would freeze a
 * crate that is being dragged. Its wait starts again whenever a body has gone this many metres or
 * turned this many radians.
 */
const PROGRESS = { distance: 0.01, angle: 0.04 };

/**
 * In m/s². What starts to topple gets less far in that time under weaker gravity than `full`, so less
 * counts as progress, down to `least`. With no gravity nothing topples.
 */
const GRAVITY = { full: 9.81, least: 0.1 };

/** In m/s and rad/s: a parked body that has been given this much was pushed. */
const PUSHED = 0.02;

/**
 * When a body sleeps. Rapier sleeps by whole islands, and one body that is put to sleep in an awake
 * island lets the others fall through it. So a body that the kit puts to sleep is only *parked*:
 * still and weightless, and asleep to the kit, until Rapier agrees or something disturbs it.
 */
export class Sleep {
  #isParked = false;
  readonly #lastProgress = pose.identity();
  /** The share of `PROGRESS` that counts. */
  readonly #share: number;

  constructor(private readonly raw: Rapier.RigidBody, gravity: Vec3) {
    const { full, least } = GRAVITY;
    this.#share = clamp(vec.length(gravity) || full, least, full) / full;
  }

  get isParked(): boolean {
    return this.#isParked;
  }

  isAwake(): boolean {
    return !this.#isParked && !this.raw.isSleeping();
  }

  wake(): void {
    this.#park(false);
    this.raw.wakeUp();
  }

  fallAsleep(): void {
    this.raw.setLinvel(vec.ZERO, false);
    this.raw.setAngvel(vec.ZERO, false);
    if (!this.raw.isSleeping()) this.#park(true);
  }

  /** Call it before a change for which Rapier would wake a sleeping body. */
  keepAsleep(): void {
    this.#park(true);
  }

  /** Call it before each step that Rapier has the body awake for. */
  watch(at: Pose): void {
    const last = this.#lastProgress;
    const turn = 2 * vec.length(quat.multiply(at.rotation, quat.invert(last.rotation)));
    const isInPlace = vec.distance(at.position, last.position) < PROGRESS.distance * this.#share &&
      turn < PROGRESS.angle * this.#share;
    if (isInPlace) return;
    pose.copy(at, last);
    this.raw.wakeUp();
  }

  /**
   * Call it after such a step. A contact that has lost its load pushes back too, as under a wheel
   * whose joint has gone to sleep, so a push counts only while the game's own bodies are about.
   */
  endStep(hasGuests: boolean): void {
    const { raw } = this;
    if (!this.#isParked) return;
    if (raw.isSleeping()) this.#park(false);
    else if (hasGuests && vec.length(raw.linvel()) + vec.length(raw.angvel()) > PUSHED) this.wake();
    else this.fallAsleep();
  }

  #park(isParked: boolean): void {
    if (isParked !== this.#isParked) this.raw.setGravityScale(isParked ? 0 : 1, false);
    this.#isParked = isParked;
  }
}
