import type { IceServer, IceSettings, LinkAttempt, Linker } from "../../transport/linker.ts";
import type { Link, PeerId, SessionOptions } from "../../transport/transport.ts";
import { type Call, Calls, DirectCall, RelayCall } from "./calls.ts";
import type { ServerLine } from "./server_line.ts";

export type Route = "direct" | "relay";

/** When to use the relay: after a direct attempt has failed, in place of one, or not at all. */
export type RelayPolicy = "fallback" | "always" | "never";

/** What an exchange needs from its session, and tells it. */
export interface ExchangeOwner extends Pick<SessionOptions, "log"> {
  readonly linker: Linker | undefined;
  readonly relay: RelayPolicy;
  self(): PeerId;
  linked(peer: PeerId, link: Link): void;
}

/** What dialling and answering share: the session's calls, and the means to make more. */
export class Exchange {
  readonly calls = new Calls();
  /** Those that the server last handed out. */
  iceServers: readonly IceServer[] = [];

  readonly #owner: ExchangeOwner;
  #dialled = 0;

  constructor(readonly line: ServerLine, owner: ExchangeOwner) {
    this.#owner = owner;
  }

  /** Whether the session's settings let it use this route. */
  allows(route: Route): boolean {
    return this.#owner.relay !== (route === "relay" ? "never" : "always");
  }

  iceSettings(): IceSettings | undefined {
    if (!this.allows("direct")) return undefined;
    return this.#owner.linker?.iceSettings?.(this.iceServers) ??
      { iceServers: [...this.iceServers], iceTransportPolicy: "all" };
  }

  /** Starts one side of a direct link, if it can. */
  begin(side: "caller" | "answerer"): LinkAttempt | undefined {
    return this.allows("direct") ? this.#owner.linker?.begin(side, this.iceServers) : undefined;
  }

  /** Dials a peer for a direct link, if this one can make any. */
  callDirectly(peer: PeerId, now: number): DirectCall | undefined {
    const attempt = this.begin("caller");
    if (!attempt) return undefined;
    return this.#place("direct", new DirectCall(this, peer, this.#nextNumber(peer), now, attempt));
  }

  callByRelay(peer: PeerId, now: number): RelayCall {
    return this.#place("relay", new RelayCall(this.line, peer, this.#nextNumber(peer), now));
  }

  /** Hands an open call's link to the room, in place of any other to that peer. */
  opened(call: Call): void {
    const { peer, outcome } = call;
    this.calls.end((other) => other.peer === peer && other !== call);
    if (typeof outcome === "object") this.#owner.linked(peer, outcome);
  }

  /** Logs why a link failed, once for each reason. */
  warn(route: Route, reason: string): void {
    const message = `A ${route} link failed: ${reason}`;
    this.#owner.log?.warn(message, message);
  }

  #place<Placed extends Call>(route: Route, call: Placed): Placed {
    this.calls.add(call);
    this.line.send({ type: "dial", peer: call.peer, link: call.number, route });
    return call;
  }

  /** Two peers may call each other, so each has its own half of the numbers. */
  #nextNumber(peer: PeerId): number {
    return 2 * this.#dialled++ + (this.#owner.self() < peer ? 0 : 1);
  }
}
