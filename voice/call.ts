import type { Id } from "../common/mod.ts";
import { type Net, TokenBucket } from "../net/mod.ts";
import { AudioConnection } from "./connection.ts";
import type { Signal } from "./seats.ts";

/** Seconds without a connection before a call is `no-route`, and the caller first tries afresh. */
const PATIENCE = 10;

/** Each further try gets twice as long, up to this many seconds. */
const MAX_PATIENCE = 60;

/** Seconds between repeats of a signal, as a share of the try's age, and at the least. */
const REPEAT_SHARE = 0.25, MIN_REPEAT = 1;

/**
 * What one other player may cost in new connections. A page can have only so many, and the game's
 * links come out of the same number.
 */
export function connectionAllowance(): TokenBucket {
  return new TokenBucket(1 / 5, 4);
}

/**
 * Keeps two seats connected. The later one calls. Each side repeats its signal until the connection
 * is made, so a signal that is lost with a link or a host needs no acknowledgement.
 */
export class Call {
  readonly #net: Net;
  readonly #allowance: TokenBucket;
  #connection: AudioConnection | undefined;
  #attempt = 0;
  #patience = PATIENCE;
  // In the room's seconds.
  #connectedAt: number;
  #triedAt = -Infinity;
  #signalledAt = -Infinity;

  constructor(net: Net, readonly own: Id, readonly other: Id, allowance: TokenBucket) {
    this.#net = net;
    this.#allowance = allowance;
    this.#connectedAt = net.time;
  }

  get link(): "connecting" | "connected" | "no-route" {
    if (this.#connection?.isConnected) return "connected";
    return this.#net.time - this.#connectedAt < PATIENCE ? "connecting" : "no-route";
  }

  get stream(): MediaStream | undefined {
    return this.#connection?.stream;
  }

  /** When its next signal is due, in the room's seconds. */
  get signalDueAt(): number {
    const connection = this.#connection;
    if (!connection || connection.isConnected) return Infinity;
    if (connection.hasNews) return this.#triedAt;
    const age = this.#signalledAt - this.#triedAt;
    return this.#signalledAt + Math.max(MIN_REPEAT, REPEAT_SHARE * age);
  }

  /** Sends `track`, and tries afresh when it is time to. */
  update(track: MediaStreamTrack | null): void {
    const { time, log } = this.#net;
    if (this.#connection?.isConnected) {
      this.#connectedAt = this.#triedAt = time;
      this.#patience = PATIENCE;
    } else if (this.#isCaller && time - this.#triedAt >= this.#patience) {
      this.#try(this.#attempt + 1);
    }

    this.#connection?.send(track);
    const failure = this.#connection?.failure;
    if (failure) log.warn("voice", `A voice connection failed: ${JSON.stringify(failure)}.`);
  }

  takeSignal(): Signal | undefined {
    const description = this.#connection?.describe();
    if (!description) return undefined;
    this.#signalledAt = this.#net.time;
    return { from: this.own, to: this.other, attempt: this.#attempt, ...description };
  }

  hear(signal: Signal): void {
    if (!this.#isCaller && signal.attempt > this.#attempt) this.#try(signal.attempt);
    if (signal.attempt === this.#attempt) this.#connection?.hear(signal);
  }

  close(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }

  get #isCaller(): boolean {
    return this.own > this.other;
  }

  #try(attempt: number): void {
    const { time, log } = this.#net;
    // Read afresh, since the credentials of a TURN server expire.
    const ice = this.#net.connectivity()?.ice;
    if (!ice || !this.#allowance.take(time)) return;

    if (this.#attempt > 0) this.#patience = Math.min(2 * this.#patience, MAX_PATIENCE);
    this.#attempt = attempt;
    this.#triedAt = time;
    this.#signalledAt = -Infinity;

    this.close();
    const side = this.#isCaller ? "caller" : "answerer";
    this.#connection = log.guard("Making a voice connection", () => new AudioConnection(side, ice));
  }
}
