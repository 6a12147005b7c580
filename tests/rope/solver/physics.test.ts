import assert from "node:assert/strict";
import { below, near, onBothEngines, pointsOf, run, TICK, topSpeed, v } from "./scene.ts";
import { velocitiesOf } from "./scene.ts";

onBothEngines("10 m hung over 8 m settles from a V into the catenary", (world) => {
  const points = [0, 10, 0, 4, 7, 0, 8, 10, 0];
  const rope = world.add({ points, segments: 32, length: 10, damping: 3 });
  run(world, 10);

  const a = 3.38198;
  for (const { x, y } of pointsOf(world, rope)) {
    near(y, 10 + a * (Math.cosh((x - 4) / a) - Math.cosh(4 / a)), 0.003);
  }
  near(world.tension(rope, 5), 0.981 * a, 0.02);
});

onBothEngines("a load on a light rope swings with a pendulum's period", (world) => {
  const to = v(4 * Math.sin(0.1), -4 * Math.cos(0.1));
  const rope = world.add({ from: v(), to, mass: 0.05, endMass: 50, pinned: "from" });

  const crossings: number[] = [];
  let before = to.x;
  run(world, 14, (time) => {
    const { x } = world.pointAt(rope, 4);
    if (before > 0 && x <= 0) crossings.push(time - TICK * x / (x - before));
    before = x;
  });
  near((crossings[3] - crossings[0]) / 3, 4.0146, 0.005);
});

onBothEngines("tension at rest is the weight below", (world) => {
  const rope = world.add({ from: v(0, 8), to: v(), mass: 8, endMass: 20, pinned: "from" });
  run(world, 2);

  near(world.tension(rope, 2), 26 * 9.81, 0.5);
  near(world.tension(rope, 6), 22 * 9.81, 0.5);
  near(world.peakTension(rope).value, 27.875 * 9.81, 0.5);
  assert.equal(world.peakTension(rope).at, 0.125);
});

for (const segments of [8, 64]) {
  onBothEngines(`a rubber cord of ${segments} segments obeys Hooke's law`, (world) => {
    const cord = { mass: 0.2, stretchStiffness: 200, damping: 4, segments, endMass: 10 };
    const rope = world.add({ ...cord, from: v(), to: v(0, -2), pinned: "from" });
    run(world, 8);

    // The load and half the cord: 10.1 kg · 9.81 / 200 N.
    near(world.stretch(rope), 0.4954, 0.002);
  });

  onBothEngines(`a stiff rope of ${segments} segments droops as a beam does`, (world) => {
    const rod = { mass: 0.1, bendStiffness: 20, damping: 10, segments };
    const rope = world.add({ ...rod, from: v(), to: v(2), pinned: "from" });
    world.grip(rope, 1, v(1));
    run(world, 3);

    // A span and an equal overhang: w·l⁴ / (4·E·I).
    near(world.pointAt(rope, 2).y, -0.00613, 0.0006);
  });
}

onBothEngines("1,000 kg swinging on a 1 kg rope stretches it by under 0.1%", (world) => {
  const rope = world.add({ from: v(), to: v(8), endMass: 1000, pinned: "from" });
  run(world, 6.7, () => below(world.stretch(rope), 0.001));
  near(world.pointAt(rope, 8).x, 7.9, 0.2);
});

onBothEngines("a slack rope stops a falling load, and reports the shock", (world) => {
  const rope = world.add({ from: v(), to: v(0, -2), length: 6, endMass: 1000, pinned: "from" });
  let shock = 0;
  run(world, 3, () => {
    shock = Math.max(shock, world.peakTension(rope).value);
    below(world.stretch(rope), 0.02);
  });

  // 1,000 kg at 8.9 m/s, stopped within a tick or two.
  near(shock, 400_000, 160_000);
  near(world.pointAt(rope, 6).y, -6, 0.02);
});

onBothEngines("wind leans a hanging rope by its drag", (world) => {
  const rope = world.add({ from: v(), to: v(0, -2), drag: 2, pinned: "from" });
  run(world, 1);
  assert.ok(world.isAsleep(rope));

  world.setWind(v(4.905));
  run(world, 12);
  near(world.pointAt(rope, 2), v(Math.SQRT2, -Math.SQRT2), 0.01);
});

onBothEngines("an impulse gives a free rope its momentum", (world) => {
  const rope = world.add({ from: v(), to: v(4), mass: 2, pinned: "none" });
  world.applyImpulse(rope, 1.3, v(3));
  run(world, 1);
  // The end particles have half the mass of the others.
  const speeds = velocitiesOf(world, rope).map(({ x }, index) => index % 32 === 0 ? x / 2 : x);
  near(speeds.reduce((sum, speed) => sum + speed) / 32, 1.5, 0.001);
}, { gravity: v() });

for (const apart of [8, 8.08, 16]) {
  onBothEngines(`8 m of rope with its ends ${apart} m apart is taut, and sleeps`, (world) => {
    const rope = world.add({ from: v(), to: v(apart), length: 8 });
    run(world, 6, () => below(topSpeed(world, rope), 1.5));

    assert.ok(world.isAsleep(rope));
    near(world.pointAt(rope, 4), v(apart / 2), apart / 100);
    near(world.stretch(rope), apart / 8 - 1, 0.001);
  });
}

onBothEngines("a rope whose end swings just beyond its length follows calmly", (world) => {
  const rope = world.add({ from: v(), to: v(0, -5) });
  run(world, 5, (time) => {
    const angle = 0.25 * (1 - Math.cos(time * 1.4)), reach = 5.004 + 0.002 * Math.sin(time * 9);
    world.pin(rope, "to", v(reach * Math.sin(angle), -reach * Math.cos(angle)));
    below(topSpeed(world, rope), 2.5);
    below(world.sharpestBend(rope).value, 0.1);
  });
});
