import type { Link, PeerId } from "../../transport/transport.ts";
import type { DirectCall } from "./calls.ts";
import type { Exchange } from "./exchange.ts";

// All in milliseconds.

/** Nobody is waiting, so an attempt gets longer than a dial's does. */
const ATTEMPT_LIMIT = 10_000;
/** After a call that ended for a reason that says nothing of the route. */
const SHORT_PAUSE = 1000;
const FIRST_BACK_OFF = 5000;
const LONGEST_BACK_OFF = 60_000;

/** Tries for a direct link to one peer while the game goes on, less often after each failure. */
export class BackgroundDial {
  readonly #exchange: Exchange;
  #call: DirectCall | undefined;
  #callAt: number;
  #backOff = FIRST_BACK_OFF;

  /** Why the latest attempt that ran its course failed, if it did. */
  failure: string | undefined;

  constructor(exchange: Exchange, readonly peer: PeerId, firstCallAt: number) {
    this.#exchange = exchange;
    this.#callAt = firstCallAt;
  }

  /** The call that is being made, or is open. */
  get call(): DirectCall | undefined {
    return this.#call?.ended ? undefined : this.#call;
  }

  /** Moves the search on, and gives the link while there is one. */
  poll(now: number): Link | undefined {
    const call = this.#call;
    if (!call) {
      if (now < this.#callAt || !this.#exchange.line.ready) return undefined;
      this.#call = this.#exchange.callDirectly(this.peer, now);
      if (!this.#call) this.#callAt = Infinity;
      return undefined;
    }

    if (now - call.startedAt >= ATTEMPT_LIMIT) call.expire();
    if (call.ended) {
      this.#call = undefined;
      if (call.failure) this.backOff(now);
      else this.#callAt = now + SHORT_PAUSE;
      this.failure = call.failure ?? this.failure;
    } else if (typeof call.outcome === "object") {
      this.failure = undefined;
      return call.outcome;
    }
  }

  /** Puts off the next attempt, as after a failure. */
  backOff(now: number): void {
    this.#callAt = now + this.#backOff;
    this.#backOff = Math.min(2 * this.#backOff, LONGEST_BACK_OFF);
  }

  /** Ends the present call. Another follows, if this is still polled. */
  hangUp(): void {
    this.#call?.end();
  }
}
