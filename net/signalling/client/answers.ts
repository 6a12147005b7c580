import type { PeerId } from "../../transport/transport.ts";
import { type Call, DirectCall, RelayCall } from "./calls.ts";
import type { Exchange, Route } from "./exchange.ts";
import type { CallMessage } from "../protocol/messages.ts";

/** Milliseconds that a caller has to finish. It is longer than any caller's own limit. */
const ANSWER_LIMIT = 12_000;

/** Calls that a host keeps at once, open or not. Browsers allow a page about 500. */
const MAX_CALLS = 256;

interface Answered {
  readonly call: Call;
  /** The relay link that the caller means to move, if it has one. */
  readonly moves: RelayCall | undefined;
}

/**
 * The answering side of dialling. It holds at most one call for each peer: until it is open, and a
 * successor's until this peer is the host.
 */
export class Answers {
  readonly #exchange: Exchange;
  readonly #held = new Map<PeerId, Answered>();

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
  }

  /** Answers a dial, or hangs up on it. */
  answer({ peer, link, route }: CallMessage & { type: "dial" }, now: number): void {
    const { line, calls } = this.#exchange;
    if (calls.find(peer, link)) return;

    this.#held.get(peer)?.call.end();
    this.#held.delete(peer);

    const isPossible = this.#exchange.allows(route) && calls.size < MAX_CALLS;
    const call = isPossible ? this.#pickUp(peer, link, route, now) : undefined;
    if (!call) return line.hangUp(peer, link);

    this.#held.set(peer, { call, moves: route === "direct" ? calls.relayTo(peer) : undefined });
    calls.add(call);
  }

  /** Gives up on the calls that are too slow. A host hands over those that have opened. */
  poll(now: number, isHost: boolean): void {
    if (this.#held.size === 0) return;
    for (const [peer, { call, moves }] of this.#held) {
      if (now - call.startedAt >= ANSWER_LIMIT) call.expire();
      const { outcome } = call;
      if (outcome === undefined || (!isHost && !call.ended)) continue;

      this.#held.delete(peer);
      if (outcome === "failed" || !isHost) call.end();
      else if (moves) moves.link.expect(outcome);
      else this.#exchange.opened(call);
    }
  }

  /** Ends the calls that have not been handed over, but for those of the peers that `keeps` picks. */
  cancel(keeps: (peer: PeerId) => boolean = () => false): void {
    for (const [peer, { call }] of this.#held) {
      if (keeps(peer)) continue;
      call.end();
      this.#held.delete(peer);
    }
  }

  #pickUp(peer: PeerId, link: number, route: Route, now: number): Call | undefined {
    const { line } = this.#exchange;
    if (route === "direct") {
      const attempt = this.#exchange.begin("answerer");
      return attempt && new DirectCall(this.#exchange, peer, link, now, attempt);
    }

    const acceptance: CallMessage = { type: "accept", peer, link };
    const call = new RelayCall(line, peer, link, now);
    call.hear(acceptance);
    line.send(acceptance);
    return call;
  }
}
