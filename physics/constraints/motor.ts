import { clamp } from "../../common/mod.ts";

/** In m/s: the fastest that a motor takes back what it has lent. */
const REEL_SPEED = 4;
/** In m/s². It brakes more gently than gravity, so as not to toss its load. */
const REEL_ACCELERATION = 6, REEL_BRAKING = 3;

/** A jolt passes. A motor that is overloaded for longer, in s, gives way at up to this in m/s. */
const JAM_SECONDS = 0.1, YIELD_SPEED = 0.5;

/** A pull that draws rope in for as long as it is set, whatever length was asked for. */
export interface Drive {
  /** In m/s. */
  readonly speed: number;
  /** In N: the tension at which it stalls. */
  readonly force: number;
}

/**
 * Brings the rope that is paid out to the length that was asked for. It only names a speed: the
 * equations say how much of that its force achieves. So a jam stores nothing to fling a load with.
 */
export class Motor {
  /** In metres: how much more is paid out than was asked for. A drive can make it negative. */
  lent = 0;

  /** The length asked for, on its way to the newest at `#winding`, in m/s. */
  #length: number;
  #winding = 0;
  #lastAsked: number;
  #lastChange = 0;
  /** In m/s: how fast rope came in during the last substep. */
  #pace = 0;
  #overloadedFor = 0;

  constructor(length: number) {
    this.#length = this.#lastAsked = length;
  }

  /** In metres. */
  get length(): number {
    return this.#length;
  }

  /** In m/s: how fast the length that is asked for falls. It is negative while rope is let out. */
  get winding(): number {
    return this.#winding;
  }

  get isRunning(): boolean {
    return this.#pace > 0;
  }

  /**
   * Shortening that goes on from tick to tick is a winch, and the load takes on its speed. A sudden
   * cut in length is not: as a speed it would be a catapult. So the lesser of two ticks is trusted.
   */
  startTick(asked: number, seconds: number, isWinch: boolean): void {
    const change = asked - this.#lastAsked;
    const steady = isWinch && change * this.#lastChange > 0
      ? Math.sign(change) * Math.min(Math.abs(change), Math.abs(this.#lastChange))
      : 0;
    this.#lastAsked = asked;
    this.#lastChange = change;
    this.#length = asked - steady;
    this.#winding = -steady / seconds;
  }

  /** In m/s: how fast it would take rope in during a substep. */
  speedFor(seconds: number): number {
    const lent = Math.max(0, this.lent), winding = Math.max(0, this.#winding);
    const reel = Math.min(REEL_SPEED, Math.sqrt(2 * REEL_BRAKING * lent), lent / seconds);
    return clamp(this.#pace + REEL_ACCELERATION * seconds, winding, winding + reel);
  }

  /** Ends a substep in which rope came in at `pace`, in m/s, beyond any that it was letting out. */
  advance(pace: number, seconds: number): void {
    this.#length -= this.#winding * seconds;
    this.lent += (Math.max(0, this.#winding) - pace) * seconds;
    this.#pace = Math.max(0, pace);
  }

  /**
   * `excess` is the metres of stretch that pull harder than it can. It gives up at most half of that
   * in a substep, or a stiff rope would go slack and chatter.
   */
  giveWay(excess: number, seconds: number): void {
    this.#overloadedFor = excess > 0 ? this.#overloadedFor + seconds : 0;
    if (this.#overloadedFor > JAM_SECONDS) this.lent += Math.min(YIELD_SPEED * seconds, excess / 2);
  }
}
