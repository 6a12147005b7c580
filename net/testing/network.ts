import { readOptions, RopekitError, rule, seededRandom } from "../../common/mod.ts";
import { type LinkConditions, PERFECT, readConditions } from "./conditions.ts";
import type { Ether } from "./machine.ts";
import type { TestPeer, TestPeerOptions } from "./peer.ts";
import { VirtualLinkers } from "./virtual_linker.ts";
import { type Surroundings, VirtualPeer } from "./virtual_peer.ts";
import { type TestServer, VirtualServer } from "./virtual_server.ts";

const STEPS_PER_SECOND = 60;

/** Seconds of virtual time after which `settle` gives up. */
const SETTLE_LIMIT = 120;

/** How deep a chain of promises can run between two steps of `settle`. */
const MICROTASKS_PER_STEP = 32;

/** How a test network is set up. */
export interface TestNetworkOptions {
  /** The conditions between a client and its host. Default: a perfect link. */
  link?: LinkConditions;
  /** The same seed gives the same run. Default 1; a whole number from 0 to 2^32 - 1. */
  seed?: number;
}

/** Peers and a signalling server in one process, on a clock that moves only when told to. */
export interface TestNetwork {
  /** Milliseconds of virtual time, from 0. Every peer's clock reads this. */
  readonly now: number;
  /** The signalling server. It starts out running. */
  readonly server: TestServer;
  /** Adds a peer, to pass to a room as its transport. */
  peer(options?: TestPeerOptions): TestPeer;
  /**
   * Runs for 0 to 86,400 seconds, in steps of 1/60 s. Each step delivers what is due, calls
   * `eachFrame` with the time in milliseconds, and pulses every peer's clock.
   */
  run(seconds: number, eachFrame?: (now: number) => void): void;
  /**
   * Runs until `promise` settles, and passes on its result. It throws if 120 virtual seconds are
   * not enough. It does not wait for real I/O: load wasm and files first.
   */
  settle<T>(promise: PromiseLike<T>, eachFrame?: (now: number) => void): Promise<T>;
}

/** Makes a test network. It holds no timer and no socket, so there is nothing to close. */
export function createTestNetwork(options?: TestNetworkOptions): TestNetwork {
  const { link, seed } = readOptions("createTestNetwork", {
    link: (value, key) => readConditions(key, value, PERFECT),
    seed: rule.number({ min: 0, max: 2 ** 32 - 1, integer: true, default: 1 }),
  }, options);

  const seeds = seededRandom(seed);
  const ether: Ether = {
    now: 0,
    conditions: link,
    carriers: new Set(),
    newRandom: () => seededRandom(seeds() * 2 ** 32),
  };

  let addresses = 0;
  const server = new VirtualServer(ether);
  const surroundings: Surroundings = {
    ether,
    server,
    linkers: new VirtualLinkers(ether),
    running: new Set(),
    newAddress: () => `peer ${addresses++}`,
  };

  let steps = 0;
  function step(eachFrame?: (now: number) => void): void {
    ether.now = ++steps * 1000 / STEPS_PER_SECOND;
    for (const carrier of ether.carriers) if (!carrier.advance()) ether.carriers.delete(carrier);
    server.tick();

    eachFrame?.(ether.now);
    for (const peer of surroundings.running) peer.pulse();
  }

  return {
    get now() {
      return ether.now;
    },
    server: { start: () => server.start(), stop: () => server.stop() },
    peer: (options) => new VirtualPeer(surroundings, options),

    run(seconds, eachFrame) {
      rule.number({ min: 0, max: 86_400, unit: "seconds" })(seconds, "run's seconds");
      for (let left = Math.round(seconds * STEPS_PER_SECOND); left > 0; left--) step(eachFrame);
    },

    async settle(promise, eachFrame) {
      let isSettled = false;
      const note = () => void (isSettled = true);
      Promise.resolve(promise).then(note, note);

      for (let left = SETTLE_LIMIT * STEPS_PER_SECOND; left > 0; left--) {
        for (let turn = 0; turn < MICROTASKS_PER_STEP; turn++) await undefined;
        if (isSettled) return await promise;
        step(eachFrame);
      }
      throw new RopekitError(
        "limit",
        `The promise was still pending after ${SETTLE_LIMIT} seconds on the test network.`,
      );
    },
  };
}
