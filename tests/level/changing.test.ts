import assert from "node:assert/strict";
import { defineFeature, field, hostRoom, joinRoom, levels } from "../../mod.ts";
import { createTestGame } from "../../net/testing/mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { assertNear, at, box, FAR, record, testBothSides } from "../scene.ts";
import { buildSlab, stage } from "./stage.ts";

const ALL = ["changed", "loaded", "populate", "everyone-ready", "failed", "mismatched"]
  .map((name) => `levels.${name}`);
const feet = (room, pawn = room.pawns.own) => room.pawns.view(pawn).position;
const floorAt = (room, x = 0) => room.physics.raycast(at(x, 50, 0), at(x, -50, 0))?.point.y;

testBothSides(
  "a level is learnt, loaded, populated and played with no correction",
  async (pick) => {
    using game = await stage();
    const room = pick(game), heard = record(room, ALL);
    assert.deepEqual([room.levels.key, room.levels.status], [null, "ready"]);

    room.pawns.input({ move: { forward: 0.2 } });
    for (const key of ["meadow", "peak"]) {
      game.host.levels.set(key);
      game.run(2);
    }

    const once = ["changed", "loaded", ...room.isHost ? ["populate"] : [], "everyone-ready"];
    assert.deepEqual(heard, [...once, ...once]);
    assert.deepEqual([room.levels.key, room.levels.content], ["peak", { start: at(0, 20, 0) }]);
    assertNear(feet(room).y, 20, 0.01);
    assert.ok(feet(room).z < -1);
    assert.equal(room.pawns.stats().corrections, 0);
  },
);

Deno.test("the old level's things go, and players, their pawns and the game's tables stay", async () => {
  const scores = defineFeature({
    name: "scores",
    version: 1,
    setup: (net) => net.table("scores", { row: { points: field.integer() } }),
  });
  using game = await stage({ features: [scores] });
  const { host } = game, players = [...host.pawns.ids()];
  host.levels.set("peak");
  game.run(2);
  host.pawns.spawn({ position: at(3, 20, 0) });
  host.scores.set(host.player, { points: 7 });

  host.levels.set(null);
  game.run(0.5);

  assert.deepEqual(game.unloaded, ["peak", "peak"]);
  for (const room of game.rooms) {
    assert.deepEqual([...room.pawns.ids()], players);
    assert.deepEqual([...room.bodies.ids()], []);
    assert.equal(room.scores.get(host.player).points, 7);
    assert.equal(floorAt(room), undefined);
    assertNear(floorAt(room, 100), 0, 1e-6);
    assert.deepEqual([room.levels.key, room.levels.content], [null, undefined]);
  }
});

Deno.test("a slow player's pawn waits on every peer, while the others play", async () => {
  using game = await stage({ clients: 2 });
  const [slow, quick] = game.clients, heard = record(game.host, ["levels.everyone-ready"]);
  game.slow(slow);
  for (const room of game.clients) room.pawns.input({ move: { forward: 1 } });

  game.host.levels.set("peak");
  game.run(3);

  for (const room of game.rooms) assertNear(feet(room, slow.pawns.own), at(0, 20, 0), 0.01);
  assert.ok(feet(quick).z < -5);
  assert.deepEqual([game.host.levels.statusOf(slow.player), heard], ["loading", []]);

  await game.finish(slow);
  assert.ok(feet(slow).z < -3);
  assert.deepEqual([quick.levels.statusOf(slow.player), heard], ["ready", ["everyone-ready"]]);
  assert.equal(slow.pawns.stats().corrections, 0);
});

Deno.test("nothing moves until the host has loaded", async () => {
  using game = await stage();
  const { host, clients: [client] } = game;
  game.slow(host);
  host.levels.set("peak");
  const early = host.bodies.spawn({ shape: box(1), position: at(9, 20.5, 0) });
  const guard = host.pawns.spawn({ position: at(-9, 20, 0) });
  client.pawns.input({ move: { forward: 1 } });

  game.run(3);
  assertNear(feet(client), at(102, 0, 0), 0.01);

  await game.finish(host);
  assertNear(client.bodies.pose(early).position.y, 20.5, 0.02);
  assertNear(feet(client, guard).y, 20, 0.01);
  assert.equal(client.pawns.stats().corrections, 0);
});

testBothSides("a load that blocks its thread for 40 s loses nobody", async (pick) => {
  using game = await stage({ clients: 2 });
  const blocked = pick(game),
    heard = game.rooms.map((room) =>
      record(room, ["host-changed", "player-left", "player-returned", "closed"])
    );
  game.slow(blocked);
  game.host.levels.set("peak");
  while (game.loadsOn(blocked).length === 0) game.run(1 / 60);

  // No frame and no pulse runs on a blocked thread, while the browser keeps the link itself open.
  const peer = game.peerOf(blocked);
  peer.pulse = () => {};
  game.hide(blocked);
  game.run(40);
  assert.notEqual(game.host.players.get(blocked.player).status, "lost");
  delete peer.pulse;
  game.hide(blocked, false);
  await game.finish(blocked);
  game.run(1);

  assert.deepEqual(heard, [[], [], []]);
  for (const room of game.rooms) assert.equal(room.levels.isEveryoneReady, true);
});

Deno.test("once it has loaded, a silent player is lost as usual", async () => {
  using game = await stage();
  game.host.levels.set("peak");
  game.run(2);
  game.peerOf(game.clients[0]).stall(20);
  game.run(11);
  assert.equal(game.host.players.get(game.clients[0].player).status, "lost");
});

Deno.test("a change of key aborts the load, and whatever it still builds is undone", async () => {
  using game = await stage();
  const [client] = game.clients;
  game.slow(client);
  game.host.levels.set("peak");
  game.run(1);
  const [first] = game.loadsOn(client), half = buildSlab("peak", first.physics);

  game.host.levels.set("meadow");
  game.run(1);
  assert.equal(first.signal.aborted, true);
  assert.throws(() => buildSlab("peak", first.physics), { code: "aborted" });
  first.resolve(half);
  await game.finish(client);

  assertNear(floorAt(client), 0, 1e-6);
  assert.deepEqual(game.unloaded, ["peak", "peak"]);
  assert.deepEqual(client.levels.content, { start: at(0, 0, 0) });
});

Deno.test("a failed load is reported to the host, the others play on, and it can be retried", async () => {
  using game = await stage({ clients: 2 });
  const [broken, fine] = game.clients, failures = [];
  const heard = [game.host, broken].map((room) =>
    record(room, ["levels.failed", "levels.everyone-ready"])
  );
  game.host.levels.on("failed", (failure) => failures.push(failure));
  game.slow(broken);
  game.host.levels.set("peak");
  fine.pawns.input({ move: { forward: 1 } });
  game.run(1);

  await game.finish(broken, (load) => load.reject(new Error("404: peak.glb")));
  assert.deepEqual(failures, [{ key: "peak", player: broken.player, message: "404: peak.glb" }]);
  assert.deepEqual(heard, [["failed", "everyone-ready"], ["failed", "everyone-ready"]]);
  assert.equal(game.errors.splice(0).length, 1);
  assertNear(feet(broken).y, 20, 0.01);
  assert.ok(feet(fine).z < -3);

  broken.levels.retry();
  game.run(1);
  await game.finish(broken);
  assert.equal(game.host.levels.statusOf(broken.player), "ready");
});

for (const play of [true, false]) {
  Deno.test(`everyone hears of a failed host, and in time is back in the lobby (play: ${play})`, async () => {
    const logger = { warn() {}, error() {} };
    using game = await createTestGame({
      link: FAR,
      load: () => ammoPhysics(),
      unload: (physics) => physics.dispose(),
      open({ transport, code }, physics) {
        const load = () => code ?? assert.fail("404: peak.glb");
        const setup = {
          game: "broken@1",
          features: [levels({ load, timeout: 3 })],
          physics,
          transport,
          logger,
        };
        return code ? joinRoom({ ...setup, code }) : hostRoom({ ...setup, play });
      },
    });
    const heard = game.rooms.map((room) => {
      const events = [];
      for (const name of ["changed", "failed"]) room.levels.on(name, (event) => events.push(event));
      return events;
    });

    game.host.levels.set("peak");
    game.run(2);
    assert.deepEqual(heard.map(({ length }) => length), [2, 2]);
    game.run(3);

    for (const events of heard) {
      assert.deepEqual(events, [
        { key: "peak", previous: null },
        { key: "peak", player: game.host.player, message: "404: peak.glb" },
        { key: null, previous: "peak" },
      ]);
    }
  });
}

Deno.test("a host that fails and retries keeps the level", async () => {
  using game = await stage();
  const { host, clients: [client] } = game;
  game.slow(host);
  host.levels.set("peak");
  game.run(1);

  await game.finish(host, (load) => load.reject(new Error("503")));
  host.levels.retry();
  game.run(1);
  await game.finish(host);

  assert.equal(game.errors.splice(0).length, 1);
  assert.deepEqual([client.levels.key, client.levels.isEveryoneReady], ["peak", true]);
  assertNear(feet(client).y, 20, 0.01);
});

Deno.test("a successor whose load had failed tries again, and the level goes on", async () => {
  using game = await stage({ clients: 2 });
  const [heir, other] = game.clients;
  game.slow(heir);
  game.host.levels.set("peak");
  game.run(1);
  await game.finish(heir, (load) => load.reject(new Error("503")));
  const [crate] = game.host.bodies.ids();

  game.host.close();
  game.run(5);
  await game.finish(heir);

  assert.equal(game.errors.splice(0).length, 1);
  assert.deepEqual([heir.isHost, heir.levels.status, other.levels.key], [true, "ready", "peak"]);
  assertNear(other.bodies.pose(crate).position.y, 20.5, 0.02);
});

Deno.test("a load that never ends fails at the timeout", async () => {
  using game = await stage({ timeout: 2 });
  const [stuck] = game.clients;
  game.slow(stuck);
  game.host.levels.set("peak");
  game.run(3);

  assert.equal(game.host.levels.statusOf(stuck.player), "failed");
  assert.equal(game.loadsOn(stuck)[0].signal.aborted, true);
  assert.match(game.errors.pop().cause.message, /within 2 s/);
});

Deno.test("a peer with other geometry than the host's is told so", async () => {
  using game = await stage({ clients: 2 });
  const [odd] = game.clients, named = game.rooms.map(() => []);
  game.rooms.forEach((room, index) =>
    room.levels.on("mismatched", ({ player }) => named[index].push(player))
  );
  game.slow(odd);
  game.host.levels.set("peak");
  game.run(1);
  await game.finish(odd, (load) => load.resolve(buildSlab("meadow", load.physics)));

  assert.deepEqual(named, [[odd.player], [odd.player], [odd.player]]);
  assert.equal(game.warnings.length, 1);
  assert.match(game.warnings[0], /"peak" has other geometry/);
});

Deno.test("a late joiner and a reloaded page learn the key, and wait until they have loaded", async () => {
  using game = await stage({ spawn: () => at(0, 20, 0) });
  game.host.levels.set("peak");
  game.run(2);
  game.slow();

  for (const arrive of [() => game.join(), () => game.reload(game.clients[0])]) {
    const room = await arrive(), heard = record(room, ["levels.changed", "levels.loaded"]);
    game.run(3);
    assert.deepEqual([room.levels.key, heard], ["peak", ["changed"]]);
    assert.equal(game.host.levels.statusOf(room.player), "loading");
    assertNear(feet(room).y, 20, 0.01);

    await game.finish(room);
    assert.equal(game.host.levels.statusOf(room.player), "ready");
    assertNear(feet(room).y, 20, 0.01);
    assert.equal(room.pawns.stats().corrections, 0);
  }
});

Deno.test("a level is populated exactly once, whenever its host dies", async () => {
  for (const delay of [0.15, 0.2, 0.25, 0.3, 0.4, 1]) {
    using game = await stage({ clients: 2 });
    game.host.levels.set("peak");
    game.run(delay);
    game.crash(game.host);
    game.run(22);

    for (const room of game.clients) {
      assert.equal([...room.bodies.ids()].length, 1, `after ${delay} s`);
      assert.equal(room.levels.isEveryoneReady, true);
      assertNear(feet(room).y, 20, 0.01);
    }
  }
});

Deno.test("a successor that is still loading drops nothing through the floor", async () => {
  using game = await stage({ clients: 2 });
  const [heir, other] = game.clients;
  game.slow(heir);
  game.host.levels.set("peak");
  game.run(1);
  const [crate] = game.host.bodies.ids();
  game.host.bodies.applyImpulse(crate, at(0, 20, 0));
  game.host.close();
  game.run(5);
  assert.equal(heir.isHost, true);

  await game.finish(heir);
  assert.deepEqual([...other.bodies.ids()], [crate]);
  assertNear(other.bodies.pose(crate).position.y, 20.5, 0.02);
  assertNear(feet(other).y, 20, 0.01);
});

Deno.test("bad calls name their cause, and change nothing", async () => {
  using game = await stage();
  game.host.levels.set("peak");
  game.run(2);

  assert.throws(() => levels({}), /levels\(\)\.load must be a function/);
  assert.throws(() => game.clients[0].levels.set("meadow"), { code: "host-only" });
  for (const key of ["", 3, undefined]) {
    assert.throws(() => game.host.levels.set(key), /levels\.set\(key\) must be text/);
  }
  assert.equal([...game.host.bodies.ids()].length, 1);
  assert.equal(game.host.levels.statusOf(999), undefined);
});

Deno.test("a host that does not play loads and populates like any other", async () => {
  const features = [levels({ load: (key, { physics }) => buildSlab(key, physics) })];
  using game = await createTestGame({
    load: () => ammoPhysics(),
    unload: (physics) => physics.dispose(),
    open({ transport, code }, physics) {
      const setup = { game: "dedicated@1", features, physics, transport };
      return code ? joinRoom({ ...setup, code }) : hostRoom({ ...setup, play: false });
    },
  });
  const heard = record(game.host, ALL);
  game.host.levels.set("peak");
  game.run(1);
  assert.deepEqual(heard, ["changed", "loaded", "populate", "everyone-ready"]);
});
