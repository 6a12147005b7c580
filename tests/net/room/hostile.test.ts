import assert from "node:assert/strict";
import { seededRandom } from "../../../common/mod.ts";
import { field, pawns } from "../../../mod.ts";
import { decodeCbor, encodeCbor } from "../../../net/wire/cbor.ts";
import { at, box, scene } from "../../scene.ts";
import { board, collect, lobby, statuses } from "./lobby.ts";

const link = { roundTrip: 0.05 };

/** Spoils a share of messages: a few flipped bits, a cut, a run of ones, or noise. */
function spoiler(seed, share) {
  const random = seededRandom(seed), below = (limit) => Math.floor(random() * limit);
  return (bytes) => {
    if (random() >= share) return bytes;
    const way = below(8), place = below(bytes.length);
    if (way === 0) return bytes.slice(0, place + 1);
    if (way === 1) return bytes.fill(255, place, place + 8);
    if (way === 2) return bytes.map((byte, index) => index < place ? byte : below(256));
    for (let flips = 1 + below(2); flips > 0; flips--) bytes[below(bytes.length)] ^= 1 << below(8);
    return bytes;
  };
}

/** A frame of a busy game, in which every kind of entry travels. */
function bustle(game, frame) {
  const { host } = game;
  for (const room of game.clients) {
    room.pawns.input({
      move: { forward: 1 },
      look: { yaw: frame / 20, pitch: 0 },
      jump: frame % 30 < 5,
    });
    if (frame % 20 === 0) room.board.score.send({ points: 1 });
  }
  if (frame % 15 !== 0 || !host.isHost) return;
  host.board.said.emit({ text: "x".repeat(frame % 90 === 0 ? 700 : 3) });
  host.bodies.spawn({ shape: box(0.5), position: at(frame % 7, 2, 5), velocity: at(1, 2, 0) });
  if ([...host.bodies.ids()].length > 4) host.bodies.remove([...host.bodies.ids()][0]);
}

function assertFinite({ pawns, bodies }) {
  const views = [
    ...[...pawns.ids()].map((id) => pawns.view(id)),
    ...[...bodies.ids()].map((id) => bodies.pose(id)),
  ];
  JSON.stringify(views, (_, value) => {
    assert.ok(typeof value !== "number" || Number.isFinite(value));
    return value;
  });
}

Deno.test("a client whose packets are spoiled disturbs nobody else", async () => {
  for (const seed of [1, 2, 3]) {
    using game = await scene({ features: [pawns(), board()], clients: 2, link, seed });
    const [vandal, honest] = game.clients;
    game.peerOf(vandal).corrupt(spoiler(seed, 0.3));

    let frame = 0, malformed = 0;
    game.run(10, () => {
      bustle(game, ++frame);
      malformed = Math.max(malformed, ...game.host.stats().clients.map((link) => link.malformed));
    });
    game.run(1);

    assert.ok(malformed > 0);
    assertFinite(game.host);
    assert.deepEqual([honest.status, honest.board.scores.get(honest.player).points], [
      "playing",
      30,
    ]);
    assert.equal(game.host.board.scores.has(game.host.player), false);
  }
});

Deno.test("a host whose messages are spoiled cannot crash a client or give it NaN", async () => {
  for (let seed = 1; seed <= 8; seed++) {
    using game = await scene({ features: [pawns(), board()], clients: 2, link, seed });
    game.peerOf(game.host).corrupt(spoiler(seed, 0.25));

    let frame = 0, malformed = 0;
    game.run(8, () => {
      bustle(game, ++frame);
      for (const room of game.clients) {
        if (room.status !== "closed") assertFinite(room);
        malformed = Math.max(malformed, room.stats().link?.malformed ?? 0);
      }
    });

    assert.ok(malformed > 0);
    // Rows that are well formed but make no sense may make a feature throw. That is caught and logged.
    game.errors.length = 0;
  }
});

Deno.test("spoiled hellos and snapshots end in a game or in a named failure", async () => {
  const room = {
    profileFields: { name: field.text(9), more: field.data(99) },
    profile: { name: "guest", more: [1, { a: null }] },
    timeouts: { join: 1, lost: 1, return: 1 },
    maxPlayers: 32,
  };
  using game = await lobby({ clients: 0, room, host: { migration: false } });
  const { scores, dots, spots } = game.host.board, outcomes = new Set();
  for (let n = 0; n < 20; n++) {
    scores.add({ name: `row ${n}`, points: n });
    spots.rest(dots.add({}), at(n));
  }

  for (let seed = 1; seed <= 200; seed++) {
    const peer = game.network.peer();
    game.peerOf(game.host).corrupt(seed % 2 ? spoiler(seed, 1) : undefined);
    peer.corrupt(seed % 2 ? undefined : spoiler(seed, 1));
    await game.joinWith({}, peer).then((joined) => joined.close(), (error) => {
      assert.equal(error.name, "RopekitError");
      outcomes.add(error.code);
    });
  }

  assert.ok(outcomes.has("no-route") && outcomes.has("version-mismatch"));
  assert.equal((await game.join()).board.scores.size, 20);
});

const BOMBS = {
  "a huge list": [0x9a, 255, 255, 255, 255],
  "deep nesting": Array(5000).fill(0x81),
  "a tag that builds an object": [0xd8, 27, 0x82, 0x61, 0x61, 0x61, 0x61],
  "NaN": [0xf9, 0x7e, 0],
  "an endless map": [0xbf],
  "a kind from the prototype": [...encodeCbor({ kind: "constructor" })],
};

testBombs("host", (game) => [game.host, game.clients[0].stats().link]);
testBombs("client", (game) => [game.clients[0], game.host.stats().clients[0]]);

function testBombs(side, pick) {
  Deno.test(`CBOR bombs from a ${side} are counted and dropped, and the game goes on`, async () => {
    using game = await lobby({ link });
    for (const bomb of Object.values(BOMBS)) {
      game.peerOf(pick(game)[0]).inject("reliable", Uint8Array.of(1, ...bomb));
    }

    const result = await game.settle(game.clients[0].board.score.send({ points: 1 }).result);
    assert.deepEqual([result.accepted, pick(game)[1].malformed], [true, 6]);
  });
}

const FLOODS = {
  "noise": (peer) => peer.inject("unreliable", Uint8Array.of(9, 9, 9)),
  "a message without end": (peer) => peer.inject("reliable", new Uint8Array(16_384)),
};

for (const [what, send] of Object.entries(FLOODS)) {
  Deno.test(`a client that keeps sending ${what} is removed, and the rest play on`, async () => {
    using game = await lobby({ clients: 2, link });
    const [vandal, honest] = game.clients,
      closed = collect(vandal, "closed", ({ reason }) => reason);
    game.run(8, () => {
      for (let n = 0; n < 20; n++) send(game.peerOf(vandal));
    });

    assert.deepEqual([closed, statuses(honest)], [["removed"], ["connected", "connected"]]);
    assert.match(game.warnings[0], /kept breaking the protocol's limits/);
  });
}

Deno.test("a made-up secret claims nobody's place", async () => {
  using game = await lobby({ link });
  const peer = game.network.peer();
  peer.corrupt((bytes, channel) => {
    if (channel === "unreliable") return bytes;
    const hello = { ...decodeCbor(bytes.slice(1)), claim: "reload", secret: "0".repeat(32) };
    return Uint8Array.of(1, ...encodeCbor(hello));
  });

  assert.equal((await game.join(peer)).player, 3);
  assert.equal(game.clients[0].status, "playing");
});
