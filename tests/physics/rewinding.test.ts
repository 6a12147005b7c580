import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { bodies } from "../../mod.ts";
import { at, box, scene } from "../scene.ts";

const BALL = { kind: "sphere", radius: 0.3 }, CAPSULE = { kind: "capsule", radius: 0.3, height: 2 };
const OFF_CENTRE = { kind: "compound", children: [{ shape: box(0.5), position: at(1.5) }] };

for (const seed of [1, 2, 3]) {
  Deno.test(`queries of the past meet bodies where they were, as they come and go (${seed})`, async () => {
    using game = await scene({ features: [bodies()], clients: 0, floor: false, seed });
    const { bodies: all, physics } = game.host, random = seededRandom(seed);
    const near = ({ x, y, z }, range) =>
      at(...[x, y, z].map((middle) => middle + range * (2 * random() - 1)));
    const spawn = (shape) => all.spawn({ shape, position: near(at(), 6), kinematic: true });
    const movers = [box(1), box(4, 0.3, 0.3), CAPSULE, OFF_CENTRE].map(spawn);
    let hits = 0;

    for (let round = 0; round < 150; round++) {
      if (random() < 0.2) {
        const { shape } = all.get(movers[0]);
        all.remove(movers.shift());
        movers.push(spawn(shape));
        game.run(0.2);
      }
      game.run(0.1, () => {
        const rotation = { ...near(at(), 1), w: random() };
        all.move(movers[round % movers.length], { position: near(at(), 4), rotation });
      });

      const tick = game.host.tick - 3, around = near(at(), 5);
      const past = physics.engine.among(movers.map((body) => {
        const { shape, friction, layer } = all.get(body);
        return { body, static: null, shape, friction, layer, ...all.seam.poseAt(body, tick) };
      }));
      const seen = all.seam.seenAt(tick, around, undefined, 20);

      for (let query = 0; query < 20; query++) {
        const range = 4 * random(), from = near(around, range), to = near(around, range);
        const shape = [BALL, CAPSULE, box(0.6)][query % 3];
        const ask = (world) => [
          world.raycast(from, to),
          world.sweep(shape, from, to),
          world.overlaps(shape, from),
        ];
        assert.deepEqual(ask(seen), ask(past));
        if (ask(seen)[1]) hits++;
      }
    }
    assert.ok(hits > 50, `Only ${hits} sweeps met a body.`);
  });
}

Deno.test("a body is found in a place that was empty a moment before", async () => {
  using game = await scene({ features: [bodies()], clients: 0, floor: false });
  const { bodies: all, physics } = game.host, here = at(0, 2, 0), away = at(30, 2, 0);
  const found = () => {
    all.seam.seenAt(game.host.tick, here).overlaps(BALL, here);
    return physics.overlaps(BALL, here).map(({ body }) => body);
  };

  const body = all.spawn({ shape: box(1), position: away, kinematic: true });
  assert.deepEqual(found(), []);
  all.teleport(body, { position: here });
  assert.deepEqual(found(), [body]);
  all.teleport(body, { position: away });
  assert.deepEqual(found(), []);
  const another = all.spawn({ shape: box(1), position: here, kinematic: true });
  assert.deepEqual(found(), [another]);
});
