import assert from "node:assert/strict";
import { assertNear, at, box } from "../scene.ts";
import { assertBelow, assertSameEverywhere, drawn, hangCrate, ropeScene } from "./rope_scene.ts";

Deno.test("a resting rope asks nothing of its body until that moves", async () => {
  using game = await ropeScene({ presets: { rope: { collidesWithBodies: true } } });
  const { crate, rope } = hangCrate(game.host);
  game.run(5);

  let lookups = 0;
  for (const room of game.rooms) room.bodies.seam.locateWith(() => void lookups++);
  game.run(1);
  assert.equal(lookups, 0);

  game.host.bodies.applyImpulse(crate, at(80, 0, 0));
  game.run(0.8);
  for (const room of game.rooms) assert.ok(room.ropes.pointAt(rope, 3.75).x > 1.5);
});

Deno.test("a rope that meets bodies passes through its own, and lies on it once untied", async () => {
  using game = await ropeScene({ presets: { rope: { collidesWithBodies: true } } });
  const { bodies, ropes } = game.host;
  const ball = bodies.spawn({ shape: { kind: "sphere", radius: 1 }, position: at(9, 3, 0) });
  const block = bodies.spawn({ shape: box(4, 1, 4), mass: 500, position: at(20, 0.5, 0) });
  const hung = ropes.spawn({ from: at(9, 8, 0), to: { body: ball } });
  const lying = ropes.spawn({ from: { body: block }, to: at(20, 2, 0), length: 2 });
  game.run(8);

  for (const room of game.rooms) {
    for (const { x, z } of drawn(room, hung)) assertNear(at(x, 0, z), at(9, 0, 0), 0.01);
    assert.ok(room.ropes.isResting(hung));
    assertBelow(Math.min(...drawn(room, lying).map(({ y }) => y)), 0.4);
  }

  ropes.tie(lying, "from", at(21.5, 1.1, 0));
  ropes.setLength(lying, 2.5);
  game.run(8);
  assert.ok(drawn(game.host, lying).every(({ y }) => y > 0.99));
  assertSameEverywhere(game.rooms, lying);
});
