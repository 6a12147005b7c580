import { clamp, lerp } from "../../common/mod.ts";
import { SEND_INTERVAL, ticksIn } from "../time.ts";

/** An error beyond which the clock is set, not steered. */
const JUMP = ticksIn(0.5);

/** How much faster or slower than real time the view may run while it is steered. */
const MAX_SKEW = 0.2;

const MAX_DELAY = ticksIn(0.5);

/** A longer run of lost packets is an outage. A blend across it would cut corners, and walls. */
const LONGEST_BLEND = ticksIn(0.2);

/** Evenly spread delays are this far from their mean, for each tick that they are from each other. */
const DEVIATION_PER_CHANGE = 3 / 4;

/**
 * On a client: the delayed clock that everything but its own pawn is shown on. It runs far enough
 * behind the newest packet to ride out one lost packet and the link's jitter. All in ticks.
 */
export class ViewClock {
  /** The moment shown. */
  now: number;

  /** Time on this machine. */
  #local = 0;
  /** The host's tick as packets arrive, less `#local`. */
  #offset: number | undefined;
  /** The same, for the last packet alone. */
  #lastOffset = 0;
  #jitter = 0.5;
  /** The first tick after the last outage. */
  #resumeAt = 0;

  constructor(tick: number) {
    this.now = tick;
  }

  get delay(): number {
    return Math.min(MAX_DELAY, 2 * SEND_INTERVAL + 2 * this.#jitter);
  }

  /** A packet for this tick has just arrived. */
  observe(tick: number): void {
    const offset = tick - this.#local, error = offset - (this.#offset ?? Infinity);
    const change = Math.abs(offset - this.#lastOffset);
    this.#lastOffset = offset;
    if (Math.abs(error) > JUMP) {
      this.#offset = offset;
      return;
    }
    this.#offset = offset - error * 0.9;
    // From one packet to the next, as in RFC 3550, so that a growing queue is not taken for jitter.
    this.#jitter = lerp(this.#jitter, change * DEVIATION_PER_CHANGE, 0.05);
  }

  /** No packet came between those for these two ticks. */
  noteGap(from: number, to: number): void {
    if (to - from > LONGEST_BLEND) this.#resumeAt = to;
  }

  /** Time passes on this machine. Call it before `observe` for the packets that came meanwhile. */
  pass(elapsed: number): void {
    this.#local += elapsed;
  }

  /** Moves the view on. It never goes back, nor past the tick `limit`. */
  advance(elapsed: number, limit: number): void {
    if (this.#offset === undefined) return;

    const behind = this.#local + this.#offset - this.delay - (this.now + elapsed);
    const step = behind > JUMP
      ? elapsed + behind
      : elapsed * (1 + clamp(behind * 0.04, -MAX_SKEW, MAX_SKEW));
    this.now = Math.max(this.now, Math.min(Math.max(this.now + step, this.#resumeAt), limit));
  }
}
