// A test of a game on the test network: three peers in one process, on a virtual clock.
//
//   deno test -A examples/game.test.ts

import assert from "node:assert/strict";
import { carry, hostRoom, joinRoom } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";
import { createTestGame } from "ropekit/testing";

const at = (x: number, y: number, z: number) => ({ x, y, z });

Deno.test("of two players after one crate, one gets it, and every peer agrees", async () => {
  using game = await createTestGame({
    clients: 2,
    link: { roundTrip: 0.15, jitter: 0.02, loss: 0.05 },
    seed: 7,
    async load() {
      const physics = await ammoPhysics();
      physics.addStatic({ shape: { kind: "box", size: at(60, 1, 60) }, position: at(0, -0.5, 0) });
      return physics;
    },
    unload: (physics) => physics.dispose(),
    open({ transport, code }, physics) {
      const setup = { game: "fetch@1", physics, transport, features: [carry()] };
      return code ? joinRoom({ ...setup, code }) : hostRoom(setup);
    },
  });

  const { host, clients } = game;
  const crate = host.carry.spawn({
    shape: { kind: "box", size: at(0.5, 0.5, 0.5) },
    position: at(0, 0.25, -1.5),
  });
  for (const { player } of clients) host.pawns.spawn({ player, position: at(0, 0, 0) });
  game.run(1);

  const results = await game.settle(
    Promise.all(clients.map((room) => room.carry.grab(crate).result)),
  );
  game.run(1);

  const winner = clients[results.findIndex(({ accepted }) => accepted)];
  assert.deepEqual(results.map(({ reason }) => reason ?? "accepted").sort(), [
    "accepted",
    "already-held",
  ]);
  for (const room of game.rooms) assert.equal(room.carry.get(crate)?.holder, winner.pawns.own);
});
