import { rule } from "../../common/mod.ts";
import { type Intent, openSession } from "../signalling/client/session.ts";
import type { Socket } from "../signalling/protocol/socket.ts";
import type { LinkAttempt } from "../transport/linker.ts";
import type {
  Channel,
  Clock,
  Link,
  Memory,
  Session,
  SessionOptions,
} from "../transport/transport.ts";
import { type LinkConditions, readConditions } from "./conditions.ts";
import { type Ether, Machine } from "./machine.ts";
import { readPeerOptions, type TestPeer, type TestPeerOptions, type Traffic } from "./peer.ts";
import type { VirtualLinkers } from "./virtual_linker.ts";
import type { VirtualServer } from "./virtual_server.ts";
import { wrapLinks } from "./wrap_links.ts";

type ClockHandlers = Parameters<Clock["start"]>[0];

/** What a peer needs from its network. */
export interface Surroundings {
  ether: Ether;
  server: VirtualServer;
  linkers: VirtualLinkers;
  /** Every peer that is still running, oldest first. */
  running: Set<VirtualPeer>;
  newAddress(): string;
}

/** The test network's {@link TestPeer}. */
export class VirtualPeer implements TestPeer {
  readonly sent: Traffic = noTraffic();
  readonly received: Traffic = noTraffic();
  readonly clock: Clock;
  readonly memory: Memory;

  readonly #surroundings: Surroundings;
  readonly #options: Required<Omit<TestPeerOptions, "link">>;
  readonly #machine: Machine;
  readonly #address: string;
  readonly #handlers = new Set<ClockHandlers>();
  #links: Link[] = [];
  #sockets: Socket[] = [];
  /** Every direct link that it has begun, also those that no room has been given. */
  readonly #attempts: LinkAttempt[] = [];
  #change: Parameters<TestPeer["corrupt"]>[0];

  constructor(surroundings: Surroundings, given: TestPeerOptions | undefined, memory?: Memory) {
    const { ether } = surroundings;
    const { link, ...options } = readPeerOptions("peer", given, ether.conditions);

    this.#surroundings = surroundings;
    this.#options = options;
    this.#machine = new Machine(ether, link, options.uplink);
    this.#address = surroundings.newAddress();
    this.memory = memory ?? freshMemory();
    this.clock = {
      now: () => ether.now,
      start: (given) => {
        const handlers = { pulse: () => given.pulse(), suspend: () => given.suspend() };
        this.#handlers.add(handlers);
        return () => void this.#handlers.delete(handlers);
      },
    };
    surroundings.running.add(this);
  }

  host(options?: SessionOptions): Session {
    return this.#open({ ...options, kind: "host" });
  }

  join(code: string, options?: SessionOptions): Session {
    return this.#open({ ...options, kind: "join", code });
  }

  connect(): Socket {
    const socket = this.#surroundings.server.connect(this.#machine, this.#address);
    this.#sockets = [...this.#sockets.filter(({ state }) => state !== "closed"), socket];
    return socket;
  }

  setLink(conditions: LinkConditions): void {
    const base = this.#surroundings.ether.conditions;
    this.#machine.conditions = readConditions("setLink", conditions, base);
  }

  stall(seconds: number): void {
    rule.number({ min: 0, max: 3600, unit: "seconds" })(seconds, "stall's seconds");
    const until = this.clock.now() + 1000 * seconds;
    this.#machine.stalledUntil = Math.max(this.#machine.stalledUntil, until);
  }

  disconnect(): void {
    this.#machine.online = false;
  }

  reconnect(): void {
    if (this.#isRunning) this.#machine.online = true;
  }

  crash(): void {
    this.disconnect();
    this.#surroundings.running.delete(this);
  }

  suspend(): void {
    if (this.#isRunning) { for (const handlers of [...this.#handlers]) handlers.suspend(); }
  }

  reload(): TestPeer {
    this.suspend();
    this.#surroundings.running.delete(this);

    // The browser closes what the page left open. No code of the page runs, so no goodbye is said.
    for (const socket of this.#sockets) socket.close();
    for (const attempt of this.#attempts) attempt.cancel();

    const options = { ...this.#options, link: this.#machine.conditions };
    return new VirtualPeer(this.#surroundings, options, this.memory);
  }

  inject(channel: Channel, bytes: Uint8Array): void {
    for (const link of this.#links) this.#send(link, channel, bytes.slice());
  }

  corrupt(change?: (bytes: Uint8Array, channel: Channel) => Uint8Array | undefined): void {
    this.#change = change;
  }

  /** Pulses every clock that was started and not stopped. */
  pulse(): void {
    for (const handlers of this.#handlers) if (this.#isRunning) handlers.pulse();
  }

  get #isRunning(): boolean {
    return this.#surroundings.running.has(this);
  }

  #open(intent: Intent): Session {
    const { ether, linkers } = this.#surroundings;
    const session = openSession({
      connect: () => this.connect(),
      linker: {
        begin: (side) => {
          const attempt = linkers.begin(side, this.#machine, this.#options.direct);
          this.#attempts.push(attempt);
          return attempt;
        },
      },
      clock: this.clock,
      relay: this.#options.relay,
      random: ether.newRandom(),
    }, intent);

    // A test may go on updating a dead page's room. It must not come back to life.
    const wrapped = wrapLinks(session, (link) => this.#meter(link));
    return { ...wrapped, poll: () => this.#isRunning ? wrapped.poll() : undefined };
  }

  #meter(link: Link): Link {
    this.#links = [...this.#links.filter(({ closed }) => !closed), link];
    return {
      get route() {
        return link.route;
      },
      get closed() {
        return link.closed;
      },
      send: (channel, bytes) => {
        const changed = this.#change ? this.#change(bytes.slice(), channel) : bytes;
        if (changed) this.#send(link, channel, changed);
      },
      receive: (channel) => {
        const bytes = link.receive(channel);
        if (bytes) count(this.received, channel, bytes);
        return bytes;
      },
      buffered: (channel) => link.buffered(channel),
      close: () => link.close(),
    };
  }

  #send(link: Link, channel: Channel, bytes: Uint8Array): void {
    if (link.closed || !this.#isRunning) return;
    link.send(channel, bytes);
    count(this.sent, channel, bytes);
  }
}

function noTraffic(): Traffic {
  return { unreliable: { bytes: 0, packets: 0 }, reliable: { bytes: 0, packets: 0 } };
}

function count(traffic: Traffic, channel: Channel, bytes: Uint8Array): void {
  traffic[channel].bytes += bytes.length;
  traffic[channel].packets++;
}

function freshMemory(): Memory {
  const kept = new Map<string, string>();
  return {
    get: (key) => kept.get(key),
    set: (key, value) => void (value === undefined ? kept.delete(key) : kept.set(key, value)),
  };
}
