import assert from "node:assert/strict";
import { pawns } from "../../mod.ts";
import { voice } from "../../voice/mod.ts";
import { FAR, scene } from "../scene.ts";
import { fakeBrowser, microphone, run, soundOf } from "./browser.ts";

const speak = (room) => void room.voice.join({ microphone: microphone(room.player) });

const unheard = (rooms) =>
  rooms.flatMap((listener) =>
    rooms.filter(({ player }) =>
      player !== listener.player && soundOf(listener.voice.stream(player)) !== player
    ).map(({ player }) => `${listener.player} does not hear ${player}`)
  );

Deno.test("all hear each other after joins, reloads, outages and changes of host at any moment", async () => {
  const mishaps = [
    async (game, rooms) => speak(rooms[rooms.push(await game.join()) - 1]),
    async (game, rooms, index) => speak(rooms[index] = await game.reload(rooms[index])),
    (game, rooms) => game.crash(...rooms.splice(rooms.findIndex((room) => room.isHost), 1)),
    (_game, rooms) => rooms.splice(rooms.findIndex((room) => room.isHost), 1)[0].close(),
    (_game, rooms, index) => [rooms[index].voice.leave(), speak(rooms[index])],
    async (game, rooms, index) => {
      game.peerOf(rooms[index]).disconnect();
      await run(game, 12);
      game.peerOf(rooms[index]).reconnect();
    },
  ];

  for (let seed = 0; seed < 24; seed++) {
    using _browser = fakeBrowser();
    using game = await scene({
      features: [voice()],
      clients: 3,
      link: { ...FAR, loss: 0.05 },
      seed,
    });
    const rooms = [...game.rooms];
    rooms.forEach(speak);

    // From the first signals to the last.
    await run(game, 0.1 + 0.08 * seed);
    await mishaps[seed % mishaps.length](game, rooms, seed % 4);
    await run(game, 12);

    assert.deepEqual(unheard(rooms), [], `seed ${seed}`);
    for (const room of rooms) {
      const ids = room.voice.list().map(({ id }) => id),
        players = rooms.map(({ player }) => player);
      assert.ok(players.every((id) => ids.includes(id)), `seed ${seed}`);
    }
  }
});

Deno.test("the others talk on through a change of host, on the same streams", async () => {
  using _browser = fakeBrowser();
  using game = await scene({ features: [voice()], clients: 3, link: FAR });
  game.rooms.forEach(speak);
  await run(game, 4);

  const changes = [];
  for (const room of game.clients) room.voice.on("stream", (change) => changes.push(change));
  game.crash(game.host);
  for (let step = 0; step < 150; step++) {
    await run(game, 0.1);
    assert.deepEqual(unheard(game.clients), []);
  }
  assert.deepEqual(changes, Array(3).fill({ player: game.host.player, stream: undefined }));
});

Deno.test("ignoring a player outlasts their reload, and is the listener's alone", async () => {
  using _browser = fakeBrowser();
  using game = await scene({ features: [voice()], clients: 2 });
  const [host, other, pest] = game.rooms;
  game.rooms.forEach(speak);
  host.voice.ignore(pest.player);
  await run(game, 2);

  const rooms = [host, other, await game.reload(pest)];
  await run(game, 1);
  assert.equal(other.voice.get(pest.player), undefined, "A reloaded page is out until it joins.");
  speak(rooms[2]);
  await run(game, 2);
  assert.deepEqual(unheard(rooms), [`${host.player} does not hear ${pest.player}`]);

  host.voice.ignore(pest.player, false);
  assert.deepEqual(unheard(rooms), []);
});

Deno.test("a full voice chat connects with one connection a pair", async () => {
  for (const [maxPlayers, seconds] of [[8, 4], [16, 8]]) {
    using browser = fakeBrowser();
    using game = await scene({
      features: [voice({ maxPlayers })],
      clients: maxPlayers - 1,
      link: FAR,
    });
    game.rooms.forEach(speak);
    await run(game, seconds);

    assert.deepEqual(unheard(game.rooms), []);
    assert.equal(browser.connections.length, maxPlayers * (maxPlayers - 1));
  }
});

Deno.test("a pawn moves on every screen as it does with nobody talking", async () => {
  async function walk(isTalking) {
    using browser = fakeBrowser();
    const link = { roundTrip: 0.15 };
    using game = await scene({ features: [pawns(), voice()], clients: 7, link });
    const [walker] = game.clients, path = [];
    if (isTalking) game.rooms.forEach(speak);

    for (let step = 0; step < 100; step++) {
      browser.level = step % 20 < 5 ? 0.1 : 0;
      walker.pawns.input({ move: { forward: 1, right: Math.sin(step / 5) } });
      await run(game, 0.05);
      path.push(game.rooms.map((room) => ({ ...room.pawns.view(walker.pawns.own).position })));
    }
    assert.equal(unheard(game.rooms).length, isTalking ? 0 : 56);
    return path;
  }
  assert.deepEqual(await walk(true), await walk(false));
});
