import assert from "node:assert/strict";
import { vec } from "../../../common/mod.ts";
import { createRig, near, TICK } from "./rig.ts";

Deno.test("a tonne hangs from one rope without stretch or jitter, and sleeps", async () => {
  using rig = await createRig();
  const load = rig.box(1000, vec.of(0, 5, 0));
  rig.hang(load, 5);

  rig.run(2, () => near(rig.at(load).y, 5, 0.0002));

  assert.equal(rig.engine.isAwake(load), false);
  assert.equal(rig.links.substepsWanted(), 1);
  near(rig.links.tension(0), 9810, 10);
});

Deno.test("a pendulum keeps its period and gains no energy", async () => {
  using rig = await createRig();
  const angle = Math.PI / 9;
  const bob = rig.box(50, vec.of(4 * Math.sin(angle), 10 - 4 * Math.cos(angle), 0));
  rig.hang(bob, 4, { drag: 0 });
  const energy = () => 9.81 * (rig.at(bob).y - 6) + rig.speed(bob) ** 2 / 2;
  const first = energy(), crossings: number[] = [];

  let before = 1;
  rig.run(10, (time) => {
    const { x } = rig.at(bob);
    if (before > 0 && x <= 0) crossings.push(time - TICK * x / (x - before));
    before = x;
    assert.ok(energy() < first * 1.005);
  });

  near(crossings[1] - crossings[0], 4.043, 0.01);
  assert.ok(energy() > first * 0.75);
});

Deno.test("a kicked plank on four ropes comes to rest with a quarter of its weight on each", async () => {
  using rig = await createRig();
  const plank = rig.plank(20);
  rig.engine.applyImpulse(plank, vec.of(10, 0, 10), vec.of(0.5, 5, 0));

  rig.run(30);

  assert.equal(rig.engine.isAwake(plank), false);
  near(vec.distance(rig.at(plank), vec.of(0, 5, 0)), 0, 0.01);
  for (const key of [0, 1, 2, 3]) near(rig.links.tension(key), 49.05, 1.5);
});

Deno.test("a plank bears a crate of ten times its mass, and both sleep", async () => {
  using rig = await createRig();
  const plank = rig.plank(10);
  const crate = rig.box(100, vec.of(0.4, 5.3, 0.1));

  rig.run(8, () => near(rig.at(plank).y, 5, 0.01));

  assert.deepEqual([rig.engine.isAwake(plank), rig.engine.isAwake(crate)], [false, false]);
  near(rig.at(crate).y, 5.3, 0.01);
  near([0, 1, 2, 3].reduce((sum, key) => sum + rig.links.tension(key), 0), 1079, 15);
});

Deno.test("a plank bears a crate of a hundred times its mass", async () => {
  using rig = await createRig();
  const plank = rig.plank(10);
  const crate = rig.box(1000, vec.of(0.4, 5.3, 0.1));

  rig.run(8, () => near(rig.at(plank).y, 5, 0.03));

  near(rig.at(crate).y, 5.3, 0.01);
});

Deno.test("a crate dropped on a plank is not thrown off again", async () => {
  using rig = await createRig();
  rig.plank(10);
  const crate = rig.box(100, vec.of(0.4, 7.3, 0.1));

  rig.run(0.7);

  rig.run(4, () => near(rig.at(crate).y, 5.3, 0.15));
});

Deno.test("a plank bears a pawn who walks across it", async () => {
  using rig = await createRig();
  const plank = rig.plank(10);

  rig.run(3, (time) => {
    rig.engine.applyImpulse(plank, vec.of(0, -981 * TICK, 0), vec.of(time * 0.6 - 0.9, 5.05, 0.2));
    near(rig.at(plank).y, 5, 0.003);
  });

  near(rig.links.tension(1) + rig.links.tension(3), 976, 15);
});

Deno.test("a body on a slack rope falls freely and is caught without a bounce", async () => {
  using rig = await createRig();
  const load = rig.box(200, vec.of(0, 9, 0));
  rig.hang(load, 6);

  rig.run(0.5);
  near(rig.speed(load), 4.905, 0.05);
  assert.deepEqual([rig.links.tension(0), rig.links.substepsWanted()], [0, 1]);

  rig.run(0.6, () => assert.ok(rig.at(load).y > 3.98));
  rig.run(1, () => near(rig.at(load).y, 4, 0.03));
});

Deno.test("a body tied by a corner turns until its centre is below the knot", async () => {
  using rig = await createRig();
  const body = rig.box(10, vec.of(-0.25, 7.75, -0.25));
  rig.hang(body, 2, { to: { body, point: vec.of(0.25, 0.25, 0.25) }, drag: 1 });

  rig.run(20);

  near(rig.at(body).y, 8 - 0.433, 0.003);
  assert.equal(rig.engine.isAwake(body), false);
});

Deno.test("a tonne swings below a body of one kilogram, and each rope bears what is below", async () => {
  using rig = await createRig();
  const light = rig.box(1, vec.of(0, 8, 0), vec.of(0.2, 0.2, 0.2));
  const heavy = rig.box(1000, vec.of(0, 6, 0));
  rig.hang(light, 1.9, { to: { body: light, point: vec.of(0, 0.1, 0) } });
  const from = { body: light, point: vec.of(0, -0.1, 0) };
  rig.links.set(1, { from, to: { body: heavy, point: vec.ZERO }, length: 1.9 });
  rig.engine.applyImpulse(heavy, vec.of(1000, 0, 0));

  rig.run(40, () => near(vec.distance(rig.at(heavy), vec.of(0, 10, 0)), 4, 0.005));

  near(rig.links.tension(0), 9819.8, 3);
  near(rig.links.tension(1), 9810, 3);
});

Deno.test("a rubber cord obeys Hooke's law", async () => {
  for (const [mass, stretch] of [[5, 0.4905], [20, 1.962]]) {
    using rig = await createRig();
    const load = rig.box(mass, vec.of(0, 7, 0));
    rig.hang(load, 3, { compliance: 0.01, damping: 0.3 });

    rig.run(15);

    near(7 - rig.at(load).y, stretch, 0.01);
    assert.equal(rig.engine.isAwake(load), false);
  }
});

Deno.test("tension passes over a beam, as in Atwood's machine", async () => {
  using rig = await createRig();
  const light = rig.box(10, vec.of(-1, 5, 0)), heavy = rig.box(30, vec.of(1, 5, 0));
  rig.links.set(0, {
    from: { body: light, point: vec.ZERO, via: vec.of(-1, 10, 0) },
    to: { body: heavy, point: vec.ZERO, via: vec.of(1, 10, 0) },
    length: 12,
    wrapped: 2,
    drag: 0,
  });

  rig.run(1);

  near(rig.at(light).y, 7.45, 0.03);
  near(rig.links.tension(0), 147.15, 1);
});

Deno.test("a bridge of chained planks sleeps, bears a pawn, and sleeps under a crate", async () => {
  using rig = await createRig();
  const planks = rig.bridge(12);
  const isAwake = () => planks.some((plank) => rig.engine.isAwake(plank));

  rig.run(20);
  assert.equal(isAwake(), false);
  const lowest = rig.at(planks[6]).y;

  rig.run(6, (time) => {
    rig.engine.applyImpulse(planks[Math.floor(time * 2)], vec.of(0, -981 * TICK, 0));
    near(rig.at(planks[6]).y, lowest, 0.25);
  });
  rig.run(25);
  assert.equal(isAwake(), false);

  const crate = rig.box(100, vec.add(rig.at(planks[6]), vec.of(0, 0.32, 0)));
  rig.run(30);
  assert.equal(isAwake(), false);
  near(rig.at(crate).y - rig.at(planks[6]).y, 0.29, 0.03);
});

Deno.test("a load that swings clear of everything asks no substeps of the engine, until it lands", async () => {
  using rig = await createRig();
  rig.floor();
  const bob = rig.box(50, vec.of(3, 6, 0));
  rig.hang(bob, 5);
  rig.run(0.5);
  rig.run(2, () => near(vec.distance(rig.at(bob), vec.of(0, 10, 0)), 5, 0.001));
  assert.equal(rig.links.substepsWanted(), 1);

  rig.box(20, vec.add(rig.at(bob), vec.of(0, 0.45, 0)));
  rig.run(0.05);
  assert.ok(rig.links.substepsWanted() >= 4);
});
