// The peers of one run, and their comings and goings.

import { hostRoom, joinRoom } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";
import { createTestNetwork } from "ropekit/testing";
import { featuresOf, FLOOR } from "./game.ts";

const MOST_PEERS = 5;

/** The default of `timeouts.join`, in seconds. */
const JOIN_TIMEOUT = 15;
/** In seconds: the nine round trips in which a link opens, on the worst line. */
const LINK_TIME = 9 * 0.35;

/**
 * From a good line to a poor phone's. The relay's sockets stop for every lost packet, so above 1% of
 * loss no sender could keep a pawn fresh through it.
 */
function someLink(dice, hasRelay) {
  return {
    roundTrip: Number(dice.scale(0.01, 0.35).toFixed(3)),
    jitter: dice.pick([0, 0.005, 0.02, 0.04]),
    loss: dice.pick(hasRelay ? [0, 0.01] : [0, 0.01, 0.03, 0.08]),
    burst: dice.pick(hasRelay ? [1] : [1, 1.5]),
    duplicate: dice.pick([0, 0.02]),
    reorder: dice.pick([0, 0.03]),
    bandwidth: dice.chance(0.3) ? Infinity : Math.round(dice.scale(10_000, 500_000)),
  };
}

const inWords = (value) => Deno.inspect(value, { breakLength: Infinity, compact: true });

export class Party {
  /** Each has a `name`, a `peer` and a `physics`, and a `room` once it is in. */
  members = [];
  /** The member that hosts. There is none from when it goes until another has taken over. */
  host;
  /** When the host last went or came, in seconds. */
  hostChangedAt = 0;
  /** What has gone wrong outside a frame. */
  faults = [];
  /** Joins that timed out because the host went before it could answer. Each is tried again. */
  joinsWithoutHost = 0;

  #features;
  #dice;
  #note;
  #onEntry;
  #code;
  #hasRelay;
  #everyone = [];

  /** `onEntry` is given each member as its room opens. */
  constructor(seed, dice, note, onEntry, features = featuresOf(seed)) {
    this.network = createTestNetwork({ seed });
    this.#features = features;
    this.#dice = dice;
    this.#hasRelay = dice.chance(0.25);
    this.#note = note;
    this.#onEntry = onEntry;
  }

  /** In seconds. */
  get now() {
    return this.network.now / 1000;
  }

  /** The members that have a room. */
  get present() {
    return this.members.filter(({ room }) => room);
  }

  async open() {
    this.host = await this.#enter(this.#newPeer());
    await this.network.settle(this.host.entering);
    this.#code = this.host.room.code;
    for (let count = 0; count < 2; count++) await this.#enter(this.#newPeer());
  }

  /** One frame's changes of links and of members. */
  async stir() {
    const dice = this.#dice;
    if (dice.every(1.5)) {
      const { name, peer } = dice.pick(this.members), link = someLink(dice, this.#hasRelay);
      this.#note(`${name}'s link becomes ${inWords(link)}`);
      peer.setLink(link);
    }
    if (dice.every(2 * this.members.length) && this.members.length < MOST_PEERS) {
      await this.#enter(this.#newPeer());
    }
    if (dice.every(5)) await this.#depart(dice.chance(0.2) && this.host || dice.pick(this.members));
  }

  close() {
    for (const { room } of this.#everyone.toReversed()) room?.close();
    for (const { physics } of this.#everyone) physics.dispose();
  }

  #newPeer() {
    const dice = this.#dice;
    const options = {
      link: someLink(dice, this.#hasRelay),
      uplink: dice.chance(0.3) ? Infinity : Math.round(dice.scale(60_000, 1_000_000)),
      relay: this.#hasRelay && dice.chance(0.4) ? "always" : "fallback",
    };
    this.#note(`a new peer has ${inWords(options)}`);
    return this.network.peer(options);
  }

  async #enter(peer) {
    const physics = await ammoPhysics(), name = `peer ${this.#everyone.length}`;
    physics.addStatic(FLOOR);
    const member = { name, peer, physics, since: this.now, giveUp: new AbortController() };
    this.members.push(member);
    this.#everyone.push(member);

    const fault = (text) => this.members.includes(member) && this.faults.push(`${name} ${text}`);
    const logger = {
      warn: (message) => this.#note(`${name} warns: ${message}`),
      error: (message, cause) => fault(`logged an error: ${message} ${cause?.stack}`),
    };
    const { signal } = member.giveUp, code = this.#code;
    const setup = {
      game: "soak@1",
      features: this.#features,
      physics,
      transport: peer,
      logger,
      signal,
    };

    this.#note(`${name} ${code ? "joins" : "hosts"}`);
    member.entering = (code ? joinRoom({ ...setup, code }) : hostRoom(setup)).then((room) => {
      this.#note(`${name} is in, as player ${room.player}`);
      member.room = room;
      this.#onEntry(member);
    }, (error) => {
      const isHostless = !this.host && this.now - this.hostChangedAt >= JOIN_TIMEOUT - LINK_TIME;
      if (error.code === "no-route" && isHostless) return this.#tryAgain(member);
      fault(`could not join: ${error.message}`);
    });
    return member;
  }

  async #tryAgain(member) {
    this.#note(`${member.name} finds no host, and tries again`);
    this.joinsWithoutHost++;
    this.members.splice(this.members.indexOf(member), 1);
    await this.#enter(member.peer);
  }

  async #depart(member) {
    // A room lasts only while someone is left who has the game, and whom the server knows of.
    const heirs = this.present.filter((other) => other !== member && other.isEstablished);
    if (heirs.length === 0) return;

    const way = this.#dice.pick(["leaves", "reloads", "crashes"]);
    this.#note(`${member.name} ${way}`);
    this.members.splice(this.members.indexOf(member), 1);
    if (member === this.host) {
      this.host = undefined;
      this.hostChangedAt = this.now;
    }

    if (way === "crashes") member.peer.crash();
    else if (way === "reloads") await this.#enter(member.peer.reload());
    else if (member.room) member.room.close();
    else member.giveUp.abort();
  }
}
