import assert from "node:assert/strict";
import { pose } from "../../common/mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";

Deno.test("removed bodies leave no wrappers behind in ammo.js's bindings", async () => {
  const world = await ammoPhysics(), { ammo, engine } = world;
  const wrappers = () =>
    [ammo.btVector3, ammo.btTransform].map((type) => Object.keys(ammo.getCache(type)).length);
  const shape = { kind: "sphere", radius: 0.5 };
  const ball = { shape, mass: 1, friction: 1, restitution: 0, layer: 1, mask: 1 };
  const before = wrappers();

  for (let id = 0; id < 20; id++) engine.addBody(id, ball, pose.identity(), "dynamic");
  engine.step(1 / 60);
  for (let id = 0; id < 20; id++) engine.removeBody(id);

  assert.deepEqual(wrappers(), before);
  world.dispose();
});
