// A host is not replaced for being slow: crowds on a thin uplink, and links that collapse.

import assert from "node:assert/strict";
import { collect, lobby, testSeeds, until } from "./lobby.ts";

/** Adds rows that differ, so that each costs a snapshot half a kilobyte. */
function addKilobytes({ board: { scores } }, count) {
  for (let n = 0; n < 2 * count; n++) scores.add({ name: `${n}`.padEnd(500), points: n });
}

/** Starts a join, and notes how it ends. */
function startJoin(game) {
  const join = {};
  game.startJoin().then((room) => join.room = room, ({ code }) => join.code = code);
  return join;
}

async function awaitJoins(game, joins) {
  for (let seconds = 0; joins.some(({ room, code }) => !room && !code); seconds++) {
    assert.ok(seconds < 90, "a join neither finished nor failed");
    game.run(1);
    await new Promise((resolve) => setTimeout(resolve));
  }
}

testSeeds("a crowd joins over a thin uplink, and upsets nobody", 4, async (dice, seed) => {
  const uplink = dice.scale(4000, 12_000), link = { roundTrip: dice.scale(0.03, 0.2) };
  using game = await lobby({ clients: seed % 2 * 2, link, seed, hostPeer: { uplink } });
  const heard = game.rooms.map((room) => collect(room, "status"));
  addKilobytes(game.host, 16);
  until(game, () => game.rooms.every(({ board }) => board.scores.size === 32));

  const joins = Array.from({ length: dice.pick([4, 5, 6]) }, () => startJoin(game));
  await awaitJoins(game, joins);

  assert.deepEqual(heard.flat(), []);
  assert.deepEqual(joins.map(({ room }) => room?.board.scores.size), joins.map(() => 32));
  for (const { room } of joins) room.close();
});

testSeeds(
  "a successor with a thin uplink keeps the room and its players",
  2,
  async (dice, seed) => {
    using game = await lobby({ clients: 0, link: { roundTrip: dice.scale(0.03, 0.2) }, seed });
    const uplink = dice.scale(5000, 8000);
    for (let n = 0; n < 7; n++) await game.join(game.network.peer({ uplink }));
    const { clients } = game, changes = clients.map((room) => collect(room, "host-changed"));
    const server = collect(clients[0], "server-status");
    addKilobytes(game.host, 16);
    game.run(3);

    game.host.close();
    until(game, () => changes.every(({ length }) => length > 0));

    assert.ok(clients[0].isHost);
    assert.deepEqual(server, []);
    assert.deepEqual(clients.map(({ status }) => status), clients.map(() => "playing"));
  },
);

testSeeds(
  "a link that collapses in mid-burst still brings signs of life",
  3,
  async (dice, seed) => {
    const roundTrip = dice.scale(0.05, 0.2), bandwidth = dice.scale(1e5, 3e5);
    using game = await lobby({ clients: 2, link: { roundTrip, bandwidth }, seed });
    const heard = game.rooms.map((room) => collect(room, "status"));
    addKilobytes(game.host, 2000);
    game.run(dice.between(2, 3));

    game.peerOf(game.host).setLink({ roundTrip, bandwidth: 2000 });
    game.run(9);
    assert.deepEqual(heard.flat(), []);
  },
);

testSeeds("joiners who stop hearing the host do not replace it", 3, async (dice, seed) => {
  using game = await lobby({ clients: 0, link: { roundTrip: 0.1, bandwidth: 10_000 }, seed });
  const heard = collect(game.host, "status");
  addKilobytes(game.host, 60);

  const joins = Array.from({ length: seed }, () => startJoin(game));
  game.run(dice.between(2, 4));
  game.peerOf(game.host).corrupt(() => undefined);
  await awaitJoins(game, joins);

  assert.deepEqual(heard, []);
  assert.deepEqual(joins, joins.map(() => ({ code: "no-route" })));
});

testSeeds("joiners do not keep a dead host in place", 2, async (dice, seed) => {
  using game = await lobby({ link: { roundTrip: 0.1, bandwidth: 20_000 }, seed });
  const [client] = game.clients;
  addKilobytes(game.host, 100);
  until(game, () => client.board.scores.size === 200);

  const joins = Array.from({ length: seed }, () => startJoin(game));
  game.run(dice.between(2, 4));
  game.crash(game.host);
  until(game, () => client.isHost, 4.3);
  await awaitJoins(game, joins);

  assert.deepEqual(joins.map(({ room }) => room?.board.scores.size), joins.map(() => 200));
  for (const { room } of joins) room.close();
});

testSeeds(
  "joiners whose host leaves do not pass the room round for ever",
  3,
  async (dice, seed) => {
    using game = await lobby({ clients: 0, link: { roundTrip: 0.1, bandwidth: 10_000 }, seed });
    addKilobytes(game.host, 100);

    const joins = Array.from({ length: seed + 1 }, () => startJoin(game));
    game.run(dice.between(2, 4));
    game.host.close();
    await awaitJoins(game, joins);

    assert.deepEqual(joins, joins.map(() => ({ code: "no-such-room" })));
  },
);
