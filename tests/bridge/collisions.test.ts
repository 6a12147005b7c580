// Bodies and pawns exchange momentum.

import assert from "node:assert/strict";
import { contacts, pawns, ropes, swings, ziplines } from "../../mod.ts";
import { assertNear, at, box, distance } from "../scene.ts";
import { Dice } from "../soak/dice.ts";
import {
  along,
  arena,
  dot,
  feet,
  heading,
  SHAPES,
  sphere,
  testEachSide,
  turn,
} from "./mass_scene.ts";

const STANCES = {
  standing: () => {},
  airborne({ host, pawn, run }) {
    host.pawns.teleport(pawn, at(0, 60, 0));
    run(0.5);
  },
  swinging({ host, pawn, run }) {
    host.pawns.teleport(pawn, at(0, 5, 0));
    const rope = host.ropes.spawn({
      preset: "swing",
      from: at(0, 14, 0),
      to: { free: at(0, 4, 0) },
    });
    host.swings.host.takeHold(pawn, rope);
    run(1);
    assert.equal(host.pawns.view(pawn).mode, "swing");
  },
};

for (const [stance, prepare] of Object.entries(STANCES)) {
  testEachSide(`a blow on a ${stance} pawn has the closed form of a collision`, async (side) => {
    using game = await arena(side, { features: [swings()] });
    const { bodies } = game.host, dice = new Dice(side + stance.length);

    for (let trial = 0; trial < 16; trial++) {
      const own = dice.pick([50, 80, 120]), pawn = game.fresh({ mass: own });
      prepare(game);

      const mass = [0.1, 2000][trial] ?? dice.scale(0.1, 2000), speed = dice.scale(2, 40);
      const yaw = dice.between(0, 7), way = heading(yaw), size = dice.between(0.2, 0.8);
      const restitution = dice.pick([0, 0.5, 0.9]), { position, velocity } = game.truth();
      const body = bodies.spawn({
        shape: dice.pick(SHAPES)(size),
        mass,
        restitution,
        rotation: turn(yaw),
        position: along(along(position, at(0, 1, 0)), way, -0.4 - size / 2 - speed / 30),
        velocity: along(velocity, way, speed),
      });

      let after;
      game.each(() => {
        const left = dot(bodies.motion(body).linear, way);
        if (left < speed - 1e-4) after ??= { body: left, pawn: dot(game.truth().velocity, way) };
      });
      game.run(0.6);

      const change = (1 + Math.max(restitution, 0.2)) * speed / (mass + own);
      const thrown = change * mass, standsFirm = stance === "standing" && thrown < 35 / 60;
      assertNear(after.body, speed - change * own, 0.01 * change * own);
      assertNear(after.pawn, standsFirm ? 0 : thrown, 0.01 * thrown + 0.002);
      for (const [first] of game.heard) {
        assert.deepEqual([first.name, first.pawn, first.body], ["struck", pawn, body]);
        assertNear(first.impulse, thrown * own, 0.01 * thrown * own + 0.01);
      }
    }
  });
}

testEachSide(
  "a glancing blow from a spinning body keeps momentum, and adds no energy",
  async (side) => {
    using game = await arena(side, { features: [pawns()], floor: false });
    const { bodies } = game.host, dice = new Dice(20 + side);

    for (let trial = 0; trial < 16; trial++) {
      game.fresh();
      const mass = dice.scale(0.1, 2000),
        speed = dice.scale(3, 30),
        way = heading(dice.between(0, 7));
      const { position, velocity } = game.truth(), aside = at(way.z, 0, -way.x);
      const aim = along(along(position, at(0, 0.9, 0)), aside, dice.between(-0.4, 0.4));
      const body = bodies.spawn({
        shape: dice.pick(SHAPES)(0.6),
        mass,
        position: along(aim, way, -1.2),
        velocity: along(velocity, way, speed),
      });
      const spin = dice.between(-5, 5);
      bodies.setMotion(body, { angular: at(0, spin, 0) });
      game.run(0.8);

      const level = ({ x, z }) => at(x, 0, z);
      const [left, got] = [bodies.motion(body).linear, game.truth().velocity].map(level);
      assert.ok(game.heard[2].length > 0);
      assertNear(along(left, got, 80 / mass), along(at(), way, speed), 0.01 * speed + 0.08 / mass);
      assert.ok(dot(left, left) + 80 / mass * dot(got, got) < speed ** 2 + 0.06 * spin ** 2);
    }
  },
);

testEachSide(
  "a light ball rolls into a pawn, which neither moves nor lets it through",
  async (side) => {
    using game = await arena(side, { features: [pawns()] });
    const { bodies } = game.host, dice = new Dice(30 + side);

    for (let trial = 0; trial < 12; trial++) {
      const pawn = game.fresh(), radius = dice.scale(0.05, 0.8), speed = dice.scale(1.5, 10);
      const mass = dice.scale(0.1, 3);
      const ball = bodies.spawn({ shape: sphere(radius), mass, position: at(1.5, radius, 0) });
      bodies.setMotion(ball, { linear: at(-speed), angular: at(0, 0, speed / radius) });
      game.run(3, () => {
        const { x, z } = bodies.pose(ball).position;
        assert.ok(x > 0.1 || Math.abs(z) > 0.1, `a ball of ${radius} m at ${speed} m/s is at ${x}`);
      });

      for (const room of game.rooms) assertNear(feet(room, pawn), at(), 0.01);
      assert.equal(game.corrections(), 0);
    }
  },
);

testEachSide("a light ball does not carry off a pawn that walks into its wake", async (side) => {
  using game = await arena(side, { features: [pawns()] });

  for (let lead = 0; lead < 4; lead += 0.4) {
    game.fresh({ position: at(0, 0, 2) });
    const ball = game.host.bodies.spawn({
      shape: sphere(0.5),
      mass: 0.5,
      position: at(1 + lead, 0.5),
    });
    game.host.bodies.setMotion(ball, { linear: at(-6), angular: at(0, 0, 12) });
    game.steer({ move: { forward: 1 } });
    game.run(0.45);
    game.steer({ move: {} });
    game.run(2);
    assertNear(game.truth().position.x, 0, 0.5);
  }
});

testEachSide("a wrecking ball on a rope throws a pawn, and swings on", async (side) => {
  using game = await arena(side, { features: [ropes()] });
  const { host } = game;

  for (const [mass, drop] of [[200, 2], [500, 1], [2000, 3]]) {
    const pawn = game.fresh(), reach = Math.sqrt(64 - (8 - drop) ** 2);
    const body = host.bodies.spawn({ shape: sphere(0.6), mass, position: at(reach, 1 + drop, 0) });
    host.ropes.spawn({ from: at(0, 9, 0), to: { body } });

    let highest = 0, furthest = 0, speed = 0;
    game.each(() => speed = Math.max(speed, -host.bodies.motion(body).linear.x));
    game.run(2.5, () => {
      highest = Math.max(highest, feet(game.watcher, pawn).y);
      furthest = Math.min(furthest, host.bodies.pose(body).position.x);
      assert.ok(host.bodies.pose(body).position.x > game.truth().position.x + 0.6);
    });

    const expected = 1.2 * speed * mass / (mass + 80);
    for (const [first] of game.heard) assertNear(-first.velocity.x, expected, 0.02 * expected);
    assert.ok(highest > 0.05 && furthest < -1, `${highest} m up, and the ball got to ${furthest}`);
    for (const room of game.rooms) assert.ok(feet(room, pawn).x < -2);
  }
});

testEachSide("a heavy body does not pass through a zipline's rider", async (side) => {
  using game = await arena(side, { features: [ziplines({ presets: { zipline: { speed: 1 } } })] });
  const { host } = game, pawn = game.fresh({ position: at(0, 8, 0) });
  const rope = host.ropes.spawn({ preset: "zipline", from: at(0, 10, 1), to: at(0, 9, -30) });
  host.ziplines.host.mount(pawn, rope);
  game.run(2);

  const position = along(game.truth().position, at(2, 1, 0));
  const body = host.bodies.spawn({ shape: box(2), mass: 1000, position, velocity: at(-10) });
  game.run(0.5, () => assert.ok(host.bodies.pose(body).position.x > 1));
  for (const events of game.heard) assert.deepEqual(events.map(({ name }) => name), ["struck"]);
});

testEachSide("a pawn that flies into a body shares its momentum", async (side) => {
  using game = await arena(side, { features: [pawns()] });
  const { host } = game;

  for (const mass of [0.5, 20, 80, 400]) {
    const pawn = game.fresh({ position: at(0, 0, 0) });
    const body = host.bodies.spawn({ shape: box(2), mass, friction: 0, position: at(0, 1, -4.5) });
    game.run(0.5);
    host.pawns.push(pawn, at(0, 3.5, -8));
    let fastest = 0;
    game.each(() => fastest = Math.max(fastest, -host.bodies.motion(body).linear.z));
    game.run(1);
    assertNear(fastest, 8 * 80 / (80 + mass), 0.05);
  }
});

testEachSide(
  "a pushed prop goes no faster than the pawn, and stays out of a wall",
  async (side) => {
    const positions = [-40, 0, -4, 40, 0, -4, 40, 30, -4, -40, 30, -4];
    using game = await arena(side, {
      features: [pawns()],
      level: (physics) =>
        physics.addStatic({ shape: { kind: "mesh", positions, indices: [0, 1, 2, 0, 2, 3] } }),
    });
    const { bodies } = game.host, dice = new Dice(40 + side);

    for (let trial = 0; trial < 16; trial++) {
      game.fresh({ position: at(0, 0, 2) });
      const size = dice.between(0.4, 1),
        mass = dice.scale(0.1, 40),
        shape = dice.pick(SHAPES)(size);
      const position = at(dice.between(-0.1, 0.1), (shape.height ?? size) / 2, 0);
      const prop = bodies.spawn({ shape, mass, position, restitution: dice.pick([0, 0.8]) });
      game.run(0.3);

      let fastest = 0, deepest = 0;
      game.each(() => {
        fastest = Math.max(fastest, distance(bodies.motion(prop).linear, at()));
        deepest = Math.min(deepest, bodies.pose(prop).position.z);
      });
      game.steer({ move: { forward: 1 }, sprint: true });
      game.run(3);

      const what = `${mass} kg, ${JSON.stringify(shape)}: ${fastest} m/s, to ${deepest}`;
      assert.ok(fastest > 0.5 && fastest < 7.7, what);
      assert.ok(deepest > -4 + size / 2 - 0.13, what);
    }
  },
);

testEachSide("standing on a body or leaning on it makes no contacts", async (side) => {
  using game = await arena(side, {
    features: [pawns(), contacts({ minImpulse: 0.01 })],
    level: (physics) => physics.addStatic({ shape: box(20, 4, 1), position: at(0, 2, -5.5) }),
  });
  const { host } = game, dice = new Dice(50 + side);
  let heard = 0;
  host.contacts.on("contact", () => heard++);

  for (let trial = 0; trial < 20; trial++) {
    const pawn = game.fresh({ position: at(0, 0, -3) }), leans = trial % 2 === 1;
    const mass = [0.1, 0.1, 2000, 2000][trial] ?? dice.scale(0.1, 2000),
      size = dice.between(0.5, 1.2);
    host.bodies.spawn({
      shape: box(size),
      mass,
      position: at(0, size / 2, leans ? size / 2 - 5 : 0),
    });
    game.run(0.5);

    heard = 0;
    if (leans) game.steer({ move: { forward: 1 } });
    else host.pawns.teleport(pawn, at(dice.between(-0.2, 0.2), size + 0.01, 0.1));
    game.run(3);
    assert.equal(heard, 0, `${leans ? "leaning" : "standing"} on ${mass} kg, ${size} m`);
    assertNear(game.truth().position.y, leans ? 0 : size, 0.03);
  }

  // But a body that is run into the wall, or that falls with a pawn on it, does strike.
  for (const [position, forward] of [[at(0, 0.5, -1.5), 1], [at(0, 3, 0), 0]]) {
    const pawn = game.fresh();
    host.bodies.spawn({ shape: box(1), mass: 20, position });
    if (!forward) host.pawns.teleport(pawn, at(0, 3.5, 0));
    heard = 0;
    game.steer({ move: { forward } });
    game.run(3);
    assert.ok(heard > 0);
  }
});

testEachSide("a heavy body does not sweep along a pawn without feeling it", async (side) => {
  using game = await arena(side, { features: [pawns()] });
  const { bodies } = game.host;
  let met = 0;

  // A remote player steps into its way at a place that, for the host, it has already passed.
  for (let lead = 1; lead < 7; lead += 0.5) {
    game.fresh({ position: at(0, 0, 2.5) });
    const position = at(lead, 0.9, 0), velocity = at(-8);
    const body = bodies.spawn({
      shape: box(0.6, 1.8, 3),
      mass: 100,
      friction: 0,
      position,
      velocity,
    });
    game.steer({ move: { forward: 1 } });
    game.run(0.4);
    game.steer({ move: {} });
    game.run(2);

    const isMoved = game.truth().position.x < -1;
    if (isMoved) {
      assert.ok(game.heard[2].length > 0 && bodies.motion(body).linear.x > -7, `${lead}`);
    }
    met += isMoved;
  }
  assert.ok(met > 2);
});

testEachSide("a swinger and a drone give a body its share of their momentum", async (side) => {
  using game = await arena(side, { features: [swings()] });
  const { host } = game;

  for (const mass of [2, 80, 500]) {
    for (const shape of [null, sphere(0.3)]) {
      const pawn = game.fresh({ position: at(9, 1.5, 0), shape });
      const body = host.bodies.spawn({ shape: box(3), mass, friction: 0, position: at(-1.9, 1.5) });
      game.run(3);
      if (shape) host.pawns.push(pawn, at(-6));
      else {
        host.pawns.teleport(pawn, at(5, 2, 0));
        const to = { free: at(5, 3, 0) };
        host.swings.host.takeHold(
          pawn,
          host.ropes.spawn({ preset: "swing", from: at(0, 12, 0), to }),
        );
      }

      let speed = 0, given = 0;
      game.each(() => {
        if (given === 0) speed = -game.truth().velocity.x;
        given ||= Math.max(0, -host.bodies.motion(body).linear.x - 0.01);
      });
      game.run(2.5);
      assert.ok(speed > 3);
      assertNear(given, speed * 80 / (80 + mass), 0.05 * given);
    }
  }
});
