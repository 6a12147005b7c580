import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { defineFeature, hostRoom, joinRoom } from "ropekit";
import { createTestGame } from "ropekit/testing";
import { assertNear, at, box, distance, record, scene } from "../scene.ts";
import { features, floored, OPTIONS, pitchCamp, solo } from "./camp.ts";
import { frame, loggerInto, runTicks } from "./readings.ts";

using camp = await pitchCamp();
const save = camp.host.save(), { crate, held, line } = camp, savedTick = camp.host.tick;
const [first, second] = camp.rooms.map(({ player }) => player);
const rider = camp.host.pawns.of(second), riderAt = camp.host.pawns.view(rider).position;
const crateAt = camp.host.bodies.pose(crate).position;

/** Hosts from a save on the test network. Peers take these names in turn. */
async function reopen(restore, names, { wait } = {}) {
  const errors = [], logger = loggerInto(errors);
  const game = await createTestGame({
    clients: 0,
    load: floored,
    unload: (physics) => physics.dispose(),
    open({ transport, code }, physics) {
      const own = { features: features(wait), profile: { name: names.shift() } };
      const setup = { ...OPTIONS, ...own, physics, transport, logger };
      return code ? joinRoom({ ...setup, code }) : hostRoom({ ...setup, restore });
    },
  });
  game.run(0.2);

  const { close } = game;
  return Object.assign(game, {
    errors,
    close() {
      close();
      if (errors.length > 0) throw errors[0];
    },
  });
}

const idsOf = (players) => players.map(({ id }) => id);

Deno.test("saved players wait, with their pawns and private rows, until each is given away", async () => {
  using game = await reopen(save, ["stranger", "other", "second"]);
  const { host } = game, other = await game.join();
  game.run(40);

  for (const room of [host, other]) {
    assert.deepEqual(room.players.waiting(), [
      { id: first, profile: { name: "first" } },
      { id: second, profile: { name: "second" } },
    ]);
    assert.deepEqual(idsOf(room.players.list()), [host.player, other.player]);
    assert.equal(room.pawns.own, null);
    assert.equal(room.ziplines.rideOf(rider).rope, line);
    assert.equal(room.carry.heldBy(room.pawns.of(first)), held);
    assertNear(room.pawns.view(rider).position, riderAt, 0.01);
  }
  assert.equal(other.journal.secrets.size, 0);

  const back = await game.join();
  game.run(1.5);
  assert.deepEqual([back.player, back.pawns.own], [second, rider]);
  assert.deepEqual([...back.journal.secrets], [[second, { text: "for second" }]]);
  assert.equal(back.gear.tools(rider)[0].build.base, "grapple-gun");
  assert.deepEqual(idsOf(other.players.waiting()), [first]);
  assert.ok(back.pawns.view(rider).position.z < riderAt.z - 1, "The ride goes on.");
  assert.equal((await game.settle(back.ziplines.dismount().result)).reason, undefined);

  // The one who never came is in the next save too.
  using later = await solo({ restore: host.save() });
  assert.equal(later.player, first);
  assert.equal(later.carry.heldBy(later.pawns.own), held);
  assert.deepEqual(idsOf(later.players.waiting()), [host.player, other.player, second]);
});

Deno.test("whoever takes a saved pawn looks where it did, so what it holds stays put", async () => {
  using before = await reopen(save, ["first", "second"]);
  await before.join();
  const look = { yaw: 2, pitch: -0.5 };
  before.run(1, () => before.rooms.forEach((room) => room.pawns.input({ look })));
  const heldAt = before.host.bodies.pose(held).position;

  using game = await reopen(before.host.save(), ["first", "second"]);
  const turns = record(await game.join(), ["pawns.turned"]);
  game.run(1);
  for (const pawn of game.host.pawns.ids()) {
    assertNear(game.host.pawns.view(pawn).yaw, look.yaw, 0.01);
    assertNear(game.host.pawns.view(pawn).pitch, look.pitch, 0.01);
  }
  assertNear(game.host.bodies.pose(held).position, heldAt, 0.01);
  assert.deepEqual(turns, ["turned"]);
});

Deno.test("a saved player's place is given once, and outlasts a change of host", async () => {
  using game = await reopen(save, ["first", "heir", "second", "second"]);
  const heir = await game.join();
  game.run(2);
  game.crash(game.host);
  game.run(6);
  assert.ok(heir.isHost);

  const back = await game.join(), namesake = await game.join();
  assert.equal(back.player, second);
  assert.deepEqual([...back.journal.secrets.ids()], [second]);
  assert.ok(namesake.player > heir.player);
  assertNear(heir.bodies.pose(crate).position, crateAt, 0.1);
});

Deno.test("one who took a saved place as the host died keeps it under the next", async () => {
  using game = await reopen(save, ["first", "heir", "second"]);
  const heir = await game.join();
  game.run(2);
  game.peerOf(heir).setLink({ loss: 1 });
  const back = await game.join();
  game.crash(game.host);
  assert.deepEqual(idsOf(heir.players.waiting()), [second]);
  game.peerOf(heir).setLink({ loss: 0 });

  game.run(12);
  assert.ok(heir.isHost);
  assert.deepEqual([back.status, back.pawns.own], ["playing", rider]);
  assert.deepEqual(heir.players.waiting(), []);
});

Deno.test("the host can stop waiting, and a reclaim that goes wrong gives nothing away", async () => {
  using room = await solo({ restore: save, reclaim: () => ({ id: 999 }) });
  assert.match(room.errors.pop().cause.message, /one of the waiting players/);
  assert.deepEqual(idsOf(room.players.waiting()), [first, second]);

  room.players.remove(first);
  await runTicks(room, 90);
  assert.deepEqual([...room.pawns.ids()], [rider]);
  assert.deepEqual(idsOf(room.players.waiting()), [second]);
  assertNear(room.bodies.pose(held).position.y, 0.2, 0.02);
});

Deno.test("nothing moves until the level has loaded, and it is not populated again", async () => {
  const gate = Promise.withResolvers();
  using room = await solo({ restore: save, features: features(() => gate.promise) });
  const heard = record(room, ["changed", "loaded", "populate"].map((name) => `levels.${name}`));
  const spawned = record(room, ["bodies.spawned"]), rope = room.ropes.pointAt(camp.hoist, 4);

  for (let count = 0; count < 300; count++) frame(room);
  assert.deepEqual([room.tick, room.levels.status, spawned.length], [savedTick, "loading", 4]);
  assert.deepEqual(room.ropes.pointAt(camp.hoist, 4), rope);

  // A save from the middle of that wait is as good as the first.
  using again = await solo({ restore: room.save() });
  gate.resolve();
  for (const each of [room, again]) {
    await runTicks(each, 180);
    assert.ok(crateAt.y > 1, `${crateAt.y}`);
    assertNear(each.bodies.pose(crate).position.y, crateAt.y, 0.01);
  }
  assert.deepEqual(heard, ["changed", "loaded"]);
});

Deno.test("a player can join a restored room whose host has failed to load, and then tries again", async () => {
  let loads = 0;
  const wait = () => loads++ === 0 ? Promise.reject(new Error("offline")) : undefined;
  using game = await reopen(save, ["first", "second"], { wait });
  const { host } = game, back = await game.join();
  game.run(3);
  assert.equal(game.errors.pop().cause.message, "offline");
  assert.equal(host.levels.status, "failed");
  assertNear(back.pawns.view(rider).position, riderAt, 0.01);

  host.levels.retry();
  game.run(3);
  assertNear(back.bodies.pose(crate).position.y, crateAt.y, 0.01);
  assert.ok(distance(back.pawns.view(rider).position, riderAt) > 1);
});

Deno.test("a save from the start of a load is populated once it is restored", async () => {
  using room = await solo();
  room.levels.set("camp");
  using restored = await solo({ restore: room.save() });
  const heard = record(restored, ["levels.populate", "levels.everyone-ready"]);
  await runTicks(restored, 10);
  assert.deepEqual(heard, ["populate", "everyone-ready"]);
});

Deno.test("things in flight go on as they would have, and saving changes nothing", async () => {
  using saved = await solo();
  using unsaved = await solo();
  let body, rope;
  for (const room of [saved, unsaved]) {
    body = room.bodies.spawn({ shape: box(0.5), position: at(0, 30, 0) });
    rope = room.ropes.spawn({ from: at(5, 9, 0), to: { free: at(9, 9, 0) } });
    await runTicks(room, 25);
    room.bodies.applyImpulse(body, at(3 * room.bodies.get(body).mass, 0, 0));
  }

  using restored = await solo({ restore: saved.save() });
  for (const room of [saved, unsaved, restored]) await runTicks(room, 20);
  const placesOf = ({ bodies, ropes }) => [bodies.pose(body).position, ropes.pointAt(rope, 4)];
  assert.deepEqual(placesOf(saved), placesOf(unsaved));
  assertNear(placesOf(saved)[0].x, 1, 0.05);
  placesOf(restored).forEach((place, index) => assertNear(place, placesOf(saved)[index], 0.01));
});

Deno.test("a winch in mid-haul and a lift in mid-stroke go on", async () => {
  using room = await solo({ restore: save });
  await runTicks(room, 5);
  const lift = room.bodies.spawn({ shape: box(1), kinematic: true, position: at(-20, 1, 0) });
  room.ropes.setLength(camp.hoist, room.ropes.get(camp.hoist).length - 2);
  await runTicks(room, 6);
  room.bodies.move(lift, { position: at(-20, 1.5, 0) });

  const from = room.bodies.pose(crate).position.y;
  using restored = await solo({ restore: room.save() });
  for (let round = 0; round < 24; round++) {
    for (const each of [room, restored]) await runTicks(each, 5);
    assert.ok(restored.bodies.pose(crate).position.y >= from, "It never drops.");
  }
  assertNear(restored.bodies.pose(crate).position.y, room.bodies.pose(crate).position.y, 0.01);
  assert.ok(restored.bodies.pose(crate).position.y > from + 1);
  assertNear(restored.bodies.pose(lift).position.y, 1.5, 0.001);
});

Deno.test("a load keeps the speed that a winch had given it", async () => {
  for (
    const [speed, ticks, mass] of [[0.5, 30, 200], [1, 20, 5], [2, 10, 40], [2, 60, 10], [
      3,
      45,
      80,
    ]]
  ) {
    using room = await solo();
    await runTicks(room, 5);
    const body = room.bodies.spawn({ shape: box(0.4), mass, position: at(-30, 2, 0) });
    const rope = room.ropes.spawn({ from: at(-30, 12, 0), to: { body } });
    const wind = async (each, ticks) => {
      for (let tick = 0; tick < ticks; tick++) {
        each.ropes.setLength(rope, each.ropes.get(rope).length - speed / 60);
        await runTicks(each, 1);
      }
      return each.bodies.pose(body).position.y;
    };
    await runTicks(room, 10);
    await wind(room, ticks);

    using restored = await solo({ restore: room.save() });
    while (restored.levels.status !== "ready") await runTicks(restored, 1);
    for (let round = 0; round < 6; round++) {
      assertNear(await wind(restored, 5), await wind(room, 5), 0.08);
    }
  }
});

Deno.test("save() works in a listener, and says why not in a step, on a client or once closed", async () => {
  const codes = [];
  const eager = defineFeature({
    name: "eager",
    version: 1,
    setup(net) {
      function attempt() {
        try {
          codes.push(room.save() instanceof Uint8Array);
        } catch ({ code }) {
          codes.push(code);
        }
      }
      net.step("finish", { host: () => [attempt(), net.defer(attempt)] });
    },
  });
  const room = await hostRoom({ game: "eager", features: [eager] });
  await runTicks(room, 1);
  assert.deepEqual(codes, ["wrong-state", true]);
  room.close();
  assert.throws(room.save, { code: "wrong-state" });

  using game = await scene({ features: [] });
  assert.throws(game.clients[0].save, { code: "host-only" });
});

Deno.test("a feature that is named save keeps its namespace", async () => {
  const own = defineFeature({ name: "save", version: 1, setup: () => "mine" });
  const room = await hostRoom({ game: "own", features: [own] });
  assert.equal(room.save, "mine");
  room.close();
});

Deno.test("restore takes bytes however they are held, and names what else it is given", async () => {
  const padded = new Uint8Array(save.length + 10);
  padded.set(save, 3);
  const forms = [
    save.buffer,
    padded.subarray(3, -7),
    new DataView(padded.buffer, 3, save.length),
    Buffer.from(padded.buffer, 3, save.length),
  ];
  for (const restore of forms) {
    using room = await solo({ restore });
    assert.equal(room.tick, savedTick);
  }

  const physics = await floored();
  for (
    const [restore, message] of [
      [save.toBase64(), /decode text/],
      [new Blob([save]), /arrayBuffer\(\)/],
      [Promise.resolve(save), /await/],
      [[...save], /JSON/],
      [JSON.parse(JSON.stringify(save)), /JSON/],
      [new Uint16Array(save), /another typed array/],
      [null, /leave it out/],
    ]
  ) {
    const opening = hostRoom({ ...OPTIONS, physics, restore });
    await assert.rejects(opening, { code: "invalid-value", message });
  }
  physics.dispose();
});
