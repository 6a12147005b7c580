import assert from "node:assert/strict";
import { assertNear, at, box, FAR } from "../../scene.ts";
import { assertSameEverywhere, ropeBytes } from "../rope_scene.ts";
import { forSeeds, placeOf, rigScene, winch } from "./rig.ts";

/** 40 m of mesh ground, in squares of `size`. */
function terrain(size, heightAt) {
  const cells = Math.round(40 / size), positions = [], indices = [];
  for (let i = 0; i <= cells; i++) {
    for (let j = 0; j <= cells; j++) {
      const x = i * size - 20, z = j * size - 20, a = i * (cells + 1) + j, b = a + cells + 1;
      positions.push(x, heightAt(x, z), z);
      if (i < cells && j < cells) indices.push(a, a + 1, b, b, a + 1, b + 1);
    }
  }
  return { shape: { kind: "mesh", positions, indices } };
}

Deno.test("ropes that are draped over mesh ground sleep, and send nothing", () =>
  forSeeds(3, async ({ between, spread, pick }) => {
    const wave = between(0.5, 2),
      heightAt = (x, z) => 0.5 * Math.sin(wave * x) * Math.cos(0.7 * wave * z);
    const options = { floor: false, clients: 1, link: FAR };
    using game = await rigScene([terrain(spread(0.3, 3), heightAt)], {}, options);
    const { ropes } = game.host, [client] = game.clients;
    const all = Array.from({ length: 8 }, () => {
      const [from, to] = [-1, 1].map((side) =>
        at(side * between(2, 8), between(0.6, 2), between(-3, 3))
      );
      const length = Math.hypot(from.x - to.x, from.z - to.z) * between(1.2, 1.6);
      return ropes.spawn({
        preset: pick(["rope", "cable", "rubber"]),
        from,
        to: pick([to, { free: to }]),
        length,
      });
    });
    game.run(25);

    const bytes = ropeBytes(client);
    game.run(3);
    assert.equal(ropeBytes(client), bytes);
    for (const rope of all) {
      assert.ok(ropes.isResting(rope) && client.ropes.isResting(rope));
      assertSameEverywhere(game.rooms, rope);
    }
  }));

Deno.test("a winch draws a crate over a mesh hill, and its rope never goes under the ground", () =>
  forSeeds(4, async ({ between, spread }) => {
    const peak = between(1, 3),
      heightAt = (x, z) => peak * Math.exp(-x * x / 20) * (1 + 0.05 * Math.sin(z));
    using game = await rigScene([terrain(spread(0.4, 2), heightAt)], {}, { floor: false });
    const { bodies, ropes, physics } = game.host, z = between(-2, 2);
    const crate = bodies.spawn({
      shape: box(0.8),
      mass: spread(10, 300),
      position: at(12, 0.45, z),
    });
    const rope = ropes.spawn({
      from: at(-12, 0.5, 0),
      via: [at(0, 1.2 * peak, z / 2)],
      to: { body: crate },
    });
    game.run(1);

    winch(game, rope, 15, 1.5, () => {
      const { from, vias, to } = ropes.seam.tautPath(rope);
      for (const [a, b] of vias ? [[from, vias[0]], [vias[1], to]] : [[from, to]]) {
        assert.equal(physics.raycast(a, b, { bodies: false }), null);
      }
    });
    assertNear(placeOf(game.host, crate).x, -3, 1.5);
  }));
