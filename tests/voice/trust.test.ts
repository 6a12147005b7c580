// Peers that do not keep to the rules. Each declares what voice does, and then writes what it likes.

import assert from "node:assert/strict";
import { defineFeature, hostRoom, joinRoom } from "../../mod.ts";
import { createTestGame } from "../../net/testing/mod.ts";
import { voice } from "../../voice/mod.ts";
import { declareShared } from "../../voice/seats.ts";
import { fakeBrowser, microphone, run, soundOf } from "./browser.ts";

const forgedVoice = () =>
  defineFeature({
    name: "voice",
    version: 1,
    settings: { maxPlayers: 8 },
    setup(net) {
      const shared = declareShared(net, 8), received = [], tokens = new Map();
      shared.signals.on((signal) => received.push(signal));
      net.hook("frame", (turn) => tokens.set(turn.player, turn.read(shared.presence).token));
      return { ...shared, received, tokens, newId: () => net.newId() };
    },
  });

const CANDIDATE = { type: "host", address: "127.0.0.1", port: 9, priority: 1 };
const SIGNAL = {
  attempt: 1,
  iceUser: "forged",
  icePassword: "p".repeat(24),
  fingerprint: new Uint8Array(32),
  payload: 111,
  candidates: [CANDIDATE],
};

const MALFORMED = [
  { iceUser: "" },
  { iceUser: "user\r\nm=video 9 UDP/TLS/RTP/SAVPF 96" },
  { iceUser: "user\n" },
  { icePassword: "short" },
  { icePassword: `${"p".repeat(24)}\r\na=ice-lite` },
  { fingerprint: new Uint8Array(3) },
  { candidates: [{ ...CANDIDATE, address: "" }] },
  { candidates: [CANDIDATE, { ...CANDIDATE, address: "127.0.0.1 9 typ host tcptype active" }] },
];

/** Three players, of whom the one at `forger` has a changed client. The others are in the chat. */
async function gameWith(forger, room = {}) {
  const warnings = [], errors = [];
  const logger = { warn: (text) => warnings.push(text), error: (_, cause) => errors.push(cause) };
  let opened = 0;
  const game = await createTestGame({
    clients: 2,
    open({ transport, code }) {
      const features = [opened++ === forger ? forgedVoice() : voice()];
      const setup = { game: "voice@1", features, transport, logger };
      return code ? joinRoom({ ...setup, code }) : hostRoom({ ...setup, ...room });
    },
  });

  const honest = game.rooms.filter((_, index) => index !== forger);
  for (const each of honest) each.voice.join({ microphone: microphone(each.player) });
  await run(game, 2);

  function assertUnharmed() {
    const [a, b] = honest;
    assert.deepEqual([a.status, b.status, errors], ["playing", "playing", []]);
    assert.equal(soundOf(a.voice.stream(b.player)), b.player);
    assert.equal(soundOf(b.voice.stream(a.player)), a.player);
  }
  return Object.assign(game, { warnings, assertUnharmed });
}

/** The last player takes a seat, and `send` signals from it to the second. */
async function seatedForger() {
  const game = await gameWith(2),
    [, victim, forger] = game.rooms,
    { presence, seats } = forger.voice;
  presence.set({ token: 1 });
  await run(game, 0.5);

  const seatOf = (room) => seats.get(room.player).id;
  async function send(changes, seconds = 0.25) {
    presence.set({ signal: { ...SIGNAL, from: seatOf(forger), to: seatOf(victim), ...changes } });
    await run(game, 0.05);
    presence.set({ signal: null });
    await run(game, seconds);
  }
  return Object.assign(game, { send, seatOf });
}

Deno.test("a player's malformed signal, or one in another's name, reaches no browser", async () => {
  using browser = fakeBrowser();
  using game = await seatedForger();

  const [to, from] = game.rooms.map(game.seatOf);
  const forgeries = [{ from, to, attempt: 9 }, { to: 9999 }];
  for (const changes of [...MALFORMED, ...forgeries]) await game.send(changes);
  assert.equal(browser.connections.length, 2);
  game.assertUnharmed();

  await game.send({});
  assert.equal(browser.connections.length, 3, "A sound signal by the same way is answered.");
});

Deno.test("a host's malformed signal reaches no browser", async () => {
  using browser = fakeBrowser();
  using game = await gameWith(0);
  const [host, victim] = game.rooms, { seats, signals, newId } = host.voice;
  const [to, from] = [newId(), newId()], flags = { muted: false, speaking: false };

  seats.set(victim.player, { id: to, token: host.voice.tokens.get(victim.player), ...flags });
  seats.set(host.player, { id: from, token: 1, ...flags });
  await run(game, 0.5);

  for (const changes of MALFORMED) signals.emit({ ...SIGNAL, from, to, ...changes }, victim.player);
  await run(game, 0.5);
  assert.deepEqual([browser.connections.length, victim.status], [0, "playing"]);

  signals.emit({ ...SIGNAL, from, to }, victim.player);
  await run(game, 0.5);
  assert.equal(browser.connections.length, 1);
});

Deno.test("a signal that the browser refuses costs one warning, and no other call", async () => {
  using _browser = fakeBrowser();
  using game = await seatedForger();
  for (const attempt of [1, 2, 3]) await game.send({ iceUser: "refused", attempt });

  assert.equal(game.warnings.length, 1);
  assert.match(game.warnings[0], /voice connection failed/);
  game.assertUnharmed();
});

Deno.test("a flood of tries, seats and candidates opens few connections", async () => {
  using browser = fakeBrowser();
  using game = await seatedForger();
  const { presence } = game.rooms[2].voice;

  for (let port = 1; port <= 80; port += 4) {
    const candidates = [0, 1, 2, 3].map((more) => ({ ...CANDIDATE, port: port + more }));
    await game.send({ candidates });
  }
  assert.equal(browser.connections[2].candidates.length, 32);

  // For 20 s.
  for (let attempt = 2; attempt < 202; attempt++) {
    if (attempt % 10 === 0) presence.set({ token: attempt });
    await game.send({ attempt }, 0.05);
  }
  const forced = browser.connections.slice(2);
  assert.ok(forced.length > 4 && forced.length <= 1 + 4 + 20 / 5, `${forced.length}`);
  assert.ok(forced.filter((end) => end.connectionState !== "closed").length <= 1);
  game.assertUnharmed();
});

Deno.test("a player with no place is sent no signal, and can send none", async () => {
  using browser = fakeBrowser();
  using game = await gameWith(2);
  const [host, victim, forger] = game.rooms, { presence, seats, received } = forger.voice;

  const [to, from] = [host, victim].map(({ player }) => seats.get(player).id);
  presence.set({ signal: { ...SIGNAL, from, to, attempt: 9 } });
  await run(game, 2);
  assert.deepEqual([received, browser.connections.length], [[], 2]);
  game.assertUnharmed();
});

Deno.test("a removed player hears nothing more, even if it keeps its ends open", async () => {
  using browser = fakeBrowser();
  using game = await gameWith(undefined);
  const [host, other, removed] = game.rooms;
  const streams = [host, other].map(({ player }) => removed.voice.stream(player));
  assert.deepEqual(streams.map(soundOf), [host.player, other.player]);

  // It never hears of its removal.
  game.crash(removed);
  host.players.remove(removed.player);
  await run(game, 0.3);

  assert.deepEqual(streams.map(soundOf), [undefined, undefined]);
  assert.equal(browser.connections.filter((end) => end.connectionState !== "closed").length, 4);
  game.assertUnharmed();
});

Deno.test("a player whom the host refuses gets no room, and nobody calls it", async () => {
  using browser = fakeBrowser();
  let isOpen = true;
  using game = await gameWith(undefined, { admit: () => isOpen || "Friends only." });
  isOpen = false;

  await assert.rejects(game.join(), /Friends only/);
  await run(game, 2);
  assert.deepEqual([game.host.voice.list().length, browser.connections.length], [3, 6]);
  game.assertUnharmed();
});
