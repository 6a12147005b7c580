import assert from "node:assert/strict";
import { controller, joints, pawns } from "../../mod.ts";
import { assertNear, at, box } from "../scene.ts";
import { Dice } from "../soak/dice.ts";
import { along, arena, feet, SHAPES, sphere, testEachSide } from "./mass_scene.ts";

const quad = (...corners) => ({
  kind: "mesh",
  positions: corners.flat(),
  indices: [0, 1, 2, 0, 2, 3],
});

/** A ceiling at y = 4, and a wall at x = 3. */
const LEVELS = {
  boxes(physics) {
    physics.addStatic({ shape: box(40, 1, 40), position: at(0, 4.5, 0) });
    physics.addStatic({ shape: box(1, 8, 40), position: at(3.5, 0, 0) });
  },
  meshes(physics) {
    physics.addStatic({ shape: quad([-20, 4, -20], [20, 4, -20], [20, 4, 20], [-20, 4, 20]) });
    physics.addStatic({ shape: quad([3, -1, -20], [3, 9, -20], [3, 9, 20], [3, -1, 20]) });
  },
};

/** `face` is where the crusher's face starts along `axis`, and `stop` is where the level is. */
const CRUSHERS = {
  lift: { axis: "y", face: 0.5, stop: 4, start: at(0.3, 0.5, 0.2) },
  press: { axis: "y", face: 3, stop: 0, start: at(0.3, 0, 0.2) },
  piston: { axis: "x", face: 0, stop: 3, start: at(1, 0, 0.2) },
};

/** Moves a crusher to `gap` from the level, waits, and takes it back. Calls `check` with its face. */
function crush(game, { axis, face, stop, start }, { gap, speed, thickness }, check) {
  const { bodies } = game.host, sign = Math.sign(stop - face), stroke = Math.abs(stop - face) - gap;
  const placeAt = (gone) => ({ ...at(0, 1.5, 0), [axis]: face + sign * (gone - thickness / 2) });
  const shape = { kind: "box", size: { ...at(3, 3, 3), [axis]: thickness } };
  const body = bodies.spawn({ shape, kinematic: true, position: placeAt(0) });
  game.host.pawns.teleport(game.pawn, start);
  game.run(0.6);

  let time = 0;
  const whole = 2 * stroke / speed + 1;
  game.run(whole + 1, () => {
    time += 1 / 60;
    const gone = Math.max(0, Math.min(stroke, time * speed, (whole - time) * speed));
    bodies.move(body, { position: placeAt(gone) });
    check?.(face + sign * gone, Math.abs(time - whole / 2 - 0.4) < 0.05);
  });
  return body;
}

for (const [kind, level] of Object.entries(LEVELS)) {
  testEachSide(`a crushed pawn stays between the crusher and a level of ${kind}`, async (side) => {
    using game = await arena(side, { features: [pawns()], level });
    const dice = new Dice(side + kind.length);

    for (let trial = 0; trial < 12; trial++) {
      const [name, crusher] = Object.entries(CRUSHERS)[trial % 3], { axis, stop, start } = crusher;
      const pawn = game.fresh({ position: at(-9, 0, 0) }), sign = Math.sign(stop - crusher.face);
      const stroke = {
        gap: trial < 3 ? 0 : dice.between(0.15, name === "piston" ? 0.6 : 1.7),
        speed: dice.scale(0.7, 10),
        thickness: dice.scale(0.05, 1),
      };
      const what = `${name} ${JSON.stringify(stroke)}`;

      const body = crush(game, crusher, stroke, (face, isPressed) => {
        for (const room of game.rooms) {
          const place = feet(room, pawn)[axis];
          assert.ok((stop - place) * sign > -0.01, `${what}: at ${place}, in the level`);
          if (isPressed) assert.ok((place - face) * sign > -0.13, `${what}: at ${place}, behind`);
        }
        // It cannot walk or jump out.
        game.steer({ move: { forward: isPressed ? 1 : 0 }, jump: isPressed });
      });

      const end = name === "piston" ? { ...start, x: 2.65 } : start;
      for (const room of game.rooms) assertNear(feet(room, pawn), end, 0.03);
      for (const events of game.heard) {
        assert.deepEqual(events, [{ name: "crushed", pawn, body }], what);
      }
      assert.equal(game.corrections(), 0, what);
    }
  });
}

testEachSide("a pawn that has room, or crouches to make it, is not crushed", async (side) => {
  using game = await arena(side, { features: [pawns()], level: LEVELS.boxes });

  for (
    const [name, gap, crouch] of [["lift", 1.85], ["lift", 1.15, true], ["press", 1.15, true], [
      "piston",
      0.75,
    ]]
  ) {
    game.fresh({ position: at(-9, 0, 0) });
    game.steer({ crouch: !!crouch });
    crush(game, CRUSHERS[name], { gap, speed: 6, thickness: 0.3 });
    assert.deepEqual(game.heard.flat(), [], name);
  }
});

testEachSide("a drone and a game's own controller are crushed too", async (side) => {
  const own = controller({
    name: "own",
    accepts: ({ kind }) => kind === "own",
    step: ({ position }, { slide }) => ({
      position: slide(position, along(position, at(0, -0.05, 0))),
    }),
  });
  using game = await arena(side, { features: [own], level: LEVELS.meshes });

  for (const spawn of [{ kind: "own" }, { shape: sphere(0.3) }]) {
    for (const name of ["lift", "piston"]) {
      const pawn = game.fresh({ position: at(-9, 1, 0), ...spawn }), crusher = CRUSHERS[name];
      const start = along(crusher.start, at(0, spawn.shape ? 0.5 : 0.01, 0));
      const body = crush(game, { ...crusher, start }, { gap: 0.2, speed: 3, thickness: 0.1 });

      const place = game.truth().position[crusher.axis];
      assert.ok(place > crusher.face - 0.01 && place < crusher.stop - 0.25, `${name}: ${place}`);
      for (const events of game.heard) assert.deepEqual(events, [{ name: "crushed", pawn, body }]);
    }
  }
});

testEachSide(
  "a heavy body that falls on a pawn, or pins it to a wall, stops there",
  async (side) => {
    using game = await arena(side, {
      features: [pawns()],
      level: (physics) => physics.addStatic({ shape: box(1, 8, 40), position: at(3.5, 0, 0) }),
    });
    const { bodies, physics } = game.host, dice = new Dice(60 + side);

    for (let trial = 0; trial < 16; trial++) {
      const falls = trial % 2 === 0, start = at(falls ? -5 : dice.between(2, 2.64), 0, 0);
      const pawn = game.fresh({ position: start }), speed = dice.scale(4, 20);
      const body = bodies.spawn({
        shape: falls ? dice.pick(SHAPES)(dice.between(1, 2)) : box(1.6),
        mass: dice.scale(200, 2000),
        friction: falls ? 0.6 : 0,
        position: along(start, falls ? at(dice.between(-0.2, 0.2), 3.5, 0) : at(-2, 0.8, 0)),
        velocity: falls ? at(0, -speed, 0) : at(speed),
      });

      let deepest = 0;
      game.each(() => {
        const { position } = game.truth(), centre = along(position, at(0, 0.9, 0));
        const [overlap] = physics.overlaps({ kind: "capsule", radius: 0.35, height: 1.8 }, centre);
        deepest = Math.max(deepest, overlap?.depth ?? 0);
        assert.ok(position.y > -0.01 && position.x < 2.66);
        if (!falls) assert.ok(bodies.pose(body).position.x + 0.8 < position.x, `trial ${trial}`);
      });
      game.run(3);

      assert.ok(
        deepest < (falls ? 0.1 : 0.35),
        `trial ${trial}: ${deepest} m into it at ${speed} m/s`,
      );
      for (const events of game.heard) {
        assert.ok(
          events.some((event) => event.name === "crushed" && event.pawn === pawn),
          `${trial}`,
        );
      }

      // It is not left stuck.
      game.each(undefined);
      const before = game.truth().position;
      for (const forward of [1, -1]) {
        game.steer({ move: { forward } });
        game.run(1);
        if (Math.abs(game.truth().position.z - before.z) > 1) break;
        assert.equal(forward, 1, `trial ${trial}: stuck`);
      }
    }
  },
);

Deno.test("a crush outlasts a change of host, and is not told of again", async () => {
  using game = await arena(1, { features: [pawns()], level: LEVELS.meshes });
  const pawn = game.fresh({ position: at(-9, 0, 0) }), { watcher } = game;
  const lift = game.host.bodies.spawn({ shape: box(3, 0.2, 3), kinematic: true, position: at() });
  game.host.pawns.teleport(pawn, at(0, 0.1, 0));
  game.run(1);

  let y = 0;
  game.run(1.8, () => game.host.bodies.move(lift, { position: at(0, y += 1 / 30, 0) }));
  game.run(1.5);
  game.host.close();
  game.run(3);
  const { bodies } = game.clients.find((room) => room.isHost);
  assertNear(feet(watcher, pawn).y, 3.7, 0.02);

  game.run(1.8, () => bodies.move(lift, { position: at(0, y -= 1 / 30, 0) }));
  game.run(1);
  assertNear(feet(watcher, pawn), at(0, 0.1, 0), 0.02);
  assert.equal(game.heard[2].length, 1);
});

testEachSide("a driven ram stops at a pawn that it pins, which can walk out", async (side) => {
  using game = await arena(side, { features: [pawns(), joints()], level: LEVELS.boxes });
  const { bodies } = game.host, dice = new Dice(70 + side);

  for (const force of [dice.between(1000, 2000), dice.between(3500, 6000), dice.scale(2e4, 1e6)]) {
    const pawn = game.fresh({ position: at(dice.between(2.5, 2.64), 0, dice.between(-0.5, 0.5)) });
    const mass = dice.between(100, 200), speed = force < 2800 ? 0.5 : dice.between(0.5, 3);
    const body = bodies.spawn({ shape: box(0.3, 2, 2), mass, position: at(1.7, 1.1, 0) });
    game.host.joints.spawn({ kind: "slider", body, axis: at(1), motor: { speed, force } });
    const gap = () => 3 - bodies.pose(body).position.x - 0.15;
    const what = JSON.stringify({ force, mass, speed });

    game.each(() => {
      const { x, z } = game.truth().position;
      assert.ok(x < 2.7, `${what}: at ${x}, in the wall`);
      if (Math.abs(z) < 1) assert.ok(gap() > 0.62, `${what}: a gap of ${gap()}`);
    });
    game.run(3);
    assertNear(gap(), 0.71, 0.03);

    game.steer({ move: { forward: dice.pick([1, -1]) } });
    game.run(1.5);
    assert.ok(Math.abs(game.truth().position.z) > 3, `${what}: stuck`);
    assert.ok(gap() < 0.5, `${what}: the ram did not go on`);
    for (const events of game.heard) {
      const crushes = events.filter(({ name }) => name === "crushed");
      assert.deepEqual(crushes, force > 2800 ? [{ name: "crushed", pawn, body }] : [], what);
    }
  }
});

Deno.test("a pawn stops a light ram, a violent one, and a crate that a ram pushes", async () => {
  using game = await arena(2, { features: [pawns(), joints()], level: LEVELS.boxes });
  const { bodies } = game.host, dice = new Dice(75);

  for (const kind of ["light", "violent", "crate", "light", "violent", "crate"]) {
    game.fresh({ position: at(2, 0, dice.between(-0.3, 0.3)) });
    const mass = kind === "light" ? dice.between(20, 70) : dice.between(150, 250);
    const motor = kind === "violent"
      ? { speed: dice.between(5, 8), force: dice.scale(3e5, 1e6) }
      : { speed: 1, force: dice.scale(4000, 2e4) };
    const body = bodies.spawn({ shape: box(0.3, 2, 2), mass, position: at(1, 1.1, 0) });
    const front = kind === "crate"
      ? bodies.spawn({ shape: box(0.3, 1.6, 2), mass, position: at(1.4, 0.8, 0) })
      : body;
    game.host.joints.spawn({ kind: "slider", body, axis: at(1), motor });
    const what = JSON.stringify({ kind, mass, motor });

    game.run(2.5);
    const { x } = game.truth().position, room = x - bodies.pose(front).position.x - 0.15;
    assert.ok(x < 2.67 && Math.abs(room - 0.35) < 0.03, `${what}: at ${x}, ${room} from the face`);
    game.steer({ move: { forward: 1 } });
    game.run(1);
    assert.ok(game.truth().position.z < -2, `${what}: stuck`);
  }
});

Deno.test("a load on a pawn's head crushes only if it weighs over 2,800 N", async () => {
  using game = await arena(2, { features: [pawns()] });
  const { bodies } = game.host, dice = new Dice(80);

  for (const [least, most] of [[100, 150], [150, 250], [250, 275], [320, 400], [400, 2000]]) {
    game.fresh();
    const body = bodies.spawn({ shape: box(1), mass: 50, position: at(0, 2.306, 0) });
    const mass = dice.between(least, most);
    game.run(0.3);
    bodies.setMass(body, mass);
    game.run(1.5);
    const crushes = game.heard[0].filter(({ name }) => name === "crushed");
    assert.equal(crushes.length, mass * 9.81 > 2800 ? 1 : 0, `${mass} kg`);
  }
});
