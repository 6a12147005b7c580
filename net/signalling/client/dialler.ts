import type { PeerId } from "../../transport/transport.ts";
import { BackgroundDial } from "./background_dial.ts";
import { type Call, type DirectCall, RelayCall } from "./calls.ts";
import { Dial } from "./dial.ts";
import type { Exchange, Route } from "./exchange.ts";
import type { MovableLink } from "./movable_link.ts";

/** Milliseconds before a new successor is called. The order may still be changing. */
const SPARE_DELAY = 250;

/**
 * A client's side of dialling. It finds a link to the host when the room asks. In the background it
 * moves a relay link to a direct one, and keeps a *spare* link to the host's successor.
 */
export class Dialler {
  readonly #exchange: Exchange;
  readonly #noRoute: (isHostSilent: boolean) => void;
  #dial: Dial | undefined;
  #upgrade: { link: MovableLink; search: BackgroundDial } | undefined;
  #spare: BackgroundDial | undefined;
  /** The route that this peer's last link came to. */
  #lastRoute: Route = "direct";

  constructor(exchange: Exchange, noRoute: (isHostSilent: boolean) => void) {
    this.#exchange = exchange;
    this.#noRoute = noRoute;
  }

  /** Starts a search for the host, in place of any under way. */
  dial(host: PeerId, now: number): void {
    this.cancel();
    this.#upgrade?.search.hangUp();
    this.#dial = new Dial(this.#exchange, host, this.#bestStart(host), now);
  }

  /** Gives up the search for the host. */
  cancel(): void {
    this.#dial?.cancel();
    this.#dial = undefined;
  }

  /** Keeps a spare link to `successor`, if there is one. A spare to the host awaits its dial. */
  prepareFor(host: PeerId, successor: PeerId | undefined, now: number): void {
    const peer = this.#spare?.peer;
    if (peer === successor || peer === host) return;

    this.#spare?.hangUp();
    this.#spare = successor
      ? new BackgroundDial(this.#exchange, successor, now + SPARE_DELAY)
      : undefined;
  }

  /**
   * A peer's socket has gone, or with no `peer`, this one's own. Its address may have changed. Nothing
   * is sent on a spare link, so that would go unnoticed for a long time.
   */
  distrust(peer?: PeerId): void {
    if (peer === undefined || peer === this.#spare?.peer) this.#spare?.hangUp();
  }

  poll(now: number): void {
    this.#spare?.poll(now);
    if (!this.#dial) return this.#pollUpgrade(now);

    const dial = this.#dial, result = dial.poll(now);
    if (result === "searching") return;

    this.#dial = undefined;
    if (result === "no-route") this.#noRoute(dial.isHostSilent);
    else this.#linked(result, dial.isDirectBarred, now);
  }

  /** What barred a direct link before most likely still does, and the game is waiting. */
  #bestStart(host: PeerId): Route | DirectCall {
    const spare = this.#spare;
    if (spare?.peer !== host) return this.#lastRoute;
    this.#spare = undefined;

    const route = spare.failure ? "relay" : this.#lastRoute, { call } = spare;
    if (call && (call.outcome || route === "direct")) return call;
    spare.hangUp();
    return route;
  }

  #linked(call: Call, isDirectBarred: boolean, now: number): void {
    this.#exchange.opened(call);
    this.#lastRoute = call instanceof RelayCall ? "relay" : "direct";
    this.#upgrade = undefined;
    if (!(call instanceof RelayCall)) return;

    this.#upgrade = { link: call.link, search: new BackgroundDial(this.#exchange, call.peer, now) };
    if (isDirectBarred) this.#upgrade.search.backOff(now);
  }

  #pollUpgrade(now: number): void {
    if (!this.#upgrade) return;
    const { link, search } = this.#upgrade;

    if (link.closed) {
      search.hangUp();
      this.#upgrade = undefined;
      return;
    }

    const direct = search.poll(now);
    if (search.failure) this.#exchange.warn("direct", search.failure);
    if (!direct) return;

    link.moveTo(direct);
    this.#lastRoute = "direct";
    this.#upgrade = undefined;
  }
}
