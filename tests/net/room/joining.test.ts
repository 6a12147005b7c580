import assert from "node:assert/strict";
import { defineFeature, field, hostRoom } from "../../../mod.ts";
import { decodeCbor, encodeCbor } from "../../../net/wire/cbor.ts";
import { FAR } from "../../scene.ts";
import { board, collect, lobby } from "./lobby.ts";

const extra = ({ version = 1, speed = 3, type = field.integer() } = {}) =>
  defineFeature({
    name: "extra",
    version,
    settings: { presets: { fast: { speed } } },
    setup: (net) => net.table("laps", { row: { count: type } }),
  });

const MISMATCHES = {
  "the game": [{ game: "lobby@2" }, /"lobby@1", and this is "lobby@2"/],
  "a missing feature": [{ features: [board()] }, /runs the feature "extra"/],
  "a further feature": [
    { features: [board(), extra(), defineFeature({ name: "more", version: 1, setup() {} })] },
    /does not run the feature "more"/,
  ],
  "a version": [
    { features: [board(), extra({ version: 2 })] },
    /"extra" is version 1 on the host, and 2/,
  ],
  "a setting": [
    { features: [board(), extra({ speed: 4 })] },
    /"presets.fast.speed" of "extra" is 3 on the host, and 4/,
  ],
  "a schema": [{ features: [board(), extra({ type: field.float() })] }, /"table laps" in "extra"/],
  "the profile": [
    { profileFields: { tall: field.boolean() }, profile: { tall: true } },
    /"table players"/,
  ],
  "a shared limit": [{ requestsPerSecond: 9 }, /"requestsPerSecond"/],
};

for (const [what, [options, message]] of Object.entries(MISMATCHES)) {
  Deno.test(`a joiner that differs in ${what} is refused, and told so`, async () => {
    using game = await lobby({ clients: 0, room: { features: [board(), extra()] } });
    await assert.rejects(game.joinWith({ features: [board(), extra()], ...options }), {
      code: "version-mismatch",
      message,
    });
    assert.equal(game.host.players.list().length, 1);
  });
}

Deno.test("a joiner on another protocol version is told both versions", async () => {
  using game = await lobby({ clients: 0 });
  const peer = game.network.peer();
  peer.corrupt((bytes) =>
    Uint8Array.of(1, ...encodeCbor({ ...decodeCbor(bytes.slice(1)), protocol: 99 }))
  );
  await assert.rejects(game.joinWith({}, peer), {
    code: "version-mismatch",
    message: /version 3 .* version 99/,
  });
});

Deno.test("the order of features does not matter, nor how the code is typed", async () => {
  using game = await lobby({ clients: 0, room: { features: [board(), extra()] } });
  const stages = [], code = ` ${[...game.host.code.toLowerCase()].join("-")} `;
  const room = await game.joinWith({
    features: [extra(), board()],
    code,
    onStage: (stage) => stages.push(stage),
  });

  assert.deepEqual(stages, ["server", "link", "handshake"]);
  assert.equal(room.code, game.host.code);
});

const FAILURES = {
  "server-unreachable": ["server", (game) => game.network.server.stop()],
  "no-such-room": ["server", (game) => game.host.close()],
  "no-route": ["link", (game) => game.network.peer({ direct: false, relay: "never" })],
  "room-full": ["handshake", (game) => game.join().then(() => undefined)],
  "refused": ["handshake", (game) => game.host.players.lock()],
};

for (const [code, [stage, prepare]] of Object.entries(FAILURES)) {
  Deno.test(`a join fails as ${code} within 15 s, at the stage "${stage}"`, async () => {
    using game = await lobby({ clients: 0, link: FAR, room: { maxPlayers: 2 } });
    const peer = await prepare(game), start = game.network.now;
    let reached;

    await assert.rejects(game.joinWith({ onStage: (next) => reached = next }, peer), { code });
    assert.equal(reached, stage);
    assert.ok(game.network.now - start <= 15_020);
  });
}

for (const stage of ["server", "link", "handshake"]) {
  Deno.test(`a join aborted at the stage "${stage}" leaves nobody behind`, async () => {
    using game = await lobby({ clients: 0, link: FAR });
    const controller = new AbortController();
    const onStage = (reached) => reached === stage && controller.abort();

    await assert.rejects(game.joinWith({ signal: controller.signal, onStage }), {
      code: "aborted",
    });
    game.run(1);
    assert.equal(game.host.players.list().length, 1);
  });
}

Deno.test("without a direct route the game goes through the relay, and says so", async () => {
  using game = await lobby({ clients: 0, link: FAR });
  const room = await game.join(game.network.peer({ direct: false }));

  assert.equal((await game.settle(room.board.score.send({ points: 1 }).result)).accepted, true);
  assert.deepEqual([room.stats().link.route, game.host.stats().clients[0].route], [
    "relay",
    "relay",
  ]);
});

Deno.test("a profile reaches admit, which may take its time, and then every roster", async () => {
  const admit = async ({ name }) => await name !== "pest" || "Not today.";
  const room = { profileFields: { name: field.text(12) }, profile: { name: "first" }, admit };
  using game = await lobby({ clients: 0, room });

  await assert.rejects(game.joinWith({ profile: { name: "pest" } }), {
    code: "refused",
    message: "Not today.",
  });
  await assert.rejects(game.joinWith({ profile: { name: 7 } }), {
    message: /profile\.name must be text/,
  });
  const guest = await game.joinWith({ profile: { name: "<b>guest" } });

  for (const { players } of [game.host, guest]) {
    assert.deepEqual(players.list().map(({ profile, isHost }) => [profile.name, isHost]), [
      ["first", true],
      ["<b>guest", false],
    ]);
  }
});

Deno.test("an admit that throws refuses, and one that never answers times out", async () => {
  const answers = [() => assert.fail("broken"), () => new Promise(() => {})];
  using game = await lobby({ clients: 0, room: { admit: () => answers.shift()() } });

  await assert.rejects(game.joinWith({}), { code: "refused" });
  assert.equal(game.errors.pop().message, "ropekit: admit threw.");
  await assert.rejects(game.joinWith({}), { code: "no-route", message: /host did not answer/ });
});

for (const relay of ["fallback", "always"]) {
  Deno.test(`a join to a host that has just died goes on to its successor (relay: ${relay})`, async () => {
    using game = await lobby({ link: FAR, room: { timeouts: { hostLost: 11 } } });
    game.run(1);
    game.crash(game.host);

    const room = await game.join(game.network.peer({ relay }));
    assert.equal(room.players.list().find(({ isHost }) => isHost).id, game.clients[0].player);
  });
}

Deno.test("player-joined fires once for each player on every peer, its own included", async () => {
  using game = await lobby({ clients: 2, link: FAR });
  const heard = game.rooms.map((room) => collect(room, "player-joined", ({ id }) => id));
  heard.push(collect(await game.join(), "player-joined", ({ id }) => id));
  game.run(1);

  assert.deepEqual(heard, Array(4).fill([1, 2, 3, 4]));
});

Deno.test("a removed player is told, and an unlocked room takes newcomers again", async () => {
  using game = await lobby({ clients: 2, link: FAR });
  const [removed, watcher] = game.clients;
  const closed = collect(removed, "closed", ({ reason }) => reason);
  const left = collect(watcher, "player-left", ({ id }) => id);

  game.host.players.lock();
  game.host.players.remove(removed.player);
  game.run(1);
  assert.deepEqual([closed, left, watcher.players.locked], [["removed"], [removed.player], true]);
  assert.throws(() => watcher.players.lock(), { code: "host-only" });

  game.host.players.lock(false);
  assert.equal((await game.join()).players.list().length, 3);
});

Deno.test("a room holds 16 players unless told otherwise", async () => {
  using game = await lobby({ clients: 15 });
  await assert.rejects(game.joinWith({}), { code: "room-full", message: /16/ });
});

Deno.test("a wrong option is named at set-up", async () => {
  await assert.rejects(
    hostRoom({ game: "a", maxPlayers: 33 }),
    /hostRoom\.maxPlayers must be a whole number from 1 to 32/,
  );
  await assert.rejects(
    hostRoom({ game: "a", timeouts: { lots: 1 } }),
    /hostRoom\.timeouts has no key "lots"/,
  );
});
