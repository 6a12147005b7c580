import assert from "node:assert/strict";
import { seededRandom, vec } from "../../../common/mod.ts";
import { measurePushing } from "../../bench/feel/pushing.ts";
import { anyThing, between, spread } from "../../physics/conformance/things.ts";
import { testEngines } from "../../physics/engines.ts";
import { at, box, FAR } from "../../scene.ts";
import { disagreement, framesToMove, watchJerk, yard } from "./yard.ts";

const RADIUS = 0.35;

/** In metres: from the side of a pawn to a body, as a room draws both. Negative inside. */
function gapOn(room, pawn, body) {
  const feet = room.pawns.view(pawn).position, { shape } = room.bodies.get(body);
  const crate = room.physics.engine.among([{
    body,
    static: null,
    shape,
    friction: 0,
    layer: 1,
    ...room.bodies.pose(body),
  }]);
  const [near] = crate.overlaps(
    { kind: "capsule", radius: 2, height: 5 },
    vec.add(feet, at(0, 0.9)),
  );
  return near ? 2 - near.depth - RADIUS : Infinity;
}

testEngines(
  "a push shows as soon for a client as for the host's player, and is hardly corrected",
  async (engine) => {
    const { pushResponseTicks, pushCorrectionCm } = await measurePushing([1, 2], FAR, engine);
    assert.ok(pushResponseTicks <= 1, `${pushResponseTicks} ticks later`);
    assert.ok(pushCorrectionCm <= 3, `${pushCorrectionCm} cm`);
  },
);

testEngines("a player sees whatever it walks into move before the host does", async (engine) => {
  for (let seed = 1; seed <= 8; seed++) {
    const random = seededRandom(seed), link = { ...FAR, roundTrip: between(random, 0.1, 0.3) };
    using game = await yard({ engine, link, seed });
    const { shape, kind } = anyThing(
      random,
      between(random, 0.8, 1.4),
      ["box", "sphere", "hull", "compound"][seed % 4],
    );
    const thing = game.host.bodies.spawn({
      shape,
      mass: spread(random, 0.5, 30),
      position: at(0, 0.8, -2),
    });
    game.run(5);

    game.corrections.length = 0;
    game.player.pawns.input({ move: { forward: 1 }, sprint: seed % 2 === 0 });
    const [own, hosts] = framesToMove(game, thing, [game.player, game.host]);
    assert.ok(
      own < hosts,
      `seed ${seed}: a ${kind} moved after ${own} frames, and ${hosts} on the host`,
    );
    game.run(1);
    assert.ok(
      game.corrections.filter((distance) => distance > 0.03).length <= 5,
      `seed ${seed}: ${game.corrections}`,
    );
  }
});

testEngines("on every screen a pusher is drawn at its crate", async (engine) => {
  for (const [seed, roundTrip] of [[1, 0.15], [2, 0.3], [3, 0.05]]) {
    // The watcher stands beside the crate's way, so the crate is in its island at first.
    using game = await yard({
      engine,
      seed,
      clients: 2,
      link: { ...FAR, roundTrip },
      places: [at(), at(2, 0, -3)],
    });
    const crate = game.host.bodies.spawn({
      shape: box(1),
      mass: 10 * seed,
      position: at(0, 0.5, -1.5),
    });
    game.run(3);
    game.player.pawns.input({ move: { forward: 1 } });
    game.run(1.5);

    game.run(3, () => {
      game.rooms.forEach((room, index) => {
        const gap = gapOn(room, game.player.pawns.own, crate);
        assert.ok(Math.abs(gap) < 0.15, `seed ${seed}: room ${index} draws a gap of ${gap} m`);
      });
    });
    assert.ok(game.host.bodies.pose(crate).position.z < -6);
  }
});

testEngines(
  "a crate that two push from opposite sides neither jitters nor runs off",
  async (engine) => {
    for (const seed of [1, 2, 3]) {
      const link = { ...FAR, roundTrip: 0.1 * seed };
      using game = await yard({
        engine,
        seed,
        link,
        clients: 2,
        places: [at(0, 0, 1.2), at(0, 0, -1.2)],
      });
      const crate = game.host.bodies.spawn({
        shape: box(3, 1, 1),
        mass: 15 * seed,
        position: at(0, 0.5),
      });
      game.run(3);
      game.clients.forEach((room, i) => room.pawns.input({ move: { forward: i === 0 ? 1 : -1 } }));
      game.run(1.5);

      const watches = game.rooms.map((room) => watchJerk(room, crate));
      game.run(3, () => {
        for (const watch of watches) watch.note();
        assert.ok(vec.length(game.host.bodies.motion(crate).linear) < 1);
      });
      for (const { worst } of watches) {
        assert.ok(
          worst < 0.015,
          `seed ${seed}: a jerk of ${worst} m`,
        );
      }

      for (const room of game.clients) room.pawns.input({ move: { forward: 0 } });
      game.run(5);
      assert.ok(disagreement(game, [crate]) < 0.01);
    }
  },
);

testEngines(
  "a ball that is kicked at another player changes clocks without a jump",
  async (engine) => {
    for (const seed of [1, 2, 3]) {
      const link = { ...FAR, roundTrip: 0.1 * seed };
      using game = await yard({ engine, seed, link, clients: 2, places: [at(), at(0, 0, -9)] });
      const ball = game.host.bodies.spawn({
        shape: { kind: "sphere", radius: 0.4 },
        mass: 1,
        position: at(0, 0.4, -2),
        damping: { linear: 0.3, angular: 0.3 },
      });
      game.run(3);

      const watches = game.rooms.map((room) => watchJerk(room, ball));
      const watch = () => {
        for (const watch of watches) watch.note();
        assert.ok(vec.length(game.host.bodies.motion(ball).linear) < 8);
      };
      game.player.pawns.input({ move: { forward: 1 }, sprint: true });
      game.run(0.6, watch);
      game.player.pawns.input({ move: { forward: 0 } });
      game.run(12, watch);

      for (const { worst } of watches) {
        assert.ok(
          worst < 0.25,
          `seed ${seed}: a jump of ${worst} m`,
        );
      }
      assert.ok(disagreement(game, [ball]) < 0.01);
    }
  },
);
