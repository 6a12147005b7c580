// What one player pushes, holds or throws stops at another player, on every screen.

import assert from "node:assert/strict";
import { pose, seededRandom } from "../../common/mod.ts";
import { disagreement, watchJerk } from "../bridge/island/yard.ts";
import { testEngines } from "../physics/engines.ts";
import { at, box, FAR } from "../scene.ts";
import { face, lootScene, outcome, placeOf, spawnLoot } from "./loot.ts";

/** Of a pawn, in metres. */
const RADIUS = 0.35;

/** The first client stands at the origin and faces the second, who is `apart` metres along -z. */
async function meeting(engine, seed, apart, options) {
  const game = await lootScene({
    engine,
    seed,
    clients: 2,
    link: { ...FAR, roundTrip: 0.05 + 0.05 * seed },
    spawn: (index) => [at(30), at(), at(0, 0, -apart)][index],
    ...options,
  });
  return Object.assign(game, { player: game.clients[0], bystander: game.clients[1] });
}

testEngines("a crate that is pushed into a player comes to rest there", async (engine) => {
  for (let seed = 1; seed <= 4; seed++) {
    using game = await meeting(engine, seed, 4);
    const random = seededRandom(seed), mass = 5 + 30 * random();
    const crate = spawnLoot(game, { shape: box(2, 1, 1), mass, position: at(0, 0.5, -1.5) });
    game.run(1.5);
    game.player.pawns.input({ move: { forward: 1 } });
    game.run(3);

    const watches = game.rooms.map((room) => watchJerk(room, crate));
    game.run(1, () => {
      for (const watch of watches) watch.note();
      assert.ok(disagreement(game, [crate]) < 0.05, `seed ${seed}: the screens differ`);
    });
    for (const { worst } of watches) assert.ok(worst < 0.01, `seed ${seed}: a jerk of ${worst} m`);
  }
});

testEngines("a body that is held by force does not pass through a player", async (engine) => {
  for (let seed = 1; seed <= 4; seed++) {
    const random = seededRandom(seed), strength = 200 + 1500 * random();
    using game = await meeting(engine, seed, 3, { loot: { strength } });
    const { player } = game, mass = 2 + 15 * random();
    const crate = spawnLoot(game, { shape: box(1.5, 0.6, 0.6), mass, position: at(0, 0.3, -1.5) });
    game.run(1);
    assert.equal(await outcome(game, player.carry.grab(crate, { point: at() })), "accepted");
    face(player, at(0, 1, -1.5));
    game.run(1);

    // The hand goes on to a place beyond the other player.
    let least = Infinity;
    for (let frame = 0; frame < 240; frame++) {
      const isShort = player.pawns.view(player.pawns.own).position.z > -1.7;
      player.pawns.input({ move: { forward: isShort ? 0.5 : 0 } });
      game.run(1 / 60);
      for (const room of game.rooms) {
        const { x, z } = pose.toLocal(room.bodies.pose(crate), at(0, 0.9, -3));
        const beyond = (along, half) => Math.max(0, Math.abs(along) - half);
        least = Math.min(least, Math.hypot(beyond(x, 0.75), beyond(z, 0.3)) - RADIUS);
      }
    }
    assert.ok(Math.abs(least) < 0.05, `seed ${seed}: it comes within ${least} m of the player`);
  }
});

for (const hold of ["spring", "attached"]) {
  testEngines(
    `a body that is thrown at a player is seen to bounce off (${hold})`,
    async (engine) => {
      for (let seed = 1; seed <= 4; seed++) {
        const random = seededRandom(seed), apart = 2.5 + random();
        using game = await meeting(engine, seed, apart, { loot: { hold, holders: 1 } });
        const { player, bystander } = game, mass = 1 + 4 * random();
        const crate = spawnLoot(game, {
          shape: box(1, 0.4, 0.4),
          mass,
          position: at(0, 0.2, -0.9),
        });
        game.run(1);
        const where = hold === "spring" ? { point: at() } : undefined;
        assert.equal(await outcome(game, player.carry.grab(crate, where)), "accepted");
        face(player, at(0, 1.4, -apart));
        game.run(1.5);

        const watch = watchJerk(bystander, crate), nearest = game.rooms.map(() => Infinity);
        player.carry.throw({ strength: 1 });
        game.run(2, () => {
          watch.note();
          game.rooms.forEach((room, i) => {
            nearest[i] = Math.min(nearest[i], apart + placeOf(room, crate).z);
          });
        });
        for (const gap of nearest) {
          assert.ok(gap > 0.2 && gap < 0.8, `seed ${seed}: it comes within ${nearest} m`);
        }
        assert.ok(watch.worst < 0.3, `seed ${seed}: its target sees a jump of ${watch.worst} m`);
        game.run(3);
        assert.ok(disagreement(game, [crate]) < 0.01);
      }
    },
  );
}
