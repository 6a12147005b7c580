import { readOptions, rule } from "../../common/mod.ts";
import type { Channel, Transport } from "../transport/transport.ts";
import { type Conditions, type LinkConditions, readConditions } from "./conditions.ts";

/** How one peer is connected to a test network. */
export interface TestPeerOptions {
  /**
   * Its own conditions, on top of the network's. Between two peers that both have their own, the
   * worse of each figure holds.
   */
  link?: LinkConditions;
  /** Bytes a second that it can send over all its links together. Default `Infinity`; at least 1. */
  uplink?: number;
  /** Whether direct links to it can be made. If not, attempts hang. Default `true`. */
  direct?: boolean;
  /** When it uses the server's relay. Default `"fallback"`. */
  relay?: "fallback" | "always" | "never";
}

/** Messages and their payload bytes, by channel. Headers and retransmissions are not counted. */
export type Traffic = Record<Channel, { bytes: number; packets: number }>;

/** One page on a test network: a transport, and the faults that can befall it. */
export interface TestPeer extends Transport {
  /** What it has sent on its links, lost or not. */
  readonly sent: Traffic;
  /** What it has taken from its links. */
  readonly received: Traffic;
  /** Gives it these conditions from now on. What they leave out is as for the whole network. */
  setLink(conditions: LinkConditions): void;
  /** Holds all packets to and from it for 0 to 3,600 seconds, and then lets them through. */
  stall(seconds: number): void;
  /** Takes its whole network away. It goes on running. Its links close after 15 s of this. */
  disconnect(): void;
  /** Gives it its network back. */
  reconnect(): void;
  /** Kills it silently: no more pulses, and no more bytes. */
  crash(): void;
  /** Tells it that it is about to be frozen, as a phone does. It does not stop it. */
  suspend(): void;
  /** Unloads it as a page is unloaded, and returns a fresh peer with the same memory and link. */
  reload(): TestPeer;
  /** Sends raw bytes on each of its open links. */
  inject(channel: Channel, bytes: Uint8Array): void;
  /**
   * Passes a copy of each message that it sends through `change`, which returns what to send
   * instead, or `undefined` to send nothing. Without an argument it stops.
   */
  corrupt(change?: (bytes: Uint8Array, channel: Channel) => Uint8Array | undefined): void;
}

/** Checks a peer's options. What its `link` leaves out is taken from `base`. */
export function readPeerOptions(
  where: string,
  given: unknown,
  base: Conditions,
): Required<Omit<TestPeerOptions, "link">> & { link: Conditions | undefined } {
  return readOptions(where, {
    link: rule.optional((value, key) => readConditions(key, value, base)),
    uplink: rule.number({ min: 1, max: Infinity, unit: "bytes a second", default: Infinity }),
    direct: rule.boolean(true),
    relay: rule.choice(["fallback", "always", "never"], "fallback"),
  }, given);
}
