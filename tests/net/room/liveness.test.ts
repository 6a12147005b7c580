import assert from "node:assert/strict";
import { pawns } from "../../../mod.ts";
import { assertNear, distance, FAR, record, scene } from "../../scene.ts";
import { collect, lobby, statuses, until } from "./lobby.ts";

const ROSTER = ["player-joined", "player-returned", "player-left", "host-changed"];

Deno.test("a client that leaves is gone at once", async () => {
  using game = await lobby({ link: { roundTrip: 0.15 } });
  game.clients[0].close();
  assertNear(until(game, () => game.host.players.list().length === 1), 0.1, 0.03);
});

Deno.test("a silent client is stalled after 1 s, lost after 10 s, and gone 30 s later", async () => {
  using game = await lobby({ link: { roundTrip: 0.05 } });
  game.run(1);
  game.crash(game.clients[0]);

  assertNear(until(game, () => statuses(game.host)[1] === "stalled"), 1, 0.1);
  assertNear(until(game, () => statuses(game.host)[1] === "lost"), 9, 0.1);
  assertNear(until(game, () => statuses(game.host).length === 1), 30, 0.1);
});

for (const clients of [1, 3]) {
  for (const outage of [2, 5, 12, 24]) {
    Deno.test(`one of ${clients} clients is the same player after ${outage} s offline`, async () => {
      using game = await lobby({ clients, link: FAR, seed: outage });
      const [client] = game.clients, peer = game.peerOf(client);
      game.run(1);
      const heard = record(game.host, ROSTER);

      peer.disconnect();
      game.host.board.scores.set(0, { name: "meanwhile", points: 1 });
      game.run(outage);
      peer.reconnect();
      game.run(6);

      assert.deepEqual([client.status, game.host.isHost], ["playing", true]);
      assert.deepEqual(heard, outage > 10 ? ["player-returned"] : []);
      assert.equal(client.board.scores.get(0).name, "meanwhile");
      assert.equal(
        (await game.settle(client.board.score.send({ points: 1 }).result)).accepted,
        true,
      );
    });
  }
}

Deno.test("a client that stays offline is told that its host is lost", async () => {
  using game = await lobby({ link: FAR });
  const [client] = game.clients, heard = collect(client, "status");
  const closed = collect(client, "closed", ({ reason }) => reason);
  game.peerOf(client).disconnect();

  assertNear(until(game, () => client.status === "closed"), 30, 0.2);
  assert.deepEqual([heard, closed], [["reconnecting", "closed"], ["host-lost"]]);
});

for (const side of ["client", "host"]) {
  Deno.test(`a ${side} whose page reloads comes back to its pawn, even in a locked room`, async () => {
    using game = await scene({ features: [pawns()], clients: 2, link: FAR });
    const page = game.rooms[side === "host" ? 0 : 1], { player, pawns: { own } } = page;
    const heard = record(game.clients[1], ROSTER);
    game.host.players.lock();

    const again = await game.reload(page);
    const start = again.pawns.view(own).position;
    again.pawns.input({ move: { forward: 1 } });
    game.run(2);

    assert.deepEqual([again.player, again.pawns.own], [player, own]);
    assert.deepEqual(
      heard.sort(),
      side === "host" ? ["host-changed", "player-returned"] : ["player-returned"],
    );
    assert.ok(distance(game.clients[1].pawns.view(own).position, start) > 3);
  });
}

Deno.test("a duplicated tab is a new player while the first plays on", async () => {
  using game = await lobby({ link: FAR });
  const [first] = game.clients, copy = game.network.peer(), key = `player:${first.code}`;
  copy.memory.set(key, game.peerOf(first).memory.get(key));

  const second = await game.join(copy);
  game.run(1);
  assert.deepEqual([first.player, second.player, first.status], [2, 3, "playing"]);
});

Deno.test("a page that takes over a silent player ends its earlier link", async () => {
  using game = await lobby({ clients: 2, link: { roundTrip: 0.05 } });
  const [first] = game.clients, copy = game.network.peer(), key = `player:${first.code}`;
  const closed = collect(first, "closed", ({ reason }) => reason);
  copy.memory.set(key, game.peerOf(first).memory.get(key));

  game.peerOf(first).stall(2.8);
  game.run(1.2);
  const second = await game.join(copy);
  first.board.score.send({ points: 1 });
  game.run(4);

  assert.deepEqual([second.player, second.status, closed], [first.player, "playing", ["replaced"]]);
  assert.equal(game.host.board.scores.size, 0);
});

Deno.test("a hidden host keeps its tick rate", async () => {
  using game = await lobby({ link: FAR });
  game.run(1);
  const start = game.host.tick;

  game.hide(game.host);
  game.run(20);
  game.hide(game.host, false);
  game.run(1);
  assert.deepEqual([game.host.tick - start, game.clients[0].status], [21 * 60, "playing"]);
});

Deno.test("a hidden client lets go of its keys, stays in, and resumes at the present", async () => {
  using game = await scene({ features: [pawns()], link: FAR });
  const [client] = game.clients, place = () => game.host.pawns.view(client.pawns.own).position;
  client.pawns.input({ move: { forward: 1 } });

  game.hide(client);
  game.run(3);
  const stopped = place();
  game.run(15);
  game.hide(client, false);
  game.run(1 / 60);

  assert.deepEqual([place(), statuses(game.host)], [stopped, ["connected", "connected"]]);
  assertNear(client.tick, game.host.tick - 12, 4);
});

Deno.test("a client that was suspended is lost at once, and returns if it lives on", async () => {
  using game = await lobby({ link: FAR });
  const heard = collect(game.host, "player-status", ({ status }) => status);
  game.peerOf(game.clients[0]).suspend();
  game.run(4);
  assert.deepEqual([heard, game.clients[0].status], [["lost", "connected"], "playing"]);
});
