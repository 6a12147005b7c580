// A host that dies while it loads is silent just as one that is busy loading.

import assert from "node:assert/strict";
import { until } from "../net/room/lobby.ts";
import { stage } from "./stage.ts";

const ROUTES = { direct: {}, relay: { relay: "always" } };

async function roomOf(routes) {
  const game = await stage({ clients: 0 });
  for (const route of routes) await game.join(game.network.peer(ROUTES[route]));
  game.run(1);
  return game;
}

function beginLoading(game) {
  game.slow(game.host);
  game.host.levels.set("peak");
  game.run(1);
}

function assertPlayOn(game, within, key = "peak") {
  const { clients } = game;
  until(game, () => clients.some((room) => room.isHost || room.status === "closed"), within);
  game.run(5);

  assert.deepEqual(clients.map(({ status }) => status), clients.map(() => "playing"));
  assert.equal(clients.filter((room) => room.isHost).length, 1);
  for (const { levels } of clients) {
    assert.deepEqual([levels.key, levels.status], [key, "ready"]);
  }
}

for (const routes of ["relay", "relay relay", "direct relay", "relay direct relay", "direct"]) {
  Deno.test(`clients (${routes}) play on when the host dies while loading`, async () => {
    using game = await roomOf(routes.split(" "));
    beginLoading(game);
    game.crash(game.host);
    assertPlayOn(game, routes.includes("direct") ? 20 : 35);
  });
}

for (const routes of ["relay direct", "direct direct", "relay relay direct"]) {
  Deno.test(`one of the clients (${routes}) missed that the dead host was loading`, async () => {
    using game = await roomOf(routes.split(" "));
    const unaware = game.peerOf(game.clients.at(-1));
    unaware.disconnect();
    beginLoading(game);
    game.crash(game.host);
    game.run(1);
    unaware.reconnect();
    // The first on a direct link succeeds, with what it knows.
    assertPlayOn(game, 12, routes.startsWith("direct") ? "peak" : null);
  });
}

for (const [route, blocked] of [["relay", 25], ["direct", 40]]) {
  Deno.test(`a host that dies ${blocked} s into a blocking load is succeeded (${route})`, async () => {
    using game = await roomOf([route, route]);
    beginLoading(game);
    game.peerOf(game.host).pulse = () => {};
    game.hide(game.host);
    game.run(blocked);
    assert.ok(game.clients.every((room) => room.status === "playing" && !room.isHost));

    game.crash(game.host);
    assertPlayOn(game, 20);
  });
}
