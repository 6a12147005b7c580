import assert from "node:assert/strict";
import { assertNear, at, box, record } from "../scene.ts";
import { assertBelow, ropeScene } from "./rope_scene.ts";

const presets = { chain: { massPerMetre: 5 }, twine: { breakingTension: 1000 } };
const alone = { presets, clients: 0, spawn: null };

Deno.test("each rope of a string of crates bears all that is below it, ropes included", async () => {
  using game = await ropeScene(alone);
  const { bodies, ropes } = game.host;
  const [upper, lower] = [12, 8].map((y) =>
    bodies.spawn({ shape: box(0.3), mass: 10, position: at(0, y, 0) })
  );
  const string = [
    [at(0, 14, 0), { body: upper }],
    [{ body: upper }, { body: lower }],
    [{ body: lower }, { free: at(0, 5, 0) }],
  ].map(([from, to]) => ropes.spawn({ preset: "chain", from, to }));
  game.run(6);

  // 10, 20 and 15 kg of chain, and two crates of 10 kg.
  [65, 45, 15].forEach((kg, index) => assertNear(ropes.tension(string[index]), kg * 9.81, 8));
  assert.ok(string.every(ropes.isResting) && bodies.isResting(lower));
});

Deno.test("wind on a rope blows its light load aside", async () => {
  using game = await ropeScene(alone);
  const { bodies, ropes } = game.host;
  const lamp = bodies.spawn({ shape: box(0.2), mass: 1, position: at(0, 2, 0) });
  ropes.spawn({ from: at(0, 10, 0), to: { body: lamp } });
  game.run(3);

  ropes.setWind(at(10, 0, 0));
  game.run(40);

  // Half of the rope's 7 N of wind against 1.5 kg: 13.4 degrees.
  assertNear(bodies.pose(lamp).position.x, 1.85, 0.15);
});

Deno.test("a sagging chain drags a crate on ice, and one on the floor does not", async () => {
  using game = await ropeScene(alone);
  const { bodies, ropes } = game.host;
  const [dragged, left] = [[0, 5], [5, 0.05]].map(([z, height]) => {
    const body = bodies.spawn({ shape: box(0.2), mass: 20, friction: 0, position: at(6, 0.1, z) });
    const length = Math.hypot(6, height) + 0.3;
    ropes.spawn({ preset: "chain", from: at(0, height, z), to: { body }, length });
    return body;
  });
  game.run(2);

  assertBelow(bodies.pose(dragged).position.x, 5);
  assertNear(bodies.pose(left).position.x, 6, 0.3);
});

Deno.test("a rope strung straight holds, and tears when its ends are pulled apart", async () => {
  using game = await ropeScene(alone);
  const { ropes } = game.host, heard = record(game.host, ["ropes.cut"]);
  const line = ropes.spawn({ preset: "twine", from: at(0, 5, 0), to: { moving: at(30, 5, 0) } });
  game.run(3);
  assertNear(ropes.tension(line), 5.2 * 30 * 0.125 * 9.81, 10);
  assert.deepEqual(heard, []);

  let x = 30;
  game.run(1, () => ropes.moveAnchor(line, "to", at(x += 0.005, 5, 0)));
  assert.deepEqual(heard, ["cut"]);
});
