// Locked axes, damping and the centre of mass, in a room.

import assert from "node:assert/strict";
import * as kit from "../../../mod.ts";
import { pose, quat, seededRandom, vec } from "../../../common/mod.ts";
import { assertNear, at, box, scene } from "../../scene.ts";
import { testEngines } from "../engines.ts";
import { terrain } from "../scene.ts";
import { anyDirection, anyThing, between, seedsOf, spread } from "./things.ts";

const FLAT = { position: ["z"], rotation: ["x", "y"] };

testEngines("locked bodies keep to their plane, whatever pushes and pulls", async (engine) => {
  for (const seed of seedsOf(4)) {
    const random = seededRandom(seed);
    const hills = terrain(40, 1, (x, z) => 0.5 * Math.sin(x) + 0.4 * z);
    using game = await scene({
      engine,
      clients: 0,
      floor: false,
      features: [kit.ropes()],
      level: (physics) => physics.addStatic({ shape: hills }),
    });
    const { bodies, ropes } = game.host;
    const things = Array.from({ length: 6 }, (_, i) => {
      const position = at(between(random, -2, 2), 3 + 2 * i, between(random, -0.1, 0.1));
      const { shape } = anyThing(random, spread(random, 0.2, 1.2));
      const velocity = vec.scale(anyDirection(random), 10);
      return { id: bodies.spawn({ shape, position, velocity, locked: FLAT }), z: position.z };
    });
    ropes.spawn({
      from: at(0, 12, 3),
      to: { body: things[3].id, point: at(0.1, 0, 0.1) },
      length: 6,
    });

    game.run(5, () => {
      for (const { id, z } of things) {
        const now = bodies.pose(id);
        if (!now) continue;
        assertNear(now.position.z, z, 0.005);
        assertNear(Math.hypot(now.rotation.x, now.rotation.y), 0, 0.002);
        if (random() > 0.02) continue;
        const point = vec.add(now.position, anyDirection(random));
        bodies.applyImpulse(id, vec.scale(anyDirection(random), 5), point);
      }
    });
  }
});

testEngines("a rope that pulls across a lock reads the tension of statics", async (engine) => {
  for (const aside of [1, 3]) {
    using game = await scene({ engine, clients: 0, features: [kit.ropes()] });
    const { bodies, ropes } = game.host, length = Math.hypot(aside, 4);
    const locked = { position: ["x", "z"], rotation: ["x", "y", "z"] };
    const lift = bodies.spawn({ shape: box(1), mass: 200, position: at(0, 6), locked });
    const rope = ropes.spawn({ from: at(aside, 10), to: { body: lift }, length });
    game.run(3);

    assertNear(bodies.pose(lift).position, at(0, 6), 0.03);
    assertNear(ropes.tension(rope), 200 * 9.81 * length / 4, 0.03 * 200 * 9.81);
  }
});

testEngines("damping slows each velocity as it says", async (engine) => {
  const random = seededRandom(1);
  using game = await scene({ engine, clients: 0, floor: false, features: [kit.bodies()] });
  const room = game.host.bodies;
  const balls = Array.from({ length: 8 }, (_, i) => {
    const damping = { linear: spread(random, 0.05, 10), angular: spread(random, 0.05, 10) };
    const id = room.spawn({
      shape: { kind: "sphere", radius: 0.5 },
      position: at(0, 0, 3 * i),
      damping,
    });
    room.setMotion(id, { linear: at(10), angular: at(0, 10, 0) });
    return { id, damping };
  });
  game.run(0.5);

  for (const { id, damping } of balls) {
    const { linear, angular } = room.motion(id);
    assertNear(linear.x, 10 * Math.exp(-0.5 * damping.linear), 0.2);
    assertNear(angular.y, 10 * Math.exp(-0.5 * damping.angular), 0.2);
  }
});

testEngines("a body turns, hangs and tips about its centre of mass", async (engine) => {
  for (const seed of seedsOf(4)) {
    const random = seededRandom(seed),
      centreOfMass = vec.scale(anyDirection(random), between(random, 0.15, 0.45));
    using game = await scene({ engine, clients: 1, features: [kit.ropes(), kit.joints()] });
    const { bodies, ropes } = game.host;
    const spawn = (position, more = {}) =>
      bodies.spawn({ shape: box(1), position, centreOfMass, ...more });
    const centreOf = (body, room = game.host) => pose.toWorld(room.bodies.pose(body), centreOfMass);

    const damping = { linear: 2, angular: 2 }, corner = at(0.5, 0.5, 0.5);
    const hung = spawn(at(10, 10), { damping }), pinned = spawn(at(20, 10), { damping });
    ropes.spawn({ from: at(10.5, 12.5, 0.5), to: { body: hung, point: corner }, length: 2 });
    game.host.joints.spawn({ kind: "ball", body: pinned, point: at(20.5, 10.5, 0.5) });

    // Each plank has its middle on the other side of a shelf's edge from its weight.
    bodies.spawn({ shape: box(4, 2, 8), position: at(-12, 1), kinematic: true });
    const [staying, falling] = [-1, 1].map((side) =>
      spawn(at(-10 - 0.3 * side, 2.05, side), {
        shape: box(2, 0.1, 0.5),
        centreOfMass: at(0.6 * side),
      })
    );

    const spinning = spawn(at(0, 30)), start = centreOf(spinning);
    bodies.applyImpulse(spinning, at(20), vec.add(start, at(0, 0.5, 0)));
    bodies.applyImpulse(spinning, at(-20));
    game.run(1.5, () => assertNear({ ...centreOf(spinning), y: start.y }, start, 0.01));
    assert.ok(vec.length(bodies.motion(spinning).angular) > 1);

    game.run(12);
    for (const room of game.rooms) {
      assertNear({ ...centreOf(hung, room), y: 0 }, at(10.5, 0, 0.5), 0.03);
      assertNear({ ...centreOf(pinned, room), y: 0 }, at(20.5, 0, 0.5), 0.03);
      assertNear(room.bodies.pose(staying).position.y, 2.05, 0.01);
      assert.ok(room.bodies.pose(falling).position.y < 1.5);
    }
  }
});

testEngines("a body's motion is that of its origin, on every peer", async (engine) => {
  using game = await scene({ engine, clients: 1, floor: false, features: [kit.bodies()] });
  const locked = { position: ["x", "y", "z"] }, damping = { angular: 0 };
  const wheel = game.host.bodies.spawn({
    shape: box(1),
    position: at(),
    centreOfMass: at(2),
    locked,
    damping,
  });
  game.host.bodies.setMotion(wheel, { angular: at(0, 1, 0) });
  game.run(1);

  for (const room of game.rooms) {
    const { rotation } = room.bodies.pose(wheel);
    assertNear(room.bodies.motion(wheel).linear, quat.rotate(rotation, at(0, 0, 2)), 0.25);
  }
});

testEngines("a new host keeps a body's locks, damping and centre of mass", async (engine) => {
  using game = await scene({ engine, clients: 1, features: [kit.bodies()] });
  const [next] = game.clients, centreOfMass = at(0.25, 0, 0), damping = { linear: 5, angular: 1 };
  const locked = { position: ["z", "x"] };
  const feather = game.host.bodies.spawn({
    shape: box(1),
    position: at(0, 60),
    centreOfMass,
    damping,
    locked,
  });
  game.run(1);
  game.host.close();
  game.run(3);

  assert.ok(next.isHost);
  next.bodies.applyImpulse(feather, at(50, 0, 50));
  game.run(1);
  assertNear(next.bodies.motion(feather).linear, at(0, -9.81 / 5), 0.1);
  assert.deepEqual(next.bodies.get(feather).locked, { position: ["x", "z"], rotation: [] });
  assertNear(next.bodies.get(feather).centreOfMass, centreOfMass, 0);
});

Deno.test("a bad lock, damping or centre of mass is refused by name", async () => {
  using game = await scene({ clients: 0, features: [kit.bodies()] });
  const cases = [
    [{ locked: { position: ["w"] } }, /locked\.position\[0\]/],
    [{ locked: { position: "z" } }, /locked\.position/],
    [{ locked: { turning: [] } }, /locked has no key "turning"/],
    [{ damping: 0.5 }, /damping must be an object/],
    [{ damping: { linear: -1 } }, /damping\.linear/],
    [{ centreOfMass: at(NaN) }, /centreOfMass/],
  ];
  for (const [options, message] of cases) {
    const spawn = () => game.host.bodies.spawn({ shape: box(1), position: at(), ...options });
    assert.throws(spawn, { code: "invalid-value", message });
  }
  assert.deepEqual([...game.host.bodies.ids()], []);
});
