// What a contact does to a body, against the closed forms.

import assert from "node:assert/strict";
import * as kit from "../../../mod.ts";
import { seededRandom, vec } from "../../../common/mod.ts";
import { assertNear, at, box, scene } from "../../scene.ts";
import { testEngines } from "../engines.ts";
import { terrain, tilt } from "../scene.ts";
import { between, seedsOf, spread } from "./things.ts";

const ball = (radius) => ({ kind: "sphere", radius });
const alone = (engine, more) => scene({ engine, clients: 0, features: [kit.bodies()], ...more });

testEngines("friction is the same under every set of locks", async (engine) => {
  const random = seededRandom(1);
  using game = await alone(engine, {
    floor: false,
    level: (physics) =>
      physics.addStatic({ shape: box(80, 1, 80), position: at(0, -0.5), friction: 1 }),
  });
  const { bodies } = game.host, things = [];
  const rotations = ["", "x", "y", "z", "xy", "xz", "yz", "xyz"];
  for (const [along, across] of ["xz", "zx"]) {
    for (const rotation of rotations) {
      for (const isBall of [false, true]) {
        const speed = between(random, 2, 3), friction = between(random, 0.3, 0.6);
        const start = at(things.length % 6 * 6 - 15, 0.25, Math.floor(things.length / 6) * 6 - 15);
        const id = bodies.spawn({
          shape: isBall ? ball(0.25) : box(1, 0.5, 1),
          mass: spread(random, 0.1, 1000),
          position: at(0, 5),
          friction,
          damping: { linear: 0, angular: 0 },
          locked: { position: [across], rotation: [...rotation] },
        });
        bodies.teleport(id, { position: start });
        bodies.setMotion(id, { linear: { ...vec.ZERO, [along]: speed } });
        const rolls = isBall && !rotation.includes(across);
        things.push({ id, start, along, across, speed, friction, rolls });
      }
    }
  }
  game.run(1.2);

  for (const { id, start, along, across, speed, friction, rolls } of things) {
    const gone = vec.subtract(bodies.pose(id).position, start);
    const { linear, angular } = bodies.motion(id);
    assertNear(gone[across], 0, 0.001);
    if (rolls) assertNear(0.25 * vec.length(angular), linear[along], 0.1);
    else assertNear(gone[along], speed ** 2 / (2 * friction * 9.81), 0.1);
  }
  for (const { id, rolls } of things) if (rolls) bodies.remove(id);
  game.run(3);
  for (const { id, rolls } of things) assert.ok(rolls || bodies.isResting(id));
});

testEngines("a body that is locked to a plane stays put on a slope", async (engine) => {
  for (const seed of seedsOf(4)) {
    // It slopes along the plane, or across it.
    const random = seededRandom(seed), isAcross = seed % 2 === 0;
    const rotation = tilt(between(random, 5, 15), isAcross ? at(1) : at(0, 0, 1));
    using game = await alone(engine, {
      floor: false,
      level: (physics) => physics.addStatic({ shape: terrain(2, 10), rotation }),
    });
    const { bodies } = game.host, locked = { position: ["z"], rotation: ["x", "y"] };
    const crate = bodies.spawn({ shape: box(1), position: at(0, 0.52), rotation, locked });
    game.run(3);
    assertNear(bodies.pose(crate).position, at(0, 0.51), 0.02);
    assert.ok(bodies.isResting(crate));
  }
});

testEngines("what overlaps a body along a locked axis does not clamp it", async (engine) => {
  const random = seededRandom(1);
  using game = await alone(engine);
  const { bodies } = game.host, locked = { position: ["y"], rotation: ["x", "z"] };
  bodies.spawn({ shape: box(20, 1, 20), position: at(0, 4.5), kinematic: true });
  const pucks = [0, 0, 5, 5].map((ground, i) => {
    const position = at(0, ground + 0.5 - spread(random, 0.005, 0.1), 2 * i);
    return bodies.spawn({ shape: box(1), position, locked });
  });
  game.run(0.1);
  for (const puck of pucks) bodies.setMotion(puck, { linear: at(2) });
  game.run(1);
  for (const puck of pucks) assertNear(bodies.pose(puck).position.x, 2, 0.1);
});

testEngines("a ball that is thrown into a narrowing slot ends where it fits", async (engine) => {
  for (const seed of seedsOf(4)) {
    const random = seededRandom(seed);
    const radius = between(random, 0.1, 0.2), lean = between(random, 1.7, 5);
    using game = await alone(engine, {
      floor: false,
      level(physics) {
        for (const side of [-1, 1]) {
          const position = at(-side * radius, 3), rotation = tilt(90 + side * lean);
          physics.addStatic({ shape: terrain(2, 4), position, rotation });
        }
      },
    });
    const { bodies } = game.host;
    const balls = [5, 20, 80].map((speed, i) =>
      bodies.spawn({ shape: ball(radius), position: at(0, 5.5, i + 0.5), velocity: at(0, -speed) })
    );
    game.run(3);
    for (const id of balls) {
      const depth = (3 - bodies.pose(id).position.y) * Math.sin(lean * Math.PI / 180);
      assertNear(depth, 0, 0.004);
      assert.ok(bodies.isResting(id));
    }
  }
});

testEngines(
  "a ball of restitution 1 keeps its height, on the level and on a body",
  async (engine) => {
    const random = seededRandom(1);
    using game = await alone(engine);
    const { bodies } = game.host;
    bodies.spawn({ shape: box(20, 1, 4), position: at(0, 0.5, 5), kinematic: true });
    const balls = Array.from({ length: 8 }, (_, i) => {
      const height = between(random, 0.5, 2), rest = 0.1 + i % 2;
      const position = at(i, rest + height, 5 * (i % 2));
      return { id: bodies.spawn({ shape: ball(0.1), restitution: 1, position }), position, top: 0 };
    });
    game.run(6);
    game.run(1.5, () => {
      for (const one of balls) one.top = Math.max(one.top, bodies.pose(one.id).position.y);
    });
    for (const { position, top } of balls) {
      assert.ok(top > position.y - 0.05, `${top} of ${position.y}`);
      // On another body ammo.js gains height, so only a loss is ruled out there.
      if (position.z === 0) assertNear(top, position.y, 0.1);
    }
  },
);

testEngines("under weak gravity a tilted box falls flat before it sleeps", async (engine) => {
  for (const seed of seedsOf(3)) {
    const random = seededRandom(seed), gravity = at(0, -spread(random, 0.2, 1));
    using game = await alone(() => engine({ gravity }));
    const { bodies } = game.host, degrees = between(random, 8, 15), angle = degrees * Math.PI / 180;
    const position = at(0, Math.cos(angle) + Math.sin(angle) / 2);
    const crate = bodies.spawn({ shape: box(1, 2, 1), position, rotation: tilt(degrees) });
    game.run(25);
    assertNear(bodies.pose(crate).rotation.z, 0, 0.005);
    assert.ok(bodies.isResting(crate));
  }
});
