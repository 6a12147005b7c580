import assert from "node:assert/strict";
import { bodies } from "../../../mod.ts";
import { seededRandom, vec } from "../../../common/mod.ts";
import { scene } from "../../scene.ts";
import { testEngines } from "../engines.ts";
import { anyDirection, anyThing, anyTurn, between, pen, seedsOf, spread } from "./things.ts";

const WIDTH = 16;
const CELLS = [0.1, 0.5, 5000, 3, 40, 700];

/** Drops, throws and shoves things in a pen, and gives those that could have slept and did not. */
async function play(engine, seed) {
  const random = seededRandom(seed), cell = CELLS[seed % CELLS.length];
  const { pieces, heightAt } = pen(random, cell, WIDTH);
  using game = await scene({
    engine,
    clients: 0,
    floor: false,
    features: [bodies()],
    level: (physics) => pieces.forEach((piece) => physics.addStatic(piece)),
  });
  const room = game.host.bodies;
  let things = [];

  function add(thing, place, height, options = {}) {
    const position = vec.of(place.x, heightAt(place) + height, place.z);
    const mass = options.mass ?? spread(random, 1, 300);
    const id = room.spawn({
      shape: thing.shape,
      position,
      rotation: anyTurn(random),
      mass,
      ...options,
    });
    things.push({ ...thing, id, mass, last: position, speeds: [] });
  }

  // On each of nine spots a thing is dropped or thrown, and on some a heavier one falls on it.
  for (let spot = 0; spot < 9; spot++) {
    const place = vec.of(5 * (spot % 3 - 1), 0, 5 * (Math.floor(spot / 3) - 1));
    const thing = anyThing(random, spread(random, 0.05, 3)), height = thing.size + 0.5;
    if (spot % 3 === 0) {
      const load = anyThing(random, Math.min(3, thing.size * between(random, 1, 4)));
      add(thing, place, height, { mass: 1 });
      add(load, place, height + thing.size + load.size + random(), {
        mass: spread(random, 30, 300),
      });
    } else {
      const velocity = vec.scale(anyDirection(random), spread(random, 1, 40));
      add(thing, place, height + 3 * random(), {
        velocity: { ...velocity, y: Math.min(velocity.y, 8) },
      });
    }
  }

  function check() {
    for (const thing of things) {
      const what = `seed ${seed}: a ${thing.kind} of ${
        thing.size.toFixed(2)
      } m on triangles of ${cell} m`;
      const { position } = room.pose(thing.id) ?? assert.fail(`${what} fell out`);
      assert.ok(
        Math.max(Math.abs(position.x), Math.abs(position.z)) < WIDTH / 2,
        `${what} passed a wall`,
      );
      // A table's middle is in the open, and a hill may rise past it.
      const sunk = heightAt(position) - position.y;
      assert.ok(
        sunk < (thing.kind === "compound" ? thing.size / 4 : 0),
        `${what} is under the ground`,
      );

      const speed = vec.length(room.motion(thing.id).linear);
      thing.speeds = vec.distance(position, thing.last) < 0.002
        ? [...thing.speeds.slice(-9), speed]
        : [];
      thing.last = position;
      assert.ok(
        thing.speeds.length < 10 || Math.min(...thing.speeds) < 0.5,
        `${what} stands still at ${speed} m/s`,
      );
    }
  }

  const energy = () =>
    things.reduce(
      (sum, { id, mass }) =>
        sum +
        mass * (9.81 * room.pose(id).position.y + vec.length(room.motion(id).linear) ** 2 / 2),
      0,
    );
  const allowed = energy() + things.reduce((sum, { mass }) => sum + mass * 9.81 * 0.05, 0);
  game.run(3, () => {
    check();
    assert.ok(energy() < allowed, `seed ${seed}: the things gained energy`);
  });

  // Each is then shoved at a wall with five times its weight, and is spun.
  const shoves = things.map(() => vec.normalize({ ...anyDirection(random), y: -0.1 }));
  for (const { id } of things) room.setMotion(id, { angular: vec.scale(anyDirection(random), 10) });
  game.run(1.5, () => {
    check();
    things.forEach(({ id, mass }, i) =>
      room.applyImpulse(id, vec.scale(shoves[i], mass * 50 / 60))
    );
  });
  game.run(4, check);

  // What rolls on may keep others awake. It goes, from under whatever lies on it.
  for (const { id, canRoll } of things) if (canRoll) room.remove(id);
  things = things.filter(({ canRoll }) => !canRoll);
  game.run(11, check);

  const restless = things.filter(({ id }) => !room.isResting(id));
  return {
    count: things.length,
    restless: restless.map(({ kind, size }) => `seed ${seed}: ${kind} ${size.toFixed(2)}`),
  };
}

testEngines(
  "things of any shape, size and mass stay in a level of any triangles, and sleep",
  async (engine) => {
    const results = [];
    for (const seed of seedsOf(6)) results.push(await play(engine, seed));

    const restless = results.flatMap((result) => result.restless);
    const count = results.reduce((sum, result) => sum + result.count, 0);
    assert.ok(
      restless.length <= Math.ceil(0.01 * count),
      `of ${count}, these are awake: ${restless.join("; ")}`,
    );
  },
);
