// What a client draws when packets are lost in a row, or come later and later.

import assert from "node:assert/strict";
import { defineFeature, field } from "../../../mod.ts";
import { lobby, testSeeds } from "./lobby.ts";

/** One point on a plane, which is blended. */
const plane = defineFeature({
  name: "plane",
  version: 1,
  setup(net) {
    const points = net.table("points", { row: {} });
    const blend = (from, to, t) => ({
      x: from.x + (to.x - from.x) * t,
      y: from.y + (to.y - from.y) * t,
      z: 0,
    });
    const value = field.vector({ step: 1 / 256 });
    return { points, places: net.stream("places", { of: points, value, blend }) };
  },
});

async function pointGame(link, seed) {
  const game = await lobby({ link, seed, room: { features: [plane] } });
  const { host, clients: [client] } = game, point = host.plane.points.add({});
  const move = (x, y) => host.plane.places.set(point, { x, y, z: 0 });
  move(0, 0);
  game.run(1);

  return Object.assign(game, {
    move,
    drawn: () => client.plane.places.drawn(point),
    /** Loses the packets that the host sends while `isLost` says so. */
    lose(isLost) {
      game.peerOf(host).corrupt((bytes, channel) =>
        channel === "unreliable" && isLost() ? undefined : bytes
      );
    },
  });
}

testSeeds("a corner that is turned during an outage is not cut", 8, async (dice, seed) => {
  using game = await pointGame({ roundTrip: dice.scale(0.02, 0.3) }, seed);
  const corner = game.host.tick + 60, half = dice.between(7, 20);
  game.lose(() => Math.abs(game.host.tick - corner) < half);

  // At 8 m/s, along one axis and then along the other.
  let cut = 0;
  game.run(3, () => {
    const way = (game.host.tick - corner) * 8 / 60;
    game.move(Math.max(0, -way), Math.max(0, way));
    cut = Math.max(cut, Math.min(game.drawn().x, game.drawn().y));
  });

  assert.ok(game.drawn().y > 10);
  assert.equal(cut, 0);
});

testSeeds("a last sample that is lost again costs no second wait", 8, async (dice, seed) => {
  const roundTrip = dice.between(0.2, 0.35);
  using game = await pointGame({ roundTrip }, seed);

  // Long enough to lose the move, and the first time that it is sent again.
  let isLost = true;
  game.lose(() => isLost);
  game.run(1.25 * roundTrip + dice.between(0.3, 0.4), () => game.move(5, 0));
  isLost = false;
  game.run(roundTrip / 2 + 0.1, () => game.move(5, 0));

  assert.equal(game.drawn().x, 5);
});

testSeeds("a growing queue is not taken for jitter", 4, async (dice, seed) => {
  using game = await pointGame({ roundTrip: 0.05 }, seed);
  const [client] = game.clients, growth = dice.between(0.6, 1);

  let roundTrip = 0.05, longest = 0;
  game.run(1.5, () => {
    game.peerOf(client).setLink({ roundTrip: roundTrip += growth / 60 });
    longest = Math.max(longest, client.stats().delay);
  });
  assert.ok(longest < 0.15, `the view was ${longest} s behind the newest packet`);
});
