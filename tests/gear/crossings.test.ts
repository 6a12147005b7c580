import assert from "node:assert/strict";
import { crossings } from "../../gear/crossings.ts";
import { ropeScene } from "../rope/rope_scene.ts";
import { assertNear, at } from "../scene.ts";

const bladeAt = (x) => [at(x, 2, -1), at(x, 2, 1)];
const post = ({ ropes }, x) => ropes.spawn({ from: at(x, 5, 0), to: at(x, 1, 0) });

Deno.test("a fast blade finds the ropes that it crosses, in order", async () => {
  using game = await ropeScene();
  const [near, far] = [6, 7, 12].map((x) => post(game.host, x));
  game.run(1);

  const crossed = crossings(game.clients[0].ropes, bladeAt(8), bladeAt(5));
  assert.deepEqual(crossed.map(({ rope }) => rope), [far, near]);
  assertNear(crossed[0].at, 0.75, 0.01);
});

Deno.test("a blade that is held still crosses only what it touches", async () => {
  using game = await ropeScene();
  const [touched] = [6.06, 6.09].map((x) => post(game.host, x));
  game.run(1);

  const crossed = crossings(game.host.ropes, bladeAt(6), bladeAt(6));
  assert.deepEqual(crossed.map(({ rope }) => rope), [touched]);
});
