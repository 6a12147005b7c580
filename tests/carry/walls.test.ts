import assert from "node:assert/strict";
import { pawns } from "../../mod.ts";
import { assertNear, at, box, record, testBothSides } from "../scene.ts";
import { placeOf, remote, trace, yard } from "./yard.ts";

/** Each piece is a flat rectangle, given by its four corners. All go into one triangle mesh. */
function mesh(...pieces) {
  const positions = pieces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]).flat();
  return (physics) => physics.addStatic({ shape: { kind: "mesh", positions } });
}

const FLOOR = [[-20, 0, 20], [20, 0, 20], [20, 0, -20], [-20, 0, -20]];
const across = (z) => [[-20, 0, z], [20, 0, z], [20, 4, z], [-20, 4, z]];
const along = (x) => [[x, 0, -20], [x, 0, 20], [x, 4, 20], [x, 4, -20]];

/** Each has a wall whose face is at z = -8. */
const WALLED = {
  "a thin wall": {
    level: (physics) => physics.addStatic({ shape: box(40, 4, 0.04), position: at(0, 2, -8.02) }),
  },
  "a wall in one mesh with the floor": { floor: false, level: mesh(FLOOR, across(-8)) },
};

/** How far a room's drawing of the crate reaches past z = -8, by its furthest corner. */
function overlapOf(room, crate) {
  const { position, rotation } = room.bodies.pose(crate);
  const yaw = 2 * Math.atan2(rotation.y, rotation.w);
  return -8 - position.z + 0.3 * (Math.abs(Math.cos(yaw)) + Math.abs(Math.sin(yaw)));
}

for (const [wall, level] of Object.entries(WALLED)) {
  testBothSides(`no screen shows a crate carried at 6 m/s in ${wall}`, async (side) => {
    const features = [pawns({ character: { walkSpeed: 6 } })];
    using game = await yard(side, { ...level, features });
    const { player, crate } = game;
    await game.outcome(player.carry.grab(crate));
    const heard = record(player, ["carry.phase-changed"]);

    let deepest = -Infinity;
    const measure = () => {
      for (const room of game.rooms) deepest = Math.max(deepest, overlapOf(room, crate));
    };
    player.pawns.input({ move: { forward: 1 } });
    game.run(2, measure);
    for (const room of game.rooms) {
      assertNear(placeOf(room, crate), at(game.x, 1.08, -7.65), 0.015);
      assertNear(room.carry.get(crate).grip, at(0, 0, 0.89), 0.02);
    }
    game.run(2, (now) => {
      player.pawns.input({ move: {}, look: { yaw: now / 200, pitch: 0 } });
      measure();
    });

    assertNear(deepest, -0.05, 0.002);
    assert.deepEqual(heard, []);
    const { wallChecks, wallClamps, wallCheckSeconds } = player.carry.stats();
    assert.ok(wallClamps > 0 && wallChecks > wallClamps && wallCheckSeconds > 0);
  });

  testBothSides(`a crate thrown point-blank at ${wall} stays on this side`, async (side) => {
    using game = await yard(side, level);
    const { host, player, crate } = game;
    await game.outcome(player.carry.grab(crate));
    player.pawns.input({ move: { forward: 1 } });
    game.run(2.5);

    const start = placeOf(player, crate);
    player.carry.throw();
    let furthest = 0;
    game.run(2, () => {
      for (const room of game.rooms) furthest = Math.min(furthest, placeOf(room, crate).z);
    });

    assertNear(start.z, -7.65, 0.002);
    // It touches at -7.7. The engine stops a fast body 1 cm deep, and a mesh gives as much again.
    assert.ok(furthest > -7.725, `its centre reached z = ${furthest}`);
    assertNear(placeOf(host, crate).y, 0.3, 0.02);
  });
}

Deno.test("the floor, and walls beside and behind, never pull a crate", async () => {
  using game = await yard(remote, {
    floor: false,
    level: mesh(FLOOR, across(0.37), along(2.37)),
    settings: { presets: { low: { offset: at(0, -0.8, 0) } } },
    crate: { preset: "low", shape: box(0.9), position: at(1.5, 0.45, -1.5) },
  });
  await game.outcome(game.player.carry.grab(game.crate));

  // It is moved off the wall and off the floor, and is as far ahead as ever.
  for (const room of game.rooms) assertNear(placeOf(room, game.crate), at(1.87, 0.5, -0.9), 0.005);
});

Deno.test("a ramp of 45 degrees lifts a crate, and never pulls it", async () => {
  const ramp = [[-20, 0, -3], [20, 0, -3], [20, 8, -11], [-20, 8, -11]];
  using game = await yard(remote, { floor: false, level: mesh(FLOOR, ramp) });
  const { player, crate } = game;
  await game.outcome(player.carry.grab(crate));

  let lift = 0;
  player.pawns.input({ move: { forward: 1 } });
  game.run(1.5, () => {
    const { x, y, z } = player.carry.get(crate).grip;
    assertNear(at(x, 0, z), at(), 0.002);
    lift = Math.max(lift, y);
  });
  assert.ok(lift > 0.2);
});

Deno.test("a crate is kept out of both walls of a corner, and out of a closed gate", async () => {
  using game = await yard(remote, { floor: false, level: mesh(FLOOR, along(2.4)) });
  const { host, player, crate } = game;
  await game.outcome(player.carry.grab(crate));

  host.bodies.spawn({ shape: box(4, 4, 0.2), position: at(2, 2, -0.7), kinematic: true });
  player.pawns.input({ look: { yaw: -Math.PI / 4, pitch: 0 } });
  game.run(1);

  const reach = 0.35 * Math.SQRT2;
  const place = trace(game, game.watcher, crate, 0).at(-1);
  assertNear(place, at(2.4 - reach, 1.08, -0.6 + reach), 0.015);
});
