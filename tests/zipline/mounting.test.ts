import assert from "node:assert/strict";
import { ropes, ziplines } from "../../mod.ts";
import { assertNear, at, box, FAR, record, scene, testBothSides } from "../scene.ts";
import { BOTTOM, outcome, RIDE_EVENTS, TOP, tower, viewOf, ziplineScene } from "./scene.ts";

testBothSides("a pawn mounts at the nearest point, on the tick of the press", async (side) => {
  using game = await ziplineScene({ link: FAR });
  const rider = side(game), pawn = rider.pawns.own, heard = record(rider, RIDE_EVENTS);

  assert.equal(rider.ziplines.check.mount(game.line), undefined);
  const ticket = rider.ziplines.mount(game.line);
  game.run(1 / 60);

  assert.deepEqual(heard, ["mounted"]);
  assert.equal(viewOf(rider).mode, "zipline");
  assert.equal(await outcome(game, ticket), "accepted");
  game.run(0.5);

  for (const room of game.rooms) {
    const [ride] = room.ziplines.riders(game.line);
    assert.deepEqual([ride.pawn, ride.rope, ride.direction], [pawn, game.line, 1]);
    assertNear(ride.mountPoint, 0.05, 0.002);
    assert.ok(ride.progress > 0.05 && ride.progress < 0.3);
    assert.deepEqual(room.ziplines.rideOf(pawn), ride);
    assert.equal(viewOf(room, pawn).mode, "zipline");
  }
});

testBothSides("each refusal has its reason, and changes nothing", async (side) => {
  using game = await ziplineScene({
    level(physics) {
      tower(physics);
      physics.addStatic({ shape: box(6, 6, 0.2), position: at(2, 12, 1) });
    },
  });
  const rider = side(game), { ropes } = game.host, heard = record(rider, RIDE_EVENTS);
  const line = (from, to, preset = "zipline") => ropes.spawn({ preset, from, to });

  const gone = line(TOP, BOTTOM), [piece] = ropes.host.cut(line(TOP, BOTTOM), { at: 0.5 });
  ropes.tie(piece, "to", at(20, 10, 0));
  ropes.remove(gone);
  const cases = [
    [gone, "invalid-target"],
    [line(TOP, BOTTOM, "rope"), "wrong-preset"],
    [piece, "wrong-preset"],
    [line(at(1, 12, 0), at(2.9, 12, 0)), "wrong-preset"],
    [line(TOP, { free: at(10, 12, 0) }), "invalid-anchor"],
    [line(TOP, { pawn: rider.pawns.own }), "invalid-anchor"],
    [line(at(0, 12, -4), at(40, 8, -4)), "out-of-reach"],
    [line(at(-20, 14, 0), at(3.5, 11.5, 0)), "out-of-reach"],
    [line(at(0, 12, 2), at(40, 8, 2)), "no-line-of-sight"],
    [NaN, "malformed"],
  ];
  game.run(0.5);
  const before = viewOf(rider).position;

  for (const [rope, reason] of cases) {
    assert.equal(rider.ziplines.check.mount(rope), reason);
    assert.equal(await outcome(game, rider.ziplines.mount(rope)), reason);
  }
  assert.equal(await outcome(game, rider.ziplines.dismount()), "not-riding");
  assert.deepEqual(heard, []);
  assert.deepEqual(viewOf(rider).position, before);
});

testBothSides("a rider cannot mount again, and nobody can mount a full line", async (side) => {
  using game = await ziplineScene({ clients: 2 });
  const rider = side(game), other = game.clients[1];
  const second = game.host.ropes.spawn({ preset: "zipline", from: TOP, to: at(40, 8, 1) });
  game.run(0.5);

  rider.ziplines.mount(game.line);
  assert.equal(await outcome(game, rider.ziplines.mount(second)), "already-riding");
  game.run(1);
  assert.equal(await outcome(game, other.ziplines.mount(game.line)), "already-riding");
});

testBothSides("a load keeps a pawn off, and a ride fills its hands, by default", async (side) => {
  for (const isAllowed of [false, true]) {
    using game = await ziplineScene({ preset: { mountLaden: isAllowed, freeHands: isAllowed } });
    const rider = side(game), pawn = rider.pawns.own;

    game.host.movement.load(pawn);
    game.run(0.5);
    assert.equal(rider.ziplines.check.mount(game.line), isAllowed ? undefined : "already-held");

    const other = game.rooms.find((room) => room !== rider);
    await outcome(game, other.ziplines.mount(game.line));
    assert.equal(other.pawns.seam.read(other.pawns.own).handsBusy, !isAllowed);
  }
});

testBothSides("a preset can forbid leaving early, but not the host", async (side) => {
  using game = await ziplineScene({ preset: { leaveEarly: false } });
  const rider = side(game), heard = record(rider, RIDE_EVENTS);

  rider.ziplines.mount(game.line);
  assert.equal(await outcome(game, rider.ziplines.dismount()), "wrong-preset");
  game.run(0.5);
  assert.equal(game.host.ziplines.host.dismount(rider.pawns.own), undefined);
  game.run(0.5);
  assert.deepEqual(heard, ["mounted", "dismounted: requested"]);
});

testBothSides("the way is down, to the farther end if level, or as viewed", async (side) => {
  const [west, east] = [Math.PI / 2, -Math.PI / 2];
  const cases = [
    [{ from: at(-9, 12.5, 0), to: at(13, 11.5, 0) }, {}, west, 1],
    [{ from: at(-9, 11.5, 0), to: at(13, 12.5, 0) }, {}, east, -1],
    [{ from: at(-5, 12, 0), to: at(20, 12.09, 0) }, {}, west, 1],
    [{ from: at(-20, 12.09, 0), to: at(9, 12, 0) }, {}, east, -1],
    [{ from: at(-9, 12.5, 0), to: at(13, 11.5, 0) }, { twoWay: true }, west, -1],
    [{ from: at(-9, 11.5, 0), to: at(13, 12.5, 0) }, { twoWay: true }, east, 1],
  ];

  for (const [line, preset, yaw, direction] of cases) {
    using game = await ziplineScene({ line, preset });
    const rider = side(game);
    rider.pawns.input({ look: { yaw, pitch: 0 } });
    rider.ziplines.mount(game.line);
    game.run(0.6);

    assert.equal(game.host.ziplines.rideOf(rider.pawns.own).direction, direction);
    assert.ok((viewOf(rider).position.x - 2) * direction > 4);
  }
});

testBothSides("looking at a line finds mount, and a rider finds dismount", async (side) => {
  using game = await ziplineScene();
  const rider = side(game), heard = record(rider, RIDE_EVENTS);
  rider.pawns.input({ look: { yaw: -Math.PI / 2, pitch: 0.5 } });
  game.run(0.1);

  const target = rider.targets.find();
  assert.equal(target.id, game.line);
  assert.deepEqual(target.verbs, ["mount", "cut"]);
  target.act("mount");
  rider.pawns.input({ look: { yaw: 0, pitch: -1 } });
  game.run(1);

  assert.deepEqual(rider.targets.find().verbs, ["dismount"]);
  rider.targets.find().act();
  game.run(0.5);
  assert.deepEqual(heard, ["mounted", "dismounted: requested"]);
});

Deno.test("the host's calls name the request on a client, and refuse stale ids", async () => {
  using game = await ziplineScene();
  const { host } = game.host.ziplines, [client] = game.clients, pawn = client.pawns.own;

  assert.throws(() => client.ziplines.host.mount(pawn, game.line), /ziplines\.mount\(\)/);
  assert.throws(() => client.ziplines.host.dismount(pawn), /ziplines\.dismount\(\)/);
  assert.throws(() => host.mount(pawn, game.line, { direction: 0 }), /direction must be 1 or -1/);
  assert.throws(() => client.ziplines.hangPoint(game.line, NaN), /place/);
  assert.throws(() => host.mount(9999, game.line), { code: "stale-id" });
  assert.equal(host.mount(pawn, 9999), "invalid-target");
  assert.equal(host.dismount(pawn), "not-riding");
  assert.equal(client.ziplines.rideOf(9999), undefined);
  assert.deepEqual(client.ziplines.riders(9999), []);
});

Deno.test("a wrong preset names its key, and any zipline rope has the defaults", async () => {
  assert.throws(
    () => ziplines({ presets: { zipline: { speed: -1 } } }),
    /presets\.zipline\.speed must be a number from 0\.01 to 100 m\/s/,
  );
  await assert.rejects(
    scene({ features: [ziplines({ presets: { cable: {} } })], clients: 0 }),
    /"cable", which is not a preset of ropes\(\) whose mode is "zipline"/,
  );

  using game = await ziplineScene({
    features: [ropes({ presets: { vine: { mode: "zipline" } } }), ziplines()],
    line: { preset: "vine" },
  });
  assert.equal(await outcome(game, game.host.ziplines.mount(game.line)), "accepted");
});
