import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { ropes } from "../../mod.ts";
import { assertNear, at, box, distance } from "../scene.ts";
import { apart, assertBelow, assertSameEverywhere, drawn } from "./rope_scene.ts";
import { ropeBytes, ropeScene } from "./rope_scene.ts";

const RANGE = 20, AWAY = 60;
const presets = { rope: { freezeDistance: RANGE } };
const statesOf = (rooms, rope) => [...new Set(rooms.map((room) => room.ropes.statsOf(rope).state))];

/** A hanging rope, a slack line and a rope over a beam, far from the players, in gusts. */
async function farRopes(seed, options) {
  const random = seededRandom(seed);
  const level = (physics) =>
    physics.addStatic({ shape: box(0.3, 0.3, 2), position: at(AWAY, 6, 8) });
  const game = await ropeScene({ presets, level, seed, ...options }), { ropes } = game.host;
  const drop = 2 + 3 * random(), span = 3 + 3 * random();
  const all = [
    ropes.spawn({ from: { moving: at(AWAY, 9, 0) }, to: { free: at(AWAY + drop, 9, 0) } }),
    ropes.spawn({ from: at(AWAY, 8, 4), to: at(AWAY + span, 8, 4), length: span * 1.3 }),
    ropes.spawn({
      from: at(AWAY - 2, 3, 8),
      via: [at(AWAY - 0.2, 6.2, 8), at(AWAY + 0.2, 6.2, 8)],
      to: at(AWAY + 2, 3, 8),
      length: 8 + random(),
    }),
  ];

  let phase = 0;
  const blow = (seconds, each) =>
    game.run(seconds, () => {
      const host = game.rooms.findLast((room) => room.isHost && room.status === "playing");
      phase += 0.05;
      host?.ropes.setWind(at(3 * Math.sin(phase), 0, 2 * Math.cos(phase * 0.7)));
      each?.();
    });
  blow(5);
  return { game, all, blow, random };
}

/** Returns what to call on each frame. It fails if a point moves further than `most` metres. */
function watchJumps(rooms, all, most) {
  const shapes = () => rooms.flatMap((room) => all.map((rope) => drawn(room, rope)));
  let before = shapes();
  return () => {
    const now = shapes();
    now.forEach((shape, index) => assertBelow(apart(shape, before[index]), most));
    before = now;
  };
}

for (const seed of [1, 2]) {
  Deno.test(`far ropes freeze everywhere, and thaw from rest for a player (seed ${seed})`, async () => {
    const { game, all, blow } = await farRopes(seed, { clients: 2 });
    using _ = game;
    const { host, rooms } = game;
    const steps = () => rooms.map((room) => all.map((rope) => room.ropes.statsOf(rope).steps));

    const before = steps();
    blow(1, watchJumps(rooms, all, 0.001));
    assert.deepEqual(steps(), before);
    for (const rope of all) {
      assert.deepEqual(statesOf(rooms, rope), ["frozen"]);
      assertSameEverywhere(rooms, rope);
    }

    host.ropes.setWind(at());
    game.run(0.5);
    const bytes = ropeBytes(game.clients[0]);
    game.run(1);
    assert.equal(ropeBytes(game.clients[0]), bytes);

    // From rest, nothing moves much faster than it would fall.
    host.pawns.teleport(rooms[seed % 3].pawns.own, at(AWAY - 5, 0, 0));
    game.run(0.2, watchJumps(rooms, all, 0.06));
    for (const rope of all) assert.notEqual(host.ropes.statsOf(rope).state, "frozen");
    game.run(1, watchJumps(rooms, all, 0.2));
    game.run(16);
    assertNear(drawn(host, all[0]).at(-1), at(AWAY, 9 - host.ropes.get(all[0]).length, 0), 0.05);
    for (const rope of all) assertSameEverywhere(rooms, rope);
  });

  Deno.test(`a frozen rope answers whatever is done to it (seed ${seed})`, async () => {
    const { game, all: [hanging, line], blow, random } = await farRopes(seed);
    using _ = game;
    const { host: { ropes, bodies }, rooms } = game;
    const lengthOf = (points) =>
      points.slice(1).reduce((sum, point, index) => sum + distance(point, points[index]), 0);

    function afterwards(ids, check) {
      game.run(0.1);
      for (const rope of ids) assert.equal(ropes.statsOf(rope).state, "awake");
      blow(3.5);
      for (const rope of ids) {
        assert.deepEqual(statesOf(rooms, rope), ["frozen"]);
        assertSameEverywhere(rooms, rope);
        assertNear(lengthOf(drawn(game.host, rope)) / ropes.get(rope).length, 1, 0.02);
      }
      check?.();
    }

    const place = at(AWAY + random(), 9.5, 0);
    ropes.moveAnchor(hanging, "from", place);
    afterwards([hanging], () => assertNear(ropes.pointAt(hanging, 0), place, 0.002));
    ropes.setLength(line, ropes.get(line).length + 1);
    afterwards([line]);
    ropes.tie(line, "to", at(AWAY + 2, 9, 5));
    afterwards([line], () => assertNear(ropes.pointAt(line, 99), at(AWAY + 2, 9, 5), 0.002));
    afterwards(ropes.host.cut(line, { at: 0.3 + 0.4 * random() }));
    assert.equal(ropes.statsOf(line), undefined);

    const mass = 10 + 50 * random(), position = drawn(game.host, hanging).at(-1);
    const crate = bodies.spawn({ shape: box(0.3), mass, position });
    ropes.tie(hanging, "to", { body: crate });
    game.run(0.05);
    game.run(6, () => assert.notEqual(ropes.statsOf(hanging).state, "frozen"));
    assertNear(distance(bodies.pose(crate).position, place), ropes.get(hanging).length, 0.02);
    assertNear(ropes.statsOf(hanging).tension / (mass * 9.81), 1, 0.25);
  });

  Deno.test(`ropes stay frozen for a joiner and a new host, who thaws them (seed ${seed})`, async () => {
    const { game, all, blow } = await farRopes(seed, { clients: 2 });
    using _ = game;
    const shapes = all.map((rope) => drawn(game.host, rope));

    await game.join();
    blow(2);
    game.crash(game.host);
    blow(10);
    const rooms = game.clients, heir = rooms.find((room) => room.isHost);
    for (const rope of all) {
      assert.deepEqual(statesOf(rooms, rope), ["frozen"]);
      assertSameEverywhere(rooms, rope);
    }
    for (const room of rooms) {
      for (const index of [0, 1]) assertBelow(apart(drawn(room, all[index]), shapes[index]), 0.01);
    }

    const joiner = await game.join();
    heir.pawns.teleport(heir.pawns.of(joiner.player), at(AWAY - 3, 0, 0));
    blow(1.5);
    for (const rope of all) assert.deepEqual(statesOf(game.clients, rope), ["awake"]);
  });
}

Deno.test("a player who paces across the border thaws a rope once", async () => {
  using game = await ropeScene({ presets, clients: 0 });
  const { ropes, pawns } = game.host;
  const rope = ropes.spawn({ from: at(AWAY, 2, 0), to: at(AWAY, 0.5, 0) });
  game.run(3);

  const states = [];
  for (
    const [share, seconds] of [[1.05, 3], [0.95, 1], [1.05, 4], [0.95, 1], [1.3, 1], [0.95, 1]]
  ) {
    pawns.teleport(pawns.own, at(AWAY - RANGE * share, 0, 0));
    game.run(seconds, () => states.push(ropes.statsOf(rope).state === "frozen"));
  }
  assert.deepEqual(states.filter((state, index) => state !== states[index - 1]), [true, false]);
});

for (const [state, freezeDistance] of [["frozen", RANGE], ["resting", null]]) {
  Deno.test(`a ${state} sling catches a falling plank`, async () => {
    using game = await ropeScene({
      presets: { rope: { freezeDistance, bearsBodies: true } },
      clients: 0,
    });
    const { ropes, bodies } = game.host, random = seededRandom(1), places = [0, 20, 40];
    const slings = places.flatMap((middle) =>
      [middle - 0.5, middle + 0.5].map((z) =>
        ropes.spawn({ from: at(AWAY, 4, z), to: at(AWAY + 4, 4, z), length: 4.2 })
      )
    );
    game.run(4);
    for (const rope of slings) assert.equal(ropes.statsOf(rope).state, state);

    const planks = places.map((z) =>
      bodies.spawn({
        shape: box(0.6, 0.2, 3),
        mass: 20,
        position: at(AWAY + 2, 4.3 + z / 10 * random(), z),
      })
    );
    game.run(5);
    for (const plank of planks) assertNear(bodies.pose(plank).position.y, 3.51, 0.05);
    for (const rope of slings) assert.notEqual(ropes.statsOf(rope).state, "frozen");
  });
}

Deno.test("a save keeps a rope frozen, unless the game no longer freezes it", async () => {
  const open = (freezeDistance, room) =>
    ropeScene({ presets: { rope: { freezeDistance } }, clients: 0, room });
  using game = await open(RANGE);
  const rope = game.host.ropes.spawn({ from: at(AWAY, 4, 0), to: at(AWAY + 4, 4, 0), length: 5 });
  game.host.ropes.setWind(at(0, 0, 6));
  game.run(4);
  const restore = game.host.save(), middle = game.host.ropes.pointAt(rope, 2.5);
  const reclaim = (_, waiting) => waiting[0];

  using same = await open(RANGE, { restore, reclaim });
  assert.equal(same.host.ropes.statsOf(rope).state, "frozen");
  assertNear(same.host.ropes.pointAt(rope, 2.5), middle, 0.01);
  using changed = await open(null, { restore, reclaim });
  assert.equal(changed.host.ropes.statsOf(rope).state, "awake");
});

Deno.test("a wrong freezing distance is named", () => {
  assert.throws(() => ropes({ presets: { rope: { freezeDistance: 0 } } }), /rope\.freezeDistance/);
});

for (const seed of [1, 2]) {
  Deno.test(`a client steps no unseen rope, and the host's are unchanged (seed ${seed})`, async () => {
    async function play(inView) {
      const { game, all, blow } = await farRopes(seed, { presets: {} });
      using _ = game;
      const { host, rooms, clients: [client] } = game, ids = all.slice(0, 2);
      const near = host.ropes.spawn({ from: at(3, 5, 0), to: { free: at(5, 5, 0) } });
      blow(1);
      for (const room of rooms) for (const id of [...ids, near]) room.ropes.setInView(id, inView);
      blow(1);

      const before = ids.map((rope) => client.ropes.statsOf(rope).steps);
      blow(2);
      const steps = ids.map((rope, index) => client.ropes.statsOf(rope).steps - before[index]);
      for (const count of steps) assertNear(count, inView ? 120 : 0, inView ? 2 : 0);
      assert.deepEqual(statesOf(rooms, near), ["awake"]);
      for (const rope of ids) {
        assert.equal(client.ropes.statsOf(rope).state, inView ? "awake" : "throttled");
        assert.ok(!client.ropes.isResting(rope));
        assertBelow(apart(drawn(client, rope), drawn(host, rope)), 1);
      }

      const jumps = watchJumps([client], ids, 0.25);
      for (const rope of ids) client.ropes.setInView(rope, true);
      blow(1, jumps);
      const shapes = ids.map((rope) => drawn(host, rope));
      const { corrections } = client.ropes.stats(), each = [...all, near].map(client.ropes.statsOf);
      assert.equal(each.reduce((sum, stats) => sum + stats.corrections, 0), corrections);

      for (const rope of ids) client.ropes.setInView(rope, inView);
      blow(0.5);
      game.crash(host);
      blow(8);
      for (const rope of ids) assert.deepEqual(statesOf([client], rope), ["awake"]);
      assert.throws(() => client.ropes.setInView(near, "no"), /setInView\(inView\)/);
      return shapes;
    }
    assert.deepEqual(await play(false), await play(true));
  });
}
