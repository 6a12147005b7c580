// The debug overlay imports this file in a browser, so it must not lead to the server's code.

import { rule, seededRandom } from "../../common/mod.ts";
import { checkMessageSize } from "../signalling/protocol/message_size.ts";
import type { Channel, Link, Session, Transport } from "../transport/transport.ts";
import { type LinkConditions, PERFECT, readConditions } from "./conditions.ts";
import { type Path, Wire } from "./wire.ts";
import { wrapLinks } from "./wrap_links.ts";

/** Messages held for one link's receiver. Past this they wait in the real link, under its limits. */
const MAX_HELD = 1024;

/** A transport whose links are worse than the real ones, by an amount that can change. */
export interface ConditionedTransport extends Transport {
  /** The conditions in force. */
  readonly conditions: Readonly<Required<LinkConditions>>;
  /** Puts these conditions in force, on open links too. What they leave out is perfect. */
  setLink(conditions: LinkConditions): void;
  /** Holds all messages on its links for 0 to 3,600 seconds, and then lets them through. */
  stall(seconds: number): void;
}

/**
 * Adds delay, loss and the rest to both directions of a transport's links, on top of what the real
 * network does. Wrap one side only. Signalling is left as it is.
 */
export function withConditions(
  transport: Transport,
  conditions?: LinkConditions,
): ConditionedTransport {
  rule.instance<Transport>("a transport", ["host", "join"])(transport, "withConditions' transport");
  let inForce = readConditions("withConditions", conditions, PERFECT);
  let stalledUntil = -Infinity;

  const now = () => transport.clock.now();
  const path: Path = {
    now,
    random: seededRandom(1),
    conditions: () => inForce,
    state: () => now() < stalledUntil ? "stalled" : "clear",
    uplink: now,
  };

  return {
    clock: transport.clock,
    memory: transport.memory,
    host: (options) => condition(transport.host(options), path),
    join: (code, options) => condition(transport.join(code, options), path),
    connect: () => transport.connect(),
    get conditions() {
      return { ...inForce };
    },
    setLink(conditions) {
      inForce = readConditions("setLink", conditions, PERFECT);
    },
    stall(seconds) {
      rule.number({ min: 0, max: 3600, unit: "seconds" })(seconds, "stall's seconds");
      stalledUntil = Math.max(stalledUntil, now() + 1000 * seconds);
    },
  };
}

function condition(session: Session, path: Path): Session {
  const links = new Set<ConditionedLink>();
  const wrapped = wrapLinks(session, (real) => {
    const link = new ConditionedLink(real, path);
    links.add(link);
    return link;
  });

  return {
    ...wrapped,
    poll() {
      const event = wrapped.poll();
      for (const link of links) {
        link.advance();
        if (link.closed) links.delete(link);
      }
      return event;
    },
    close() {
      for (const link of links) link.close();
      session.close();
    },
  };
}

class ConditionedLink implements Link {
  readonly #real: Link;
  readonly #outward: Wire<Uint8Array>;
  readonly #inward: Wire<Uint8Array>;
  readonly #arrived: Record<Channel, Uint8Array[]> = { unreliable: [], reliable: [] };

  constructor(real: Link, path: Path) {
    this.#real = real;
    this.#outward = new Wire(path);
    this.#inward = new Wire(path);
  }

  get route(): Link["route"] {
    return this.#real.route;
  }

  /** The other side's closing is heard after the messages that it sent before. */
  get closed(): boolean {
    if (!this.#real.closed) return false;
    this.advance();
    return this.#inward.idle;
  }

  send(channel: Channel, bytes: Uint8Array): void {
    if (this.#real.closed) return;
    checkMessageSize(channel, bytes);
    this.#outward.send(channel, bytes, bytes.length);
    this.#sendWhatIsDue();
  }

  receive(channel: Channel): Uint8Array | undefined {
    if (this.#arrived[channel].length === 0) this.advance();
    return this.#arrived[channel].shift();
  }

  buffered(channel: Channel): number {
    return this.#outward.buffered(channel) + this.#real.buffered(channel);
  }

  /** Nothing will poll it again, so what the reliable channel holds goes out without its delay. */
  close(): void {
    for (const bytes of this.#outward.drain()) this.#real.send("reliable", bytes);
    this.#inward.drain();
    this.#real.close();
  }

  advance(): void {
    this.#sendWhatIsDue();

    for (const channel of ["unreliable", "reliable"] as const) {
      while (this.#inward.count(channel) + this.#arrived[channel].length < MAX_HELD) {
        const bytes = this.#real.receive(channel);
        if (!bytes) break;
        this.#inward.send(channel, bytes, bytes.length);
      }
    }
    this.#inward.deliver((channel, bytes) => this.#arrived[channel].push(bytes.slice()));
  }

  #sendWhatIsDue(): void {
    this.#outward.deliver((channel, bytes) => this.#real.send(channel, bytes.slice()));
  }
}
