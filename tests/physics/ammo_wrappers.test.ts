import assert from "node:assert/strict";
import { vec } from "../../common/mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { addBody } from "./scene.ts";

Deno.test("removed bodies leave no wrappers behind in ammo.js's bindings", async () => {
  const world = await ammoPhysics(), { ammo, engine } = world;
  const wrappers = () =>
    [ammo.btVector3, ammo.btTransform].map((type) => Object.keys(ammo.getCache(type)).length);
  const before = wrappers();

  const ball = { kind: "sphere", radius: 0.5 };
  const bodies = Array.from({ length: 20 }, () => addBody(world, ball, vec.of()));
  engine.step(1 / 60);
  for (const id of bodies) engine.removeBody(id);

  assert.deepEqual(wrappers(), before);
  world.dispose();
});
