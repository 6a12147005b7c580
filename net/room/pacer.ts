import { invalid } from "../../common/mod.ts";
import type { Clock } from "../transport/transport.ts";

/** Milliseconds without an `update` after which the transport's clock runs the room. */
const TAKE_OVER_AFTER = 50;

/** Milliseconds without one after which the player is taken to have let go of the controls. */
const ABSENT_AFTER = 1000;

/**
 * Merges two sources of time: the game's frames, and the transport's pulses, which fill in when
 * frames stop, as in a hidden tab. No moment is counted twice. All in milliseconds.
 */
export class Pacer {
  readonly #clock: Clock | undefined;
  #lastFrame: number | undefined;
  /** By the transport's clock. */
  #lastFrameAt = -Infinity;
  #lastAdvanceAt: number;
  /** Time that pulses have run since the last frame. */
  #borrowed = 0;

  constructor(clock: Clock | undefined) {
    this.#clock = clock;
    this.#lastAdvanceAt = clock?.now() ?? 0;
  }

  /** How much time to run for a frame of the game's. */
  frame(now: number): number {
    if (!Number.isFinite(now)) throw invalid("update(now)", "a time in milliseconds", now);

    const clockNow = this.#clock?.now() ?? 0;
    const elapsed = this.#lastFrame === undefined
      ? clockNow - this.#lastAdvanceAt
      : now - this.#lastFrame - this.#borrowed;

    // A frame is stamped before it runs, so a pulse may have gone a little past it.
    this.#borrowed = Math.min(Math.max(0, -elapsed), TAKE_OVER_AFTER);
    this.#lastFrame = now;
    this.#lastFrameAt = this.#lastAdvanceAt = clockNow;
    return Math.max(0, elapsed);
  }

  /** How much time to run for a pulse, or `undefined` while the game's frames are coming. */
  pulse(): number | undefined {
    const now = this.#clock!.now();
    if (now - this.#lastFrameAt < TAKE_OVER_AFTER) return undefined;

    const elapsed = now - this.#lastAdvanceAt;
    this.#lastAdvanceAt = now;
    this.#borrowed += elapsed;
    return elapsed;
  }

  /** Whether the game's frames came, and have stopped. */
  get isAbsent(): boolean {
    return this.#lastFrame !== undefined && this.#clock!.now() - this.#lastFrameAt > ABSENT_AFTER;
  }
}
