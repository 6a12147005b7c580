import assert from "node:assert/strict";
import { type CharacterState, moveCapsule } from "../../bridge/bridges/character/step.ts";
import { quat, vec } from "../../common/mod.ts";
import type { PhysicsWorld } from "../../physics/mod.ts";
import { addBody, assertNear, box, physicsScene, terrain, tilt } from "../physics/scene.ts";
import { EAST, Walker, WEST } from "./character_step_walker.ts";

const highest = (states: CharacterState[]) => Math.max(...states.map(({ position }) => position.y));
const staysGrounded = (states: CharacterState[]) => states.every(({ grounded }) => grounded);

/** A block on the floor, 20 m wide, from `x` eastward. */
function block(world: PhysicsWorld, x: number, height: number, length = 20) {
  world.addStatic({
    shape: box(length, height, 20),
    position: vec.of(x + length / 2, height / 2, 0),
  });
}

/** A slope that rises eastward from x = 2. */
function ramp(world: PhysicsWorld, degrees: number, kind: "box" | "mesh") {
  const rotation = tilt(degrees);
  const offset = quat.rotate(rotation, vec.of(0, kind === "box" ? -0.5 : 0, 0));
  const shape = kind === "box" ? box(60, 1, 60) : terrain(60, 1);
  world.addStatic({ shape, rotation, position: vec.add(vec.of(2, 0, 0), offset) });
}

function assertStill(walker: Walker, input = {}) {
  const before = walker.state;
  for (const state of walker.run(30, input)) assert.deepEqual(state, before);
}

Deno.test("steady speed is the setting times the speed factor", async () => {
  using world = await physicsScene(1000);
  const paces = [[{}, 4.5], [{ sprint: true }, 7], [{ crouch: true, sprint: true }, 2.2], [{
    speedFactor: 0.4,
  }, 1.8]] as const;

  for (const [input, speed] of paces) {
    const walker = new Walker(world, vec.of(400, 0, -300));
    walker.run(30, { move: { x: 0.6, z: 0.8 }, ...input });
    const from = walker.position;
    walker.run(60, { move: { x: 0.6, z: 0.8 }, ...input });

    assertNear(vec.distance(walker.position, from), speed, 0.005);
    assertNear(vec.length(walker.last.state.velocity), speed, 1e-12);
    assert.equal(walker.position.y, 0);
  }
});

Deno.test("a speed factor of zero brings a runner to a stop", async () => {
  using world = await physicsScene();
  const walker = new Walker(world);
  walker.run(30, EAST);
  walker.run(10, { ...EAST, speedFactor: 0 });
  assertStill(walker, { ...EAST, speedFactor: 0 });
});

Deno.test("a standing character does not change, on a floor, a slope or an edge", async () => {
  using world = await physicsScene();
  ramp(world, 44, "mesh");
  block(world, -25, 2);

  for (const start of [vec.of(), vec.of(5, 4, 0.3), vec.of(-4.8, 2.2, 0)]) {
    const walker = new Walker(world, start);
    walker.run(60);
    assert.equal(walker.state.grounded, true);
    assertNear(walker.position.x, start.x, 0.001);
    assertStill(walker);
  }
});

Deno.test("a jump reaches its height, and there is no second one in the air", async () => {
  using world = await physicsScene();
  const walker = new Walker(world);
  const flight = [...walker.run(3, { jump: true }), ...walker.run(70)];

  assertNear(highest(flight), 1.1, 0.005);
  assert.deepEqual([walker.position.y, walker.state.grounded], [0, true]);
});

Deno.test("a jump works just after an edge, and not later", async () => {
  using world = await physicsScene(4);
  for (const [late, jumps] of [[5, true], [6, false]] as const) {
    const walker = new Walker(world);
    while (walker.state.grounded) walker.run(1, EAST);
    assert.ok(walker.position.y > -0.11, "it is not dragged round the brink");

    walker.run(late, EAST);
    walker.run(1, { jump: true });
    assert.equal(walker.state.velocity.y > 4, jumps);
  }
});

Deno.test("a jump pressed just before landing is kept, and an earlier one is not", async () => {
  using world = await physicsScene();
  for (const [height, jumps] of [[0.3, true], [1.2, false]] as const) {
    const walker = new Walker(world, vec.of(0, 2, 0));
    while (walker.position.y > height) walker.run(1);
    walker.run(1, { jump: true });
    assert.equal(walker.run(20).some(({ velocity }) => velocity.y > 4), jumps);
  }
});

Deno.test("a ceiling ends a jump, and a beam keeps a character crouched", async () => {
  using world = await physicsScene();
  world.addStatic({ shape: box(2, 0.2, 20), position: vec.of(3, 1.3, 0) });
  const walker = new Walker(world);

  walker.run(60, EAST);
  assertNear(walker.position.x, 1.65, 0.005);

  walker.run(35, { ...EAST, crouch: true });
  assertNear(highest([...walker.run(1, { jump: true }), ...walker.run(30)]), 0.1, 0.005);
  assert.equal(walker.state.crouched, true);

  walker.run(60, EAST);
  assert.equal(walker.state.crouched, false);
});

Deno.test("speed from a ride is kept in the air, and can be turned but not added to", async () => {
  using world = await physicsScene(0);
  for (const input of [{}, EAST, { move: { x: 0, z: 1 } }]) {
    const walker = new Walker(world);
    walker.state.velocity = vec.of(15, 0, 0);
    walker.run(30, input);

    const { x, z } = walker.state.velocity;
    assertNear(Math.hypot(x, z), 15, 0.01);
    assert.equal(z > 5, "move" in input && input.move.z === 1);
  }
});

Deno.test("an upward push takes a character off the ground", async () => {
  using world = await physicsScene();
  const walker = new Walker(world);
  walker.state.velocity = vec.of(0, 3, 0);
  assertNear(highest(walker.run(60)), 0.459, 0.005);
});

Deno.test("it slides along a wall at the speed that is left", async () => {
  for (const shape of [box(60, 0.01, 60), terrain(60, 1)]) {
    using world = await physicsScene();
    world.addStatic({ shape, position: vec.of(1, 0, 0), rotation: tilt(90) });
    const walker = new Walker(world);
    walker.run(60, { move: { x: 0.6, z: 0.8 } });

    const { x } = walker.position;
    for (const { position, velocity } of walker.run(120, { move: { x: 0.6, z: 0.8 } })) {
      assert.deepEqual([position.x, position.y], [x, 0]);
      assertNear(velocity.z, 3.6, 0.005);
    }
  }
});

Deno.test("it comes to rest in a corner of any angle", async () => {
  for (const half of [10, 30, 45, 75]) {
    using world = await physicsScene();
    for (const side of [half, -half]) {
      world.addStatic({
        shape: box(40, 6, 0.1),
        position: vec.of(5, 0, 0),
        rotation: tilt(side, vec.UP),
      });
    }
    const walker = new Walker(world, vec.of(0, 0, 0.2));
    walker.run(180, EAST);
    assertStill(walker, EAST);
    assert.ok(walker.depth < 0.003);
  }
});

Deno.test("it walks up a step of 0.35 m at any pace, and not one of 0.4 m", async () => {
  for (const height of [0.05, 0.2, 0.35, 0.4]) {
    using world = await physicsScene();
    block(world, 0.5, height);
    for (const input of [{ sprint: true }, { speedFactor: 0.1 }, { move: { x: 0.3, z: 0.4 } }]) {
      const walker = new Walker(world);
      assert.ok(staysGrounded(walker.run(150, { ...EAST, ...input })));
      assertNear(
        walker.position.y,
        height > 0.35 ? 0 : height,
        0.001,
        `the height after ${height} m`,
      );
    }
  }
});

Deno.test("it walks over a pipe and a bevelled kerb", async () => {
  for (const radius of [0.05, 0.1, 0.16]) {
    using world = await physicsScene();
    const pipe = { kind: "cylinder", radius, height: 10 } as const;
    world.addStatic({
      shape: pipe,
      position: vec.of(1, radius, 0),
      rotation: tilt(90, vec.of(1, 0, 0)),
    });
    const points = [-5, 5].flatMap((
      z,
    ) => [vec.of(3, 0, z), vec.of(3.15, 0.3, z), vec.of(20, 0.3, z), vec.of(20, 0, z)]);
    world.addStatic({ shape: { kind: "hull", points } });

    const walker = new Walker(world);
    walker.run(240, { ...EAST, speedFactor: 0.3 });
    assertNear(walker.position.x, 5.3, 0.1);
  }
});

Deno.test("it takes stairs up and down without leaving them or slowing", async () => {
  for (const [rise, tread] of [[0.18, 0.28], [0.3, 0.3], [0.35, 0.5]]) {
    using world = await physicsScene();
    for (let step = 0; step < 10; step++) block(world, 2 + step * tread, (step + 1) * rise);

    for (const sprint of [false, true]) {
      const walker = new Walker(world);
      assert.ok(staysGrounded(walker.run(120, { ...EAST, sprint })), `up ${rise}`);
      assertNear(walker.position.y, 10 * rise, 0.001);
      assertNear(walker.position.x, sprint ? 13.5 : 8.8, 0.15);

      assert.ok(staysGrounded(walker.run(140, { ...WEST, sprint })), `down ${rise}`);
      assert.equal(walker.position.y, 0);
    }
  }
});

Deno.test("it climbs a slope of 45 degrees, and sticks to it on the way down", async () => {
  for (const kind of ["box", "mesh"] as const) {
    using world = await physicsScene();
    ramp(world, 45, kind);
    const walker = new Walker(world);

    assert.ok(staysGrounded(walker.run(120, EAST)));
    assertNear(walker.position.y, 6.95, 0.1);
    assert.ok(staysGrounded(walker.run(120, { ...WEST, sprint: true })));
    assert.equal(walker.position.y, 0);
  }
});

Deno.test("a steeper slope cannot be walked up, jumped up or clung to", async () => {
  for (const [degrees, kind] of [[46, "box"], [47, "mesh"], [60, "mesh"], [80, "box"]] as const) {
    using world = await physicsScene();
    ramp(world, degrees, kind);
    const walker = new Walker(world);

    assert.ok(highest(walker.run(90, EAST)) < 0.005, `${degrees} degrees`);
    assertStill(walker, EAST);
    assert.ok(highest(walker.run(300, { ...EAST, sprint: true, jump: true })) < 1.15);

    const faller = new Walker(world, vec.of(2 + 3 / Math.tan(degrees * Math.PI / 180), 5, 0));
    faller.run(150, EAST);
    assert.ok(faller.position.y < 0.005);
  }
});

Deno.test("it can stand in, walk along and jump out of a steep gully", async () => {
  using world = await physicsScene(0);
  world.addStatic({ shape: terrain(40, 1, (x) => 2 * Math.abs(x)) });
  const walker = new Walker(world, vec.of(0.5, 3, 0));

  walker.run(90);
  assert.equal(walker.state.grounded, true);
  assertStill(walker);
  assert.ok(staysGrounded(walker.run(60, { move: { x: 0, z: 1 } })));
  assertNear(walker.position.z, 4.3, 0.1);

  const { y } = walker.position;
  assertNear(highest(walker.run(40, { jump: true })) - y, 1.1, 0.01);
});

Deno.test("it crosses the seams of a mesh without a bump", async () => {
  using world = await physicsScene(0);
  world.addStatic({ shape: terrain(100, 0.3) });
  const walker = new Walker(world);
  walker.run(10, { move: { x: 0.8, z: 0.6 } });

  const { velocity } = walker.state;
  for (const state of walker.run(150, { move: { x: 0.8, z: 0.6 } })) {
    assert.deepEqual([state.position.y, state.velocity, state.grounded], [0, velocity, true]);
  }
});

Deno.test("it crosses a bridge of uneven planks with gaps, and knows which it is on", async () => {
  using world = await physicsScene(0);
  const planks = Array.from(
    { length: 30 },
    (_, i) =>
      addBody(world, box(0.3, 0.05, 2), vec.of(0.4 * i, -0.025 + i % 3 * 0.02, 0), {
        mode: "kinematic",
        rotation: tilt(i % 2 * 6),
      }),
  );
  const walker = new Walker(world);

  assert.ok(staysGrounded(walker.run(120, EAST)));
  assertNear(walker.position.x, 8.81, 0.01);
  assert.equal(walker.last.ground, planks[22]);
});

Deno.test("walking into a body reports a push at walking speed", async () => {
  using world = await physicsScene();
  const crate = addBody(world, box(1), vec.of(2, 0.5, 0));
  const walker = new Walker(world);
  walker.run(60, EAST);

  assert.equal(walker.last.pushes.length, 1);
  const [{ body, point, direction, speed }] = walker.last.pushes;
  assert.deepEqual([body, direction, speed], [crate, vec.of(1, 0, 0), 4.5]);
  assertNear(point.x, 1.5, 1e-6);
});

Deno.test("a lift that rises into a character lifts it", async () => {
  using world = await physicsScene();
  const lift = addBody(world, box(3, 0.2, 3), vec.of(0, -0.2, 0), { mode: "kinematic" });
  const walker = new Walker(world);

  for (let tick = 1; tick <= 60; tick++) {
    world.engine.place(lift, {
      position: vec.of(0, tick * 0.05 - 0.2, 0),
      rotation: quat.IDENTITY,
    });
    assert.ok(staysGrounded(walker.run(1)));
  }
  assertNear(walker.position.y, 2.9, 0.001);
  assert.deepEqual([walker.position.x, walker.last.ground], [0, lift]);
});

Deno.test("a crate that lands on a character pushes it aside, never through the floor or a wall", async () => {
  using world = await physicsScene(0);
  world.addStatic({ shape: terrain(20, 1) });
  world.addStatic({ shape: terrain(20, 1), position: vec.of(0.4, 0, 0), rotation: tilt(90) });
  addBody(world, box(1.2), vec.of(-0.25, 4, 0));
  const walker = new Walker(world);

  for (let tick = 0; tick < 120; tick++) {
    world.engine.step(1 / 60);
    walker.run(1);
    assert.ok(walker.position.y > -0.003 && walker.position.x < 0.053);
  }
  assert.ok(walker.depth < 0.003);
});

Deno.test("a character spawned half in the ground comes up", async () => {
  for (const shape of [box(20, 0.02, 20), terrain(20, 1)]) {
    using world = await physicsScene(0);
    world.addStatic({ shape });
    const walker = new Walker(world, vec.of(1, -0.6, 0.05));
    assertNear(walker.position.y, 0, 0.011);
    assertNear(vec.distance(walker.position, vec.of(1, walker.position.y, 0.05)), 0, 0.001);
  }
});

Deno.test("no speed takes it through a thin wall or floor", async () => {
  using world = await physicsScene(0);
  world.addStatic({ shape: terrain(2, 50) });
  world.addStatic({ shape: box(0.01, 100, 100), position: vec.of(5, 0, 0) });
  const walker = new Walker(world, vec.of(0, 20, 0));
  walker.state.velocity = vec.of(500, -500, 0);
  walker.run(60);

  assertNear(walker.position.x, 4.645, 0.003);
  assert.equal(walker.position.y, 0);
});

Deno.test("moveCapsule reaches a clear target exactly, and slides along what is in the way", async () => {
  using world = await physicsScene();
  block(world, 2, 5);
  const { settings } = new Walker(world);

  assert.deepEqual(
    moveCapsule(vec.of(0.1, 0, 0), vec.of(0.3, 2, 3), world, settings, false),
    vec.of(0.3, 2, 3),
  );
  const reached = moveCapsule(vec.of(0, 1, 0), vec.of(4, -1, 3), world, settings, false);
  assertNear(vec.distance(reached, vec.of(1.65, 0, 3)), 0, 1e-6);
});
