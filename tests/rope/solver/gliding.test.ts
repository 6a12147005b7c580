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
    ropes.forEach((rope, index) => near(energyOf(world, rope) / start[index], 0.97, 0.031));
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

onBothEngines("a rope that spins in free space slows less than substeps would slow it", (world) => {
  for (const [length, segments, rate] of [[2, 1, 2], [2, 32, 2], [8, 32, 1], [20, 8, 3]]) {
    const half = length / 2, speed = half * rate;
    const rope = world.add({
      points: [-half, 0, 0, half, 0, 0],
      velocities: [0, -speed, 0, 0, speed, 0],
      segments,
      pinned: "none",
    });
    run(world, 10);
    // A pull that leads the turn by τ leaves 1 / (1 + 2·τ·ω²·t) of the energy. Substeps have 1/240 s.
    near((topSpeed(world, rope) / speed) ** 2, 1 / (1 + 2 * 0.003 * rate ** 2 * 10), 0.02);
    world.remove(rope);
  }
}, { gravity: v() });

onBothEngines("long segments come to rest and sleep, in any gravity", (world) => {
  for (const gravity of [2, G, 127]) {
    world.setGravity(v(0, -gravity));
    const ropes = [2, 8].flatMap((segments) => [
      world.add({ from: v(), to: v(400), length: 500, segments, damping: 3 }),
      world.add({ from: v(), to: v(0, -55), segments, endMass: 0.9, damping: 1, pinned: "from" }),
    ]);
    run(world, 15);
    assert.equal(world.awakeCount, 0);
    for (const rope of ropes) world.remove(rope);
  }
});

onBothEngines("uneven steps give a hanging rope no energy", (world) => {
  const random = seededRandom(5);
  const ropes = family(6, 0.5).map((definition) => world.add({ ...definition, damping: 2 }));
  for (let step = 0; step < 1500; step++) {
    for (const rope of ropes) world.wake(rope);
    world.step(step % 100 < 50 ? 0.01 + random() / 100 : [0.0005, 1 / 60][step % 2]);
  }
  for (const rope of ropes) below(topSpeed(world, rope), 0.02);
});

onBothEngines("paying out a hanging rope does not jolt it", (world) => {
  const rope = world.add({ from: v(), to: v(0, -10), segments: 8, pinned: "from", damping: 1 });
  run(world, 0.3);
  run(world, 2, (time) => {
    world.setLength(rope, 10 + 4 * time);
    below(world.peakTension(rope).value, 1.5 * G * world.length(rope) / 10);
  });
});

onBothEngines("neither a sudden gale nor great gravity carries a rope through a wall", (world) => {
  world.addCollider({ shape: { kind: "box", size: v(0.01, 40, 40) } });
  for (const [wind, gravity] of [[30, 0], [80, 0], [0, 500], [0, 1000]]) {
    world.setWind(v());
    world.setGravity(v(0, -G));
    const ropes = [0.06, 0.08, 0.12, 0.2, 0.4].map((x) =>
      world.add({ from: v(x), to: v(x, -5), pinned: "from", drag: wind > 0 ? 20 : 0 })
    );
    run(world, 0.25);
    world.setWind(v(-wind));
    world.setGravity(v(-gravity, -G));
    run(world, 0.5);
    for (const rope of ropes) {
      for (const { x } of pointsOf(world, rope)) assert.ok(x > 0, `${x} at ${wind}, ${gravity}`);
      world.remove(rope);
    }
  }
});
