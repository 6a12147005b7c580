import assert from "node:assert/strict";
import { assertNear, at, box, distance, FAR, record, testBothSides } from "../scene.ts";
import { outcome, RIDE_EVENTS, runUntil, speedOf, viewOf, ziplineScene } from "./scene.ts";

/** How far a rider is drawn from where the line puts it, on one peer. */
function drift(room, pawn) {
  const ride = room.ziplines.rideOf(pawn);
  return distance(viewOf(room, pawn).position, room.ziplines.hangPoint(ride.rope, ride.place));
}

for (const bridge of ["character", "default", "own"]) {
  testBothSides(`the ${bridge} bridge rides at 8 m/s, and ends at the margin`, async (side) => {
    using game = await ziplineScene({ bridge, link: FAR });
    const rider = side(game), pawn = rider.pawns.own;
    const heard = game.rooms.map((room) => record(room, RIDE_EVENTS));
    let last;
    game.host.ziplines.on("dismounted", () => last = game.host.pawns.seam.read(pawn).motion);

    rider.ziplines.mount(game.line);
    game.run(2);
    const before = viewOf(rider).position;
    game.run(1);
    assertNear(distance(before, viewOf(rider).position), 8, 0.01);
    game.run(3);

    for (const events of heard) assert.deepEqual(events, ["mounted", "dismounted: reached-end"]);
    // The host may run a few late frames in one tick, and is asked after the last of them.
    assertNear(last.position, at(39, 6.06, 0), rider.isHost ? 0.01 : 0.7);
    assert.equal(rider.pawns.stats().corrections, 0);
  });
}

testBothSides("a pawn without a bridge is not moved, and reaches the end", async (side) => {
  using game = await ziplineScene({ bridge: "none" });
  const rider = side(game), heard = record(rider, RIDE_EVENTS);

  rider.ziplines.mount(game.line);
  game.run(2.3);
  assertNear(rider.ziplines.rideOf(rider.pawns.own).progress, 0.5, 0.02);
  game.run(3);

  assert.deepEqual(heard, ["mounted", "dismounted: reached-end"]);
  assert.deepEqual(viewOf(rider).position, at(2, 9.5, 0));
});

Deno.test("mounts, rides, ends and dismounts need no correction in 17 seeds", async () => {
  for (let seed = 1; seed <= 17; seed++) {
    using game = await ziplineScene({ link: FAR, seed, clients: 2 });
    const [rider, leaver] = game.clients;
    const heard = game.rooms.map((room) => record(room, RIDE_EVENTS));

    leaver.ziplines.mount(game.line);
    game.run(1 + seed / 20);
    leaver.ziplines.dismount();
    game.run(0.7);

    rider.pawns.input({ move: { forward: 1 }, look: { yaw: -1, pitch: 0 }, jump: true });
    game.run(0.1);
    rider.ziplines.mount(game.line);
    game.run(2);
    game.run(2, () => {
      for (const room of game.rooms) assert.ok(drift(room, rider.pawns.own) <= 0.01);
    });
    game.run(2);

    assert.deepEqual(game.clients.map((room) => room.pawns.stats().corrections), [0, 0]);
    for (const events of heard) {
      assert.deepEqual(events, [
        "mounted",
        "dismounted: requested",
        "mounted",
        "dismounted: reached-end",
      ]);
    }
  }
});

testBothSides("easing is limited, and leaves the speed along the cable alone", async (side) => {
  const line = { from: at(0, 12, 0), to: at(40, 12, 0) };
  for (const [easeRate, offsets] of [[4, [1.2, 0.04]], [0, [2, 2]]]) {
    using game = await ziplineScene({ line, preset: { sag: 0, easeRate }, feet: at(2, 9.5, 2) });
    const rider = side(game),
      position = () => rider.pawns.seam.read(rider.pawns.own).motion.position;

    rider.ziplines.mount(game.line);
    game.run(0.2);
    assertNear(position().z, offsets[0], 0.03);
    game.run(0.8);
    assertNear(position().z, offsets[1], 0.02);
    assertNear(position().x, 10, 0.001);
  }
});

for (const bridge of ["character", "default"]) {
  testBothSides(`the ${bridge} bridge leaves a platform under any slope`, async (side) => {
    for (const degrees of [-30, 0, 20, 45, 70, 85]) {
      const [run, fall] = [Math.cos, Math.sin].map((of) => of(degrees * Math.PI / 180));
      const along = (metres) => at(2 + run * metres, 51.3 - fall * metres, 0);
      using game = await ziplineScene({
        bridge,
        level: (physics) => physics.addStatic({ shape: box(6, 0.5, 6), position: at(0, 49.75, 0) }),
        feet: at(2, 50, 0),
        line: { from: along(-2), to: along(30) },
        preset: { twoWay: degrees < 0 },
      });
      const rider = side(game), heard = record(rider, RIDE_EVENTS);

      rider.pawns.input({ look: { yaw: -Math.PI / 2, pitch: 0 } });
      assert.equal(await outcome(game, rider.ziplines.mount(game.line)), "accepted");
      game.run(4.5);
      assert.deepEqual(heard, ["mounted", "dismounted: reached-end"], `at ${degrees}°`);
    }
  });
}

testBothSides("a rider stays on a line whose anchor moves", async (side) => {
  using game = await ziplineScene({ link: FAR, line: { to: { moving: at(40, 8, 0) } } });
  const rider = side(game), heard = record(rider, RIDE_EVENTS);
  let z = 0;
  const move = () => game.host.ropes.moveAnchor(game.line, "to", at(40, 8, z += 2 / 60));

  rider.ziplines.mount(game.line);
  game.run(3, move);
  assert.ok(drift(rider, rider.pawns.own) < 0.05);
  assert.ok(viewOf(rider).position.z > 3);
  game.run(3, move);

  assert.deepEqual(heard, ["mounted", "dismounted: reached-end"]);
});

testBothSides("the cable bends to the rider's hand on every screen", async (side) => {
  using game = await ziplineScene({ link: FAR, clients: 2, preset: { sag: 0.03 } });
  const rider = side(game);

  rider.ziplines.mount(game.line);
  game.run(2.4);

  for (const room of game.rooms) {
    const { position } = viewOf(room, rider.pawns.own), hand = { ...position, y: position.y + 2 };
    const points = new Float32Array(800), count = room.ropes.points(game.line, points);
    const gaps = Array.from({ length: count - 1 }, (_, index) => {
      const [x, y, , nextX, nextY] = points.subarray(3 * index), share = (hand.x - x) / (nextX - x);
      return share >= 0 && share <= 1 ? Math.abs(y + (nextY - y) * share - hand.y) : Infinity;
    });
    assert.ok(12 - hand.x / 10 - hand.y > 1.1, "the hand is well below the chord");
    assertNear(Math.min(...gaps), 0, 0.08);
  }
});

testBothSides("the exit velocity is scaled and kicked only when meant", async (side) => {
  const line = { from: at(0, 12, 0), to: at(20, 12, 0) };
  const preset = { sag: 0, exitScale: 0.5, exitKick: 3 };
  const endings = [
    [() => {}, at(4, 3, 0)],
    [(rider) => rider.ziplines.dismount(), at(4, 3, 0)],
    [(_, game) => game.host.ropes.remove(game.line), at(8, 0, 0)],
  ];

  for (const [end, velocity] of endings) {
    using game = await ziplineScene({ line, preset, bridge: "default" });
    const rider = side(game);
    rider.ziplines.mount(game.line);
    game.run(1);
    end(rider, game);
    game.run(2);

    assertNear(viewOf(rider).velocity, velocity, 0.002);
  }
});

testBothSides("a very fast ride lasts two ticks, and stops at the exit", async (side) => {
  using game = await ziplineScene({
    line: { from: at(0, 12, 0), to: at(4.2, 12, 0) },
    preset: { speed: 100, exitScale: 0, sag: 0, easeRate: 0 },
    bridge: "default",
  });
  const rider = side(game), heard = record(rider, RIDE_EVENTS);

  rider.ziplines.mount(game.line);
  game.run(1 / 60);
  assert.deepEqual(heard, ["mounted"]);
  game.run(1);
  assert.deepEqual(heard, ["mounted", "dismounted: reached-end"]);
  assertNear(viewOf(rider).position.x, 3.2, 0.001);
});

testBothSides("a slow ride on a long line is not stuck", async (side) => {
  using game = await ziplineScene({ line: { to: at(480, 8, 0) }, preset: { speed: 0.05 } });
  const rider = side(game), heard = record(rider, RIDE_EVENTS);

  rider.ziplines.mount(game.line);
  game.run(5);
  assert.deepEqual(heard, ["mounted"]);
  assertNear(speedOf(viewOf(rider)), 0.05, 0.002);
});

Deno.test("riders of one line go the same way, and queue behind one who is stuck", async () => {
  using game = await ziplineScene({
    clients: 2,
    link: FAR,
    preset: { maxRiders: 2, gap: 3, twoWay: true, stuckTime: 2 },
    line: { from: at(-20, 12, 0), to: at(40, 12, 0) },
    level(physics) {
      physics.addStatic({ shape: box(6, 9.5, 6), position: at(0, 4.75, 0) });
      physics.addStatic({ shape: box(1, 30, 30), position: at(20, 15, 0) });
    },
  });
  const [leader, follower] = game.clients,
    x = (room) => viewOf(game.host, room.pawns.own).position.x;
  leader.pawns.input({ look: { yaw: -Math.PI / 2, pitch: 0 } });
  follower.pawns.input({ look: { yaw: Math.PI / 2, pitch: 0 } });

  leader.ziplines.mount(game.line);
  runUntil(game, () => game.host.ziplines.riders(game.line).length === 1);
  assert.equal(await outcome(game, game.host.ziplines.mount(game.line)), "already-riding");
  game.run(0.6);
  assert.equal(await outcome(game, follower.ziplines.mount(game.line)), "accepted");
  game.run(0.6);
  assert.equal(game.host.ziplines.check.mount(game.line), "already-riding");
  game.run(2);

  const riders = game.host.ziplines.riders(game.line);
  assert.deepEqual(riders.map(({ pawn }) => pawn), [leader.pawns.own, follower.pawns.own]);
  assertNear(x(leader) - x(follower), 3, 0.02);
  assertNear(viewOf(follower).position.x, x(follower), 0.02);
});
