import assert from "node:assert/strict";
import { hostRoom, listRooms } from "../../../mod.ts";
import { createTestNetwork } from "../../../net/testing/mod.ts";
import { FAR } from "../../scene.ts";
import { lobby, testSeeds, until } from "./lobby.ts";

const GAME = "lobby@1",
  LISTING = { name: "<img src=x onerror=alert(1)> 登山", data: { map: [1, 0.1] } };

const listOn = ({ network }, options) =>
  network.settle(listRooms({ transport: network.peer(), game: GAME, ...options }));

async function listSoon(game) {
  game.run(1);
  return await listOn(game);
}

Deno.test("a room is unlisted unless it asks, and its listing follows its players, lock and end", async () => {
  using game = await lobby({ clients: 1, link: FAR, room: { maxPlayers: 3 } });
  const { host, clients: [client] } = game;
  assert.deepEqual(await listSoon(game), []);

  host.setListing(LISTING);
  const listed = { code: host.code, ...LISTING, players: 2, maxPlayers: 3 };
  assert.deepEqual(await listSoon(game), [listed]);
  assert.deepEqual(client.listing, LISTING);
  assert.deepEqual(await listOn(game, { game: "lobby@2" }), []);
  assert.throws(() => client.setListing(null), { code: "host-only" });

  const third = await game.join();
  assert.deepEqual(await listSoon(game), [{ ...listed, players: 3 }]);
  host.players.lock();
  assert.deepEqual(await listSoon(game), []);
  host.players.lock(false);
  third.close();
  assert.deepEqual(await listSoon(game), [listed]);

  host.setListing(null);
  assert.deepEqual(await listSoon(game), []);
  host.setListing({ name: "again" });
  client.close();
  assert.deepEqual(await listSoon(game), [{ ...listed, name: "again", data: null, players: 1 }]);
  host.close();
  assert.deepEqual(await listSoon(game), []);
});

testSeeds(
  "a listing outlives hosts and the server, and goes with the last player",
  4,
  async (_, seed) => {
    using game = await lobby({ clients: 3, link: FAR, seed, host: { listing: LISTING } });
    let rooms = [...game.rooms];
    const { code } = game.host;

    while (rooms.length > 0) {
      if (rooms.length === 1 + seed % 3) {
        game.network.server.stop();
        game.run(2);
        game.network.server.start();
        game.run(10);
      }
      const [{ players, ...listed }, ...others] = await listSoon(game);
      assert.deepEqual([listed, ...others], [{ code, ...LISTING, maxPlayers: 16 }]);

      const host = rooms.find(({ isHost }) => isHost);
      assert.equal(players, host.players.list().length);
      if ((seed + rooms.length) % 2) host.close();
      else game.peerOf(host).crash();
      rooms = rooms.filter((room) => room !== host);
      until(game, () => rooms.length === 0 || rooms.some(({ isHost }) => isHost));
      game.run(3);
    }
    assert.deepEqual(await listSoon(game), []);
  },
);

Deno.test("pages give each room once, also while rooms close and listings are of the largest", async () => {
  const network = createTestNetwork(), rooms = [];
  const listing = { name: "\u0001".repeat(64), data: "x".repeat(510) };
  for (let count = 0; count < 60; count++) {
    const game = count % 10 ? GAME : "other@1";
    rooms.push(await network.settle(hostRoom({ game, listing, transport: network.peer() })));
  }
  network.run(1);

  const seen = [], sizes = [];
  for (let page = Array(50); page.length === 50;) {
    page = await listOn({ network }, { after: seen.at(-1) });
    seen.push(...page.map(({ code }) => code));
    sizes.push(page.length);
    rooms.find(({ code }) => code === seen.at(-1)).close();
  }
  assert.deepEqual(sizes, [50, 4]);
  assert.deepEqual(seen, rooms.filter((_, index) => index % 10).map(({ code }) => code).sort());
  assert.equal((await listOn({ network }, { limit: 3 })).length, 3);
  for (const room of rooms) room.close();
});

Deno.test("a listing that is too large or of the wrong kind is refused, and the last one stays", async () => {
  using game = await lobby({ clients: 0, host: { listing: LISTING } });
  const cases = [
    [{ name: "x".repeat(65) }, "limit", /listing.name has 65 characters; its limit is 64/],
    [{ name: "x", data: "é".repeat(256) }, "limit", /listing.data has 514 bytes.* limit is 512/],
    [{ name: "" }, "invalid-value", /listing.name/],
    [{ name: "x", data: { at: new Date() } }, "invalid-value", /listing.data.at/],
    [{ name: "x", map: 1 }, "invalid-value", /map/],
  ];
  for (const [listing, code, message] of cases) {
    assert.throws(() => game.host.setListing(listing), { code, message });
    await assert.rejects(hostRoom({ game: GAME, listing }), { code, message });
  }
  assert.equal((await listSoon(game))[0].name, LISTING.name);
});

Deno.test("a listing that changes on every frame costs the host nothing, and ends as the last", async () => {
  using game = await lobby({ clients: 0 });
  let count = 0;
  game.host.on("server-status", assert.fail);
  game.run(60, () => game.host.setListing({ name: `${++count}` }));
  assert.equal((await listSoon(game))[0].name, `${count}`);
});

Deno.test("listRooms says why it failed", async () => {
  const network = createTestNetwork(), transport = network.peer();
  const list = (options) => listOn({ network }, { transport, ...options });
  await assert.rejects(list({ limit: 51 }), { code: "invalid-value", message: /limit/ });
  await assert.rejects(list({ signal: AbortSignal.abort() }), { code: "aborted" });

  const flood = async () => {
    for (let count = 0; count < 2000; count++) await list();
  };
  await assert.rejects(flood(), { code: "refused", message: /too often/ });
  (await network.settle(hostRoom({ game: GAME, transport }))).close();

  network.server.stop();
  await assert.rejects(list(), { code: "server-unreachable" });
});

Deno.test("a restored room is unlisted unless it asks again", async () => {
  const first = await hostRoom({ game: GAME, listing: LISTING }), restore = first.save();
  const second = await hostRoom({ game: GAME, restore, reclaim: () => undefined });
  assert.equal(second.listing, null);
  first.close();
  second.close();
});
