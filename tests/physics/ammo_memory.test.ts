import assert from "node:assert/strict";
import { vec } from "../../common/mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";
import type { PhysicsWorld, Shape } from "../../physics/mod.ts";
import { addBody, box, physicsScene, terrain } from "./scene.ts";

const SHAPES: Shape[] = [
  box(0.5),
  { kind: "sphere", radius: 0.3 },
  { kind: "capsule", radius: 0.2, height: 1 },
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
function play(world: PhysicsWorld): () => void {
  const pieces = [terrain(10, 1), box(200, 0.1, 200)].map((shape) => world.addStatic({ shape }));
  const bodies = SHAPES.map((shape, i) => addBody(world, shape, vec.of(0.1 * i, 0.5 * i + 0.4, 0)));
  for (let step = 0; step < 20; step++) world.engine.step(1 / 60);
  world.engine.impacts(0);

  return () => {
    for (const id of bodies) world.engine.removeBody(id);
    for (const id of pieces) world.removeStatic(id);
  };
}

Deno.test("adding and removing leaks nothing, and queries take no wasm memory", async () => {
  using world = await physicsScene(0);
  for (let round = 0; round < 50; round++) play(world)();
  const empty = world.memoryInUse();

  for (let round = 0; round < 200; round++) play(world)();
  // The allocator may round a block up, depending on where it falls.
  assert.ok(world.memoryInUse() - empty < 200);

  play(world);
  const full = world.memoryInUse();
  assert.ok(full > empty + 20_000);
  for (let i = 1; i < 200; i++) assert.ok(world.sweep(box(i / 100), vec.of(0, 9, 0), vec.of()));
  assert.equal(world.memoryInUse(), full);
});

Deno.test("a world is small, and disposing of it gives back every byte", async () => {
  using witness = await physicsScene(0);
  const before = witness.memoryInUse();

  for (let round = 0; round < 6; round++) {
    const worlds = await Promise.all(Array.from({ length: 33 }, () => ammoPhysics()));
    worlds.forEach(play);
    assert.ok(witness.memoryInUse() - before < 33 * 300_000);
    for (const world of worlds) world.dispose();
  }
  assert.equal(witness.memoryInUse(), before);
});

Deno.test("a stale id or a disposed world gets an error, not freed memory", async () => {
  const world = await ammoPhysics();
  const piece = world.addStatic({ shape: box(1) });
  const crate = addBody(world, box(1), vec.of());
  world.removeStatic(piece);
  world.engine.removeBody(crate);
  assert.throws(() => world.removeStatic(piece), { code: "stale-id" });
  assert.throws(() => world.rawBody(crate), { code: "stale-id" });

  world.dispose();
  world.dispose();
  assert.throws(() => world.addStatic({ shape: box(1) }), { code: "wrong-state" });
  assert.throws(() => world.raycast(vec.of(), vec.UP), { code: "wrong-state" });
  assert.throws(() => world.engine.step(1 / 60), { code: "wrong-state" });
});

Deno.test("a full heap gives an error that says so, and the world goes on", async () => {
  // An instance of its own. The blocks are never written to, so they cost no real memory.
  const wasm = await Deno.readFile(
    new URL(import.meta.resolve("npm:ammojs-typed@1.1.0/ammo.wasm.wasm")),
  );
  const world = await ammoPhysics({ wasm });
  play(world);
  for (const size of [256 << 20, 4 << 20]) while (world.ammo._malloc(size) !== 0);

  const full = { code: "limit", message: /no memory left/ };
  assert.throws(() => world.addStatic({ shape: terrain(10, 1) }), full);
  assert.throws(() => addBody(world, box(1), vec.of()), full);
  await assert.rejects(ammoPhysics({ wasm }), full);

  world.engine.step(1 / 60);
  assert.equal(world.engine.staticsVersion, 2);
  world.dispose();
});
