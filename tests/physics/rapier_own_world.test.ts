import assert from "node:assert/strict";
import Rapier from "npm:@dimforge/rapier3d-compat@0.21.0";
import { vec } from "../../common/mod.ts";
import { rapierPhysics } from "../../physics/rapier/mod.ts";
import { addBody, assertNear, box, positionOf, terrain } from "./scene.ts";

const { ActiveEvents, ActiveHooks, ColliderDesc, RigidBodyDesc, SolverFlags } = Rapier;

await Rapier.init();

/** A game's world, whose floor is at height 0. */
function ownWorld() {
  const world = new Rapier.World(vec.of(0, -10, 0));
  const floor = world.createCollider(ColliderDesc.cuboid(30, 0.05, 30).setTranslation(0, -0.05, 0));
  function addCube(x, y, z = 0) {
    const body = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, y, z));
    world.createCollider(ColliderDesc.cuboid(0.5, 0.5, 0.5).setMass(10), body);
    return body;
  }
  return { world, floor, addCube };
}

function run({ engine }, seconds) {
  for (let step = 0; step < 60 * seconds; step++) engine.step(1 / 60);
}

Deno.test("worlds share one Rapier, and each has its own gravity", async () => {
  const [earth, moon] = await Promise.all([
    rapierPhysics(),
    rapierPhysics({ gravity: vec.of(0, -1.6, 0) }),
  ]);
  const crate = addBody(moon, box(1), vec.of());
  run(moon, 1);

  assert.ok(earth.rapier === moon.rapier && earth.rawWorld instanceof Rapier.World);
  assert.deepEqual(earth.gravity, vec.of(0, -9.81, 0));
  assertNear(moon.rawBody(crate).linvel().y, -1.6, 1e-4);
  earth.dispose();
  moon.dispose();
});

Deno.test("a game's own world is shared with the kit, and outlives it as it was", async () => {
  const { world, addCube } = ownWorld();
  world.timestep = 1 / 50;
  world.numSolverIterations = 6;
  const [onBox, onMesh, onCrate, underCrate] = [[4, 3], [8, 3], [0, 3], [-4, 0.5]]
    .map((place) => addCube(...place));
  const census = () => {
    const { dt, numSolverIterations, numInternalPgsIterations, contact_erp } =
      world.integrationParameters;
    const counts = [world.bodies.len(), world.colliders.len(), onBox.additionalSolverIterations()];
    return [dt, numSolverIterations, numInternalPgsIterations, contact_erp.toFixed(5), ...counts];
  };
  const before = census();

  const physics = await rapierPhysics({ rapier: Rapier, world });
  physics.addStatic({ shape: box(2), position: vec.of(4, 1, 0) });
  physics.addStatic({ shape: terrain(4, 0.5), position: vec.of(8, 1, 0) });
  const crates = [vec.of(0, 1, 0), vec.of(-4, 3, 0)].map((at) => addBody(physics, box(1), at));
  addBody(physics, box(0.3), vec.of(4.7, 2.2, 0.7));
  run(physics, 3);

  assert.ok(physics.rawWorld === world);
  assert.equal(physics.gravity.y, -10);
  const heights = [
    ...crates.map((id) => positionOf(physics, id).y),
    ...[onBox, onMesh, onCrate, underCrate].map((body) => body.translation().y),
  ];
  assert.deepEqual(heights.map((y) => y.toFixed(2)), [
    "0.50",
    "1.50",
    "2.50",
    "1.50",
    "1.50",
    "0.50",
  ]);

  physics.dispose();
  assert.deepEqual(census(), before);
  for (let step = 0; step < 100; step++) world.step();
  for (const body of [onBox, onMesh, onCrate]) assertNear(body.translation().y, 0.5, 0.01);
  world.free();
});

Deno.test("a game's own bodies fall as they did, and its thin floor stops a fast crate", async () => {
  const alone = ownWorld(), shared = ownWorld();
  const physics = await rapierPhysics({ rapier: Rapier, world: shared.world });
  const cubes = [alone, shared].map(({ addCube }) => addCube(9, 50));
  const crate = addBody(physics, box(0.2), vec.of(0, 7, 0));
  physics.engine.setMotion(crate, { linear: vec.of(0, -100, 0), angular: vec.of() });

  run(physics, 2);
  for (let step = 0; step < 120; step++) alone.world.step();

  assertNear(cubes[1].translation().y, cubes[0].translation().y, 0.01);
  assertNear(positionOf(physics, crate).y, 0.1, 0.01);

  // In either order.
  shared.world.free();
  physics.dispose();
  alone.world.free();
});

Deno.test("a game keeps its events and hooks, and a hook that throws spoils nothing", async () => {
  const { world, floor, addCube } = ownWorld(), eventQueue = new Rapier.EventQueue(false);
  const ghost = addCube(5, 1), cube = addCube(-5, 1);
  floor.setActiveHooks(ActiveHooks.FILTER_CONTACT_PAIRS);
  floor.setActiveEvents(ActiveEvents.COLLISION_EVENTS);
  let isBroken = false;
  const hooks = {
    filterContactPair(_first, _second, ...bodies) {
      if (isBroken) throw new Error("A bug in the game");
      return bodies.includes(ghost.handle) ? null : SolverFlags.COMPUTE_IMPULSE;
    },
    filterIntersectionPair: () => true,
  };
  const errors = [],
    logger = { warn: assert.fail, error: (_, error) => errors.push(error.message) };
  const physics = await rapierPhysics({ rapier: Rapier, world, eventQueue, hooks, logger });
  const crate = addBody(physics, box(1), vec.of(0, 1, 0));

  run(physics, 0.5);
  isBroken = true;
  run(physics, 0.2);
  assert.deepEqual(errors, ["A bug in the game"]);
  isBroken = false;
  run(physics, 1);

  const touched = new Set();
  eventQueue.drainCollisionEvents((...pair) =>
    touched.add(pair[0] === floor.handle ? pair[1] : pair[0])
  );
  assert.ok([cube, physics.rawBody(crate)].every((body) => touched.has(body.collider(0).handle)));
  assertNear(positionOf(physics, crate).y, 0.5, 0.01);
  assert.ok(ghost.translation().y < -1);

  physics.dispose();
  eventQueue.free();
  world.free();
});

Deno.test("rawWorld has the level, whenever it was added, and rawBody moves a body", async () => {
  const physics = await rapierPhysics();
  const early = physics.addStatic({ shape: terrain(10, 1) });
  const crate = addBody(physics, box(1), vec.of(0, 0.5, 0));
  run(physics, 2);
  const { rawWorld } = physics;
  physics.addStatic({ shape: box(2), position: vec.of(20, 0, 0) });
  const heightAt = (x) => {
    run(physics, 1 / 60);
    const hit = rawWorld.castRay(new Rapier.Ray(vec.of(x, 9, 0.3), vec.of(0, -1, 0)), 20, true);
    return hit && Math.round(9 - hit.timeOfImpact) + 0;
  };
  assert.deepEqual([0, 3, 20].map(heightAt), [1, 0, 1]);

  physics.rawBody(crate).applyImpulse(vec.of(0, 50, 0), true);
  run(physics, 0.5);
  assertNear(positionOf(physics, crate).y, 1.73, 0.02);

  physics.removeStatic(early);
  physics.engine.removeBody(crate);
  assert.deepEqual([0, 3, 20].map(heightAt), [null, null, 1]);
  assert.throws(() => physics.rawBody(crate), { code: "stale-id" });

  physics.dispose();
  physics.dispose();
  assert.throws(() => physics.engine.step(1 / 60), { code: "wrong-state" });
  assert.throws(() => physics.rawWorld, { code: "wrong-state" });
});

Deno.test("a module or a world that cannot serve is refused by name", async () => {
  const freed = ownWorld().world;
  freed.free();
  const faults = [
    [{ rapier: { ...Rapier, version: () => undefined.version } }, /rapier has not started/],
    [
      { rapier: { ...Rapier, version: () => "0.19.3", TriMeshFlags: {} } },
      /0.21 or later; got 0.19.3/,
    ],
    [{ world: { step() {}, createRigidBody() {} } }, /world needs rapierPhysics.rapier/],
    [{ rapier: Rapier, world: freed }, /world has been freed/],
  ];
  for (const [options, message] of faults) {
    await assert.rejects(rapierPhysics(options), { code: "invalid-value", message });
  }
});

Deno.test("flat and needle-like hulls, and a mesh of no area, do not upset Rapier", async () => {
  const physics = await rapierPhysics();
  physics.rawWorld;
  physics.addStatic({ shape: box(40, 1, 40), position: vec.of(0, -0.5, 0) });
  physics.addStatic({ shape: { kind: "mesh", positions: [0, 0, 0, 1, 1, 1, 2, 2, 2] } });
  const hulls = [
    [[0, 0, 0], [1, 1, 0], [1, 1, 1], [0, 0, 1]],
    [[0, 0, 0], [1, 1, 1], [0.5, 0.5, 0.5], [0.2, 0.2, 0.2]],
    [[0, 0, 0], [0, 0, 0], [1, 1, 1], [1, 1, 1]],
    [[0, 0, 0], [1, 1, 0], [1, 1, 1], [0, 1e-6, 1]],
  ].map((points) => ({
    kind: "hull",
    points: points.map((point) => vec.of(...point.map((x) => x - 0.5))),
  }));
  const bodies = hulls.map((shape, i) => {
    physics.addStatic({ shape, position: vec.of(4 * i, 0, 9) });
    return addBody(physics, shape, vec.of(4 * i, 2, 0));
  });

  run(physics, 4);

  for (const id of bodies) assertNear(positionOf(physics, id).y, 0, 0.05);
  physics.dispose();
});
