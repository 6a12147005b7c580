import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { assertNear, at, box } from "../scene.ts";
import { placeOf, remote, yard } from "./yard.ts";

/** Follows a room's events, and fails at the first that breaks the pairing or gives a second holder. */
function holdsHeardBy(room) {
  const holds = new Map();
  room.carry.on("grabbed", ({ pawn, body }) => {
    assert.ok(!holds.has(pawn), `pawn ${pawn} grabbed twice`);
    assert.ok(![...holds.values()].includes(body), `body ${body} has two holders`);
    holds.set(pawn, body);
  });
  room.carry.on("released", ({ pawn, body }) => {
    assert.equal(holds.get(pawn), body);
    holds.delete(pawn);
  });
  return holds;
}

Deno.test("in a scramble over a bad link, holds pair up and all peers end in agreement", async () => {
  for (let seed = 1; seed <= 3; seed++) {
    using game = await yard(remote, {
      seed,
      clients: 3,
      link: { roundTrip: 0.2, jitter: 0.05, loss: 0.1 },
      spawn: (index) => at(index / 3, 0, 0),
    });
    const { host } = game, random = seededRandom(seed);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const crates = [game.crate, game.spawn({ shape: box(0.3), position: at(-1, 0.2, 0) })];
    const heard = game.rooms.map(holdsHeardBy), pawns = [...host.pawns.ids()];
    host.requests.veto(() => random() < 0.1);

    const deeds = [
      ({ carry }) => carry.grab(pick(crates)),
      ({ carry }) => carry.grab(pick(crates)),
      ({ carry }) => carry.drop(),
      ({ carry }) => carry.throw({ strength: 0.2, direction: at(0, 1, 0) }),
    ];
    const meddling = [
      () => host.carry.host.grab(pick(pawns), pick(crates)),
      () => host.carry.host.drop(pick(pawns)),
      () => host.bodies.teleport(pick(crates), { position: at(0.5, 1, -1.2) }),
    ];
    game.run(12, () => {
      for (const room of game.rooms) if (random() < 0.1) pick(deeds)(room);
      if (random() < 0.04) pick(meddling)();
    });
    game.run(6);

    assert.ok(host.carry.stats().grabs > 20);
    game.rooms.forEach((room, index) => {
      assert.deepEqual(heard[index], heard[0]);
      assert.deepEqual(room.requests.pending(), []);
      assert.equal(room.pawns.seam.read(room.pawns.own).isLaden, heard[0].has(room.pawns.own));
      for (const crate of crates) {
        assert.equal(room.carry.get(crate).phase, host.carry.get(crate).phase);
        assertNear(placeOf(room, crate), placeOf(host, crate), 0.02);
      }
    });
  }
});
