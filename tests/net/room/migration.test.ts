import assert from "node:assert/strict";
import { carry, pawns, ziplines } from "../../../mod.ts";
import { assertNear, at, box, FAR, record, scene } from "../../scene.ts";
import { collect, lobby, until } from "./lobby.ts";

const hostsAmong = (rooms) => rooms.filter((room) => room.isHost && room.status === "playing");

/** Whether these rooms all play, and one of them hosts the rest. */
function areTogether(rooms) {
  const [host] = hostsAmong(rooms);
  return host !== undefined &&
    rooms.every((room) => room.status === "playing" && room.players.get(host.player)?.isHost);
}

const ENDS = {
  leaves: [2, (_, host) => host.close()],
  crashes: [6, (game, host) => game.crash(host)],
};

for (const [how, [limit, end]] of Object.entries(ENDS)) {
  Deno.test(`when the host ${how}, 7 others play again within ${limit} s with every table`, async () => {
    for (const seed of [1, 2, 3]) {
      using game = await lobby({ clients: 7, link: { roundTrip: 0.15, loss: 0.02 }, seed });
      const { scores, hands, deck } = game.host.board, holder = game.clients[6];
      const score = scores.add({ name: "best", points: 9 }), top = deck.add({ card: "top" });
      const hand = hands.add({ player: holder.player, card: "ace" });
      game.run(1);
      const changes = game.clients.map((room) =>
        collect(room, "host-changed", ({ host }) => host.id)
      );

      end(game, game.host);
      const took = until(game, () => areTogether(game.clients));
      assert.ok(took <= limit, `seed ${seed} took ${took} virtual seconds`);

      const [heir] = hostsAmong(game.clients);
      assert.deepEqual(changes, Array(7).fill([heir.player]));
      assert.deepEqual([heir.board.deck.get(top), heir.board.hands.get(hand).card], [{
        card: "top",
      }, "ace"]);
      assert.deepEqual([holder.board.scores.get(score).points, holder.board.hands.size], [9, 1]);
      assert.ok(heir.board.scores.add({ name: "", points: 0 }) > hand);
    }
  });

  Deno.test(`when the host ${how}, players on the relay also play again within ${limit} s`, async () => {
    for (const direct of [0, 4]) {
      using game = await lobby({ clients: direct, link: { roundTrip: 0.15, loss: 0.02 } });
      while (game.clients.length < 7) await game.join(game.network.peer({ direct: false }));
      game.run(1);

      end(game, game.host);
      const took = until(game, () => areTogether(game.clients));

      assert.ok(took <= limit, `with ${direct} on direct links it took ${took} virtual seconds`);
      assert.deepEqual(game.clients.slice(1).map((room) => room.stats().link.route), [
        ...Array(Math.max(0, direct - 1)).fill("direct"),
        ...Array(direct > 0 ? 3 : 6).fill("relay"),
      ]);
    }
  });

  Deno.test(`when the host ${how}, bodies keep their velocity, in range or not`, async () => {
    using game = await scene({ features: [pawns()], clients: 3, link: FAR });
    const { bodies } = game.host, ice = { shape: box(1), friction: 0, velocity: at(0, 0, 2) };
    const sliders = [at(10, 0.5, 0), at(190, 0.5, 0)].map((position) =>
      bodies.spawn({ ...ice, position })
    );
    const sleeper = bodies.spawn({ shape: box(1), position: at(-190, 0.5, 0) });
    game.run(3.5);
    const before = sliders.map((body) => [bodies.pose(body).position, bodies.motion(body).linear]);

    end(game, game.host);
    until(game, () => hostsAmong(game.clients).length > 0);
    const heir = hostsAmong(game.clients)[0].bodies;

    sliders.forEach((body, index) => {
      assertNear(heir.pose(body).position, before[index][0], how === "leaves" ? 0.1 : 2.5);
      assertNear(heir.motion(body).linear, before[index][1], 0.2);
    });
    assert.equal(heir.isResting(sleeper), true);
    assertNear(heir.pose(sleeper).position, at(-190, 0.5, 0), 0.02);
  });

  Deno.test(`when the host ${how}, pawns keep their place and their heading`, async () => {
    using game = await scene({ features: [pawns()], clients: 3, link: FAR });
    const walker = game.clients[2], pawn = walker.pawns.own;
    walker.pawns.input({ move: { forward: 1 }, look: { yaw: 1, pitch: 0 } });
    game.run(1);
    walker.pawns.input({ move: {} });
    game.run(2);
    const { position } = walker.pawns.view(pawn);

    end(game, game.host);
    game.run(7, () => {
      for (const room of game.clients) {
        assertNear(room.pawns.view(pawn).position, position, 0.02);
        assertNear(room.pawns.view(pawn).yaw, 1, 0.01);
      }
    });
    assert.ok(areTogether(game.clients));
  });

  Deno.test(`when the host ${how}, each request gets one result and takes effect at most once`, async () => {
    using game = await lobby({ clients: 3, link: FAR });
    const results = game.clients.map((room) => collect(room.requests, "result"));
    const late = game.clients.map((room) => collect(room.requests, "accepted-late"));

    for (let round = 0; round < 40; round++) {
      for (const room of game.clients) room.board.score.send({ points: 1 });
      if (round === 5) end(game, game.host);
      game.run(0.2);
    }
    game.run(4);

    game.clients.forEach((room, index) => {
      const serials = results[index].map(({ serial }) => serial).sort((a, b) => a - b);
      assert.deepEqual(serials, Array.from({ length: 40 }, (_, n) => n + 1));
      const accepted = results[index].filter((result) => result.accepted).length;
      assert.equal(room.board.scores.get(room.player).points, accepted + late[index].length);
    });
  });

  Deno.test(`when one host after another ${how}, the rest play on`, async () => {
    using game = await lobby({ clients: 4, link: FAR });
    const top = game.host.board.deck.add({ card: "top" });
    game.run(1);

    let rooms = game.rooms;
    for (let round = 0; round < 3; round++) {
      const [host] = hostsAmong(rooms);
      rooms = rooms.filter((room) => room !== host);
      end(game, host);
      until(game, () => areTogether(rooms), 7);
    }
    assert.equal(hostsAmong(rooms)[0].board.deck.get(top).card, "top");
  });

  Deno.test(`when the successor ${how} before anyone has followed it, the next takes over`, async () => {
    using game = await lobby({ clients: 4, link: FAR });
    const top = game.host.board.deck.add({ card: "top" });
    game.run(1);

    game.crash(game.host);
    until(game, () => hostsAmong(game.clients).length > 0);
    const [heir] = hostsAmong(game.clients), rest = game.clients.filter((room) => room !== heir);
    game.run(0.5);
    end(game, heir);

    until(game, () => areTogether(rest), 7);
    assert.equal(hostsAmong(rest)[0].board.deck.get(top).card, "top");
  });

  Deno.test(`with migration off, clients end as host-lost when the host ${how}`, async () => {
    using game = await lobby({ clients: 2, link: FAR, host: { migration: false } });
    const closed = game.clients.map((room) => collect(room, "closed", ({ reason }) => reason));
    end(game, game.host);
    game.run(how === "leaves" ? 0.5 : 10.5);
    assert.deepEqual(closed, [["host-lost"], ["host-lost"]]);
  });

  Deno.test(`a host that does not play is succeeded when it ${how}`, async () => {
    using game = await lobby({ clients: 2, link: FAR, host: { play: false } });
    game.run(1);
    assert.deepEqual([game.host.player, game.clients[0].players.list().length], [null, 2]);

    end(game, game.host);
    until(game, () => areTogether(game.clients), 6);
  });

  Deno.test(`a sole client takes over when the host ${how}, and can be joined`, async () => {
    using game = await lobby({ link: FAR });
    game.run(1);
    end(game, game.host);
    until(game, () => game.clients[0].isHost, limit);
    assert.equal((await game.join()).players.get(game.clients[0].player).isHost, true);
  });
}

for (const [how, limit] of [["leaves", 1.2], ["crashes", 4.3]]) {
  Deno.test(`with links made beforehand, a host that ${how} is replaced within ${limit} s`, async () => {
    for (let seed = 1; seed <= 6; seed++) {
      using game = await lobby({ clients: 7, link: FAR, seed });
      game.run(2);

      // The spare links follow the order of succession, and are made again after each change.
      game.clients[0].close();
      let rooms = game.rooms.filter((room) => room !== game.clients[0]);
      for (let round = 0; round < 2; round++) {
        game.run(3);
        const [host] = hostsAmong(rooms);
        rooms = rooms.filter((room) => room !== host);
        ENDS[how][1](game, host);

        const took = until(game, () => areTogether(rooms));
        assert.ok(took <= limit, `seed ${seed} took ${took} virtual seconds in round ${round}`);
      }
    }
  });
}

Deno.test("the last events of a host that leaves reach everyone, once", async () => {
  for (const seed of [1, 2, 3, 4]) {
    using game = await lobby({ clients: 4, link: { roundTrip: 0.15, jitter: 0.03 }, seed });
    const counts = game.clients.map(() => 0);
    game.clients.forEach(({ board }, index) => board.rang.on(() => counts[index]++));

    game.run(1, () => game.host.board.rang.emit({ times: 1 }));
    game.host.board.rang.emit({ times: 1 });
    game.host.close();
    game.run(3);
    assert.deepEqual(counts, [61, 61, 61, 61]);
  }
});

Deno.test("an old host that comes back is an ordinary player, and its lonely ticks are undone", async () => {
  using game = await lobby({ clients: 3, link: FAR });
  const old = game.host, peer = game.peerOf(old);
  game.run(1);

  peer.disconnect();
  const lonely = old.board.scores.add({ name: "lonely", points: 1 });
  game.run(8);
  assert.ok(areTogether(game.clients));

  peer.reconnect();
  until(game, () => !old.isHost && areTogether(game.rooms), 10);
  assert.deepEqual([hostsAmong(game.rooms).length, old.board.scores.has(lonely)], [1, false]);
  assert.equal((await game.settle(old.board.score.send({ points: 1 }).result)).accepted, true);
  assert.equal(game.clients[2].players.get(old.player).status, "connected");
});

Deno.test("a host about to be suspended hands over first, and returns as a player", async () => {
  using game = await lobby({ clients: 2, link: { roundTrip: 0.15 } });
  game.run(1);
  game.peerOf(game.host).suspend();

  assert.equal(game.host.isHost, false);
  until(game, () => areTogether(game.clients), 2);
  until(game, () => areTogether(game.rooms), 3);
});

Deno.test("a suspended host that does not play closes, and does not return as a player", async () => {
  using game = await lobby({ clients: 2, link: FAR, host: { play: false } });
  game.run(1);
  game.peerOf(game.host).suspend();
  game.run(5);

  assert.ok(areTogether(game.clients));
  assert.deepEqual([game.host.status, game.clients[0].players.list().length], ["closed", 2]);
});

Deno.test("a game outlives its server, but without one a lost host is the end after 30 s", async () => {
  using game = await lobby({ clients: 2, link: FAR });
  const closed = game.clients.map((room) => collect(room, "closed", ({ reason }) => reason));
  game.network.server.stop();
  game.run(40);
  assert.ok(areTogether(game.rooms));

  game.crash(game.host);
  assertNear(until(game, () => closed.flat().length === 2), 30, 0.2);
  assert.deepEqual(closed, [["host-lost"], ["host-lost"]]);
});

Deno.test("a host lost while the server restarts is succeeded, and the room can be joined", async () => {
  using game = await lobby({ clients: 3, link: FAR });
  game.run(1);
  game.network.server.stop();
  game.crash(game.host);
  game.run(8);
  game.network.server.start();

  until(game, () => areTogether(game.clients), 15);
  assert.equal((await game.join()).status, "playing");
});

Deno.test("a join that is under way when the host leaves goes to the new host", async () => {
  using game = await lobby({ clients: 2, link: FAR });
  game.run(1);
  const room = await game.joinWith({ onStage: (stage) => stage === "link" && game.host.close() });
  assert.equal(room.players.get(game.host.player), undefined);
});

Deno.test("32 players join, agree, and outlive their host", async () => {
  using game = await lobby({ clients: 31, link: FAR, room: { maxPlayers: 32 } });
  for (const room of game.rooms) room.board.score.send({ points: 1 });
  game.run(2);
  game.crash(game.host);

  until(game, () => areTogether(game.clients), 7);
  assert.deepEqual(game.clients.map(({ board }) => board.scores.size), Array(31).fill(32));
});

const SLOW_WAYS = {
  "through the relay": { direct: false },
  "over a 500 ms round trip": { link: { roundTrip: 0.5 } },
};

for (const [way, options] of Object.entries(SLOW_WAYS)) {
  Deno.test(`a new host is not voted out while its players are still linking ${way}`, async () => {
    using game = await lobby({ clients: 0, link: FAR });
    for (let n = 0; n < 4; n++) await game.join(game.network.peer(options));
    game.run(1);
    const changes = game.clients.map((room) =>
      collect(room, "host-changed", ({ host }) => host.id)
    );

    game.host.close();
    game.run(15);
    assert.deepEqual(changes, Array(4).fill([game.clients[0].player]));
  });
}

for (const [how, [, end]] of Object.entries(ENDS)) {
  Deno.test(`when the host ${how}, a ride and a hold carry on`, async () => {
    using game = await scene({ features: [ziplines(), carry()], clients: 3, link: FAR });
    const { host } = game, [, rider, holder] = game.clients;
    const line = host.ropes.spawn({ preset: "zipline", from: at(0, 12, 5), to: at(150, 9, 5) });
    const crate = host.carry.spawn({ shape: box(0.5), position: at(6, 0.25, -1) });
    host.pawns.teleport(rider.pawns.own, host.ziplines.hangPoint(line, 0.02));
    host.ziplines.host.mount(rider.pawns.own, line);
    host.carry.host.grab(holder.pawns.own, crate);
    game.run(1);
    const heard = game.clients.map((room) =>
      record(room, ["ziplines.dismounted", "carry.released"])
    );

    end(game, host);
    game.run(0.5);
    until(game, () => areTogether(game.clients), 6);
    const { place } = rider.ziplines.rideOf(rider.pawns.own);
    game.run(2);

    assert.deepEqual(heard, [[], [], []]);
    for (const room of game.clients) {
      assert.equal(room.carry.heldBy(holder.pawns.own), crate);
      assert.ok(room.ziplines.rideOf(rider.pawns.own).place > place + 0.05);
    }
  });
}

Deno.test("a leaving host's slow link is not spent on snapshots that its successor will send again", async () => {
  const hostPeer = { relay: "always", uplink: 20_000 };
  using game = await lobby({ clients: 1, hostPeer, link: { roundTrip: 0.05 } });
  const { host, clients: [heir] } = game;
  for (let row = 0; row < 100; row++) {
    host.board.scores.add({ name: `${row}`.padEnd(1000), points: row });
  }
  until(game, () => [...heir.board.scores.ids()].length === 100, 30);

  const joins = [game.startJoin(), game.startJoin()];
  game.run(2);
  host.close();
  const start = game.network.now;
  const joiners = await game.settle(Promise.all(joins));
  assert.ok(game.network.now - start < 2000, `it took ${game.network.now - start} ms`);
  assert.ok(heir.isHost);
  for (const room of joiners) assert.equal([...room.board.scores.ids()].length, 100);
});
