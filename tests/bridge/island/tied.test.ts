import assert from "node:assert/strict";
import { hauling, joints, ropes, swings } from "../../../mod.ts";
import { seededRandom } from "../../../common/mod.ts";
import { percentile } from "../../bench/feel/pushing.ts";
import { between, spread } from "../../physics/conformance/things.ts";
import { testEngines } from "../../physics/engines.ts";
import { at, box, FAR } from "../../scene.ts";
import { disagreement, framesToMove, yard } from "./yard.ts";

const walk = (forward) => (room) => room.pawns.input({ move: { forward } });

function tiedCrate({ host, player }, random, through) {
  const far = between(random, 4, 12);
  const body = host.bodies.spawn({
    shape: box(0.6),
    mass: spread(random, 5, 30),
    position: at(0, 0.3, -far),
  });
  host.ropes.spawn({ from: { pawn: player.pawns.own }, to: { body }, through: through?.(far) });
  return body;
}

/** Each builds a thing, and says how a player moves it. */
const CASES = {
  "opening a hinged door": {
    features: () => [joints()],
    act: walk(1),
    build({ host }, random) {
      const width = between(random, 1, 2), mass = spread(random, 10, 60);
      const body = host.bodies.spawn({
        shape: box(width, 2, 0.08),
        mass,
        position: at(0, 1.1, -0.8),
        damping: { angular: 3 },
      });
      host.joints.spawn({
        kind: "hinge",
        body,
        point: at(-width / 2, 1, -0.8),
        axis: at(0, 1, 0),
        limits: { min: -1.6, max: 1.6 },
      });
      return body;
    },
  },
  "walking into a bag on a rope": {
    features: () => [ropes()],
    act: walk(1),
    build({ host }, random) {
      const length = between(random, 1, 6),
        mass = spread(random, 10, 60),
        damping = { linear: 2, angular: 2 };
      const body = host.bodies.spawn({
        shape: box(0.5, 1, 0.5),
        mass,
        position: at(0.2, 1, -0.9),
        damping,
      });
      host.ropes.spawn({
        from: at(0.2, 1.5 + length, -0.9),
        to: { body, point: at(0, 0.5, 0) },
        length,
      });
      return body;
    },
  },
  "hauling a crate in": {
    features: () => [hauling()],
    build: tiedCrate,
    act: (room) => room.hauling.input({ pull: 1 }),
  },
  "dragging a crate": { features: () => [hauling()], build: tiedCrate, act: walk(-1) },
  "hoisting over a pulley": {
    features: () => [hauling()],
    build: (game, random) => tiedCrate(game, random, (far) => [at(0, 8, -far)]),
    act: (room) => room.hauling.input({ pull: 1 }),
  },
  "towing with a grapple": {
    features: () => [swings()],
    build: ({ host }, random) =>
      host.bodies.spawn({
        shape: box(1, 2, 1),
        mass: spread(random, 5, 40),
        position: at(0, 1, -between(random, 6, 20)),
      }),
    act: (room) => room.swings.grapple(),
  },
};

for (const [name, { features, build, act }] of Object.entries(CASES)) {
  testEngines(`${name} is predicted`, async (engine) => {
    for (const seed of [1, 2]) {
      using game = await yard({
        engine,
        seed,
        features: features(),
        link: { ...FAR, roundTrip: 0.15 * seed },
      });
      const { player, host } = game, body = build(game, seededRandom(seed));
      game.run(4);

      game.corrections.length = 0;
      act(player);
      const [own, hosts] = framesToMove(game, body, [player, host]);
      assert.ok(
        own < hosts,
        `seed ${seed}: it moved after ${own} frames, and ${hosts} on the host`,
      );
      game.run(1.5);
      const usual = percentile(game.corrections, 0.9);
      assert.ok(usual < 0.03, `seed ${seed}: corrections of ${usual} m`);

      walk(0)(player);
      player.hauling?.input({ pull: 0 });
      game.run(8);
      assert.ok(
        disagreement(game, [body]) < 0.02,
        `seed ${seed}: ${disagreement(game, [body])} m apart`,
      );
    }
  });
}

Deno.test("things that are tied together are predicted together, or not at all", async () => {
  using game = await yard({ features: [joints()], settings: { maxBodies: 4 } });
  const { bodies, joints: hinges } = game.host;
  const [short, long] = [[3, -1.5], [5, 1.5]].map(([count, z]) => {
    const slats = Array.from(
      { length: count },
      (_, i) => bodies.spawn({ shape: box(1.9, 0.2, 0.4), position: at(2 * i, 0.1, z) }),
    );
    slats.slice(1).forEach((body, i) =>
      hinges.spawn({ kind: "ball", body, to: slats[i], point: at(2 * i + 1, 0.1, z) })
    );
    return slats;
  });
  game.run(4);
  assert.deepEqual(game.player.prediction.ids(), short);

  bodies.remove(long.pop());
  for (const body of short) bodies.remove(body);
  game.run(4);
  assert.deepEqual(game.player.prediction.ids(), long);
});
