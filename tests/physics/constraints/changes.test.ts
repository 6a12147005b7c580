import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import { pose, seededRandom, vec } from "../../../common/mod.ts";
import { createRig, near, TICK } from "./rig.ts";

Deno.test("shortening a link hoists a crate off the floor", async () => {
  using rig = await createRig();
  rig.floor();
  const crate = rig.box(80, vec.of(0, 0.25, 0));
  rig.hang(crate, 10);
  rig.run(3);
  assert.equal(rig.links.tension(0), 0);

  rig.run(3, (time) => rig.hang(crate, 10 - time - TICK));
  near(rig.at(crate).y, 3, 0.005);
  near(rig.speed(crate), 1, 0.02);

  rig.run(2);
  near(rig.links.tension(0), 784.8, 1);
});

Deno.test("a crate winched into a beam stays against it, and sleeps", async () => {
  using rig = await createRig();
  const shape = { kind: "box", size: vec.of(4, 0.3, 4) } as const;
  rig.physics.addStatic({ shape, position: vec.of(0, 8, 0) });
  const crate = rig.box(20, vec.of(0, 7, 0));

  rig.run(1.5, (time) => rig.hang(crate, 3 - time));
  rig.run(3);

  near(rig.at(crate).y, 7.6, 0.005);
  assert.equal(rig.engine.isAwake(crate), false);
});

Deno.test("a kilogram between two ropes too short for it lies still, and is not flung by a cut", async () => {
  for (const compliance of [0, 1e-4]) {
    using rig = await createRig();
    const light = rig.box(1, vec.of(0, 8, 0), vec.of(0.2, 0.2, 0.2));
    const heavy = rig.box(1000, vec.of(0, 5, 0)), to = { body: light, point: vec.ZERO };
    rig.links.set(0, { from: { point: vec.of(-4, 9, 0) }, to, length: 2, compliance });
    rig.links.set(1, { from: { point: vec.of(4, 9, 1) }, to, length: 2 });
    rig.links.set(2, { from: { body: heavy, point: vec.ZERO }, to, length: 3 });

    rig.run(10);
    rig.run(1, () => near(rig.speed(light), 0, 0.1));

    rig.links.remove(1);
    rig.run(3, () => near(rig.speed(light), 0, 10));
  }
});

Deno.test("a winch lifts a plank under cargo of fifty times its mass", async () => {
  using rig = await createRig();
  const plank = rig.plank(10);
  rig.box(500, vec.of(0, 5.3, 0));
  rig.run(1);

  rig.run(2, (time) => {
    [[-1, -0.5], [1, -0.5], [-1, 0.5], [1, 0.5]].forEach(([x, z], key) => {
      const to = { body: plank, point: vec.of(x, 0, z) };
      rig.links.set(key, { from: { point: vec.of(x, 8, z) }, to, length: 3 - time / 2 });
    });
  });

  near(rig.at(plank).y, 6, 0.05);
});

Deno.test("a limited pull slips under too much, and two such pulls add up", async () => {
  using rig = await createRig();
  const load = rig.box(100, vec.of(0, 8, 0));
  rig.hang(load, 2, { maxForce: 600, drag: 0 });

  rig.run(1);
  near(rig.links.tension(0), 600, 0.01);
  near(rig.links.overreach(0), 1.9, 0.03);

  const from = { point: vec.of(0, 10, 0) };
  rig.links.set(1, { from, to: { body: load, point: vec.ZERO }, length: 2, maxForce: 600 });
  rig.run(12);
  near(rig.at(load).y, 8, 0.005);
});

Deno.test("a teleported anchor or a sudden shortening draws the load in without tossing it", async () => {
  for (const change of [{ from: { point: vec.of(0, 30, 0) } }, { length: 3.9 }, { length: 1 }]) {
    using rig = await createRig();
    const load = rig.box(10, vec.of(0, 6, 0));
    rig.hang(load, 4);
    rig.run(2);
    const height = (change.from?.point.y ?? 10) - (change.length ?? 4);

    rig.hang(load, 4, change);
    rig.run(8, () => assert.ok(rig.speed(load) < 4.2 && rig.at(load).y < height + 0.01));

    near(rig.at(load).y, height, 0.001);
  }
});

Deno.test("a load follows a moving point, and a kinematic body", async () => {
  using rig = await createRig();
  const first = rig.box(10, vec.of(0, 6, 0)), second = rig.box(10, vec.of(5, 6, 0));
  const crane = rig.box(1, vec.of(5, 10, 0), undefined, "kinematic");
  const from = { body: crane, point: vec.ZERO };
  rig.hang(first, 4);
  rig.links.set(1, { from, to: { body: second, point: vec.ZERO }, length: 4 });
  rig.run(2);

  rig.run(2, (time) => {
    rig.hang(first, 4, { from: { point: vec.of(0, 10 + time, 0), velocity: vec.UP } });
    rig.engine.moveTo(crane, { ...pose.identity(), position: vec.of(5, 10 + time + TICK, 0) });
  });

  near(rig.at(first).y, 8, 0.002);
  near(rig.at(second).y, 8, 0.03);
});

Deno.test("linked bodies wake together, and only for a reason", async () => {
  using rig = await createRig();
  const upper = rig.box(10, vec.of(0, 8, 0)), lower = rig.box(10, vec.of(0, 6, 0));
  const between = { from: { body: upper, point: vec.ZERO }, to: { body: lower, point: vec.ZERO } };
  rig.hang(upper, 2);
  rig.links.set(1, { ...between, length: 2 });
  const wakes = (change: () => void) => {
    rig.run(3);
    assert.equal(rig.engine.isAwake(upper), false);
    change();
    rig.run(TICK);
    return rig.engine.isAwake(upper) && rig.engine.isAwake(lower);
  };

  assert.equal(wakes(() => rig.hang(upper, 2)), false);
  assert.equal(wakes(() => rig.engine.setAwake(lower, true)), true);
  assert.equal(wakes(() => rig.hang(upper, 2.01)), true);
  assert.equal(wakes(() => rig.links.remove(1)), true);
});

Deno.test("a link to a body that is gone lets the other fall", async () => {
  using rig = await createRig();
  const hook = rig.box(1, vec.of(0, 10, 0), undefined, "kinematic");
  const load = rig.box(10, vec.of(0, 6, 0));
  rig.hang(load, 4, { from: { body: hook, point: vec.ZERO } });
  rig.run(2);

  rig.engine.removeBody(hook);
  rig.bodies.delete(hook);
  rig.run(1);

  assert.equal(rig.links.tension(0), 0);
  near(rig.speed(load), 9.81, 0.3);
});

Deno.test("a bad value is named, and leaves the link as it was", async () => {
  using rig = await createRig();
  const load = rig.box(10, vec.of(0, 6, 0));
  rig.hang(load, 4);

  assert.throws(() => rig.hang(load, NaN), /link\.length must be a number from 0 to 10000 m/);

  rig.run(1);
  near(rig.at(load).y, 6, 0.001);
});

Deno.test("any tangle of masses, lengths, jumps, cuts and tick lengths stays finite and calm", async () => {
  const tangle = fc.asyncProperty(fc.noBias(fc.integer()), async (seed) => {
    const collides = seed % 2 === 0;
    using rig = await createRig(collides ? {} : { mask: 0 });
    const random = seededRandom(seed);
    const pick = <T>(list: T[]) => list[Math.floor(random() * list.length)];
    const within = (size: number) =>
      vec.scale(vec.of(random() - 0.5, random() - 0.5, random() - 0.5), size);
    const origin = vec.of(pick([0, 10_000]), 0, 0), tick = pick([1 / 120, 1 / 60, 1 / 20]);
    const bodies = Array.from(
      { length: pick([1, 3, 6]) },
      () => rig.box(10 ** (random() * 3), vec.add(origin, within(6))),
    );
    const tie = (key: number) => {
      const index = key % bodies.length;
      rig.links.set(key, {
        from: index > 0 && random() < 0.6
          ? { body: pick(bodies.slice(0, index)), point: within(0.5) }
          : { point: vec.add(origin, within(8)) },
        to: { body: bodies[index], point: within(0.5) },
        length: 0.2 + random() * 6,
        compliance: pick([0, 0, 1e-6, 1e-4]),
        drag: 1,
      });
    };
    const count = bodies.length * pick([1, 2]);
    for (let key = 0; key < count; key++) tie(key);

    rig.run(1, undefined, tick);
    tie(0);
    rig.links.remove(bodies.length);
    // The longest fall ends near 20 m/s, and a heavy body that falls whips a light one faster.
    rig.run(11, () => bodies.forEach((body) => near(rig.speed(body), 0, 30)), tick);
    rig.run(1, () => bodies.forEach((body) => near(rig.speed(body), 0, 1)), tick);
    assert.ok(Number.isFinite(rig.links.tension(0)));
  });
  await fc.assert(tangle, { seed: 3, numRuns: 60, endOnFailure: true });
});
