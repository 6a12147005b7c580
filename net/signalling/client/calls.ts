import type { LinkAttempt } from "../../transport/linker.ts";
import type { Link, PeerId } from "../../transport/transport.ts";
import { type CallMessage, MAX_SIGNAL_LENGTH } from "../protocol/messages.ts";
import type { RelayFrame } from "../protocol/relay_frame.ts";
import { RelayLink } from "./relay_link.ts";
import type { ServerLine } from "./server_line.ts";

/** When to use the relay: after a direct attempt has failed, in place of one, or not at all. */
export type RelayPolicy = "fallback" | "always" | "never";

/** Signals taken for one link. A browser with many interfaces sends a few dozen. */
const MAX_SIGNALS = 200;

/** One side of one link, from its dial to its end. */
export interface Call {
  readonly peer: PeerId;
  readonly number: number;
  /** As {@link LinkAttempt.outcome}. */
  readonly outcome: Link | "failed" | undefined;
  /** Whether it is over, and can be forgotten. */
  readonly ended: boolean;
  /** Sends what it has for the other side. */
  poll(): void;
  /** Takes in what the other side said. */
  hear(message: CallMessage): void;
  /** Ends it, and tells the other side. */
  end(): void;
}

/** A call whose link a `Linker` makes. The server carries only its signals. */
export class DirectCall implements Call {
  readonly #line: ServerLine;
  readonly #attempt: LinkAttempt;
  #signals = 0;
  #givenUp = false;

  constructor(line: ServerLine, readonly peer: PeerId, readonly number: number, of: LinkAttempt) {
    this.#line = line;
    this.#attempt = of;
  }

  get outcome(): Call["outcome"] {
    return this.#givenUp ? "failed" : this.#attempt.outcome;
  }

  get ended(): boolean {
    const { outcome } = this;
    return outcome === "failed" || outcome?.closed === true;
  }

  poll(): void {
    for (let signal; this.#line.ready && (signal = this.#attempt.takeSignal()) !== undefined;) {
      if (signal.length > MAX_SIGNAL_LENGTH) return this.end();
      this.#line.send({ type: "signal", peer: this.peer, link: this.number, signal });
    }
  }

  hear(message: CallMessage): void {
    if (message.type === "hang-up") this.end();
    if (message.type !== "signal" || this.ended) return;

    if (++this.#signals > MAX_SIGNALS) this.end();
    else this.#attempt.giveSignal(message.signal);
  }

  end(): void {
    if (this.#givenUp) return;

    // An open link closes by itself, in order. A hang-up could overtake its last messages.
    const { outcome } = this.#attempt;
    if (typeof outcome === "object") return outcome.close();

    this.#givenUp = true;
    this.#attempt.cancel();
    this.#line.hangUp(this.peer, this.number);
  }
}

/** A call whose link runs through the server. It is open once the host has accepted it. */
export class RelayCall implements Call {
  readonly #link: RelayLink;
  #accepted = false;

  constructor(line: ServerLine, readonly peer: PeerId, readonly number: number) {
    this.#link = new RelayLink(line, peer, number);
  }

  get outcome(): Call["outcome"] {
    if (this.#accepted) return this.#link;
    return this.#link.closed ? "failed" : undefined;
  }

  get ended(): boolean {
    return this.#link.closed;
  }

  poll(): void {}

  hear(message: CallMessage): void {
    if (message.type === "accept" && !this.ended) this.#accepted = true;
    if (message.type === "hang-up") this.#link.closed = true;
  }

  end(): void {
    this.#link.close();
  }

  /** Takes in relayed bytes. */
  deliver({ channel, payload }: RelayFrame): void {
    this.#link.deliver(channel, payload);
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

  /** Moves every call on, and forgets those that are over. */
  poll(): void {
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

/** What dialling and answering need from their session. */
export interface Exchange {
  readonly line: ServerLine;
  readonly calls: Calls;
  /** Whether the session's settings let it use this route. */
  allows(route: "direct" | "relay"): boolean;
  /** Starts one side of a direct link, if it can. */
  begin(side: "caller" | "answerer"): LinkAttempt | undefined;
  /** Hands an open link to the room. */
  opened(call: Call, link: Link): void;
}
