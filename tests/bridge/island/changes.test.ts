import assert from "node:assert/strict";
import { carry, defineFeature, hostRoom, prediction } from "../../../mod.ts";
import { createTestNetwork } from "../../../net/testing/mod.ts";
import { ammoPhysics } from "../../../physics/ammo/mod.ts";
import { testEngines } from "../../physics/engines.ts";
import { assertNear, at, box, distance } from "../../scene.ts";
import { disagreement, yard } from "./yard.ts";

const crateAt = (game, position, more) =>
  game.host.bodies.spawn({ shape: box(0.8), mass: 15, position, ...more });

Deno.test("a client predicts the nearest bodies up to its limit, and the host none", async () => {
  using game = await yard({ settings: { maxBodies: 3 } });
  const crates = [2.9, -1, 2, -2, 1, 9].map((x) => crateAt(game, at(x, 0.4, x === -2 ? 1 : 0)));
  crateAt(game, at(0, 0.4, 1), { kinematic: true });
  game.run(3);

  assert.deepEqual(game.player.prediction.ids(), [crates[1], crates[2], crates[4]]);
  assert.deepEqual(game.host.prediction.ids(), []);
});

Deno.test("an island at rest is never stepped or corrected", async () => {
  using game = await yard();
  crateAt(game, at(1.5, 0.4));
  game.run(4);

  const before = game.player.prediction.stats();
  game.run(3);
  assert.equal(before.bodies, 1);
  assert.deepEqual(game.player.prediction.stats(), before);
});

testEngines("the host has the last word on a body in mid-push", async (engine) => {
  const changes = {
    teleported: ({ bodies }, crate) => bodies.teleport(crate, { position: at(15, 0.4) }),
    struck: ({ bodies }, crate) => bodies.applyImpulse(crate, at(120, 30)),
    "made heavy": ({ bodies }, crate) => bodies.setMass(crate, 5000),
    "walled in": ({ bodies }, crate) =>
      bodies.spawn({
        shape: box(9, 2, 1),
        kinematic: true,
        position: at(0, 1, bodies.pose(crate).position.z - 1.5),
      }),
    removed: ({ bodies }, crate) => bodies.remove(crate),
  };
  for (const [name, change] of Object.entries(changes)) {
    using game = await yard({ engine });
    const { player, host } = game, crate = crateAt(game, at(0, 0.4, -1.5));
    game.run(3);
    player.pawns.input({ move: { forward: 1 } });
    game.run(1.5);
    change(host, crate);
    game.run(1);
    player.pawns.input({ move: { forward: 0 } });
    game.run(5);

    if (name === "removed") {
      assert.deepEqual([player.prediction.ids(), player.bodies.pose(crate)], [[], undefined]);
    } else assert.ok(disagreement(game, [crate]) < 0.01, name);
    assertNear(
      player.pawns.view(player.pawns.own).position,
      host.pawns.view(player.pawns.own).position,
      0.01,
    );
  }
});

testEngines("a push goes on through a change of host, whoever takes over", async (engine) => {
  for (const pusher of [0, 1]) {
    const places = pusher === 0 ? [at(), at(9)] : [at(9), at()];
    using game = await yard({ engine, clients: 2, places });
    const room = game.clients[pusher],
      crate = crateAt(game, at(0, 0.4, -1.5), { shape: box(3, 0.8, 0.8) });
    game.run(3);
    room.pawns.input({ move: { forward: 1 } });
    game.run(1);
    const before = game.host.bodies.pose(crate).position;
    game.host.close();
    game.run(4);

    assert.ok(game.clients[0].isHost);
    assert.deepEqual(room.prediction.ids(), pusher === 0 ? [] : [crate]);
    room.pawns.input({ move: { forward: 0 } });
    game.run(5);
    assert.ok(distance(room.bodies.pose(crate).position, before) > 3);
    assert.ok(disagreement(game, [crate]) < 0.01);
  }
});

Deno.test("a member can be picked up, carried off and thrown", async () => {
  using game = await yard({ features: [carry()] });
  const { player } = game,
    crate = game.host.carry.spawn({ shape: box(0.4), position: at(0, 0.2, -1) });
  game.run(3);
  assert.deepEqual(player.prediction.ids(), [crate]);

  const { result } = player.carry.grab(crate);
  game.run(0.15);
  assert.ok(player.bodies.pose(crate).position.y > 0.6);
  assert.ok((await game.settle(result)).accepted);
  game.run(0.5);
  assert.deepEqual(player.prediction.ids(), []);

  player.carry.throw();
  game.run(8);
  assert.ok(disagreement(game, [crate]) < 0.01);
});

Deno.test("cargo on a moving lift is drawn on the lift, and not ahead of it", async () => {
  const moving = [];
  const lifts = defineFeature({
    name: "lifts",
    version: 1,
    needs: [prediction()],
    setup: (net, { bodies }) =>
      net.step("prepare", {
        host: () =>
          moving.length > 0 &&
          bodies.move(moving[0], { position: at(0, 1 + Math.max(0, net.tick - 300) / 60) }),
      }),
  });
  using game = await yard({ features: [lifts], places: [at(0, 0, 5)] });
  const { player, host } = game;
  const lift = host.bodies.spawn({ shape: box(5, 0.2, 5), kinematic: true, position: at(0, 1) });
  moving.push(lift);
  host.pawns.teleport(player.pawns.own, at(0, 1.15));
  const crate = crateAt(game, at(1.5, 1.5));
  game.run(2);

  game.run(
    6,
    () =>
      assertNear(
        player.bodies.pose(crate).position.y - player.bodies.pose(lift).position.y,
        0.5,
        0.1,
      ),
  );
  assert.ok(player.bodies.pose(lift).position.y > 3);
});

Deno.test("prediction() refuses a world that holds a game's own bodies, which it would step again", async () => {
  const lender = await ammoPhysics(),
    physics = await ammoPhysics({ ammo: lender.ammo, world: lender.rawWorld });
  const opening = hostRoom({
    game: "test@1",
    physics,
    features: [prediction()],
    transport: createTestNetwork().peer(),
  });
  await assert.rejects(opening, { code: "invalid-value", message: /prediction\(\).*own world/ });
  physics.dispose();
  lender.dispose();
});
