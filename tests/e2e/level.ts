// The playground's level on the test network, without a browser.

import assert from "node:assert/strict";
import { hostRoom, joinRoom } from "ropekit";
import { createTestGame } from "ropekit/testing";
import { setup } from "../../examples/playground/level/setup.ts";
import { loadWorld } from "../../examples/playground/level/world.ts";

export const WEST = Math.PI / 2, SOUTH = Math.PI, EAST = -Math.PI / 2;

export async function playground(options = {}) {
  const complaints = [];
  const logger = { warn: (text) => complaints.push(text), error: (...all) => complaints.push(all) };

  const game = await createTestGame({
    link: { roundTrip: 0.15, loss: 0.05 },
    ...options,
    load: loadWorld,
    unload: (physics) => physics.dispose(),
    open({ transport, code }, physics) {
      const all = { ...setup(physics, "player"), transport, logger };
      return code ? joinRoom({ ...all, code }) : hostRoom(all);
    },
  });
  game.run(1);

  const { close } = game;
  return Object.assign(game, {
    bring(room, position, yaw = 0) {
      game.rooms.findLast(({ isHost }) => isHost).pawns.teleport(room.pawns.own, position, { yaw });
      game.run(0.6);
    },
    walk(room, seconds) {
      room.pawns.input({ move: { forward: 1 } });
      game.run(seconds);
      room.pawns.input({ move: {} });
    },
    async ask(ticket) {
      assert.equal((await game.settle(ticket.result)).reason, undefined);
    },
    close() {
      close();
      assert.deepEqual(complaints, []);
    },
  });
}

export const placeOf = (room) => room.pawns.view(room.pawns.own).position;

/** The kind of each body, and the preset of each rope, that is not at rest. */
export const awakeIn = ({ bodies, ropes }) => [
  ...[...bodies.ids()].filter((id) => !bodies.isResting(id)).map((id) => bodies.get(id).kind),
  ...[...ropes.ids()].filter((id) => !ropes.isResting(id)).map((id) => ropes.get(id).preset),
];
