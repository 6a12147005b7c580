import assert from "node:assert/strict";
import { pose, quat, seededRandom, vec } from "../../../common/mod.ts";
import type { PhysicsWorld, Shape } from "../../../physics/mod.ts";
import { addBody, assertNear, box, physicsScene, positionOf, terrain, tilt } from "../scene.ts";
import { testEngines } from "../engines.ts";

const SIGNS = [-0.25, 0.25];

/** Each rests with its centre 0.25 m up. */
const SHAPES: Shape[] = [
  box(0.5),
  { kind: "sphere", radius: 0.25 },
  { kind: "cylinder", radius: 0.3, height: 0.5 },
  {
    kind: "hull",
    points: SIGNS.flatMap((x) => SIGNS.flatMap((y) => SIGNS.map((z) => vec.of(x, y, z)))),
  },
  {
    kind: "compound",
    children: SIGNS.map((x) => ({ shape: box(0.5), position: vec.of(x, 0, 0) })),
  },
  {
    kind: "compound",
    children: [{
      shape: { kind: "capsule", radius: 0.25, height: 1 },
      rotation: tilt(90, vec.of(1, 0, 0)),
    }],
  },
];

function run(world: PhysicsWorld, seconds: number, rate = 60, each = (_time: number) => {}) {
  for (let step = 1; step <= Math.round(seconds * rate); step++) {
    each(step / rate);
    world.engine.step(1 / rate);
  }
}

function motionOf(world: PhysicsWorld, id: Parameters<typeof positionOf>[1]) {
  return world.engine.motion(id, { linear: vec.of(), angular: vec.of() });
}

testEngines(
  "a body falls by gravity at any step size, whatever its mass becomes",
  async (create) => {
    for (const rate of [30, 240, 2000]) {
      using world = await physicsScene(0, create);
      const crate = addBody(world, box(1), vec.of());
      world.engine.setMass(crate, 500);
      run(world, 1, rate);
      assertNear(motionOf(world, crate).linear.y, -9.81, 0.002);
    }
  },
);

testEngines(
  "every shape comes to rest at its true height and sleeps, on every floor",
  async (create) => {
    for (const size of [60, 1000, 0]) {
      using world = await physicsScene(size, create);
      if (size === 0) world.addStatic({ shape: terrain(40, 0.7) });
      const bodies = SHAPES.map((shape, i) => addBody(world, shape, vec.of(2 * i, 0.3, 0.1)));
      run(world, 12);

      bodies.forEach((id, i) => {
        assertNear(
          positionOf(world, id).y,
          0.25,
          0.002,
          `the height of shape ${i} on floor ${size}`,
        );
        assert.equal(world.engine.isAwake(id), false, `shape ${i} on floor ${size}`);
      });
    }
  },
);

testEngines("every shape lands on every other", async (create) => {
  using world = await physicsScene(0, create);
  const dropped = SHAPES.flatMap((lower, row) =>
    SHAPES.map((upper, column) => {
      addBody(world, lower, vec.of(3 * row, 0, 3 * column), { mode: "kinematic" });
      return addBody(world, upper, vec.of(3 * row, 0.55, 3 * column));
    })
  );
  run(world, 0.3);
  dropped.forEach((id, pair) =>
    assertNear(positionOf(world, id).y, 0.5, 0.03, `the height of pair ${pair}`)
  );
});

testEngines(
  "bodies slide over seams without hopping, also from one mesh to the next",
  async (create) => {
    for (const floor of ["meshes", "large box"]) {
      using world = await physicsScene(floor === "meshes" ? 0 : 1000, create);
      for (const x of floor === "meshes" ? [-10, 10] : []) {
        world.addStatic({ shape: terrain(40, 0.5), position: vec.of(x, 0, 0) });
      }
      const bodies = SHAPES.map((shape, i) =>
        addBody(world, shape, vec.of(-7, 0.25, 2 * i - 7), { friction: 0 })
      );
      run(world, 1);

      for (const id of bodies) {
        world.engine.setMotion(id, { linear: vec.of(8, 0, 1), angular: vec.of() });
      }
      run(world, 2, 60, () => {
        bodies.forEach((id, i) =>
          assertNear(positionOf(world, id).y, 0.245, 0.01, `the height of shape ${i} on ${floor}`)
        );
      });
      for (const id of bodies) assertNear(motionOf(world, id).linear.x, 8, 0.05);
    }
  },
);

testEngines("a mesh's true edges still stop and bear a body", async (create) => {
  using world = await physicsScene(0, create);
  world.addStatic({ shape: terrain(40, 0.5, (x) => x === 3 ? 2 : 0) });
  const ball = addBody(world, { kind: "sphere", radius: 0.25 }, vec.of(0, 0.25, 0));
  const plank = addBody(world, box(2, 0.1, 0.5), vec.of(3, 2.06, 4.1));
  world.engine.setMotion(ball, { linear: vec.of(3, 0, 0), angular: vec.of() });

  run(world, 0.4);
  assertNear(positionOf(world, plank).y, 2.05, 0.01);
  run(world, 2, 60, () => assert.ok(positionOf(world, ball).x < 2.6));
});

testEngines("no fast, spinning body passes through a thin wall", async (create) => {
  const random = seededRandom(3);
  const shapes: Shape[] = [...SHAPES, { kind: "sphere", radius: 0.02 }, box(2, 0.05, 0.2)];

  for (const wall of ["box", "mesh", "body"]) {
    using world = await physicsScene(0, create);
    const place = { position: vec.of(5, 0, 0), rotation: tilt(90) };
    if (wall === "body") {
      addBody(world, box(60, 0.01, 60), place.position, {
        mode: "kinematic",
        rotation: place.rotation,
      });
    } else {world.addStatic({
        shape: wall === "box" ? box(60, 0.01, 60) : terrain(30, 2),
        ...place,
      });}

    for (const [i, shape] of shapes.entries()) {
      for (const speed of [8, 15, 30, 60, 100, 300]) {
        const id = addBody(world, shape, vec.of(3 * random(), 0, 0), {
          rotation: tilt(360 * random()),
        });
        world.engine.setMotion(id, {
          linear: vec.of(speed, 0, 0),
          angular: vec.of(0, 10 * random(), 0),
        });
        run(world, 0.3, 60, () => {
          const { x, y, z } = positionOf(world, id);
          assert.ok(
            x < 5 || Math.hypot(y, z) > 25,
            `shape ${i} at ${speed} m/s passed the ${wall}`,
          );
        });
        world.engine.removeBody(id);
      }
    }
  }
});

testEngines("small and thin bodies never work their way through a hilly mesh", async (create) => {
  const random = seededRandom(2);
  for (const shape of [box(2, 0.05, 0.3), box(0.05), box(1, 0.02, 1)]) {
    using world = await physicsScene(0, create);
    world.addStatic({
      shape: terrain(80, 0.7, (x, z) => 0.3 * Math.sin(x * 0.7) * Math.cos(z * 0.9)),
    });
    const bodies = Array.from({ length: 64 }, (_, i) => {
      const position = vec.of(
        i % 8 * 5 - 20 + random(),
        1.5 + 6 * random(),
        (i >> 3) * 5 - 20 + random(),
      );
      const rotation = tilt(180 * random(), vec.normalize(vec.of(random(), random(), random())));
      return addBody(world, shape, position, { rotation });
    });

    run(world, 5);
    assert.deepEqual(bodies.filter((id) => positionOf(world, id).y < -0.31), []);
  }
});

testEngines("a stack of eight crates stands, and a rolling barrel stops", async (create) => {
  using world = await physicsScene(60, create);
  const stack = Array.from(
    { length: 8 },
    (_, i) => addBody(world, box(0.5), vec.of(0, 0.25 + i / 2, 0)),
  );
  const barrel = addBody(world, { kind: "cylinder", radius: 0.3, height: 1 }, vec.of(2, 0.3, 5), {
    rotation: tilt(90),
  });
  world.engine.setMotion(barrel, { linear: vec.of(0, 0, 2), angular: vec.of() });
  run(world, 16);

  assertNear(positionOf(world, stack[7]).y, 3.75, 0.01);
  assert.deepEqual([stack[7], barrel].map((id) => world.engine.isAwake(id)), [false, false]);
});

testEngines("a bouncy ball bounces on an ordinary floor, and comes to rest", async (create) => {
  using world = await physicsScene(60, create);
  const ball = addBody(world, { kind: "sphere", radius: 0.1 }, vec.of(0, 5.1, 0), {
    restitution: 0.7,
  });
  let top = 0;
  run(world, 1.1);
  run(world, 1.2, 60, () => top = Math.max(top, positionOf(world, ball).y));
  assertNear(top - 0.1, 5 * 0.7 ** 2, 0.15);

  run(world, 10);
  assert.equal(world.engine.isAwake(ball), false);
});

testEngines(
  "a sleeping stack wakes when its support is removed, hidden or moved",
  async (create) => {
    for (const change of ["static", "removed", "absent", "placed", "lowered"]) {
      using world = await physicsScene(60, create);
      const { engine } = world;
      const shelf = { shape: box(2, 0.2, 2), position: vec.of(0, 2, 0) };
      const piece = change === "static" ? world.addStatic(shelf) : null;
      const support = addBody(world, shelf.shape, shelf.position, {
        mode: piece ? "absent" : "kinematic",
      });
      const [, upper] = [2.35, 2.85].map((y) => addBody(world, box(0.5), vec.of(0, y, 0)));
      run(world, 4);
      assert.equal(engine.isAwake(upper), false);

      if (piece) world.removeStatic(piece);
      if (change === "removed") engine.removeBody(support);
      if (change === "absent") engine.setMode(support, "absent");
      if (change === "placed") {
        engine.place(support, { ...pose.identity(), position: vec.of(9, 2, 0) });
      }
      if (change === "lowered") {
        engine.moveTo(support, { ...pose.identity(), position: vec.of(0, -0.5, 0) });
      }
      run(world, 2);
      assertNear(positionOf(world, upper).y, 0.75, 0.02, change);
    }
  },
);

testEngines(
  "a kinematic body carries what stands on it, as it rises, slides and turns",
  async (create) => {
    for (const rate of [60, 240]) {
      using world = await physicsScene(0, create);
      const lift = addBody(world, box(6, 0.2, 6), vec.of(0, -0.1, 0), { mode: "kinematic" });
      const crate = addBody(world, box(0.5), vec.of(1, 0.25, 0));
      run(world, 3, rate);

      run(world, 6, rate, (time) => {
        world.engine.moveTo(lift, {
          position: vec.of(0.3 * time, time - 0.1, 0),
          rotation: tilt(10 * time, vec.UP),
        });
      });
      const onLift = pose.toLocal(
        world.engine.pose(lift, pose.identity()),
        positionOf(world, crate),
      );
      assertNear(vec.distance(onLift, vec.of(1, 0.35, 0)), 0, 0.02);
      assertNear(motionOf(world, lift).linear.y, 1, 1e-4);
    }
  },
);

testEngines(
  "a body that becomes dynamic again is awake and still, and has its mass",
  async (create) => {
    using world = await physicsScene(60, create);
    const { engine } = world;
    const crate = addBody(world, box(1), vec.of(0, 5, 0), { mass: 6 });
    run(world, 0.2);

    for (const mode of ["kinematic", "absent"] as const) {
      engine.setMode(crate, mode);
      const held = positionOf(world, crate);
      run(world, 0.2);
      assert.deepEqual(positionOf(world, crate), held);

      engine.setMode(crate, "dynamic");
      assert.deepEqual([engine.isAwake(crate), vec.length(motionOf(world, crate).linear)], [
        true,
        0,
      ]);
      engine.applyImpulse(crate, vec.of(6, 0, 0), vec.add(held, vec.of(0, 0.5, 0)));
      assertNear(motionOf(world, crate).linear.x, 1, 1e-6);
      assertNear(motionOf(world, crate).angular.z, -3, 1e-5);
      run(world, 0.1);
      assertNear(motionOf(world, crate).linear.y, -0.981, 1e-4);
      engine.place(crate, { position: held, rotation: quat.IDENTITY });
    }
  },
);

testEngines("inertia follows the closed forms", async (create) => {
  using world = await physicsScene(0, create);
  const ball = { kind: "sphere", radius: 0.5 } as const;
  const cases: [Shape, number, number][] = [
    [ball, 1, 1],
    [{ kind: "cylinder", radius: 1, height: 3 }, 10, 5],
    [
      {
        kind: "compound",
        children: [-2, 2].map((y) => ({ shape: ball, position: vec.of(0, y, 0) })),
      },
      41,
      1,
    ],
  ];

  for (const [shape, x, y] of cases) {
    const inverse = world.engine.inverseInertia(addBody(world, shape, vec.of()), vec.of());
    assertNear(vec.distance(inverse, vec.of(1 / x, 1 / y, 1 / x)), 0, 1e-9);
  }
});

testEngines("a body passes through the layers that its mask leaves out", async (create) => {
  using world = await physicsScene(60, create);
  world.addStatic({ shape: box(9, 0.1, 9), position: vec.of(0, 2, 0), layer: 2 });
  const ghost = addBody(world, box(0.2), vec.of(0, 9, 0), { mask: 1 });
  const solid = addBody(world, box(0.2), vec.of(2, 9, 0));
  run(world, 3);

  assertNear(positionOf(world, ghost).y, 0.1, 0.01);
  assertNear(positionOf(world, solid).y, 2.15, 0.01);
});

testEngines("a landing is one impact, and resting is none", async (create) => {
  using world = await physicsScene(0, create);
  const floor = world.addStatic({ shape: box(20, 1, 20), position: vec.of(0, -0.5, 0) });
  const crate = addBody(world, box(0.5), vec.of(0, 2.25, 0), { mass: 100 });
  const impacts: ReturnType<typeof world.engine.impacts> = [];
  run(world, 4, 60, () => impacts.push(...world.engine.impacts(5)));

  assert.deepEqual(impacts.map((impact) => [impact.subject, impact.body, impact.static]), [[
    crate,
    null,
    floor,
  ]]);
  assertNear(impacts[0].impulse, 100 * Math.sqrt(2 * 9.81 * 2), 40);
  assertNear(impacts[0].normal.y, 1, 1e-6);
});
