// A second fault, at any frame of a change of host. ROPEKIT_SWEEP=<seed> tries every frame.

import assert from "node:assert/strict";
import { seededRandom } from "../../../common/mod.ts";
import { collect, lobby, until } from "./lobby.ts";

const SWEEP = Deno.env.get("ROPEKIT_SWEEP");

/**
 * How the host goes, and the frames after that in which the change is under way. `comeBack` gives the
 * host's room once both faults are over.
 */
const FIRST_FAULTS = {
  "leaves": { frames: [0, 70], befall: (game) => game.host.close() },
  "crashes": { frames: [165, 245], befall: (game) => game.crash(game.host) },
  "is suspended": {
    frames: [0, 190],
    befall: (game) => game.peerOf(game.host).suspend(),
    comeBack: (game) => game.host,
  },
  "is cut off": {
    frames: [165, 245],
    befall: (game) => game.peerOf(game.host).disconnect(),
    comeBack(game) {
      game.peerOf(game.host).reconnect();
      return game.host;
    },
  },
};

/** Each befalls a room, and gives the rooms that stand in its place afterwards. */
const SECOND_FAULTS = {
  "leaves"(_, room) {
    room.close();
    return [];
  },
  "crashes"(game, room) {
    game.crash(room);
    return [];
  },
  "reloads": async (game, room) => [await game.reload(room)],
  "is suspended"(game, room) {
    game.peerOf(room).suspend();
    return [room];
  },
  "is offline for a while"(game, room, random) {
    game.peerOf(room).disconnect();
    game.run(1 + 11 * random());
    game.peerOf(room).reconnect();
    return [room];
  },
  "stalls"(game, room, random) {
    const seconds = 1 + 6 * random();
    game.peerOf(room).stall(seconds);
    game.run(seconds);
    return [room];
  },
  "sees the server restart"(game, room, random) {
    game.network.server.stop();
    game.run(4 * random());
    game.network.server.start();
    return [room];
  },
  "sees a newcomer knock": async (game, room) => [room, await game.join()],
};

/** Whether these rooms all play under one host, which hears each of them. */
function areTogether(rooms) {
  const hosts = rooms.filter((room) => room.isHost);
  return hosts.length === 1 &&
    rooms.every((room) =>
      room.status === "playing" && room.players.get(hosts[0].player)?.isHost &&
      hosts[0].players.get(room.player)?.status === "connected"
    );
}

async function assertPlayOn(game, rooms) {
  until(game, () => areTogether(rooms) || rooms.some(({ status }) => status === "closed"), 25);
  game.run(5);
  assert.deepEqual(rooms.map(({ status }) => status), rooms.map(() => "playing"));
  until(game, () => areTogether(rooms), 10);

  // A room that gets no frames announces nothing until it has this listener.
  for (const room of rooms) room.on("player-joined", () => {});
  const asked = rooms.map((room) => room.board.score.send({ points: 1 }).result);
  for (const { reason } of await game.settle(Promise.all(asked))) assert.equal(reason, undefined);
}

/** A room of a few clients on a seeded link, some of them perhaps on the relay. */
async function someRoom(seed, random, fewest = 2) {
  const link = { roundTrip: 0.02 + 0.2 * random(), jitter: 0.02 * random(), loss: 0.04 * random() };
  const game = await lobby({ clients: fewest + Math.floor(3 * random()), link, seed });
  if (random() < 0.3) await game.join(game.network.peer({ relay: "always" }));
  return game;
}

/** Runs `scene` at some frames in a range, each with a seed of its own. */
async function atFrames(name, [first, last], scene) {
  const base = [...name].reduce((sum, letter) => sum * 31 + letter.charCodeAt(0) >>> 0, 0) >>> 12;
  const stride = SWEEP ? 1 : 30;

  for (let frame = first + base % stride; frame <= last; frame += stride) {
    const seed = base + frame + 1000 * Number(SWEEP ?? 0);
    await scene(frame, seed, seededRandom(seed)).catch((cause) => {
      throw new Error(`At frame ${frame}, with seed ${seed}`, { cause });
    });
  }
}

for (const [first, { frames, befall, comeBack }] of Object.entries(FIRST_FAULTS)) {
  for (const [second, befallToo] of Object.entries(SECOND_FAULTS)) {
    for (const [who, place] of [["the successor", 0], ["the next in line", 1]]) {
      if (place > 0 && second.startsWith("sees")) continue;
      const name = `the host ${first}, ${who} ${second}, and the rest play on with every table`;

      Deno.test(name, () =>
        atFrames(name, frames, async (frame, seed, random) => {
          // With one client, only a host that comes back leaves anybody to play on.
          const fewest = comeBack && place === 0 && second !== "reloads" ? 1 : 2;
          using game = await someRoom(seed, random, fewest);
          const top = game.host.board.deck.add({ card: "top" }), { clients } = game;
          const victim = clients[place], others = clients.filter((room) => room !== victim);
          game.run(1 + 2 * random());

          befall(game);
          game.run(frame / 60);
          const rooms = [...others, ...await befallToo(game, victim, random)];
          if (comeBack) rooms.push(comeBack(game));

          await assertPlayOn(game, rooms);
          assert.equal(rooms.find((room) => room.isHost).board.deck.get(top)?.card, "top");
        }));
    }
  }
}

for (const second of ["leaves", "crashes"]) {
  Deno.test(`the successor ${second} while its snapshots are still arriving, and no row is lost`, () =>
    atFrames(second, [0, 240], async (frame, seed, random) => {
      using game = await lobby({ clients: 4, link: { roundTrip: 0.1 }, seed });
      const [heir, ...rest] = game.clients;
      for (let n = 0; n < 60; n++) game.host.board.deck.add({ card: `${n}`.padEnd(2000, "x") });
      game.run(8);

      // Those who were no standbys have the least to load, and the faster links.
      game.peerOf(rest[0]).setLink({ roundTrip: 0.2 + 0.2 * random(), bandwidth: 40_000 });
      game.host.close();
      game.run(frame / 60);
      SECOND_FAULTS[second](game, heir);

      await assertPlayOn(game, rest);
      assert.equal(rest.find((room) => room.isHost).board.deck.size, 60);
    }));
}

for (const fault of ["leaves", "crashes"]) {
  const name = `a player who reloads as the host ${fault} with both standbys keeps its id`;

  Deno.test(name, () =>
    atFrames(name, [0, 90], async (frame, seed) => {
      using game = await lobby({ clients: 5, link: { roundTrip: 0.1 }, seed });
      const [first, second, ...rest] = game.clients, reloader = rest.pop();
      game.run(2);

      for (const room of [first, second, game.host]) SECOND_FAULTS[fault](game, room);
      game.run(frame / 60);
      const reloaded = await game.reload(reloader);

      assert.equal(reloaded.player, reloader.player);
      await assertPlayOn(game, [...rest, reloaded]);
    }));
}

/** Has a newcomer join while the others hear nothing of it, and then the host crash. */
async function joinUnheard(game, frames = 0, peer = game.network.peer()) {
  const others = game.clients.map(game.peerOf);
  const newcomer = await game.joinWith({
    onStage: (stage) => stage === "handshake" && others.forEach((other) => other.disconnect()),
  }, peer);
  game.run(frames / 60);
  game.crash(game.host);
  game.run(0.3);
  for (const other of others) other.reconnect();

  for (const room of game.clients) assert.equal(room.players.get(newcomer.player), undefined);
  return newcomer;
}

Deno.test("a player whom the successor has not heard of plays on, under the same id", () =>
  atFrames("unheard", [0, 60], async (frame, seed, random) => {
    using game = await someRoom(seed, random);
    game.run(2);
    const joined = collect(game.clients[0], "player-joined", ({ id }) => id);

    const newcomer = await joinUnheard(game, frame);

    await assertPlayOn(game, [...game.clients, newcomer]);
    assert.deepEqual(joined, [newcomer.player]);
    newcomer.close();
  }));

Deno.test("a player whom two successors in a row have not heard of plays on", async () => {
  using game = await lobby({ clients: 3, link: { roundTrip: 0.1 } });
  const [heir, ...rest] = game.clients, peer = game.network.peer();
  game.run(2);

  const newcomer = await joinUnheard(game, 0, peer);
  peer.disconnect();
  until(game, () => areTogether(game.clients), 10);
  heir.close();
  until(game, () => areTogether(rest), 5);
  assert.equal(rest[0].players.get(newcomer.player), undefined);

  peer.reconnect();
  await assertPlayOn(game, [...rest, newcomer]);
  newcomer.close();
});

for (const missed of [1, 2, 3]) {
  Deno.test(`a successor that missed ${missed} of its forerunners keeps their newcomer, and repeats no id`, async () => {
    using game = await lobby({ clients: missed + 1, link: { roundTrip: 0.1 } });
    const last = game.clients.at(-1), brief = game.clients.slice(0, -1);
    game.run(2);

    game.peerOf(last).disconnect();
    for (const [index, heir] of brief.entries()) {
      (brief[index - 1] ?? game.host).close();
      until(game, () => heir.isHost, 5);
    }
    const newcomer = await game.join(), lostId = brief.at(-1).board.dots.add({});
    game.crash(brief.at(-1));
    game.peerOf(last).reconnect();

    await assertPlayOn(game, [last, newcomer]);
    assert.ok(last.isHost && last.board.dots.add({}) > lostId);
  });
}

Deno.test("a player whom the successor has not heard of must still pass its admit", async () => {
  let isOpen = true;
  const room = { admit: () => isOpen || "Not any more." };
  using game = await lobby({ clients: 2, link: { roundTrip: 0.1 }, room });
  game.run(2);

  const closed = collect(await joinUnheard(game), "closed", ({ message }) => message);
  isOpen = false;
  game.run(8);

  assert.deepEqual(closed, ["Not any more."]);
});

for (const when of ["before", "after"]) {
  Deno.test(`a player removed unawares ${when} a change of host stays out`, async () => {
    using game = await lobby({ clients: 2, link: { roundTrip: 0.1 } });
    const [heir] = game.clients, peer = game.network.peer();
    game.run(2);

    const pest = when === "before" ? await game.join(peer) : await joinUnheard(game, 0, peer);
    if (when === "after") until(game, () => areTogether([...game.clients, pest]), 10);
    const closed = collect(pest, "closed", ({ reason }) => reason);

    peer.disconnect();
    (when === "before" ? game.host : heir).players.remove(pest.player);
    game.run(1);
    game.host.close();
    game.run(16);
    peer.reconnect();
    game.run(10);

    assert.deepEqual([closed, heir.players.get(pest.player)], [["removed"], undefined]);
  });
}

Deno.test("a join goes on at whatever frame the host goes, even if the joiner is next in line", () =>
  atFrames("joiner", [0, 60], async (frame, seed, random) => {
    using game = await lobby({ clients: 0, link: { roundTrip: 0.05 }, seed });
    const relayed = await game.join(game.network.peer({ relay: "always" }));
    game.run(1);

    const joining = game.joinWith({}), update = relayed.update;
    let frames = 0;
    relayed.update = (now) => {
      if (frames++ === frame) random() < 0.5 ? game.host.close() : game.crash(game.host);
      update(now);
    };
    const joiner = await joining;
    game.run(1);

    await assertPlayOn(game, [relayed, joiner]);
    joiner.close();
  }));

for (const fault of ["leaves", "crashes"]) {
  const name =
    `a player let in by a host that has no standby yet can take over (the last ${fault})`;

  Deno.test(name, async () => {
    for (const hasReloaded of [false, true]) {
      using game = await lobby({ clients: hasReloaded ? 3 : 2, link: { roundTrip: 0.1 } });
      const [heir, absent, reloader] = game.clients;
      const top = game.host.board.deck.add({ card: "top" });
      game.run(2);

      // The heir waits for this one, which is a standby of the first host and never comes.
      game.crash(absent);
      if (reloader) game.peerOf(reloader).disconnect();
      game.host.close();
      until(game, () => heir.isHost, 5);
      if (reloader) game.peerOf(reloader).reconnect();
      const last = await (reloader ? game.reload(reloader) : game.join());
      SECOND_FAULTS[fault](game, heir);

      await assertPlayOn(game, [last]);
      assert.equal(last.board.deck.get(top)?.card, "top");
    }
  });
}

Deno.test("a hello that was sent before a reload does not unseat the reloaded page", async () => {
  for (const roundTrip of [0.4, 0.5, 0.6]) {
    using game = await lobby({ clients: 3, link: { roundTrip: 0.01 } });
    const [heir, other, reloader] = game.clients, { player } = reloader;
    game.run(2);

    // Its link to the heir opens on a slow line, and the hello is still on its way as it reloads.
    game.peerOf(reloader).setLink({ roundTrip });
    game.host.close();
    until(game, () => reloader.stats().link === null);
    until(game, () => reloader.stats().link !== null);
    game.peerOf(reloader).setLink({ roundTrip: 0.01 });
    const reloaded = await game.reload(reloader);
    game.run(2);

    assert.equal(reloaded.player, player);
    await assertPlayOn(game, [heir, other, reloaded]);
  }
});
