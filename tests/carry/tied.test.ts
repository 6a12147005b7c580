import assert from "node:assert/strict";
import { ropes } from "../../mod.ts";
import { assertNear, at, box, distance, record, testBothSides } from "../scene.ts";
import { placeOf, remote, yard } from "./yard.ts";

const tiedYard = (side, options) => yard(side, { features: [ropes()], ...options });

/** Where a room draws the `to` end of a rope. */
function endOf(room, rope) {
  const points = new Float32Array(3 * 257), count = room.ropes.points(rope, points);
  return at(...points.subarray(3 * count - 3, 3 * count));
}

testBothSides(
  "a rope follows a held crate, and pulls it from the hand at its length",
  async (side) => {
    using game = await tiedYard(side, { crate: { preset: "heavy" } });
    const { host, player, crate } = game, post = at(game.x, 1, -3);
    const rope = host.ropes.spawn({ from: post, to: { body: crate }, length: 6 });
    game.run(2);
    await game.outcome(player.carry.grab(crate));
    const heard = game.rooms.map((room) => record(room, ["carry.grabbed", "carry.released"]));

    let furthest = 0;
    player.pawns.input({ move: { forward: -1 } });
    game.run(4, () => {
      for (const room of game.rooms) {
        furthest = Math.max(furthest, distance(placeOf(room, crate), post));
        assertNear(endOf(room, rope), placeOf(room, crate), 0.02);
      }
    });

    for (const events of heard) assert.deepEqual(events, ["released: dropped"]);
    assertNear(furthest, 6, 0.05);
    assertNear(placeOf(player, crate).y, 0.3, 0.05);
    assert.equal(player.pawns.stats().corrections, 0);
  },
);

testBothSides("a crate whose rope is cut can be carried off", async (side) => {
  using game = await tiedYard(side);
  const { host, player, crate } = game;
  const rope = host.ropes.spawn({ from: at(game.x, 1, -3), to: { body: crate }, length: 4 });
  game.run(1);
  await game.outcome(player.carry.grab(crate));

  host.ropes.host.cut(rope, { at: 0.5 });
  game.run(0.5);
  player.pawns.input({ move: { forward: -1 } });
  game.run(3);

  assert.equal(host.carry.heldBy(game.pawn), crate);
  assert.ok(placeOf(host, crate).z > 10);
});

testBothSides("a crate that its rope keeps from the hand is out of reach", async (side) => {
  using game = await tiedYard(side);
  const body = game.spawn({ position: at(game.x, 3, -1) });
  game.host.ropes.spawn({ from: at(game.x, 5, -1), to: { body } });
  game.run(1);

  assert.equal(await game.outcome(game.player.carry.grab(body)), "out-of-reach");
});

Deno.test("of two pawns that walk apart with crates tied together, one loses hold", async () => {
  using game = await tiedYard(remote);
  const { host, player, watcher, crate } = game;
  const other = game.spawn({ position: at(4, 0.3, -1.5) });
  host.ropes.spawn({ from: { body: crate }, to: { body: other }, length: 4 });
  game.run(1);
  await game.outcome(player.carry.grab(crate));
  await game.outcome(watcher.carry.grab(other));

  player.pawns.input({ move: { right: -1 } });
  game.run(3, () => assert.ok(distance(placeOf(host, crate), placeOf(host, other)) < 4.6));

  assert.equal(host.carry.heldBy(game.pawn), null);
});

Deno.test("a rope round a pillar holds a crate to what is left of it", async () => {
  using game = await tiedYard(remote, {
    level: (physics) => physics.addStatic({ shape: box(1, 4, 1), position: at(3.5, 2, 1.5) }),
  });
  const { host, player, crate } = game, post = at(2, 1, -3);
  host.ropes.spawn({ from: post, to: { body: crate }, length: 9 });
  game.run(1);
  await game.outcome(player.carry.grab(crate));
  let lostAt;
  host.carry.on("released", () => lostAt = placeOf(host, crate));

  for (
    const [move, seconds] of [[{ forward: -1 }, 0.9], [{ right: 1 }, 0.8], [{ forward: 1 }, 3]]
  ) {
    player.pawns.input({ move });
    game.run(seconds);
  }

  // 5.1 m lead to the pillar and 1 m round it. In a straight line it could go on to z = -11.
  assertNear(distance(lostAt, at(4, 1, 2)), 2.9, 0.4);
});
