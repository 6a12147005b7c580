// What hangs by a pawn or by another rope still hangs, whether or not its player is back.

import assert from "node:assert/strict";
import { carry, hauling, prediction, swings, ziplines } from "ropekit";
import { assertNear, at, box } from "../scene.ts";
import { solo } from "./camp.ts";
import { runTicks } from "./readings.ts";

const features = [
  swings(),
  ziplines(),
  hauling(),
  prediction(),
  carry({ presets: { loot: { hold: "spring" } } }),
];

const crateAt = ({ bodies }, position, mass = 30) =>
  bodies.spawn({ shape: box(0.4), mass, position });
const heightOf = (body) => ({ bodies }) => bodies.pose(body).position.y;
const accepted = async (room, ticket) => {
  await runTicks(room, 2);
  assert.equal((await ticket.result).reason, undefined);
};

/** Each rigs a room, and returns what reads the height of the thing that hangs. */
const RIGS = {
  async "a pawn on a swing"(room, pawn) {
    const rope = room.ropes.spawn({
      preset: "swing",
      from: at(0, 9, 0),
      to: { free: at(0, 1, 0) },
    });
    await runTicks(room, 5);
    await accepted(room, room.swings.takeHold(rope));
    room.swings.input({ reel: 1 });
    await runTicks(room, 60);
    room.swings.input({ reel: 0 });
    return ({ pawns }) => pawns.view(pawn).position.y;
  },

  "a pawn that is tied to a rope"(room, pawn) {
    room.pawns.teleport(pawn, at(0, 3, 0));
    room.ropes.spawn({ from: at(0, 7, 0), to: { pawn } });
    return ({ pawns }) => pawns.view(pawn).position.y;
  },

  async "a load on a rope that is in a pawn's hands"(room) {
    const body = crateAt(room, at(2, 2, -1));
    const rope = room.ropes.spawn({ from: at(0, 1, -0.5), through: [at(2, 5, -1)], to: { body } });
    room.ropes.untie(rope, "from");
    await accepted(room, room.hauling.take(rope));
    return heightOf(body);
  },

  async "a thing that is held by force"(room) {
    const body = room.carry.spawn({
      preset: "loot",
      shape: box(0.4),
      mass: 5,
      position: at(0, 0.2, -1),
    });
    await runTicks(room, 5);
    await accepted(room, room.carry.grab(body));
    room.pawns.input({ look: { yaw: 0, pitch: 0.2 } });
    return heightOf(body);
  },

  "a lamp on a rope that is tied to another"(room) {
    const cable = room.ropes.spawn({ from: at(5, 6, -3), to: at(5, 6, 3), length: 6.4 });
    const body = crateAt(room, at(5, 3, 0), 5);
    room.ropes.spawn({ from: { rope: cable, at: 0.5 }, to: { body } });
    return heightOf(body);
  },
};

for (const [name, rig] of Object.entries(RIGS)) {
  Deno.test(`${name} still hangs`, async () => {
    using room = await solo({ features });
    const read = await rig(room, room.pawns.spawn({ player: room.player, position: at() }));
    await runTicks(room, 150);
    const restore = room.save(), height = read(room);
    assert.ok(height > 0.5, `It is at ${height}.`);

    for (const name of ["first", "stranger"]) {
      using later = await solo({ features, restore, profile: { name } });
      for (let round = 0; round < 12; round++) {
        await runTicks(later, 10);
        assertNear(read(later), height, 0.05);
      }
    }
  });
}
