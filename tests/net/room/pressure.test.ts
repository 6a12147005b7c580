// Bursts, thin links and changing links, over seeded families of each.

import assert from "node:assert/strict";
import { defineFeature } from "../../../mod.ts";
import { at } from "../../scene.ts";
import { Dice } from "../../soak/dice.ts";
import { board, collect, lobby, statuses, testSeeds, until } from "./lobby.ts";

const someLink = (dice) => ({
  roundTrip: dice.scale(0.02, 0.3),
  jitter: dice.pick([0, 0.02]),
  loss: dice.pick([0, 0.03]),
  bandwidth: dice.scale(10_000, 200_000),
});

/** Adds rows of a kilobyte each. */
function addRows({ board: { scores } }, count) {
  for (let points = 0; points < count; points++) scores.add({ name: "x".repeat(1000), points });
}

/**
 * A dot 10 m away whose height is the host's tick, among others that jump about. `frame` moves them,
 * and notes in `stalest` the most seconds by which a client has drawn the dot late.
 */
function beacon(game, dice, others = 0) {
  const { host, clients } = game, { dots, spots } = host.board, dot = dots.add({});
  const crowd = Array.from({ length: others }, () => dots.add({}));

  const watch = {
    stalest: 0,
    frame() {
      spots.set(dot, at(10, host.tick / 256));
      crowd.forEach((id, n) => spots.set(id, at(30 + n, dice.random(), dice.random())));
      for (const { board } of clients) {
        const drawn = 256 * (board.spots.drawn(dot)?.y ?? 0);
        watch.stalest = Math.max(watch.stalest, (host.tick - drawn) / 60);
      }
    },
  };
  game.run(2, watch.frame);
  watch.stalest = 0;
  return watch;
}

/** Runs until every client has all rows, and returns the seconds that it took. */
function deliver(game, frame = () => {}) {
  const { size } = game.host.board.scores;
  return until(game, () => {
    frame();
    return game.clients.every(({ board }) => board.scores.size === size);
  });
}

/** Each change of a room's status or of a player's. */
function upsets({ rooms }) {
  const heard = [];
  for (const room of rooms) {
    for (const name of ["status", "player-status"]) room.on(name, () => heard.push(name));
  }
  return heard;
}

testSeeds("a burst fills a thin link or uplink, and upsets nobody", 12, async (dice, seed) => {
  const clients = dice.pick([1, 3, 7]), link = someLink(dice), uplink = dice.scale(60e3, 250e3);
  const relay = seed % 4 === 0 ? "always" : "fallback";
  // A socket stops for each lost packet, and the host's one carries every client.
  if (relay === "always") Object.assign(link, { loss: 0, bandwidth: Infinity });
  using game = await lobby({ clients, link, seed, hostPeer: { uplink, relay } });
  const watch = beacon(game, dice), heard = upsets(game);

  // Twice what would keep a client from hearing its host for too long, were it sent at once.
  // On the relay 6 kB are in flight at most, and an acknowledgement waits its turn at each end.
  const window = relay === "always" ? 6000 / (link.roundTrip + 0.1) : Infinity;
  const capacity = Math.min(link.bandwidth, uplink / clients, window);
  addRows(game.host, Math.round(6 * capacity / 1000));
  const seconds = deliver(game, watch.frame);

  assert.deepEqual(heard, []);
  assert.ok(watch.stalest < 0.8, `motion was ${watch.stalest} s stale`);
  assert.ok(seconds < 11, `6 s of data took ${seconds} s`);
});

testSeeds("motion stays fresh while bursts come and links change", 8, async (dice, seed) => {
  using game = await lobby({ clients: 3, link: someLink(dice), seed, hostPeer: { uplink: 125e3 } });
  const watch = beacon(game, dice, 20), heard = upsets(game);

  game.run(15, () => {
    watch.frame();
    if (dice.every(1.5)) game.peerOf(dice.pick(game.rooms)).setLink(someLink(dice));
    if (dice.every(3)) addRows(game.host, dice.scale(10, 60));
  });
  deliver(game, watch.frame);

  assert.deepEqual(heard, []);
  assert.ok(watch.stalest < 1, `motion was ${watch.stalest} s stale`);
});

const fastLink = (dice) => ({
  roundTrip: dice.scale(0.02, 0.25),
  jitter: dice.pick([0, 0.02]),
  bandwidth: dice.scale(100_000, 500_000),
});

testSeeds("motion stays fresh when a relayed host's one socket narrows", 8, async (dice, seed) => {
  const link = fastLink(dice);
  using game = await lobby({ clients: 4, link, seed, hostPeer: { relay: "always" } });
  const watch = beacon(game, dice, 12);

  // Late acknowledgements make each packet repeat more events, which lengthens the queue.
  game.peerOf(game.host).setLink({ ...link, bandwidth: dice.scale(10_000, 16_000) });
  game.run(4, () => {
    watch.frame();
    if (dice.every(0.1)) game.host.board.said.emit({ text: "x".repeat(dice.between(30, 130)) });
  });
  assert.ok(watch.stalest < 0.8, `motion was ${watch.stalest} s stale`);
});

testSeeds(
  "a link that narrows in mid-burst holds little ahead of motion",
  8,
  async (dice, seed) => {
    const link = fastLink(dice);
    using game = await lobby({ clients: 2, link, seed });
    const watch = beacon(game, dice, 12);
    addRows(game.host, 1000);
    game.run(dice.between(1, 2), watch.frame);

    const bandwidth = dice.scale(10_000, 16_000);
    game.peerOf(game.host).setLink({ ...link, bandwidth });
    game.run(4, watch.frame);

    // A busy link must hold a tick's worth of what it used to carry.
    const draining = 1.5 * link.bandwidth / 60 / bandwidth;
    assert.ok(watch.stalest < 0.5 + draining, `motion was ${watch.stalest} s stale`);
  },
);

testSeeds("overdue tables and events still come whole and in order", 6, async (dice, seed) => {
  using game = await lobby({ link: { ...someLink(dice), bandwidth: 20_000 }, seed });
  const { host, clients: [client] } = game, watch = beacon(game, dice);
  const heard = [], told = [];
  client.board.rang.on(({ times }) => heard.push([times, client.board.scores.size]));

  game.run(4, () => {
    watch.frame();
    if (!dice.every(0.1)) return;
    addRows(host, told.length === 5 ? 80 : 1);
    told.push(host.board.scores.size);
    host.board.rang.emit({ times: told.at(-1) });
  });
  assert.ok(heard.length < told.length - 10, "nothing was overdue");
  deliver(game, watch.frame);

  assert.deepEqual(heard, told.map((size) => [size, size]));
  assert.ok(watch.stalest < 0.8, `motion was ${watch.stalest} s stale`);
});

testSeeds("a thing that appears just before a burst moves during it", 6, async (dice, seed) => {
  using game = await lobby({
    link: { roundTrip: dice.between(0.15, 0.3), bandwidth: 20_000 },
    seed,
  });
  const { host, clients: [{ board }] } = game, { dots, spots } = host.board;
  game.run(1);

  // Its row leaves in a packet, which is not yet acknowledged when the burst comes.
  const dot = dots.add({}), move = () => spots.set(dot, at(1, host.tick / 256));
  game.run(0.1, move);
  addRows(host, 90);
  game.run(2, move);

  assert.equal(board.scores.size, 0);
  const stale = (host.tick - 256 * (board.spots.drawn(dot)?.y ?? 0)) / 60;
  assert.ok(stale < 0.8, `it is drawn ${stale} s stale`);
});

testSeeds("a thing that appears late is drawn where it is by then", 6, async (dice, seed) => {
  using game = await lobby({ link: { roundTrip: dice.scale(0.02, 0.2), bandwidth: 20_000 }, seed });
  const { host, clients: [{ board }] } = game, { dots, spots } = host.board;
  game.run(1);

  addRows(host, dice.between(50, 90));
  const dot = dots.add({});
  spots.place(dot, at(1, host.tick / 256));
  game.run(1 / 60);
  until(game, () => {
    spots.set(dot, at(1, host.tick / 256));
    return board.dots.has(dot);
  });

  const late = (host.tick - 256 * board.spots.drawn(dot).y) / 60;
  assert.ok(late < 0.8, `it appeared ${late} s in its past`);
});

testSeeds("a round trip that rises and stays level is a new baseline", 8, async (dice, seed) => {
  const link = { roundTrip: dice.scale(0.02, 0.15), jitter: dice.pick([0, 0.01]) };
  using game = await lobby({ clients: dice.pick([1, 3]), link, seed });
  const watch = beacon(game, dice, 80), { unreliable } = game.peerOf(game.host).sent;
  function bytesInASecond() {
    const before = unreliable.bytes;
    game.run(1, watch.frame);
    return unreliable.bytes - before;
  }

  const before = bytesInASecond();
  game.peerOf(game.host).setLink({ roundTrip: link.roundTrip + dice.scale(0.07, 0.3) });
  game.run(2, watch.frame);
  const after = bytesInASecond();

  assert.ok(after > 0.9 * before, `${after} B/s, from ${before}`);
  assert.ok(watch.stalest < 0.8, `motion was ${watch.stalest} s stale`);
});

Deno.test("a stream without distances leaves a thing nearby its turn on the least budget", async () => {
  using game = await lobby({ host: { migration: false, clientBytesPerSecond: 2000 } });
  const dice = new Dice(1), watch = beacon(game, dice), { dots, gauges } = game.host.board;
  const ids = Array.from({ length: 20 }, () => dots.add({}));

  game.run(10, () => {
    watch.frame();
    for (const id of ids) gauges.set(id, dice.random());
  });
  assert.ok(watch.stalest < 0.3, `motion was ${watch.stalest} s stale`);
});

testSeeds(
  "a join that makes progress outlasts its timeout, and tells how far it is",
  6,
  async (dice, seed) => {
    const link = someLink(dice), timeouts = { join: 4, lost: 4 }, shares = [];
    using game = await lobby({ clients: 0, link, seed, room: { timeouts } });
    const { scores } = game.host.board;
    for (let n = 0; n < link.bandwidth / 100; n++) {
      scores.add({ name: `${n}`.padEnd(1000), points: n });
    }

    const start = game.network.now;
    const client = await game.joinWith({ onProgress: (share) => shares.push(share) });

    assert.ok(game.network.now - start > 10_000);
    assert.equal(client.board.scores.size, scores.size);
    assert.ok(shares.length > 20 && shares[0] < 0.1 && shares.at(-1) === 1, `${shares}`);
    assert.ok(shares.every((share, index) => share > (shares[index - 1] ?? 0)), `${shares}`);
    game.run(1);
    assert.deepEqual(statuses(game.host), ["connected", "connected"]);
    client.close();
  },
);

Deno.test("a join whose snapshot stops coming fails, counted from its last progress", async () => {
  using game = await lobby({ clients: 0, link: { roundTrip: 0.1, bandwidth: 20_000 } });
  for (let n = 0; n < 300; n++) {
    game.host.board.scores.add({ name: `${n}`.padEnd(1000), points: n });
  }

  // Packets go on, so the host is alive all the while.
  let progressedAt;
  function onProgress(share) {
    progressedAt = game.network.now;
    if (share < 0.5) return;
    game.peerOf(game.host).corrupt((bytes, channel) => channel === "reliable" ? undefined : bytes);
  }

  await assert.rejects(game.joinWith({ onProgress, timeouts: { join: 3 } }), { code: "no-route" });
  assert.equal(Math.round((game.network.now - progressedAt) / 100), 30);
});

testSeeds("the queue behind a snapshot is not taken for the baseline", 12, async (dice, seed) => {
  using game = await lobby({ clients: 0, seed });
  const { scores } = game.host.board;
  for (let n = 0; n < 15; n++) scores.add({ name: `${n}`.padEnd(1000), points: n });

  // Beyond the relay, a queue shows in nothing but the round trip.
  const link = { roundTrip: dice.scale(0.02, 0.2), bandwidth: dice.scale(10_000, 16_000) };
  game.host.on("player-joined", ({ isHost }) => isHost || addRows(game.host, 80));
  const client = await game.join(game.network.peer({ link, relay: "always" }));
  game.run(2);

  let longest = 0;
  deliver(game, () => longest = Math.max(longest, client.stats().link.roundTrip));
  assert.ok(longest < link.roundTrip + 0.25, `${longest} s, on a link of ${link.roundTrip} s`);
});

testSeeds(
  "a burst arrives between machines whose frames are few and uneven",
  6,
  async (dice, seed) => {
    using game = await lobby({ link: { roundTrip: 0.1, bandwidth: 18_000 }, seed });
    const { host, clients: [client], network } = game;
    game.run(1);

    // A blocked thread gets no pulses either.
    for (const room of game.rooms) game.peerOf(room).pulse = () => {};
    const frameTime = dice.scale(0.05, 0.25), start = network.now;
    addRows(host, 80);
    while (client.board.scores.size === 0 && network.now - start < 120_000) {
      network.run(
        0.1,
        (now) => game.rooms.forEach((room) => dice.every(frameTime) && room.update(now)),
      );
    }

    const seconds = (network.now - start) / 1000;
    assert.ok(seconds < 14, `4.5 s of data took ${seconds} s, at ${frameTime} s a frame`);
  },
);

testSeeds(
  "a round trip that wanders by itself does not throttle a burst",
  6,
  async (dice, seed) => {
    using game = await lobby({ link: { roundTrip: 0.1, bandwidth: 18_000 }, seed });
    game.run(1);

    addRows(game.host, 90);
    const seconds = deliver(game, () => {
      if (dice.every(0.5)) game.peerOf(game.host).setLink({ roundTrip: dice.between(0.1, 0.7) });
    });
    assert.ok(seconds < 18, `5 s of data took ${seconds} s`);
  },
);

testSeeds("nor do acknowledgements that come in clumps", 6, async (dice, seed) => {
  using game = await lobby({ link: { roundTrip: 0.1, bandwidth: 18_000 }, seed });
  game.run(1);

  const peer = game.peerOf(game.clients[0]), held = [];
  let releaseAt = 0;
  addRows(game.host, 90);
  const seconds = deliver(game, () => {
    if (game.network.now < releaseAt) return;
    releaseAt = game.network.now + dice.between(300, 500);
    for (const [channel, bytes] of held.splice(0)) peer.inject(channel, bytes);
    peer.corrupt((bytes, channel) => void held.push([channel, bytes]));
  });
  assert.ok(seconds < 8.5, `5 s of data took ${seconds} s`);
});

Deno.test("chunks are a sign of life when no packet gets through", async () => {
  using game = await lobby({ link: { roundTrip: 0.05 } });
  const [client] = game.clients, heard = collect(client, "status");
  game.run(1);

  const peer = game.peerOf(game.host), held = [];
  peer.corrupt((bytes, channel) => void (channel === "reliable" && held.push(bytes)));
  addRows(game.host, 20);
  for (let count = 0; count < 3; count++) {
    game.run(2);
    peer.inject("reliable", held.shift());
  }

  assert.deepEqual(heard, []);
});

testSeeds(
  "a link beyond the relay that narrows in mid-burst keeps motion fresh",
  8,
  async (dice, seed) => {
    const link = fastLink(dice);
    using game = await lobby({ clients: 0, link, seed });
    const peer = game.network.peer({ link, relay: "always" });
    await game.join(peer);
    const watch = beacon(game, dice, 12);
    addRows(game.host, 1000);
    game.run(dice.between(1, 2), watch.frame);

    peer.setLink({ ...link, bandwidth: dice.scale(10_000, 16_000) });
    game.run(5, watch.frame);
    assert.ok(watch.stalest < 1, `motion was ${watch.stalest} s stale`);
  },
);

Deno.test("a dead host is not excused by a table that it is known to have changed since", async () => {
  const excuses = defineFeature({
    name: "excuses",
    version: 1,
    setup(net) {
      const reasons = net.table("reasons", { row: {} });
      net.hook("patience", () => reasons.size > 0 ? 120 : 0);
      return reasons;
    },
  });

  for (const hasChanged of [false, true]) {
    const room = { features: [board(), excuses] };
    using game = await lobby({ clients: 2, link: { roundTrip: 0.1, bandwidth: 20_000 }, room });
    const reason = game.host.excuses.add({});
    game.run(1);
    if (hasChanged) {
      addRows(game.host, 100);
      game.host.excuses.remove(reason);
    }
    game.run(0.5);
    game.peerOf(game.host).crash();
    game.run(8);
    assert.equal(game.clients[0].isHost, hasChanged);
  }
});
