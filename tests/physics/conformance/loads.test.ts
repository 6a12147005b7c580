import assert from "node:assert/strict";
import { quat, seededRandom, vec } from "../../../common/mod.ts";
import { testEngines } from "../engines.ts";
import { addBody, assertNear, box, physicsScene, positionOf, terrain, tilt } from "../scene.ts";
import { between, seedsOf, spread } from "./things.ts";

/** Steps until all sleep, for 15 s at most. */
function settle(world, what) {
  for (let step = 0; step < 900; step++) {
    world.engine.step(1 / 60);
    if (world.engine.awakeBodies().length === 0) return;
  }
  assert.fail(`${what} is awake after 15 s`);
}

testEngines("an untidy stack of any size stands, and sleeps", async (create) => {
  for (const seed of seedsOf(12)) {
    const random = seededRandom(seed), size = spread(random, 0.1, 2);
    const count = Math.round(between(random, 3, size < 0.3 ? 8 : 12));
    using world = await physicsScene(seed % 2 === 0 ? 60 : 0, create);
    if (seed % 2 === 1) world.addStatic({ shape: terrain(10, spread(random, 0.5, 500)) });

    const stack = Array.from({ length: count }, (_, i) => {
      const position = vec.of(0.05 * size * random(), size * (i + 0.5), 0.05 * size * random());
      return addBody(world, box(size), position, { rotation: tilt(20 * random(), vec.UP) });
    });
    const what = `seed ${seed}: a stack of ${count} of ${size} m`;
    settle(world, what);
    assertNear(positionOf(world, stack.at(-1)).y, size * (count - 0.5), 0.03, `the top of ${what}`);
  }
});

testEngines("a light box bears one of up to 300 times its mass, on a mesh", async (create) => {
  for (const seed of seedsOf(12)) {
    const random = seededRandom(seed),
      size = spread(random, 0.1, 1),
      mass = spread(random, 30, 300);
    using world = await physicsScene(0, create);
    world.addStatic({ shape: terrain(20, spread(random, 0.2, 500)) });

    const upper = size * between(random, 1, 3), height = size + upper / 2;
    const light = addBody(world, box(size), vec.of(0.3, size / 2, 0.1), { mass: 1 });
    const heavy = addBody(
      world,
      box(upper),
      vec.of(0.3 + 0.1 * size * random(), height + 0.01, 0.1),
      { mass },
    );
    const what = `seed ${seed}: ${mass} kg on ${size} m`;
    settle(world, what);
    assertNear(positionOf(world, light).y, size / 2, 0.01, `the lower box of ${what}`);
    assertNear(positionOf(world, heavy).y, height, 0.02, `the upper box of ${what}`);
  }
});

testEngines("on a slope a crate stays or slides as its friction says", async (create) => {
  for (const seed of seedsOf(16)) {
    const random = seededRandom(seed),
      friction = between(random, 0.2, 0.8),
      size = spread(random, 0.1, 2);
    const slides = seed % 2 === 0,
      angle = Math.atan(friction * (slides ? 1.3 : between(random, 0.2, 0.85)));
    const rotation = quat.multiply(tilt(360 * random(), vec.UP), tilt(angle * 180 / Math.PI));
    using world = await physicsScene(0, create);
    if (seed % 4 < 2) {
      world.addStatic({ shape: terrain(40, spread(random, 1, 100)), rotation, friction: 1 });
    } else {
      const below = quat.rotate(rotation, vec.of(0, -0.5, 0));
      addBody(world, box(40, 1, 40), below, { rotation, friction: 1, mode: "kinematic" });
    }

    const start = quat.rotate(rotation, vec.of(0, size / 8, 0));
    const crate = addBody(world, box(size, size / 4, size), start, {
      friction,
      rotation: quat.multiply(rotation, tilt(90 * random(), vec.UP)),
    });
    if (slides) { for (let step = 0; step < 120; step++) world.engine.step(1 / 60); }
    else settle(world, `seed ${seed}: the crate`);

    const expected = slides ? 2 * 9.81 * (Math.sin(angle) - friction * Math.cos(angle)) : 0;
    const gone = vec.distance(positionOf(world, crate), start);
    assertNear(gone, expected, 0.02 + 0.1 * expected, `the slide of seed ${seed}`);
  }
});
