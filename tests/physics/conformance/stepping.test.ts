// What ropes and joints count on from one step of an engine, and from its sleep.

import assert from "node:assert/strict";
import { pose, quat, seededRandom, vec } from "../../../common/mod.ts";
import { stillness } from "../../../physics/motion.ts";
import { testEngines } from "../engines.ts";
import { addBody, assertNear, box, physicsScene, positionOf, terrain, tilt } from "../scene.ts";
import { anyDirection, anyThing, anyTurn, spread } from "./things.ts";

const GRAVITY = vec.of(0, -9.81, 0), UNDAMPED = { damping: { linear: 0, angular: 0 } };

function run({ engine }, seconds, each = () => {}) {
  for (let step = 0; step < Math.round(60 * seconds); step++) {
    each();
    engine.step(1 / 60);
  }
}

testEngines("a free body moves by semi-implicit Euler, and keeps its spin", async (create) => {
  const random = seededRandom(1);
  using world = await physicsScene(0, create);
  const { engine } = world;
  // A pile and a fast top, for which an engine may take substeps.
  world.addStatic({ shape: box(9, 1, 9), position: vec.of(50, -0.5, 0) });
  const pile = [1, 300].map((mass, i) => addBody(world, box(1), vec.of(50, 0.5 + i, 0), { mass }));
  const top = addBody(world, box(0.1), vec.of(53, 0.05, 0));

  for (let round = 0; round < 200; round++) {
    const seconds = 1 / [60, 240, 960, spread(random, 60, 960)][round % 4];
    const { shape } = anyThing(random, spread(random, 0.05, 3)), rotation = anyTurn(random);
    const body = addBody(world, shape, vec.of(), { rotation, ...UNDAMPED });
    const linear = vec.scale(anyDirection(random), spread(random, 0.01, 900));
    const angular = vec.scale(anyDirection(random), spread(random, 0.01, 45));
    engine.setMotion(body, { linear, angular });
    engine.setMotion(top, { linear: vec.of(), angular: vec.of(0, round % 3 === 0 ? 80 : 0, 0) });
    engine.setAwake(pile[0], true);

    engine.step(seconds);

    const velocity = vec.addScaled(linear, GRAVITY, seconds),
      slack = 1e-6 * (1 + vec.length(linear));
    const now = engine.pose(body, pose.identity()), motion = engine.motion(body, stillness());
    const turn = quat.fromAxisAngle(vec.normalize(angular), vec.length(angular) * seconds);
    const missed = quat.multiply(now.rotation, quat.invert(quat.multiply(turn, rotation)));
    const errors = {
      velocity: vec.distance(motion.linear, velocity) / slack,
      position: vec.distance(now.position, vec.scale(velocity, seconds)) / (slack * seconds),
      spin: vec.distance(motion.angular, angular) / 1e-3,
      rotation: 2 * vec.length(missed) / 5e-5,
    };
    for (const [name, error] of Object.entries(errors)) {
      assert.ok(error < 1, `in round ${round}, its ${name} is off by ${error} tolerances`);
    }
    engine.removeBody(body);
  }
});

testEngines(
  "a small ball rolls at 90 rad/s, and a blow meanwhile is heard once",
  async (create) => {
    using world = await physicsScene(60, create);
    const { engine } = world, impacts = [];
    const ball = addBody(world, { kind: "sphere", radius: 0.1 }, vec.of(-9, 0.1, 0), UNDAMPED);
    const crates = Array.from(
      { length: 8 },
      (_, i) => addBody(world, box(0.5), vec.of(i, 1 + i / 9, 5)),
    );
    engine.setMotion(ball, { linear: vec.of(9, 0, 0), angular: vec.of(0, 0, -90) });

    run(world, 1, () => impacts.push(...engine.impacts(20)));

    // Rolling resistance takes 0.2 m/s.
    assertNear(engine.motion(ball, stillness()).linear.x, 8.8, 0.1, "its speed");
    assert.deepEqual(impacts.map(({ subject }) => subject), crates);
  },
);

testEngines("a blow is never more than the momentum that it takes", async (create) => {
  const random = seededRandom(2), mass = 100;
  for (let round = 0; round < 60; round++) {
    using world = await physicsScene(60, create);
    const { engine } = world, shape = box(1.5, 1.2, 0.65);
    if (round % 2) addBody(world, box(6, 0.5, 6), vec.of(0, 0.25, 0), { mass: 1000 });
    const crate = addBody(world, shape, vec.of(0, spread(random, 2, 7), 0), { mass, ...UNDAMPED });
    engine.setMotion(crate, { linear: vec.of(), angular: vec.scale(anyDirection(random), 0.2) });

    const fall = () => -engine.motion(crate, stillness()).linear.y;
    const blows = () => engine.impacts(0).filter(({ subject }) => subject === crate);
    let before;
    do {
      before = fall();
      engine.step(1 / 60);
    } while (blows().length === 0);

    const taken = mass * (before + 9.81 / 60 - fall()), [{ impulse }] = blows();
    assert.ok(impulse < 1.25 * taken, `round ${round}: ${impulse} N·s for ${taken}`);
  }
});

testEngines("a crate that creeps stays awake, and one that is leant on sleeps", async (create) => {
  for (const speed of [0.07, 0.1, 0.3]) {
    using world = await physicsScene(60, create);
    const { engine } = world;
    const sliding = addBody(world, box(0.5), vec.of(0, 0.25, 0), { friction: 0 });
    const leantOn = addBody(world, box(0.5), vec.of(0, 0.25, 3));
    engine.setMotion(sliding, { linear: vec.of(speed, 0, 0), angular: vec.of() });

    run(world, 6, () => engine.lean(leantOn, vec.of(0.3, -5, 0), vec.of(0.1, 0.5, 3)));

    assertNear(positionOf(world, sliding).x, 6 * speed, 0.01);
    assert.equal(engine.isAwake(leantOn), false);
    assertNear(positionOf(world, leantOn).x, 0, 0.002);
  }
});

testEngines("what is put to sleep stays so, in the air too, until it is struck", async (create) => {
  for (const wait of [0.1, 3]) {
    using world = await physicsScene(60, create);
    const { engine } = world;
    const stack = [0.25, 0.75, 1.25].map((y) => addBody(world, box(0.5), vec.of(0, y, 0)));
    const hung = addBody(world, box(0.5), vec.of(5, 3, 0));
    for (const id of [...stack, hung]) engine.setAwake(id, false);

    run(world, wait, () => assert.deepEqual(engine.awakeBodies(), []));
    addBody(world, box(0.4), vec.of(5, 3.5, 0));
    addBody(world, box(0.4), vec.of(0, 1.75, 0));
    run(world, 0.3);
    assert.ok([...stack, hung].every((id) => engine.isAwake(id)));

    run(world, 2);
    assertNear(positionOf(world, hung).y, 0.25, 0.01);
    assertNear(positionOf(world, stack[2]).y, 1.25, 0.01);
  }
});

testEngines("a body that is put to sleep under an awake one goes on bearing it", async (create) => {
  using world = await physicsScene(60, create);
  const [lower, upper] = [0.25, 0.75].map((y) => addBody(world, box(0.5), vec.of(0, y, 0)));

  run(world, 0.2);
  world.engine.setAwake(lower, false);
  run(world, 2, () => world.engine.setAwake(upper, true));

  assertNear(positionOf(world, upper).y, 0.75, 0.01);
});

testEngines(
  "a sleeper is not woken by what slides past, or by a lift that waits",
  async (create) => {
    using world = await physicsScene(400, create);
    const { engine } = world, waiting = { ...pose.identity(), position: vec.of(0, 2, 9) };
    const lift = addBody(world, box(2, 0.2, 2), waiting.position, { mode: "kinematic" });
    const sleepers = [vec.of(1, 0.25, 1), vec.of(0, 2.35, 9)].map((at) =>
      addBody(world, box(0.5), at)
    );
    run(world, 4, () => engine.moveTo(lift, waiting));

    for (let lane = 0; lane < 20; lane++) {
      const puck = addBody(world, box(0.5), vec.of(0, 0.25, -9 * lane), { friction: 0 });
      engine.setMotion(puck, { linear: vec.of(40, 0, 0), angular: vec.of() });
    }
    run(world, 4, () => {
      engine.moveTo(lift, waiting);
      assert.deepEqual(sleepers.filter((id) => engine.isAwake(id)), []);
    });
  },
);

testEngines("a ball and a barrel roll down a slope as their inertia says", async (create) => {
  for (const [radius, degrees] of [[0.1, 10], [0.1, 25], [0.4, 25], [1, 15]]) {
    using world = await physicsScene(0, create);
    const rotation = tilt(degrees), angle = degrees * Math.PI / 180;
    world.addStatic({ shape: terrain(10, 5), rotation });
    const rollers = [
      [{ kind: "sphere", radius }, 2 / 5],
      [{ kind: "cylinder", radius, height: 2 * radius }, 1 / 2],
    ].map(([shape, inertia], lane) => {
      const start = quat.rotate(rotation, vec.of(10, radius, 3 * lane + 1));
      const options = { rotation: tilt(90, vec.of(1, 0, 0)), ...UNDAMPED };
      return { id: addBody(world, shape, start, options), start, inertia };
    });

    run(world, 2);

    for (const { id, start, inertia } of rollers) {
      // 0.03 is the rolling resistance.
      const expected = 2 * 9.81 * (Math.sin(angle) - 0.03 * Math.cos(angle)) / (1 + inertia);
      const gone = vec.distance(positionOf(world, id), start);
      assertNear(gone, expected, 0.04 * expected, `the roll at ${radius} m and ${degrees}°`);
    }
  }
});

testEngines(
  "what slides or rolls fast covers the ground, and leaves a ledge level",
  async (create) => {
    for (const speed of [4, 12]) {
      using world = await physicsScene(0, create);
      world.addStatic({ shape: terrain(40, 0.5) });
      const shapes = [box(0.3), { kind: "cylinder", radius: 0.2, height: 0.3 }, {
        kind: "sphere",
        radius: 0.15,
      }];
      const bodies = shapes.map((shape, lane) => {
        const id = addBody(world, shape, vec.of(10 - speed, 0.15, lane), { friction: 0 });
        const spin = shape.kind === "sphere" ? -speed / 0.15 : 0;
        world.engine.setMotion(id, { linear: vec.of(speed, 0, 0), angular: vec.of(0, 0, spin) });
        return id;
      });

      run(world, 1.5);

      for (const id of bodies) assertNear(positionOf(world, id).x, 10 + speed / 2, 0.03 * speed);
      assertNear(positionOf(world, bodies[2]).y, 0.15 - 9.81 / 8, 0.2, "the ball's height");
    }
  },
);
