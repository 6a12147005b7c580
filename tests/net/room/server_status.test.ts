import assert from "node:assert/strict";
import { defineFeature, hostRoom } from "../../../mod.ts";
import { FAR } from "../../scene.ts";
import { collect, lobby, ROUGH, until } from "./lobby.ts";

Deno.test("every peer hears that the server is out of reach, and that it is back", async () => {
  for (const seed of [1, 2, 3]) {
    using game = await lobby({ clients: 2, link: seed === 1 ? ROUGH : FAR, seed });
    const heard = game.rooms.map((room) => collect(room, "server-status"));
    game.run(10);

    game.network.server.stop();
    game.run(3 * seed);
    for (const room of game.rooms) {
      assert.deepEqual([room.status, room.serverStatus], ["playing", "unreachable"]);
    }

    game.network.server.start();
    game.run(8);
    assert.deepEqual(heard, Array(3).fill(["unreachable", "reachable"]));
  }
});

Deno.test("a server that restarts at once is not announced", async () => {
  using game = await lobby({ link: FAR });
  const heard = game.rooms.map((room) => collect(room, "server-status"));
  game.network.server.stop();
  game.network.server.start();
  game.run(5);
  assert.deepEqual(heard, [[], []]);
});

Deno.test("a closed room tells a lost server from a lost host", async () => {
  const FAULTS = [
    ["unreachable", true, (game) => game.network.server.stop()],
    ["unreachable", true, (game) => game.peerOf(game.rooms[1]).disconnect()],
    ["reachable", false, (game) => game.crash(game.host)],
    ["reachable", false, (game) => game.host.close()],
  ];
  for (const [serverStatus, migration, fault] of FAULTS) {
    using game = await lobby({ clients: 0, link: FAR, host: { migration } });
    const client = await game.join(game.network.peer({ relay: "always" }));
    const closed = collect(client, "closed");

    fault(game);
    until(game, () => client.status === "closed");
    game.run(5);

    assert.deepEqual([closed[0].reason, client.serverStatus], ["host-lost", serverStatus]);
    assert.equal(/server is out of reach/.test(closed[0].message), serverStatus === "unreachable");
  }
});

Deno.test("a solo game has no server, and a feature may still be named serverStatus", async () => {
  const feature = defineFeature({ name: "serverStatus", version: 1, setup: () => "its own" });
  for (const [features, expected] of [[[], null], [[feature], "its own"]]) {
    const room = await hostRoom({ game: "solo@1", features });
    assert.equal(room.serverStatus, expected);
    room.close();
  }
});
