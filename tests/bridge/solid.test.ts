// `pawns({ solid: true })`, at 150 ms.

import assert from "node:assert/strict";
import { pawns } from "../../mod.ts";
import { assertNear, at, box, distance, FAR, scene } from "../scene.ts";
import { Dice } from "../soak/dice.ts";
import { along, feet, heading } from "./mass_scene.ts";

/** Which of the three peers are the first player and the second. The third only watches. */
const PAIRS = { "host and client": [0, 1], "client and host": [1, 0], "two clients": [1, 2] };

function testEachPair(name, body, { level, solid = true } = {}) {
  for (const [who, pair] of Object.entries(PAIRS)) {
    Deno.test(`${name} (${who})`, async () => {
      using game = await scene({
        features: [pawns({ solid })],
        link: FAR,
        clients: 2,
        level,
        seed: pair[0] + 2 * pair[1],
        spawn: (index) => at(50 + 2 * index, 0, 0),
      });
      const players = pair.map((index) => game.rooms[index]);
      const rest = { move: {}, jump: false, sprint: false, crouch: false };

      body(
        Object.assign(game, {
          /** Puts the two players down, and forgets the corrections that this costs. */
          arrange(...places) {
            for (const room of players) room.pawns.input(rest);
            game.run(0.4);
            players.forEach((room, k) =>
              game.host.pawns.teleport(room.pawns.own, places[k], { yaw: 0 })
            );
            game.run(1.5);
            const count = () => players.map((room) => room.pawns.stats().corrections),
              before = count();
            game.corrections = () => count().map((now, k) => now - before[k]);
          },
        }),
        ...players,
      );
    });
  }
}

const own = (room, viewer = room) => feet(viewer, room.pawns.own);
const facing = (yaw) => ({ move: { forward: 1 }, look: { yaw, pitch: 0 } });

testEachPair("pawns pass through each other by default", (game, a, b) => {
  game.arrange(at(0, 0, 2), at());
  a.pawns.input(facing(0));
  game.run(1);
  assert.ok(own(a).z < -2);
  assertNear(own(b), at(), 0.001);
}, { solid: false });

testEachPair("a standing player blocks another, and is not pushed", (game, a, b) => {
  const dice = new Dice(1);
  for (let trial = 0; trial < 8; trial++) {
    const yaw = dice.between(0, 7), spot = at(dice.between(-1, 1), 0, dice.between(-1, 1));
    game.arrange(along(spot, heading(yaw), -2), spot);
    a.pawns.input({ ...facing(yaw), sprint: dice.chance(0.5) });

    let nearest = Infinity;
    game.run(2, () => nearest = Math.min(nearest, distance(own(a), spot)));
    assertNear(nearest, 0.7, 0.02);
    assertNear(own(b), spot, 0.001);
    assert.deepEqual(game.corrections(), [0, 0]);
  }
});

const corridor = (physics) => {
  for (const x of [-1, 1]) physics.addStatic({ shape: box(1, 4, 60), position: at(x, 2, 0) });
};

testEachPair("two who run at each other in a corridor do not get past", (game, a, b) => {
  for (const [apart, sprint] of [[2, false], [5, false], [3, true], [9, true]]) {
    game.arrange(at(0, 0, apart / 2), at(0.05, 0, -apart / 2));
    a.pawns.input({ ...facing(0), sprint });
    b.pawns.input({ ...facing(Math.PI), sprint });
    const gap = () => own(a, game.host).z - own(b, game.host).z;
    game.run(5, () => assert.ok(gap() > 0.55));

    for (const room of game.rooms) assertNear(distance(own(a, room), own(b, room)), 0.7, 0.03);
    assert.ok(game.corrections().every((count) => count < 10));
  }
}, { level: corridor });

testEachPair("two who are put in one place part, and come to rest", (game, a, b) => {
  game.arrange(at(), at());
  game.run(1);
  const places = [own(a), own(b)];
  game.run(1);

  assertNear(distance(...places), 0.7, 0.06);
  assert.deepEqual([own(a), own(b)], places);
});

testEachPair(
  "a player jumps on one who crouches, and is lifted, with no correction",
  (game, a, b) => {
    game.arrange(at(), at(0, 0, 0.75));
    a.pawns.input({ crouch: true });
    game.run(1);
    b.pawns.input({ jump: true });
    game.run(1.5, () => b.pawns.input({ move: { forward: own(b).z > 0.4 ? 0.4 : 0 } }));
    assertNear(own(b).y, 1.05, 0.06);

    a.pawns.input({ crouch: false });
    game.run(5);
    for (const room of game.rooms) assertNear(own(b, room).y, 1.75, 0.06);
    assert.equal(b.pawns.view(b.pawns.own).mode, "walking");
    assert.deepEqual(game.corrections(), [0, 0]);
  },
);

const stairs = (physics) => {
  for (let k = 1; k < 5; k++) {
    physics.addStatic({ shape: box(14 - 2 * k, 0.5 * k, 14 - 2 * k), position: at(0, 0, -8) });
  }
};

testEachPair("the one on top is carried, and never blocks the one below", (game, a, b) => {
  function wander(seed, each) {
    const dice = new Dice(seed);
    game.run(8, () => {
      if (dice.every(0.6)) {
        a.pawns.input({ ...facing(dice.between(-2, 2)), sprint: dice.chance(0.4) });
      }
      a.pawns.input({ jump: dice.every(1) });
      each?.();
    });
    a.pawns.input({ move: {}, jump: false });
    game.run(1.5);
    return own(a);
  }

  for (const seed of [1, 2, 3]) {
    game.arrange(at(), at(90, 0, 0));
    const alone = wander(seed);

    game.arrange(at(), at(0.1, 2.5, 0.1));
    const laden = wander(seed, () => {
      // The one below sees itself in the present, and its rider in the past.
      for (const room of game.rooms.filter((room) => room !== a || room.isHost)) {
        assertNear(own(b, room), along(own(a, room), at(0.1, 1.785, 0.1)), 0.1);
      }
    });
    assertNear(laden, alone, 0.001);
    assert.deepEqual(game.corrections(), [0, 0]);
  }
}, { level: stairs });

testEachPair("a lintel sweeps the top one off, and a teleport leaves it behind", (game, a, b) => {
  game.arrange(at(), at(0, 2, 0));
  a.pawns.input({ ...facing(0), sprint: true });
  game.run(2);
  assert.ok(own(a).z < -12);
  assertNear(own(b), at(0, 0, -2.6), 0.7);

  game.arrange(at(), at(0, 2, 0));
  game.host.pawns.teleport(a.pawns.own, at(20, 0, 0));
  game.run(2, () => {
    for (const room of game.rooms) assertNear(own(b, room).x, 0, 0.01);
  });
  assertNear(own(b), at(), 0.1);
}, { level: (physics) => physics.addStatic({ shape: box(8, 4, 0.1), position: at(0, 4, -3) }) });

testEachPair("a stack of three walks, and outlasts the loss of its base", (game, a, b) => {
  game.arrange(at(0, 2, 0), at(0, 4, 0));
  const { pawns } = game.host, base = pawns.spawn({ position: at(5, 0, 0) });
  game.arrange(at(5, 2, 0), at(5, 4.5, 0));
  pawns.drive(base, facing(0));
  game.run(2);
  for (const room of game.rooms) {
    assertNear(own(b, room), along(feet(room, base), at(0, 3.6, 0)), 0.05);
  }
  assert.deepEqual(game.corrections(), [0, 0]);

  pawns.remove(base);
  game.run(2);
  assertNear(own(a).y, 0, 0.01);
});
