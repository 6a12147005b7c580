import assert from "node:assert/strict";
import { bodies, pawns, ropes } from "../../mod.ts";
import { testSeeds } from "../net/room/lobby.ts";
import { at, box, distance, scene } from "../scene.ts";

testSeeds(
  "on a thin link other pawns keep to their paths among swinging ropes",
  3,
  async (dice, seed) => {
    using game = await scene({
      features: [bodies(), pawns(), ropes()],
      clients: 4 + seed,
      spawn: (index) => at(6 * index),
      room: { clientBytesPerSecond: 2000 },
    });
    const { host, clients: [watcher] } = game;
    for (let x = dice.pick([10, 14]); x > 0; x--) {
      const body = host.bodies.spawn({ shape: box(0.4), position: at(x, 9, 16), mass: 5 });
      host.ropes.spawn({ from: at(x, 10, 10), to: { body }, length: 6.5 });
    }

    const others = game.rooms.filter((room) => room !== watcher), paths = others.map(() => []);
    let worst = 0;
    game.run(4, () => {
      others.forEach(({ pawns }, n) => {
        pawns.input({
          move: { forward: 1 },
          look: { yaw: host.tick / (12 + 2 * n) },
          sprint: true,
        });
        paths[n][host.tick] = { ...host.pawns.view(pawns.own).position };
        const truth = paths[n][watcher.tick];
        if (truth) worst = Math.max(worst, distance(watcher.pawns.view(pawns.own).position, truth));
      });
    });
    assert.ok(worst < 0.5, `${worst} m off`);
  },
);
