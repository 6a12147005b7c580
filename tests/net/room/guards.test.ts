// Limits that a spoiled message is unlikely to reach by chance, each tried on both sides of its edge.

import assert from "node:assert/strict";
import { Log } from "../../../common/mod.ts";
import { field, joinRoom } from "../../../mod.ts";
import { EventChannel } from "../../../net/state/event.ts";
import { Replica } from "../../../net/state/replica.ts";
import { applySnapshot } from "../../../net/state/snapshot.ts";
import { TableStore } from "../../../net/state/table.ts";
import { Traffic } from "../../../net/state/traffic.ts";
import { applyTransaction } from "../../../net/state/transaction.ts";
import { BitWriter } from "../../../net/wire/bits.ts";
import { encodeCbor } from "../../../net/wire/cbor.ts";
import { decodeUpPacket, encodeUpPacket } from "../../../net/wire/packets.ts";
import { board, collect, lobby, until } from "./lobby.ts";

const nothing = field.object({}), link = { roundTrip: 0.05 };

/** A client's state, with one table and one event that have no fields. */
function bareReplica() {
  const replica = new Replica(new Log());
  const table = new TableStore(replica, { name: "bare.rows", field: nothing, limit: 10 });
  const event = new EventChannel(replica, "bare.rang", nothing);
  replica.tables.push(table);
  replica.events.push(event);
  return { replica, table };
}

Deno.test("a frame's number may neither leap nor outgrow the report that repeats it", () => {
  const schema = { input: nothing, verbs: [] };
  function send(number, newest) {
    const frames = [{ number, viewTick: 0, input: {}, requests: [] }];
    const bytes = encodeUpPacket(0, schema, {
      tick: 0,
      history: 0,
      held: 0,
      transaction: 0,
      frames,
    });
    return decodeUpPacket(bytes, 0, schema, { tick: 0, frame: newest, transaction: 0 }).frames[0];
  }

  assert.equal(send(16_385, 1).number, 16_385);
  assert.throws(() => send(16_386, 1), /too far ahead/);
  assert.equal(send(2 ** 31 - 1, 2 ** 31 - 9).number, 2 ** 31 - 1);
  assert.throws(() => send(2 ** 31, 2 ** 31 - 9), /too far ahead/);
});

Deno.test("a client refuses a tick with more entries than a host can make, and hears none of it", () => {
  function apply(events) {
    const { replica } = bareReplica(), writer = new BitWriter();
    for (let n = 0; n < events; n++) writer.bits(2, 2);
    writer.bits(0, 2);
    return { replica, run: () => applyTransaction(replica, 1, writer.finish(), new Traffic()) };
  }

  const full = apply(10_000), over = apply(10_001);
  full.run();
  assert.throws(over.run, /too many entries/);
  assert.deepEqual([full.replica.unannounced, over.replica.unannounced], [10_000, 0]);
});

Deno.test("a tick's 10,000 events all arrive, and the host is refused one more", async () => {
  using game = await lobby({ link });
  const { rang } = game.host.board, heard = [];
  game.clients[0].board.rang.on((event) => heard.push(event));
  for (let times = 0; times < 10_000; times++) rang.emit({ times });
  assert.throws(() => rang.emit({ times: 0 }), { code: "limit" });

  game.run(1);
  assert.deepEqual([heard.length, game.clients[0].stats().link.malformed], [10_000, 0]);
});

Deno.test("a snapshot with an id that leaves a successor no room is refused whole", () => {
  const { replica, table } = bareReplica();
  function apply(nextId, rowId) {
    const writer = new BitWriter();
    for (const count of [7, nextId, 1, rowId]) writer.count(count);
    applySnapshot(replica, 1, writer.finish());
  }

  assert.throws(() => apply(2 ** 43 + 1, 5), /over its limit/);
  assert.throws(() => apply(6, 2 ** 43 + 1), /over its limit/);
  assert.deepEqual([table.size, replica.tick], [0, 0]);

  apply(2 ** 43, 2 ** 43);
  assert.deepEqual([...table.ids()], [2 ** 43]);
});

Deno.test("a successor gives out no id that its snapshot held", async () => {
  using game = await lobby({ clients: 0, link });
  game.host.board.scores.set(900_000, { name: "far ahead", points: 1 });
  const heir = await game.join();
  game.run(1);

  game.host.close();
  until(game, () => heir.isHost);
  assert.ok(heir.board.scores.add({ name: "next", points: 0 }) > 900_000);
});

const IMPATIENCE = {
  "sends more": (peer) => peer.inject("reliable", Uint8Array.of(1, 2, 3)),
  "says goodbye": (peer) =>
    peer.inject("reliable", Uint8Array.of(1, ...encodeCbor({ kind: "bye", reason: "left" }))),
};

for (const [what, send] of Object.entries(IMPATIENCE)) {
  for (const [when, ticks] of [["while it waits for admit", 30], ["just as admit answers", 0]]) {
    Deno.test(`a joiner that ${what} ${when} is hung up on, and never becomes a player`, async () => {
      const answers = [], admit = () => new Promise((resolve) => answers.push(resolve));
      using game = await lobby({ clients: 0, link: { roundTrip: 0 }, host: { admit } });
      const joined = collect(game.host, "player-joined", ({ id }) => id);
      const peer = game.network.peer(), giveUp = new AbortController();
      const joining = joinRoom({
        game: "lobby@1",
        features: [board()],
        code: game.host.code,
        transport: peer,
        signal: giveUp.signal,
      });
      until(game, () => answers.length === 1);

      send(peer);
      game.run(ticks / 60);
      answers[0](true);
      await Promise.resolve();
      game.run(0.2);

      assert.deepEqual(joined, [game.host.player]);
      giveUp.abort();
      await assert.rejects(game.settle(joining), { code: "aborted" });
    });
  }
}

Deno.test("a player may come back now and then, but one that keeps asking for snapshots is removed", async () => {
  using game = await lobby({ clients: 1, link: { roundTrip: 0.02 } });
  let [page] = game.clients;
  const { player } = page;

  for (let reloads = 0; reloads < 12; reloads++) {
    page = await game.reload(page);
    game.run(3);
  }
  assert.equal(page.player, player);

  await assert.rejects(async () => {
    for (let reloads = 0; reloads < 12; reloads++) page = await game.reload(page);
  }, { code: "refused", message: "The host removed this player." });
  assert.equal(game.host.players.get(player), undefined);
});
