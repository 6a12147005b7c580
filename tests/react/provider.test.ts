import assert from "node:assert/strict";
import { Activity, createElement as h, StrictMode, useEffect } from "react";
import { createRoomContext, useRoomStatus } from "../../react/mod.ts";
import { at, Boundary, CRATE, openPage, probe } from "./page.ts";

const strict = (element) => h(StrictMode, null, element);

Deno.test("under StrictMode a provider joins once, and leaves as it unmounts", async () => {
  await using page = await openPage();
  const { host } = page.game, joined = [];
  host.on("player-joined", ({ id }) => joined.push(id));

  const Waiting = probe(() => true), Inside = probe(page.useRoom);
  const props = { options: { code: host.code }, fallback: h(Waiting) };
  await page.render(strict(h(page.RoomProvider, props, h(Inside))));
  assert.deepEqual([Waiting.last, Inside.last], [true, undefined]);

  await page.run(4);
  assert.equal(page.attempts.length, 1);
  assert.equal(Inside.last, page.room);
  assert.deepEqual(joined, [host.player, page.room.player]);

  // Options that are made anew on each render open nothing.
  await page.render(strict(h(page.RoomProvider, { options: { code: host.code } }, h(Inside))));
  await page.run(0.2);
  assert.deepEqual([page.attempts.length, page.room.status], [1, "playing"]);

  await page.render(null);
  assert.equal(page.room.status, "closed");
  await page.run(1);
  assert.equal(host.players.list().length, 1);
});

Deno.test("a provider that is replaced at any moment of a join leaves one player", async () => {
  const endings = new Set();
  for (const [seed, seconds] of [0, 0.1, 0.6, 1.2, 1.6, 1.75, 1.9, 2.1, 3].entries()) {
    await using page = await openPage({ seed });
    const { host } = page.game, options = { code: host.code };

    await page.render(strict(h(page.RoomProvider, { key: 1, options })));
    await page.run(seconds);
    await page.render(strict(h(page.RoomProvider, { key: 2, options })));
    await page.run(4);

    const [first, second] = page.attempts;
    endings.add(first.error?.code ?? first.room.status);
    assert.equal(second.room?.status, "playing", `after ${seconds} s: ${second.error}`);
    assert.deepEqual(host.players.list().map(({ id }) => id), [host.player, second.room.player]);
  }
  assert.deepEqual([...endings], ["aborted", "closed"]);
});

Deno.test("a room that opens in spite of the signal is closed before the next opens", async () => {
  await using page = await openPage();
  const options = { code: page.game.host.code, signal: undefined };
  await page.render(h(page.RoomProvider, { options }));
  await page.run(0.5);

  // As after a hot reload of the module that holds `open`.
  await page.render(h(createRoomContext(page.open).RoomProvider, { options }));
  await page.run(7);
  assert.deepEqual(page.attempts.map(({ room }) => room.status), ["closed", "playing"]);
  assert.equal(page.game.host.players.list().length, 2);
});

Deno.test("after a reload under StrictMode, a player keeps its id and a lone host its code", async () => {
  for (const isHost of [false, true]) {
    await using page = await openPage();
    const options = { code: isHost ? undefined : page.game.host.code };
    const old = await page.game.settle(page.open(options));
    page.game.run(1, (now) => old.update(now));

    await page.reload();
    await page.render(
      strict(h(page.RoomProvider, { options })),
    );
    await page.run(4);
    assert.notEqual(page.room, old);
    assert.deepEqual([page.room.code, page.room.player], [old.code, old.player]);
    old.close();
  }
});

Deno.test("a hidden Activity leaves, and joins again without showing the closed room", async () => {
  await using page = await openPage();
  const Status = probe(() => useRoomStatus().status), options = { code: page.game.host.code };
  const show = (mode) =>
    page.render(h(Activity, { mode }, h(page.RoomProvider, { options }, h(Status))));

  for (const mode of ["visible", "hidden", "visible"]) {
    await show(mode);
    await page.run(3.5);
    assert.equal(page.game.host.players.list().length, mode === "visible" ? 2 : 1);
  }
  assert.deepEqual([...new Set(Status.values)], ["playing"]);
});

Deno.test("a failed join is shown by `failed`, or else reaches an error boundary", async () => {
  await using page = await openPage();
  const { host } = page.game, options = { code: host.code }, shown = [], caught = [];
  host.players.lock();

  await page.render(h(page.RoomProvider, { options, failed: ({ code }) => void shown.push(code) }));
  await page.run(4);
  assert.deepEqual(shown, ["refused"]);

  await page.render(h(Boundary, { caught }, h(page.RoomProvider, { options })));
  await page.run(4);
  assert.deepEqual(caught.map(({ code }) => code), ["refused"]);
});

Deno.test("a solo game runs without a canvas, and a child's listeners miss nothing", async () => {
  await using page = await openPage();
  const heard = [];
  function Rules() {
    const room = page.useRoom();
    useEffect(() => room.on("player-joined", ({ id }) => heard.push(id)), [room]);
  }
  await page.render(strict(h(page.RoomProvider, { options: { transport: undefined } }, h(Rules))));
  await page.run(0.1);

  const crate = page.room.bodies.spawn({ shape: CRATE, position: at(0, 2, 0) });
  const { tick } = page.room;
  await page.run(2);
  assert.deepEqual(heard, [page.room.player]);
  assert.ok(Math.abs(page.room.tick - tick - 120) <= 1);
  assert.ok(Math.abs(page.room.bodies.pose(crate).position.y - 0.3) < 0.02);
});

Deno.test("a mistake in setting up is named", async () => {
  assert.throws(() => createRoomContext({ game: "react@1" }), /must be a function/);

  await using page = await openPage();
  const caught = [], Forgetful = createRoomContext(async () => {}).RoomProvider;
  await page.render(h(Boundary, { key: 1, caught }, h(probe(useRoomStatus))));
  await page.render(h(Boundary, { key: 2, caught }, h(Forgetful)));
  await page.run(0.1);
  assert.match(caught[0].message, /useRoomStatus\(\) must be used inside a <RoomProvider>/);
  assert.match(caught[1].message, /What open resolves to must be a room/);
});
