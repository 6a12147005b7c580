import type { PeerId } from "../../transport/transport.ts";
import { type Call, DirectCall, NO_ANSWER } from "./calls.ts";
import type { Exchange, Route } from "./exchange.ts";

// All in milliseconds.

/** What one call by each route is given. With 5 s to enter the room, a join stays within 15 s. */
const CALL_LIMIT: Readonly<Record<Route, number>> = { direct: 6000, relay: 3500 };
/** After this long, a call that was interrupted is not made again. */
const DIAL_LIMIT = CALL_LIMIT.direct + CALL_LIMIT.relay;
const REDIAL_PAUSE = 1000;

/**
 * A client's search for a link to its host: by one route, and if that fails, by the other. A route
 * fails only by a call that ran its course, so an outage counts against neither.
 */
export class Dial {
  /** Whether the host answered a direct call, and yet no link came of it. */
  isDirectBarred = false;
  /** Whether the host has said nothing to the last call, as when it has just died. */
  isHostSilent = true;

  readonly #exchange: Exchange;
  readonly #host: PeerId;
  readonly #startedAt: number;
  /** The routes left to try, starting with the present one. */
  readonly #routes: Route[];
  #call: Call | undefined;
  #callAt = -Infinity;

  /** `first` is the route to try first, or a direct call that was made beforehand. */
  constructor(exchange: Exchange, host: PeerId, first: Route | DirectCall, now: number) {
    this.#exchange = exchange;
    this.#host = host;
    this.#startedAt = now;
    if (first instanceof DirectCall) this.#call = first;

    const routes: Route[] = first === "relay" ? ["relay", "direct"] : ["direct", "relay"];
    this.#routes = routes.filter((route) => exchange.allows(route));
  }

  /** Moves the search on. It is over once this gives the open call, or `"no-route"`. */
  poll(now: number): Call | "searching" | "no-route" {
    const call = this.#call;
    if (call) {
      if (typeof call.outcome === "object") return call;

      // With no relay to fall back on, a direct call may use the relay's time too.
      const limit = this.#exchange.allows("relay") ? CALL_LIMIT[this.#routes[0]] : DIAL_LIMIT;
      if (now - call.startedAt >= limit) {
        call.expire();
        // A host that does not answer by the relay is not hearing the server.
        if (this.#routes[0] === "relay") this.#routes.length = 1;
      }
      if (call.outcome === undefined) return "searching";

      this.#call = undefined;
      if (call.failure) return this.#tryNextRoute(now, call);
    }

    if (now - this.#startedAt >= DIAL_LIMIT) return "no-route";
    return now < this.#callAt ? "searching" : this.#place(now);
  }

  /** Ends the call under way. */
  cancel(): void {
    this.#call?.end();
  }

  #place(now: number): "searching" | "no-route" {
    if (!this.#exchange.line.ready) return "searching";

    // Or the host would take a direct call for a move of that link.
    if (this.#routes[0] === "direct") this.#exchange.calls.relayTo(this.#host)?.end();

    this.#callAt = now + REDIAL_PAUSE;
    this.#call = this.#routes[0] === "direct"
      ? this.#exchange.callDirectly(this.#host, now)
      : this.#exchange.callByRelay(this.#host, now);
    return this.#call ? "searching" : this.#tryNextRoute(now);
  }

  #tryNextRoute(now: number, failed?: Call): "searching" | "no-route" {
    const route = this.#routes.shift()!;
    if (failed?.failure) this.#exchange.warn(route, failed.failure);
    if (failed) this.isHostSilent = failed.failure === NO_ANSWER;
    if (failed instanceof DirectCall) this.isDirectBarred = failed.isAnswered;

    this.#callAt = -Infinity;
    return this.#routes.length > 0 ? this.#place(now) : "no-route";
  }
}
