// Ropes that bear and touch nothing, which take a cheaper step, and what happens when that ends.

import assert from "node:assert/strict";
import { seededRandom, vec } from "../../../common/mod.ts";
import { createRopeWorld, typescriptEngine } from "../../../rope/solver/mod.ts";
import { below, FLOOR, near, onBothEngines, pointsOf, run, topSpeed, v } from "./scene.ts";
import { velocitiesOf } from "./scene.ts";

const G = 9.81;

/** Ropes of 3 to 40 m, in segments of 25 cm to 2 m, pinned at the origin and let go at a tilt. */
function family(count, mostTilt) {
  const random = seededRandom(11);
  return Array.from({ length: count }, () => {
    const segments = 12 + Math.floor(random() * 9), length = segments * 0.25 * 8 ** random();
    const tilt = mostTilt * (0.3 + 0.7 * random());
    const to = v(length * Math.sin(tilt), -length * Math.cos(tilt));
    return { from: v(), to, length, segments, mass: 0.1 * 100 ** random(), pinned: "from" };
  });
}

/** For each kg, above hanging still. */
function energyOf(world, rope) {
  const velocities = velocitiesOf(world, rope), last = velocities.length - 1;
  const sum = pointsOf(world, rope).reduce((sum, { y }, index) => {
    const share = index % last === 0 ? 0.5 : 1;
    return sum + share * (G * y + vec.dot(velocities[index], velocities[index]) / 2);
  }, 0);
  return sum / last + G * world.length(rope) / 2;
}

onBothEngines("a free swing keeps its energy, and gains none", (world) => {
  const ropes = family(12, 0.35).map((definition) => world.add(definition));
  const start = ropes.map((rope) => energyOf(world, rope));
  for (let second = 0; second < 5; second++) {
    run(world, 1);
    ropes.forEach((rope, index) => near(energyOf(world, rope) / start[index], 0.98, 0.025));
  }
});

for (const rate of [30, 50, 60, 144]) {
  Deno.test(`a hanging chain swings with Bernoulli's period at ${rate} steps a second`, async () => {
    const world = await createRopeWorld();
    for (const { length, segments, mass } of family(6, 0)) {
      // The first mode is J₀(2.4048·√(s / length)), with s counted up from the free end.
      const points = Array.from({ length: segments + 1 }, (_, index) => {
        const q = 1.4458 * (1 - index / segments);
        const bessel = 1 - q + q ** 2 / 4 - q ** 3 / 36 + q ** 4 / 576 - q ** 5 / 14400;
        return [0.02 * length * bessel, -length * index / segments, 0];
      });
      const rope = world.add({ points: points.flat(), mass, pinned: "from" });

      const crossings = [];
      for (let step = 1, before = 1; crossings.length < 3; step++) {
        world.step(1 / rate);
        const { x } = world.pointAt(rope, length);
        if (before > 0 && x <= 0) crossings.push((step - x / (x - before)) / rate);
        before = x;
      }
      const period = 2 * Math.PI / 1.2024 * Math.sqrt(length / G);
      near((crossings[2] - crossings[0]) / 2 / period, 1, 0.003);
      world.remove(rope);
    }
  });
}

onBothEngines("a light rope bears its own weight and stretches by it, however damped", (world) => {
  const ropes = family(8, 0).map((definition, index) => {
    const stretchStiffness = definition.mass * G * 500, damping = [6, 12, 40, 100][index % 4];
    return { ...definition, handle: world.add({ ...definition, stretchStiffness, damping }) };
  });
  run(world, 8, () => ropes.forEach(({ handle }) => world.wake(handle)));

  for (const { handle, length, mass } of ropes) {
    near(world.tension(handle, length / 2) / (mass * G), 0.5, 0.003);
    near(world.stretch(handle), 0.001, 0.00005);
  }
});

onBothEngines("a falling rope reaches the speed at which drag bears its weight", (world) => {
  const drags = [2, 5, 30, 100];
  const ropes = drags.map((drag) => world.add({ from: v(), to: v(4), pinned: "none", drag }));
  run(world, 5);
  ropes.forEach((rope, index) => near(topSpeed(world, rope) * drags[index] / G, 1, 0.001));
});

const UPSETS = {
  "a floor appears under it": (world, rope) => {
    const top = world.bounds(rope).min.y - 0.01;
    const floor = world.addCollider({ ...FLOOR, position: v(0, top - 0.5) });
    run(world, 2, () => below(top - 0.006, world.bounds(rope).min.y));
    world.removeCollider(floor);
  },
  "it is given a tonne to bear": (world, rope) => {
    world.setEndMass(rope, 1000);
    run(world, 2, () => below(world.stretch(rope), 0.001));
  },
  "its end is thrown up, and falls taut": (world, rope, { mass, length, segments }) => {
    world.applyImpulse(rope, length, v(0, 5 * mass / segments));
    let ceiling = energyOf(world, rope);
    for (let check = 0; check < 12; check++) {
      run(world, 0.25);
      below(energyOf(world, rope), ceiling * 1.01);
      ceiling = Math.min(ceiling, energyOf(world, rope));
    }
  },
  "its pin is snatched upwards": (world, rope, { length }) => {
    run(world, 0.5, (time) => world.pin(rope, "from", v(0, 3 * time)));
    below(vec.distance(world.pointAt(rope, 0), world.pointAt(rope, length)), length * 1.001);
    // A bounce would send it up at over twice the pin's speed.
    below(Math.max(...velocitiesOf(world, rope).map(({ y }) => y)), 5);
  },
};

for (const [name, upset] of Object.entries(UPSETS)) {
  onBothEngines(`a swinging rope holds when ${name}`, (world) => {
    for (const definition of family(6, 0.4)) {
      const rope = world.add(definition);
      run(world, 0.5);
      upset(world, rope, definition);
      world.remove(rope);
    }
  });
}

Deno.test("a rope swings the same alone, among ropes that come and go, and on either engine", async () => {
  const [own, ...others] = family(9, 1.5).map((rope) => ({ ...rope, segments: 16 }));
  const play = async (neighbours, engines) => {
    const world = await createRopeWorld({ engines });
    const ropes = neighbours.map((definition) => world.add(definition)), rope = world.add(own);
    for (const neighbour of [...ropes, ...others.slice(ropes.length).map(() => null)]) {
      if (neighbour) world.applyImpulse(neighbour, 1, v(0, 50));
      run(world, 0.2);
    }
    return pointsOf(world, rope);
  };

  const alone = await play([]);
  assert.ok(vec.distance(alone.at(-1), own.to) > 1);
  for (const points of [await play(others), await play([], [typescriptEngine])]) {
    points.forEach((point, index) => near(point, alone[index], 0.001));
  }
});
