import type { PeerId } from "../../transport/transport.ts";
import { type Call, DirectCall, type Exchange, RelayCall } from "./calls.ts";
import type { CallMessage } from "../protocol/messages.ts";

/** Milliseconds that a caller has to finish. It is longer than any caller's own limit. */
const ANSWER_LIMIT = 12_000;

/** Calls that a host keeps at once, open or not. Browsers allow a page about 500. */
const MAX_CALLS = 256;

/** The host's side of dialling: at most one unfinished call for each peer. */
export class Answers {
  readonly #exchange: Exchange;
  readonly #unfinished = new Map<PeerId, { call: Call; deadline: number }>();

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
  }

  /** Answers a dial, or hangs up on it. */
  answer({ peer, link, route }: CallMessage & { type: "dial" }, now: number): void {
    const { line, calls } = this.#exchange;
    if (calls.find(peer, link)) return;

    this.#unfinished.get(peer)?.call.end();
    this.#unfinished.delete(peer);

    const isPossible = this.#exchange.allows(route) && calls.size < MAX_CALLS;
    const call = isPossible ? this.#pickUp(peer, link, route) : undefined;
    if (!call) return line.hangUp(peer, link);

    calls.add(call);
    this.#unfinished.set(peer, { call, deadline: now + ANSWER_LIMIT });
  }

  /** Hands over the links that have opened, and gives up on those that are too slow. */
  poll(now: number): void {
    for (const [peer, { call, deadline }] of this.#unfinished) {
      const { outcome } = call;
      if (outcome === undefined && now < deadline) continue;

      this.#unfinished.delete(peer);
      if (typeof outcome === "object") this.#exchange.opened(call, outcome);
      else call.end();
    }
  }

  /** Ends every call that has not been handed over. */
  cancel(): void {
    for (const { call } of this.#unfinished.values()) call.end();
    this.#unfinished.clear();
  }

  #pickUp(peer: PeerId, link: number, route: "direct" | "relay"): Call | undefined {
    const { line } = this.#exchange;
    if (route === "direct") {
      const attempt = this.#exchange.begin("answerer");
      return attempt && new DirectCall(line, peer, link, attempt);
    }

    const acceptance: CallMessage = { type: "accept", peer, link };
    const call = new RelayCall(line, peer, link);
    call.hear(acceptance);
    line.send(acceptance);
    return call;
  }
}
