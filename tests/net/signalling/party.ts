import assert from "node:assert/strict";
import {
  createTestNetwork,
  type TestNetwork,
  type TestNetworkOptions,
  type TestPeer,
  type TestPeerOptions,
} from "../../../net/testing/mod.ts";
import type { Channel, Link, Session, SessionEvent } from "../../../net/transport/transport.ts";

/** Stands where a room would: it polls a session, dials each host, and notes what it hears. */
export class Player {
  readonly heard: string[] = [];
  readonly links = new Map<string, Link>();
  code = "";
  self = "";
  host = "";
  epoch = -1;
  failure = "";

  constructor(readonly session: Session) {}

  /** The link to the present host. */
  get link(): Link {
    return this.links.get(this.host)!;
  }

  get isLinked(): boolean {
    return this.link?.closed === false;
  }

  poll(): void {
    for (let event; (event = this.session.poll());) this.#hear(event);
  }

  #hear(event: SessionEvent): void {
    if (event.kind === "failed") {
      this.heard.push(`failed: ${event.cause}`);
      this.failure = event.message;
    } else if (event.kind === "link") {
      this.heard.push(`link: ${event.link.route}`);
      this.links.set(event.peer, event.link);
    } else if (event.kind === "no-route") {
      this.heard.push("no-route");
    } else {
      this.heard.push(event.kind === "entered" ? "entered" : `epoch ${event.epoch}`);
      if (event.kind === "entered") [this.code, this.self] = [event.code, event.self];
      [this.host, this.epoch] = [event.host, event.epoch];
      this.links.delete(this.host);
      if (this.host !== this.self) this.session.dial();
    }
  }
}

export type NetworkPlayer = Player & { peer: TestPeer };

/** A player that its peer's clock keeps polling. Without a code it hosts. */
export function play(network: TestNetwork, code?: string, options?: TestPeerOptions) {
  const peer = network.peer(options);
  const player = new Player(code === undefined ? peer.host() : peer.join(code));
  peer.clock.start({ pulse: () => player.poll(), suspend: () => player.session.resign() });
  return Object.assign(player, { peer }) as NetworkPlayer;
}

/** A host and its linked members, in the order of succession, with nothing heard yet. */
export function party(
  size: number,
  options: TestNetworkOptions & { host?: TestPeerOptions; members?: TestPeerOptions } = {},
) {
  const { link = { roundTrip: 0.15 }, seed } = options;
  const network = createTestNetwork({ link, seed });
  const host = play(network, undefined, options.host);
  until(network, () => host.code !== "");

  const members = Array.from({ length: size }, () => play(network, host.code, options.members));
  until(network, () => members.every((member) => member.isLinked && host.links.has(member.self)));
  host.session.setMembers(members.map((member) => member.self));
  network.run(1);

  for (const player of [host, ...members]) player.heard.length = 0;
  return { network, host, members };
}

/** Runs until `isDone`, and returns the virtual seconds that it took. */
export function until(network: TestNetwork, isDone: () => boolean): number {
  const start = network.now;
  while (!isDone()) {
    assert.ok(network.now - start < 60_000, `still waiting for ${isDone}`);
    network.run(1 / 60);
  }
  return (network.now - start) / 1000;
}

/** The first byte of each message that waits on a channel. */
export function drain(link: Link, channel: Channel): number[] {
  const firsts = [];
  for (let bytes; (bytes = link.receive(channel));) firsts.push(bytes[0]);
  return firsts;
}
