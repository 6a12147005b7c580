import assert from "node:assert/strict";
import { targets } from "../../mod.ts";
import { at, box, FAR, scene, testBothSides } from "../scene.ts";
import { bells, outcomes } from "./bells.ts";

const belfry = (options) =>
  scene({ features: [bells()], link: FAR, spawn: () => at(), ...options });

testBothSides("reach is 2.5 m from the pawn, between its feet and its eyes", async (side) => {
  using game = await belfry();
  const { bells } = side(game);
  const points = [at(0, 0.2, -2.49), at(0, 0.2, -2.51), at(0, 4.1, 0), at(0, 4.15, 0)];

  const expected = ["accepted", "out-of-reach", "accepted", "out-of-reach"];
  assert.deepEqual(points.map((point) => bells.check({ point }) ?? "accepted"), expected);
  assert.deepEqual(await outcomes(game, ...points.map((point) => bells.ring({ point }))), expected);
});

testBothSides("walls and bodies block sight, but not of what lies on them", async (side) => {
  using game = await belfry({
    level: (physics) => physics.addStatic({ shape: box(4, 4, 0.2), position: at(0, 2, -1.1) }),
  });
  game.host.bodies.spawn({ shape: box(4, 4, 0.2), position: at(0, 2, 1.1), kinematic: true });
  game.run(0.5);

  const tickets = [-1, -2, 1, 2].map((z) => side(game).bells.ring({ point: at(0, 1.5, z) }));
  assert.deepEqual(await outcomes(game, ...tickets), [
    "accepted",
    "no-line-of-sight",
    "accepted",
    "no-line-of-sight",
  ]);
});

Deno.test("the host checks again, with half a metre of tolerance", async () => {
  for (const [setBack, outcome] of [[0.55, "accepted"], [0.65, "out-of-reach"]]) {
    using game = await belfry();
    const [room] = game.clients, ticket = room.bells.ring({ point: at(0, 1, -2.4) });

    game.host.pawns.teleport(room.pawns.own, at(0, 0, setBack));
    assert.deepEqual(await outcomes(game, ticket), [outcome]);
  }
});

/** A bell flies past at 12 m/s, and the player rings it at the last moment that it seems in reach. */
async function ringInPassing(options) {
  using game = await belfry(options);
  const { host, clients: [room] } = game;
  let x = -24, ticket;
  const body = host.bodies.spawn({ shape: box(0.2), position: at(x, 1, -1), kinematic: true });

  game.run(4, () => {
    host.bodies.move(body, { position: at(x += 0.2, 1, -1) });
    if (room.bodies.pose(body)?.position.x > 1.7) ticket ??= room.bells.ring({ body });
  });
  return (await outcomes(game, ticket))[0];
}

Deno.test("a moving target is judged as the player saw it, up to 0.3 s back", async () => {
  assert.equal(await ringInPassing({}), "accepted");
  assert.equal(await ringInPassing({ link: { roundTrip: 0.6 } }), "out-of-reach");
  assert.equal(
    await ringInPassing({ features: [targets({ rewind: 0 }), bells()] }),
    "out-of-reach",
  );
});
