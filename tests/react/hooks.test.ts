import assert from "node:assert/strict";
import { createElement as h, StrictMode } from "react";
import { seededRandom } from "../../common/mod.ts";
import { useIds, useRoomStatus, useTable } from "../../react/mod.ts";
import { at, Boundary, CRATE, openPage, probe } from "./page.ts";

/** Joins the host, and returns a function that replaces the provider's children. */
async function join(page, wrap = (element) => element) {
  const options = { code: page.game.host.code };
  const show = (...children) =>
    page.render(wrap(h(page.RoomProvider, { options }, ...children.map((child) => h(child)))));
  await show();
  await page.run(4);
  return show;
}

const hooksOf = (page) => ({
  bodies: probe(() => useIds(page.useRoom().bodies)),
  carried: probe(() => useIds(page.useRoom().carry)),
  ropes: probe(() => useIds(page.useRoom().ropes)),
  rows: probe(() => useTable(page.useRoom().tally.rows)),
  players: probe(page.usePlayers),
  isHost: probe(() => useRoomStatus().isHost),
});

const truthOf = (room) => ({
  bodies: [...room.bodies.ids()],
  carried: [...room.carry.ids()],
  ropes: [...room.ropes.ids()],
  rows: [...room.tally.rows],
  players: room.players.list(),
  isHost: room.isHost,
});

const mapValues = (hooks, read) =>
  Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, read(hook)]));

function meddle(host, random) {
  const pick = (ids) => [...ids][Math.floor(random() * [...ids].length)];
  const x = random() * 40 - 20, points = Math.floor(random() * 1000);
  const body = pick(host.bodies.ids()), row = pick(host.tally.rows.ids());
  pick([
    () => host.carry.spawn({ shape: CRATE, position: at(x, 1, 0) }),
    () => host.bodies.spawn({ shape: CRATE, position: at(x, 1, 5) }),
    () => body && host.bodies.remove(body),
    () => host.ropes.spawn({ from: at(x, 3, 9), to: at(x + 1, 3, 9) }),
    () => host.tally.rows.add({ points }),
    () => row && host.tally.rows.update(row, { points }),
    () => row && host.tally.rows.remove(row),
  ])();
}

Deno.test("hooks that mount at any moment match the room on every frame, under any host", async () => {
  for (const seed of [1, 2, 3]) {
    await using page = await openPage({ seed });
    const { game } = page, random = seededRandom(seed), mounted = [];
    for (let count = 0; count < 12; count++) meddle(game.host, random);
    const show = await join(page, (element) => h(StrictMode, null, element));

    for (let frame = 0; frame < 420; frame++) {
      if (frame === 60) seed % 2 ? game.host.close() : game.crash(game.host);
      if (frame % 100 === seed) {
        const hooks = hooksOf(page);
        mounted.push(hooks);
        await show(...mounted.flatMap(Object.values));
        assert.deepEqual(mapValues(hooks, ({ values }) => values[0]), truthOf(page.room));
      }
      const host = frame < 60 ? game.host : page.room;
      if (host.isHost && random() < 0.2) meddle(host, random);

      await page.run(1 / 60);
      for (const hooks of mounted) {
        assert.deepEqual(mapValues(hooks, ({ last }) => last), truthOf(page.room));
      }
    }
    assert.deepEqual([...new Set(mounted[0].isHost.values)], [false, true]);
  }
});

Deno.test("a component renders once for each change to what it reads, and for no other", async () => {
  await using page = await openPage();
  const { host } = page.game, hooks = hooksOf(page);
  const row = host.tally.rows.add({ points: 1 });
  await (await join(page))(...Object.values(hooks));

  const expected = mapValues(hooks, () => 1);
  async function expectRenders(...names) {
    await page.run(1.5);
    for (const name of names) expected[name]++;
    assert.deepEqual(mapValues(hooks, ({ values }) => values.length), expected);
  }

  for (const x of [0, 2, 4]) host.bodies.spawn({ shape: CRATE, position: at(x, 20, 0) });
  await expectRenders("bodies");
  await expectRenders();
  host.tally.rows.update(row, { points: 2 });
  await expectRenders("rows");

  // The snapshot of a change of host replaces every row by an equal one.
  host.close();
  await page.run(1.5);
  expected.players = hooks.players.values.length;
  expected.isHost = hooks.isHost.values.length;
  await expectRenders();
  assert.equal(hooks.isHost.last, true);
});

Deno.test("useRoomValue follows its props, and keeps a result that is alike", async () => {
  await using page = await openPage();
  const ids = [3, 5].map((points) => page.game.host.tally.rows.add({ points }));
  let id = ids[0];
  const Points = probe(() => page.useRoomValue((room) => [room.tally.rows.get(id)?.points]));
  const Unlike = probe(() => page.useRoomValue(() => ({ act() {} })));
  const show = await join(page);

  await show(Points, Unlike);
  await show(Points, Unlike);
  assert.equal(Points.values[0], Points.values[1]);
  id = ids[1];
  await show(Points, Unlike);
  await page.run(0.5);
  assert.deepEqual(Points.values, [[3], [3], [5]]);
  // No two of its readings are alike. That costs a render a frame, and is no endless loop.
  assert.equal(Unlike.values.length, 3 + 30);
});

Deno.test("a hook that mounts after the room has closed says why", async () => {
  await using page = await openPage();
  page.game.host.carry.spawn({ shape: CRATE, position: at(0, 1, 0) });
  const show = await join(page), [Early, Late] = [probe(useRoomStatus), probe(useRoomStatus)];
  await show(Early);

  page.game.host.players.remove(page.room.player);
  await page.run(1);
  await show(Early, Late, ...Object.values(hooksOf(page)));
  assert.deepEqual([Late.last.status, Late.last.closed.reason], ["closed", "removed"]);
  assert.deepEqual(Early.last, Late.last);
});

Deno.test("a hook that is given a feature which the room lacks says so", async () => {
  await using page = await openPage();
  const caught = [], show = await join(page, (element) => h(Boundary, { caught }, element));
  await show(probe(() => useIds(page.useRoom().joints)));
  assert.match(caught[0].message, /useIds's argument must be a feature or a table/);
});
