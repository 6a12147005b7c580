import { ticksIn } from "../time.ts";
import type { Controls } from "./controls.ts";
import type { Asking, Frame } from "./frame.ts";

/** Ticks that a pawn waits for late frames before the host steps it with none. */
const PATIENCE = ticksIn(0.5);

/** Frames that may be run per tick, on average. The excess forgives a clock that runs a little fast. */
const ALLOWANCE_PER_TICK = 1.002;

/** Waiting frames beyond which the queue is a backlog to hurry through, not a jitter buffer. */
const BUFFER_DEPTH = 10;

const MOST_PER_TICK = 4;

/** Ticks over which the buffer must have gone unused before it is shortened. */
const WINDOW = ticksIn(1);

/** Requests carried over from dropped frames, beyond which the player is flooding. */
const MAX_CARRIED = 64;

/**
 * On the host: one remote player's input frames, each run once and in order.
 *
 * Frames arrive in clumps. Running one per tick keeps the pawn smooth on other screens, and lets a
 * buffer form that is as deep as the link's jitter needs. An allowance of one frame per tick bounds
 * how fast any client can move.
 */
export class FrameQueue {
  /** The number of the newest frame that has arrived. */
  received: number;
  /** The number of the last frame that was run. */
  lastRun: number;

  readonly #controls: Controls;
  #waiting: Frame[] = [];
  /** The requests of dropped frames. They run with the next frame, so each still gets its result. */
  #carried: Frame[] = [];
  #last: Frame | undefined;
  #allowance = BUFFER_DEPTH;
  #starvedFor = 0;
  #windowLeft = WINDOW;
  #shallowest = Infinity;
  #surplus = 0;

  /** `first` is the number of the first frame to come. */
  constructor(controls: Controls, first: number, previous?: FrameQueue) {
    this.#controls = controls;
    this.received = this.lastRun = first - 1;
    if (previous) {
      this.#last = previous.#last;
      this.#allowance = previous.#allowance;
    }
  }

  /** Whether any of this player's input has reached this host. */
  get hasBegun(): boolean {
    return this.#last !== undefined || this.#waiting.length > 0;
  }

  push(frame: Frame): void {
    if (frame.number <= this.received) return;
    this.received = frame.number;
    this.#waiting.push(frame);

    // Frames whose time was used up while the host stood in, or that come faster than time passes.
    while (this.#waiting.length > this.#allowance + BUFFER_DEPTH) {
      const dropped = this.#waiting.shift()!;
      if (dropped.requests.length > 0 && this.#carried.length < MAX_CARRIED) {
        this.#carried.push(dropped);
      }
    }
  }

  /** Runs this tick's frames. `ask` is for requests, and `step` for the frame's input. */
  run(
    tick: number,
    ask: (frame: Frame, request: Asking) => void,
    step: (frame: Frame) => void,
  ): void {
    this.#allowance = Math.min(this.#allowance + ALLOWANCE_PER_TICK, PATIENCE + 1);

    if (this.#waiting.length === 0) {
      this.#shallowest = 0;
      if (++this.#starvedFor > PATIENCE) step(this.#standIn(tick));
      return;
    }
    this.#starvedFor = 0;

    for (let left = this.#dueNow(); left > 0 && this.#allowance >= 1; left--) {
      const frame = this.#last = this.#waiting.shift()!;
      this.#allowance--;
      this.lastRun = frame.number;

      for (const source of [...this.#carried.splice(0), frame]) {
        for (const request of source.requests) {
          ask({ ...frame, viewTick: source.viewTick }, request);
        }
      }
      step(frame);
    }
    this.#watchDepth();
  }

  #dueNow(): number {
    const depth = this.#waiting.length;
    if (depth > BUFFER_DEPTH) return MOST_PER_TICK;
    if (depth < 2 || this.#surplus === 0) return 1;
    this.#surplus--;
    return 2;
  }

  #watchDepth(): void {
    this.#shallowest = Math.min(this.#shallowest, this.#waiting.length);
    if (--this.#windowLeft > 0) return;

    this.#surplus = Math.max(0, this.#shallowest - 1);
    this.#shallowest = Infinity;
    this.#windowLeft = WINDOW;
  }

  #standIn(tick: number): Frame {
    const input = this.#last
      ? this.#controls.released(this.#last.input)
      : this.#controls.field.initial;
    return { number: this.lastRun, viewTick: tick - 1, input, requests: [] };
  }
}
