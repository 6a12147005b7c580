import assert from "node:assert/strict";
import { hauling } from "../../../mod.ts";
import { at, distance, scene } from "../../scene.ts";
import { assertBelow } from "../rope_scene.ts";
import { feetOf } from "./scene.ts";

for (const [count, span] of [[2, 7], [3, 10], [4, 13]]) {
  Deno.test(`${count} players who hang in a row between two posts come to rest, and stay drawn`, async () => {
    const link = { roundTrip: 0.15 };
    using game = await scene({ features: [hauling()], clients: count, link, spawn: null });
    const { host, clients } = game;
    const team = clients.map(({ player }, index) =>
      host.pawns.spawn({ player, position: at(span * (index + 1) / (count + 1), 40, 0) })
    );
    game.run(0.8);

    const height = feetOf(host, team[0]).y + 1;
    const anchors = [at(0, height, 0), ...team.map((pawn) => ({ pawn })), at(span, height, 0)];
    anchors.slice(1).forEach((to, index) =>
      host.ropes.spawn({ from: anchors[index], to, length: 3 })
    );
    game.run(10);

    // For long enough that what fades on a screen reaches the smallest numbers that there are.
    const places = team.map((pawn) => feetOf(host, pawn));
    game.run(25, () => {
      for (const room of game.rooms) {
        team.forEach((pawn, index) =>
          assertBelow(distance(feetOf(room, pawn), places[index]), 0.2)
        );
      }
    });

    const points = anchors.map((one) => one.pawn ? host.pawns.socket(one.pawn, "waist") : one);
    points.slice(1).forEach((point, index) => assertBelow(distance(point, points[index]), 3.1));
    assert.deepEqual(game.warnings, []);
  });
}
