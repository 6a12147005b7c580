import type { LinkAttempt } from "../../transport/linker.ts";
import type { Link, PeerId } from "../../transport/transport.ts";
import { type CallMessage, MAX_SIGNAL_LENGTH } from "../protocol/messages.ts";
import type { RelayFrame } from "../protocol/relay_frame.ts";
import type { Exchange } from "./exchange.ts";
import { MovableLink } from "./movable_link.ts";
import { RelayLink } from "./relay_link.ts";
import type { ServerLine } from "./server_line.ts";

/** Signals taken for one link. A browser with many interfaces sends a few dozen. */
const MAX_SIGNALS = 200;

export const NO_ANSWER = "the other side did not answer.";
const HUNG_UP = "the other side refused it, or could not make it.";
const NO_PATH = "no path was found between the two networks. They may need a STUN or TURN server.";

/** One side of one link, from its dial to its end. */
export interface Call {
  readonly peer: PeerId;
  readonly number: number;
  readonly startedAt: number;
  /** Why it failed by itself. One that was ended, as when a socket is lost, has no reason. */
  readonly failure: string | undefined;
  /** As {@link LinkAttempt.outcome}. */
  readonly outcome: Link | "failed" | undefined;
  /** Whether it is over, and can be forgotten. */
  readonly ended: boolean;
  /** Sends what it has for the other side. */
  poll(): void;
  /** Takes in what the other side said. */
  hear(message: CallMessage): void;
  /** Fails it for being too slow, unless it has opened. */
  expire(): void;
  /** Ends it, and tells the other side. */
  end(): void;
}

/** A call whose link a `Linker` makes. The server carries only its signals. */
export class DirectCall implements Call {
  readonly #exchange: Exchange;
  readonly #attempt: LinkAttempt;
  #signals = 0;
  #givenUp = false;
  #failure: string | undefined;

  constructor(
    exchange: Exchange,
    readonly peer: PeerId,
    readonly number: number,
    readonly startedAt: number,
    attempt: LinkAttempt,
  ) {
    this.#exchange = exchange;
    this.#attempt = attempt;
  }

  get outcome(): Call["outcome"] {
    return this.#givenUp ? "failed" : this.#attempt.outcome;
  }

  get failure(): string | undefined {
    if (this.#givenUp) return this.#failure;
    const { outcome, failure } = this.#attempt;
    return failure ?? (outcome === "failed" ? "it closed as it was being made." : undefined);
  }

  get isAnswered(): boolean {
    return this.#signals > 0;
  }

  get ended(): boolean {
    const { outcome } = this;
    return outcome === "failed" || outcome?.closed === true;
  }

  poll(): void {
    const { line } = this.#exchange;
    for (let signal; line.ready && (signal = this.#attempt.takeSignal()) !== undefined;) {
      if (signal.length > MAX_SIGNAL_LENGTH) return this.#fail("a signal was too long to send.");
      line.send({ type: "signal", peer: this.peer, link: this.number, signal });
    }
  }

  hear(message: CallMessage): void {
    if (message.type === "hang-up") this.#fail(HUNG_UP);
    if (message.type !== "signal" || this.ended) return;

    if (++this.#signals > MAX_SIGNALS) this.#fail("the other side sent too many signals.");
    else this.#attempt.giveSignal(message.signal);
  }

  expire(): void {
    if (this.outcome === undefined) this.#fail(this.isAnswered ? NO_PATH : NO_ANSWER);
  }

  end(): void {
    if (this.#givenUp) return;

    const { outcome, failure } = this.#attempt;
    if (failure) this.#exchange.warn("direct", failure);

    // An open link closes by itself, in order. A hang-up could overtake its last messages.
    if (typeof outcome === "object") return outcome.close();

    this.#failure ??= this.failure;
    this.#givenUp = true;
    this.#attempt.cancel();
    this.#exchange.line.hangUp(this.peer, this.number);
  }

  #fail(reason: string): void {
    if (!this.ended) this.#failure = reason;
    this.end();
  }
}

/**
 * A call whose link runs through the server. It is open once the host has accepted it. A link that
 * has moved to a direct call outlasts it.
 */
export class RelayCall implements Call {
  readonly link: MovableLink;
  failure: string | undefined;

  readonly #relay: RelayLink;
  #accepted = false;

  constructor(
    line: ServerLine,
    readonly peer: PeerId,
    readonly number: number,
    readonly startedAt: number,
  ) {
    this.#relay = new RelayLink(line, peer, number);
    this.link = new MovableLink(this.#relay);
  }

  get outcome(): Call["outcome"] {
    if (this.#accepted) return this.link;
    return this.ended ? "failed" : undefined;
  }

  get ended(): boolean {
    return this.#relay.closed;
  }

  poll(): void {
    this.link.poll();
  }

  hear(message: CallMessage): void {
    if (this.ended) return;
    if (message.type === "accept") this.#accepted = true;
    if (message.type !== "hang-up") return;

    this.#relay.closed = true;
    if (!this.#accepted) this.failure = HUNG_UP;
  }

  expire(): void {
    if (this.outcome !== undefined) return;
    this.failure = NO_ANSWER;
    this.end();
  }

  end(): void {
    this.#relay.close();
    this.link.poll();
  }

  /** Takes in relayed bytes. */
  deliver({ channel, payload }: RelayFrame): void {
    this.#relay.deliver(channel, payload);
  }
}

/** Every call that a session has, being made or open. */
export class Calls {
  readonly #calls = new Map<string, Call>();

  get size(): number {
    return this.#calls.size;
  }

  add(call: Call): void {
    this.#calls.set(`${call.peer}${call.number}`, call);
  }

  find(peer: PeerId, number: number): Call | undefined {
    return this.#calls.get(`${peer}${number}`);
  }

  /** The open call whose link to this peer is on the relay. */
  relayTo(peer: PeerId): RelayCall | undefined {
    for (const call of this.#calls.values()) {
      const isRelayed = call instanceof RelayCall && !call.ended && !call.link.hasMoved;
      if (isRelayed && call.peer === peer) return call;
    }
  }

  /** Moves every call on, and forgets those that are over. */
  poll(): void {
    if (this.#calls.size === 0) return;
    for (const [key, call] of this.#calls) {
      if (!call.ended) {
        call.poll();
        continue;
      }
      call.end();
      this.#calls.delete(key);
    }
  }

  /** Ends the calls that `chosen` picks. */
  end(chosen: (call: Call) => boolean): void {
    for (const call of this.#calls.values()) if (chosen(call)) call.end();
  }
}

/** Whether a call cannot go on once either side has lost its socket. */
export function needsServer(call: Call): boolean {
  return call instanceof RelayCall || call.outcome === undefined;
}
