import type { PlayerId } from "../common/mod.ts";
import type { LinkStats, RoomStats } from "../net/mod.ts";
import { Series, SeriesMap } from "./series.ts";

/** The far end of a link. */
export type Peer = PlayerId | "host";

export function linksOf({ link, clients }: RoomStats): Map<Peer, LinkStats> {
  return new Map<Peer, LinkStats>(
    link ? [["host", link]] : clients.map((one) => [one.player, one]),
  );
}

/** The greatest of one figure, over all links. */
export function worst(
  links: Map<Peer, LinkStats>,
  figure: "roundTrip" | "jitter" | "loss",
): number {
  return Math.max(0, ...[...links.values()].map((link) => link[figure]));
}

/** Turns the links' running totals into bytes a second, and keeps each figure's recent past. */
export class LinkHistory {
  readonly roundTrip = new Series();
  readonly jitter = new Series();
  readonly loss = new Series();
  readonly sent = new Series();
  readonly received = new Series();
  readonly byFeature = new SeriesMap<string>();
  readonly sentTo = new SeriesMap<Peer>();
  readonly receivedFrom = new SeriesMap<Peer>();

  #previous: { now: number; links: Map<Peer, LinkStats> } | undefined;

  /** `now` is in milliseconds. */
  sample(now: number, stats: RoomStats): void {
    const links = linksOf(stats), previous = this.#previous;
    this.#previous = { now, links };
    for (const figure of ["roundTrip", "jitter", "loss"] as const) {
      this[figure].add(worst(links, figure));
    }
    if (!previous || now <= previous.now) return;

    // A new link has no earlier total, and one that was replaced has a smaller total than before.
    const rate = (peer: Peer, read: (link: LinkStats) => number) => {
      const link = links.get(peer)!, before = previous.links.get(peer) ?? link;
      return Math.max(0, read(link) - read(before)) * 1000 / (now - previous.now);
    };
    const total = (read: (link: LinkStats) => number) =>
      [...links.keys()].reduce<number>((sum, peer) => sum + rate(peer, read), 0);

    this.sent.add(total((link) => link.bytesSent));
    this.received.add(total((link) => link.bytesReceived));
    const features = [...links.values()].flatMap((link) => Object.keys(link.bytesByFeature));
    for (const feature of new Set([...this.byFeature.keys(), ...features])) {
      this.byFeature.of(feature).add(total((link) => link.bytesByFeature[feature] ?? 0));
    }

    for (const peer of links.keys()) {
      this.sentTo.of(peer).add(rate(peer, (link) => link.bytesSent));
      this.receivedFrom.of(peer).add(rate(peer, (link) => link.bytesReceived));
    }
    for (const peer of this.sentTo.keys()) {
      if (links.has(peer)) continue;
      this.sentTo.delete(peer);
      this.receivedFrom.delete(peer);
    }
  }
}
