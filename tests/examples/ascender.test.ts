// The ride of docs/extending.md, which is written with public entry points alone.

import assert from "node:assert/strict";
import { ascenders } from "../../examples/ascender.ts";
import { seededRandom } from "../../common/mod.ts";
import { assertNear, at, box, distance, FAR, record, scene, testBothSides } from "../scene.ts";
import { migrate, outcome, runUntil } from "../zipline/scene.ts";

const EVENTS = ["ascenders.began", "ascenders.ended"];

/** A rope that rises from the hand of the player whom `side` picks. The other players stand off. */
async function ascent(side, { settings = {}, rise = at(9, 12, 0), ...options } = {}) {
  const game = await scene({
    features: [ascenders(settings)],
    clients: 2,
    link: FAR,
    spawn: (index) => at(0, 0, 10 * index),
    ...options,
  });
  const rider = side(game), pawn = rider.pawns.own, feet = game.host.pawns.view(pawn).position;

  const from = at(feet.x, feet.y + (settings.hang ?? 2), feet.z);
  const to = at(from.x + rise.x, from.y + rise.y, from.z + rise.z);
  const rope = game.host.ropes.spawn({ from, to });
  game.run(0.5);

  const heard = game.rooms.map((room) => record(room, EVENTS));
  return Object.assign(game, { rider, pawn, rope, heard });
}

function assertHeard({ heard }, reason) {
  for (const events of heard) assert.deepEqual(events, ["began", `ended: ${reason}`]);
}

testBothSides("a game's own ride takes length ÷ speed, with no corrections", async (side) => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = seededRandom(seed), between = (min, max) => min + (max - min) * random();
    const settings = { speed: between(2, 10), hang: between(1, 2.5), exitKick: between(0, 4) };
    const rise = at(between(-15, 15), between(6, 15), between(-4, 4));
    using game = await ascent(side, { settings, rise, seed });
    const { rider } = game, expected = distance(rise, at()) / settings.speed;

    rider.ascenders.clipOn(game.rope);
    game.run(expected / 2);
    game.peerOf(game.clients[0]).setLink({ roundTrip: 0.25, jitter: 0.03, loss: 0.05 });
    const rest = runUntil(game, () => game.heard[game.rooms.indexOf(rider)].length === 2);
    assertNear(expected / 2 + rest, expected, 4 / 60);

    game.run(3);
    assertHeard(game, "reached-end");
    assert.equal(rider.pawns.stats().corrections, 0);
  }
});

testBothSides("a game's own ride draws in a pawn that stands off the rope", async (side) => {
  using game = await ascent(side, { rise: at(0, 8, 0) });
  game.rider.pawns.input({ move: { right: 1 } });
  game.run(0.3);
  game.rider.pawns.input({ move: { right: 0 } });
  game.rider.ascenders.clipOn(game.rope);
  assert.ok(Math.abs(game.rider.pawns.view(game.pawn).position.x) > 0.5);

  game.run(2);
  for (const room of game.rooms) assertNear(room.pawns.view(game.pawn).position.x, 0, 0.01);
  assert.equal(game.rider.pawns.stats().corrections, 0);
});

testBothSides("a game's own ride ends when its rope is cut or removed", async (side) => {
  const failures = {
    "rope-cut": (ropes, rope) => ropes.host.cut(rope, { at: 0.9 }),
    "anchor-lost": (ropes, rope) => ropes.remove(rope),
  };
  for (const [reason, fail] of Object.entries(failures)) {
    using game = await ascent(side);
    game.rider.ascenders.clipOn(game.rope);
    game.run(2);
    fail(game.host.ropes, game.rope);
    game.run(1);
    assertHeard(game, reason);
  }
});

testBothSides("a game's own ride ends stuck under a roof", async (side) => {
  const level = (physics) => physics.addStatic({ shape: box(60, 1, 60), position: at(0, 6, 0) });
  using game = await ascent(side, { level, rise: at(0, 12, 0) });
  game.rider.ascenders.clipOn(game.rope);
  game.run(6);

  assertHeard(game, "stuck");
  assert.equal(game.rider.pawns.stats().corrections, 0);
});

testBothSides("a game's own ride refuses as the built-in ones do", async (side) => {
  using game = await ascent(side);
  const spawn = (options) =>
    game.host.ropes.spawn({ from: at(50, 2, 0), to: at(50, 9, 0), ...options });
  const ropes = [spawn({}), spawn({ preset: "zipline" }), spawn({}), game.rope, game.rope];
  game.host.ropes.untie(ropes[2], "from");
  game.run(0.5);

  const outcomes = [];
  for (const rope of ropes) outcomes.push(await outcome(game, game.rider.ascenders.clipOn(rope)));
  assert.deepEqual(outcomes, [
    "out-of-reach",
    "wrong-preset",
    "invalid-anchor",
    "accepted",
    "already-riding",
  ]);
  assert.throws(() => ascenders({ speed: 0 }), /ascenders\(\)\.speed must be a number from 0\.5/);
});

Deno.test("a game's own ride outlasts a late join and a change of host", async () => {
  using game = await ascent((game) => game.clients[1], { settings: { speed: 1 } });
  game.rider.ascenders.clipOn(game.rope);
  game.run(1);
  const late = await game.join(), heard = record(late, EVENTS);
  game.run(1);
  migrate(game);
  game.run(15);

  assert.deepEqual(game.heard[2], ["began", "ended: reached-end"]);
  assert.deepEqual(heard, ["began", "ended: reached-end"]);
});

Deno.test("the manual shows the ascender as it is", async () => {
  const [manual, example] = await Promise.all(
    ["docs/extending.md", "examples/ascender.ts"]
      .map((path) => Deno.readTextFile(new URL(`../../${path}`, import.meta.url))),
  );
  assert.ok(manual.includes(example.slice(example.indexOf("import "))));
});
