import type { PeerId } from "../transport/transport.ts";
import { type Call, DirectCall, type Exchange, RelayCall } from "./calls.ts";

// All in milliseconds. With 5 s to enter the room, a whole join stays within 15 s.
const DIRECT_LIMIT = 6000;
const DIAL_LIMIT = 9500;
const REDIAL_PAUSE = 1000;

/** A client's search for a link to its host: directly at first, and then through the relay. */
export class Dial {
  readonly #exchange: Exchange;
  readonly #host: PeerId;
  readonly #nextNumber: () => number;
  readonly #startedAt: number;
  #route: "direct" | "relay";
  #call: Call | undefined;
  #callAt = -Infinity;

  constructor(exchange: Exchange, host: PeerId, nextNumber: () => number, now: number) {
    this.#exchange = exchange;
    this.#host = host;
    this.#nextNumber = nextNumber;
    this.#startedAt = now;
    this.#route = exchange.allows("direct") ? "direct" : "relay";
  }

  /** Moves the search on. It is over once this returns anything but `"searching"`. */
  poll(now: number): "searching" | "linked" | "no-route" {
    const outcome = this.#call?.outcome;
    if (this.#call && typeof outcome === "object") {
      this.#exchange.opened(this.#call, outcome);
      return "linked";
    }

    const elapsed = now - this.#startedAt;
    const canFallBack = this.#route === "direct" && this.#exchange.allows("relay");
    if (canFallBack && (outcome === "failed" || elapsed >= DIRECT_LIMIT)) {
      this.cancel();
      this.#route = "relay";
      this.#callAt = -Infinity;
    } else if (outcome === "failed" || elapsed >= DIAL_LIMIT) {
      this.cancel();
      return "no-route";
    }

    if (this.#call || !this.#exchange.line.ready || now < this.#callAt) return "searching";
    this.#callAt = now + REDIAL_PAUSE;
    if (this.#place()) return "searching";

    if (!canFallBack) return "no-route";
    this.#route = "relay";
    this.#callAt = now;
    return this.poll(now);
  }

  /** One of the two sockets is gone, which says nothing of the route: it is tried again. */
  interrupt(): void {
    if (this.#call?.outcome === undefined) this.cancel();
  }

  /** Ends the call under way. */
  cancel(): void {
    this.#call?.end();
    this.#call = undefined;
  }

  #place(): boolean {
    const { line, calls } = this.#exchange;
    const number = this.#nextNumber();

    if (this.#route === "direct") {
      const attempt = this.#exchange.begin("caller");
      this.#call = attempt && new DirectCall(line, this.#host, number, attempt);
    } else if (this.#exchange.allows("relay")) {
      this.#call = new RelayCall(line, this.#host, number);
    }
    if (!this.#call) return false;

    calls.add(this.#call);
    line.send({ type: "dial", peer: this.#host, link: number, route: this.#route });
    return true;
  }
}
