import assert from "node:assert/strict";
import { at, box } from "../scene.ts";
import { assertSameEverywhere, ropeScene } from "./rope_scene.ts";

Deno.test("a rope laid over a beam bears a crate from it, on every peer", async () => {
  const level = (physics) => physics.addStatic({ shape: box(0.3, 0.3, 8), position: at(0, 4, -9) });
  using game = await ropeScene({ level });
  const { bodies, ropes } = game.host;

  const crate = bodies.spawn({ shape: box(0.5), mass: 40, position: at(-0.2, 1.95, -9) });
  const rope = ropes.spawn({
    from: { body: crate, point: at(0, 0.25, 0) },
    via: [at(-0.2, 4.2, -9), at(0.2, 4.2, -9)],
    to: at(3.2, 0.2, -9),
  });
  assert.equal(ropes.get(rope).length, 7.4);
  game.run(10);

  const { y } = bodies.pose(crate).position;
  assert.ok(y > 1.7 && y < 2, `the crate is at ${y} m`);
  assertSameEverywhere(game.rooms, rope);
});

Deno.test("a bad point to lay a rope through is named, and a repeated one is harmless", async () => {
  using game = await ropeScene({ clients: 0 });
  const { ropes } = game.host, from = at(0, 5, 5), to = at(3, 5, 5);

  assert.throws(() => ropes.spawn({ from, to, via: [from, at(NaN, 0, 0)] }), /via\[1\]/);
  assert.throws(() => ropes.spawn({ from, to, via: Array(65).fill(from) }), /via.*64/);
  assert.deepEqual([...ropes.ids()], []);

  const rope = ropes.spawn({ from, to, via: [from, from, to] });
  game.run(1);
  assert.ok(Math.abs(ropes.pointAt(rope, 1.5).x - 1.5) < 0.05);
});
