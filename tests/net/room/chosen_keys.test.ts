// Table keys that a game chooses, beside the ids that the room gives out.

import assert from "node:assert/strict";
import { collect, lobby, testSeeds } from "./lobby.ts";

testSeeds("a chosen key does not cost an unheard-of player its place", 4, async (dice, seed) => {
  using game = await lobby({ clients: 2, link: { roundTrip: 0.15 }, seed });
  const [successor] = game.clients, key = Math.round(dice.scale(10, 2 ** 32 - 1));
  game.host.board.scores.set(key, { name: "", points: 1 });
  game.run(3);

  game.peerOf(successor).stall(2.5);
  const newest = await game.join(game.network.peer({ link: { roundTrip: 0.02 } }));
  const { player } = newest, closed = collect(newest, "closed");
  game.crash(game.host);
  game.run(10);

  assert.deepEqual(closed, []);
  assert.ok(successor.isHost);
  assert.equal(successor.players.get(player).status, "connected");
});

Deno.test("add passes over a key that the game has chosen", async () => {
  using game = await lobby({ clients: 0 });
  const { scores } = game.host.board;
  scores.set(10, { name: "chosen", points: 0 });
  for (let points = 0; points < 20; points++) scores.add({ name: "", points });

  assert.deepEqual([scores.size, scores.get(10).name], [21, "chosen"]);
});
