import { type Conditions, halfOf, worseOf } from "./conditions.ts";
import { Bottleneck, type Path } from "./wire.ts";

/** Something with packets on their way. */
export interface Carrier {
  /** Delivers what is due. Returns false once it will never deliver again. */
  advance(): boolean;
}

/** What all parts of one test network share. */
export interface Ether {
  /** Milliseconds of virtual time. */
  now: number;
  /** For peers without conditions of their own. */
  readonly conditions: Conditions;
  readonly carriers: Set<Carrier>;
  /** A source of randomness of its own, so that traffic on one link does not change another's. */
  newRandom(): () => number;
}

/** One peer's place on the network. */
export class Machine {
  /** Its own conditions, if it has any. */
  conditions: Conditions | undefined;
  online = true;
  stalledUntil = -Infinity;

  readonly #ether: Ether;
  readonly #uplink = new Bottleneck();
  readonly #uplinkRate: number;

  constructor(ether: Ether, conditions: Conditions | undefined, uplinkRate: number) {
    this.conditions = conditions;
    this.#ether = ether;
    this.#uplinkRate = uplinkRate;
  }

  /** The way from this machine to another. */
  pathTo(other: Machine): Path {
    const conditions = () => {
      if (this.conditions && other.conditions) return worseOf(this.conditions, other.conditions);
      return this.conditions ?? other.conditions ?? this.#ether.conditions;
    };
    return this.#path([this, other], conditions, true);
  }

  /** The way to or from the server, which lies half way between a client and its host. */
  serverPath(direction: "up" | "down"): Path {
    const conditions = () => halfOf(this.conditions ?? this.#ether.conditions);
    return this.#path([this], conditions, direction === "up");
  }

  #path(ends: Machine[], conditions: () => Conditions, isOutward: boolean): Path {
    const ether = this.#ether;
    return {
      now: () => ether.now,
      random: ether.newRandom(),
      conditions,
      state: () => {
        if (ends.some((end) => !end.online)) return "cut";
        return ends.some((end) => ether.now < end.stalledUntil) ? "stalled" : "clear";
      },
      uplink: (size) => this.#uplink.pass(size, isOutward ? this.#uplinkRate : Infinity, ether.now),
    };
  }
}
