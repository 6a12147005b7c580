// Scripted players of the climbing game. They use input and requests alone, and each goes by what
// its own room shows.

import assert from "node:assert/strict";
import { hostRoom, joinRoom } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";
import { createTestGame } from "ropekit/testing";
import { choicesOf } from "../../examples/climb/choices.ts";
import { setup } from "../../examples/climb/rules/setup.ts";

export async function readLevel(name) {
  return (await Deno.readFile(new URL(`../../examples/climb/levels/${name}`, import.meta.url)))
    .buffer;
}

export const feetOf = (room, pawn = room.pawns.own) => room.pawns.view(pawn).position;
export const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);
export const markerOf = (room, name) => room.levels.content.scene.getObjectByName(name)?.position;

/** Each lifeline, as the seats of the two players that it joins and its length. */
export function chainOf(room) {
  const seat = ({ pawn }) => room.names.seatOf(room.pawns.get(pawn)?.player);
  return [...room.ropes.ids()].map((rope) => room.ropes.get(rope))
    .filter(({ preset }) => preset === "lifeline")
    .map(({ from, to, length }) => `${seat(from)}-${seat(to)}: ${length} m`).sort();
}

/** `read(name, peer)` stands in for fetching a level. Peers count from 0, the first host. */
export async function gather(players, { read = readLevel, seed = 1, restore = undefined } = {}) {
  const complaints = [], complain = (...what) => complaints.push(what.join(" "));
  let peers = 0;

  const game = await createTestGame({
    clients: 0,
    link: { roundTrip: 0.15, jitter: 0.01, loss: 0.02 },
    seed,
    load: () => ammoPhysics(),
    unload: (physics) => physics.dispose(),
    async open({ transport, code }, physics) {
      const peer = peers++, logger = { warn: complain, error: complain };
      const options = { ...setup(physics, "", (name) => read(name, peer)), transport, logger };
      const room =
        await (code ? joinRoom({ ...options, code }) : hostRoom({ ...options, restore }));
      worlds.set(room, physics);
      return room;
    },
  });
  // One after another, so that seats are taken in order.
  while (peers < players) await game.join();
  return new Party(game, complaints);
}

const worlds = new WeakMap();

class Party {
  /** Those who are playing. */
  rooms;

  constructor(readonly game, readonly complaints) {
    this.rooms = [...game.rooms];
  }

  [Symbol.dispose]() {
    this.game.close();
  }

  async join() {
    const room = await this.game.join();
    this.rooms.push(room);
    return room;
  }

  drop(room, how = () => room.close()) {
    this.rooms = this.rooms.filter((other) => other !== room);
    how(room);
  }

  /** Plays until `test` holds, for at most 30 virtual seconds. */
  until(what, test, eachFrame = () => {}) {
    for (let frame = 0; !test(); frame++) {
      if (frame === 1800) assert.fail(`Never saw ${what}. ${this.#report()}`);
      this.rooms.forEach(eachFrame);
      this.game.run(1 / 60);
    }
  }

  /** Files load in real time, so virtual time stands still for these rooms' loads. */
  async loaded(key, rooms = this.rooms) {
    for (
      let round = 0;
      !rooms.every(({ levels }) => levels.key === key && levels.status !== "loading");
      round++
    ) {
      assert.ok(round < 3000, `${key} never loaded. ${this.#report()}`);
      this.game.run(1 / 60);
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }

  async enter(key, rooms = this.rooms) {
    await this.loaded(key, rooms);
    this.until(
      "the team",
      () => rooms.every(({ pawns }) => [...pawns.ids()].length === rooms.length),
    );
    this.game.run(0.5);
  }

  readyUp() {
    for (const room of this.rooms) room.climb.setReady(true);
  }

  /** Everyone walks to a point, and jumps at each gap and step. */
  walkTo(point) {
    const key = this.rooms[0].levels.key, isOver = (room) => room.levels.key !== key;
    const isThere = (room) =>
      apart(feetOf(room), point) < 0.6 && room.pawns.view(room.pawns.own).mode === "walking";

    this.until(
      `everyone at ${point.x}, ${point.z}`,
      () => this.rooms.every((room) => isOver(room) || isThere(room)),
      (room) => isOver(room) || steer(room, point),
    );
    for (const room of this.rooms) rest(room);
  }

  /** Follows the level's painted trail, from one numbered dab to another or to its end. */
  follow(first, last = Infinity) {
    const [room] = this.rooms, trail = [];
    for (let dab = first; dab <= last && markerOf(room, `trail-${dab}`); dab++) {
      trail.push(markerOf(room, `trail-${dab}`));
    }
    const { key } = room.levels;
    for (const point of trail) if (room.levels.key === key) this.walkTo(point);
  }

  /** Waits for a prompt, and does as it says. */
  async answer(room, label) {
    const find = () => choicesOf(room).find((choice) => choice.label === label);
    this.until(`the prompt "${label}"`, find);
    const { reason } = await this.game.settle(find().act().result);
    assert.equal(reason, undefined, label);
    // Long enough for the others to see it.
    this.game.run(0.3);
  }

  #report() {
    return JSON.stringify(this.rooms.map((room) => ({
      ...room.climb.progress(),
      level: room.levels.key,
      feet: room.pawns.own && feetOf(room),
      strain: room.pawns.own && room.hauling.strainOn(room.pawns.own),
      freight: room.climb.freight()?.stage,
      crate: room.climb.freight() && room.bodies.pose(room.climb.freight().crate)?.position,
    }))) + this.complaints;
  }
}

export function rest(room) {
  room.pawns.input({ move: {}, jump: false });
  room.hauling.input({ pull: 0 });
}

function steer(room, point) {
  const feet = feetOf(room), distance = apart(feet, point);
  if (distance < 0.3) return rest(room);

  const [x, z] = [(point.x - feet.x) / distance, (point.z - feet.z) / distance];
  const ahead = (rise) => ({ x: feet.x + x * 0.45, y: feet.y + rise, z: feet.z + z * 0.45 });
  const hasFooting = worlds.get(room).raycast(ahead(0.3), ahead(-0.4)) !== null;
  const jump = !hasFooting && room.pawns.view(room.pawns.own).mode === "walking";

  room.pawns.input({ move: { forward: 1 }, look: { yaw: Math.atan2(-x, -z), pitch: 0 }, jump });
  room.hauling.input({ pull: Number(room.hauling.strainOn(room.pawns.own) === "hanging") });
}
