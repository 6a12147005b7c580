// Rapier does not say how much memory it uses. A leak shows as a wasm memory that keeps growing.

import assert from "node:assert/strict";
import { pose, vec } from "../../common/mod.ts";
import { rapierPhysics } from "../../physics/rapier/mod.ts";
import { addBody, box, terrain } from "./scene.ts";

const memory = await startAndCatchMemory();

async function startAndCatchMemory() {
  const { instantiate } = WebAssembly;
  let started;
  WebAssembly.instantiate = async (...given) => started = await instantiate(...given);
  (await rapierPhysics()).dispose();
  WebAssembly.instantiate = instantiate;
  return started.instance.exports.memory;
}

const SHAPES = [
  box(0.5),
  { kind: "sphere", radius: 0.3 },
  {
    kind: "hull",
    points: [vec.of(0.3), vec.of(-0.3, 0, 0.3), vec.of(-0.3, 0, -0.3), vec.of(0, 0.4)],
  },
  {
    kind: "compound",
    children: [{ shape: box(0.4) }, { shape: { kind: "cylinder", radius: 0.1, height: 1 } }],
  },
];

/** Fills a world and plays for a moment. Returns the way to empty it again. */
function play(world) {
  const pieces = [terrain(10, 0.3), box(200, 0.01, 200)].map((shape) => world.addStatic({ shape }));
  const bodies = SHAPES.map((shape, i) =>
    addBody(world, shape, vec.of(0.1 * i, 0.5 * i + 0.25, 0), { mass: 20 ** i })
  );
  for (let step = 0; step < 4; step++) world.engine.step(1 / 60);
  world.engine.impacts(0);

  return () => {
    for (const id of bodies) world.engine.removeBody(id);
    for (const id of pieces) world.removeStatic(id);
  };
}

/** Does something many times, after some to warm up. A leak of 200 kB in all would show. */
async function assertNoGrowth(times, act) {
  for (let round = 0; round < times / 4; round++) await act(round);
  const before = memory.buffer.byteLength;
  for (let round = 0; round < times; round++) await act(round);
  assert.equal(memory.buffer.byteLength - before, 0);
}

Deno.test("on Rapier, a world that is disposed of gives its memory back", () =>
  assertNoGrowth(200, async () => {
    const world = await rapierPhysics();
    world.rawWorld;
    play(world);
    world.dispose();
  }));

Deno.test("on Rapier, adding and removing leaks nothing", async () => {
  const world = await rapierPhysics();
  world.rawWorld;
  await assertNoGrowth(600, () => play(world)());
  world.dispose();
});

Deno.test("on Rapier, a client's world, which is never stepped, leaks nothing", async () => {
  const world = await rapierPhysics();
  await assertNoGrowth(40_000, () => {
    const id = addBody(world, box(1), vec.of(), { mode: "kinematic" });
    world.engine.place(id, pose.identity());
    world.engine.removeBody(id);
  });
  world.dispose();
});

Deno.test("on Rapier, a body that travels leaves few tiles behind", async () => {
  const world = await rapierPhysics();
  world.addStatic({ shape: terrain(2, 5000) });
  const puck = addBody(world, box(0.5), vec.of(0, 0.25, 1), { friction: 0 });
  world.engine.setMotion(puck, { linear: vec.of(100, 0, 0), angular: vec.of() });

  for (let step = 0; step < 2400; step++) world.engine.step(1 / 60);

  assert.ok(world.engine.pose(puck, pose.identity()).position.x > 3990);
  assert.ok(world.rawWorld.colliders.len() < 150);
  world.dispose();
});
