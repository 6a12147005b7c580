import { clamp } from "../../common/mod.ts";

/** In m/s: the fastest that a motor takes back what it has lent. */
const REEL_SPEED = 4;
/** In m/s². Both are less than gravity, so it neither doubles a load's weight nor tosses it. */
const REEL_ACCELERATION = 7.5, REEL_BRAKING = 3;

/** An error is at most this many metres. It is taken back by this share a second, and this in m/s. */
const MOST_LENT_ERROR = 0.1, MENDING_RATE = 3, LEAST_MENDING = 0.002;

/** So many metres that outlast so many seconds are no error. Something is in the way: it is a jam. */
const LASTING_ERROR = 0.02, LONGEST_MENDING = 2;

/** In metres: what the rounding of a length and its anchors could come to. */
const ROUNDING = 0.002;

/** A jolt passes. A motor that is overloaded for longer, in s, gives way at up to this in m/s. */
const JAM_SECONDS = 0.1, YIELD_SPEED = 0.5;

/** How long a new motor takes to see a winch for what it is. */
const TICKS_TO_KNOW_WINCH = 3;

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
  #lent = 0;
  /** The part of that which only a substep's error took. No force is too much for taking that back. */
  #error = 0;

  /** The length asked for, on its way to the newest at `#winding`, in m/s. */
  #length: number;
  #winding = 0;
  #lastAsked: number;
  #lastChange = 0;
  /** In m/s: how fast its load came in during the last substep. */
  #pace = 0;
  /** Until this is below 0, its load's speed is trusted over its own. */
  #learningTicks: number;
  #overloadedFor = 0;
  #mendingFor = 0;

  /** If `isInherited` it takes over from another host's, whose load may be in mid-haul. */
  constructor(length: number, isInherited: boolean) {
    this.#learningTicks = isInherited ? TICKS_TO_KNOW_WINCH : 0;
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

  get lent(): number {
    return this.#lent;
  }

  /** In metres: what it has yet to reel in, and may stall at. */
  get overreach(): number {
    const asked = this.#lent - this.#error;
    return asked > ROUNDING ? asked : 0;
  }

  /** Pays out to `metres`, or takes in slack. What it pays out unless `isAsked` is an error. */
  lend(metres: number, isAsked: boolean): void {
    const error = this.#error + (isAsked ? 0 : Math.max(0, metres - this.#lent));
    this.#error = clamp(metres, 0, Math.min(error, MOST_LENT_ERROR));
    this.#lent = metres;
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
    this.#learningTicks--;
    this.#lastAsked = asked;
    this.#lastChange = change;
    this.#length = asked - steady;
    this.#winding = -steady / seconds;
  }

  /** In m/s: how fast it would take rope in during a substep in which its load comes at `approach`. */
  speedFor(seconds: number, approach: number): number {
    const pace = this.#learningTicks < 0 ? this.#pace : Math.max(this.#pace, approach);
    const lent = Math.max(0, this.#lent), winding = Math.max(0, this.#winding);
    // Under a rope that is nearly straight, a load moves many times as fast as the rope comes in.
    const most = this.overreach > 0 ? REEL_SPEED : LEAST_MENDING + MENDING_RATE * lent;
    const reel = Math.min(most, Math.sqrt(2 * REEL_BRAKING * lent), lent / seconds);
    return Math.min(pace + REEL_ACCELERATION * seconds, winding + reel);
  }

  /**
   * Ends a substep in which rope came in at `pace`, in m/s, beyond any that it was letting out. If that
   * only took up slack, its load came at `loadPace`, and must be picked up from that speed.
   */
  advance(pace: number, loadPace: number, seconds: number): void {
    this.#length -= this.#winding * seconds;
    this.lend(this.#lent + (Math.max(0, this.#winding) - pace) * seconds, true);
    this.#pace = Math.max(0, loadPace);

    this.#mendingFor = this.#error > LASTING_ERROR ? this.#mendingFor + seconds : 0;
    if (this.#mendingFor > LONGEST_MENDING) this.#error = 0;
  }

  /**
   * `excess` is the metres of stretch that pull harder than it can. It gives up at most half of that
   * in a substep, or a stiff rope would go slack and chatter.
   */
  giveWay(excess: number, seconds: number): void {
    this.#overloadedFor = excess > 0 ? this.#overloadedFor + seconds : 0;
    if (this.#overloadedFor > JAM_SECONDS) {
      this.#lent += Math.min(YIELD_SPEED * seconds, excess / 2);
    }
  }
}
