import type { PeerId } from "../../transport/transport.ts";
import { type Call, DirectCall, type Exchange, RelayCall } from "./calls.ts";

export type Route = "direct" | "relay";

// All in milliseconds. With 5 s to enter the room, a whole join stays within 15 s.
const DIRECT_LIMIT = 6000;
const DIAL_LIMIT = 9500;
const REDIAL_PAUSE = 1000;

/** A client's search for a link to its host: by one route, and if that fails, by the other. */
export class Dial {
  readonly #exchange: Exchange;
  readonly #host: PeerId;
  readonly #nextNumber: () => number;
  readonly #startedAt: number;
  /** The routes left to try, starting with the present one. */
  readonly #routes: Route[];
  #call: Call | undefined;
  #callAt = -Infinity;

  constructor(
    exchange: Exchange,
    host: PeerId,
    first: Route,
    nextNumber: () => number,
    now: number,
  ) {
    this.#exchange = exchange;
    this.#host = host;
    this.#nextNumber = nextNumber;
    this.#startedAt = now;
    const routes: Route[] = first === "direct" ? ["direct", "relay"] : ["relay", "direct"];
    this.#routes = routes.filter((route) => exchange.allows(route));
  }

  /** Moves the search on. It is over once this returns anything but `"searching"`. */
  poll(now: number): "searching" | "linked" | "no-route" {
    const outcome = this.#call?.outcome;
    if (this.#call && typeof outcome === "object") {
      this.#exchange.opened(this.#call, outcome);
      return "linked";
    }

    const elapsed = now - this.#startedAt;
    const isOverdue = this.#routes[0] === "direct" && elapsed >= DIRECT_LIMIT;
    if (this.#routes.length > 1 && (outcome === "failed" || isOverdue)) {
      this.cancel();
      this.#routes.shift();
      this.#callAt = -Infinity;
    } else if (outcome === "failed" || elapsed >= DIAL_LIMIT) {
      this.cancel();
      return "no-route";
    }

    if (this.#call || !this.#exchange.line.ready || now < this.#callAt) return "searching";
    this.#callAt = now + REDIAL_PAUSE;
    if (this.#place()) return "searching";

    if (this.#routes.length === 1) return "no-route";
    this.#routes.shift();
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
    const number = this.#nextNumber(), [route] = this.#routes;

    if (route === "direct") {
      const attempt = this.#exchange.begin("caller");
      this.#call = attempt && new DirectCall(line, this.#host, number, attempt);
    } else {
      this.#call = new RelayCall(line, this.#host, number);
    }
    if (!this.#call) return false;

    calls.add(this.#call);
    line.send({ type: "dial", peer: this.#host, link: number, route });
    return true;
  }
}
