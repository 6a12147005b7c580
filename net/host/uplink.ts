import type { Settings } from "../room/settings.ts";
import { SEND_INTERVAL, TICK_RATE, ticksIn } from "../time.ts";
import type { ClientConnection } from "./client_connection.ts";

/** What IP, UDP, DTLS and SCTP add to each client's packets, in bytes a second. */
const HEADER_BYTES_PER_SECOND = 90 * TICK_RATE / SEND_INTERVAL;

/** Enough for a client's own pawn and a little motion, however tight the total is. */
const LEAST_BYTES_PER_SECOND = 1000;

/** Seconds by which most round trips must have risen for the uplink to count as full. */
const QUEUE_DELAY = 0.05;

/** A queue that shrinks to less than this share between two reviews needs no further cut. */
const DRAINING = 0.8;

const REVIEW_INTERVAL = ticksIn(0.5);

/** What each review multiplies the budget by, when the uplink is full and when it is not. */
const BACK_OFF = 0.75, RECOVERY = 1.04;

/**
 * The host's total budget. When most clients' round trips rise together, the queue is in the host's
 * own uplink; so the budget backs off quickly, and recovers slowly.
 */
export class Uplink {
  readonly #settings: Settings;
  #share = 1;
  /** Seconds spent in the uplink's queue, at the last review. */
  #delay = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** What each client may be sent now, in bytes a second. */
  budgetFor(clients: readonly ClientConnection[], tick: number): number {
    if (tick % REVIEW_INTERVAL === 0) this.#review(clients);

    const { hostBytesPerSecond, clientBytesPerSecond } = this.#settings;
    const total = Math.min(
      hostBytesPerSecond,
      clients.length * (clientBytesPerSecond + HEADER_BYTES_PER_SECOND),
    );
    return Math.max(
      LEAST_BYTES_PER_SECOND,
      total * this.#share / clients.length - HEADER_BYTES_PER_SECOND,
    );
  }

  #review(clients: readonly ClientConnection[]): void {
    const delays = clients.map((client) => client.connection.roundTrip - client.bestRoundTrip);
    // Most clients wait at least this long.
    const delay = delays.sort((a, b) => a - b)[(delays.length - 1) >> 1] ?? 0;
    const isDraining = delay < this.#delay * DRAINING;
    this.#delay = delay;

    if (delay <= QUEUE_DELAY) this.#share = Math.min(1, this.#share * RECOVERY);
    else if (!isDraining) this.#share = Math.max(0.05, this.#share * BACK_OFF);
  }
}
