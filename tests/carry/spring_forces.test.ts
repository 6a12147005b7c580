// What a hold by force does to bodies, against closed forms. Each case has its own part of the floor.

import assert from "node:assert/strict";
import { contacts, hauling, joints, ropes } from "../../mod.ts";
import { pose, quat, seededRandom, vec } from "../../common/mod.ts";
import { testEngines } from "../physics/engines.ts";
import { assertNear, at, box, distance, FAR, record } from "../scene.ts";
import {
  anyShape,
  face,
  lookAt,
  lootScene,
  outcome,
  placeOf,
  porter,
  spawnLoot,
  speedOf,
  STRENGTH,
} from "./loot.ts";

const G = 9.81, NOWHERE = () => at(-50);

testEngines(
  "holders lift up to strength / g each, and the rest of the force speeds it up",
  async (engine) => {
    using game = await lootScene({ engine, spawn: NOWHERE });
    const { host } = game, random = seededRandom(1), cases = [];

    for (let index = 0; index < 16; index++) {
      const count = 1 + index % 4,
        load = index < 8 ? 0.9 + 0.08 * random() : 1.02 + 0.04 * random();
      const centre = at(8 * index, 1, 0),
        turn = 7 * random(),
        radius = count > 1 ? 0.1 + 0.1 * random() : 0;
      const hands = Array.from({ length: count }, (_, i) => {
        const angle = turn + 2 * Math.PI * i / count, out = at(Math.cos(angle), 0, Math.sin(angle));
        const point = vec.scale(out, radius), grabbed = vec.add(centre, point);
        const pawn = porter(game, { ...vec.addScaled(centre, out, 1.5), y: 0 }, grabbed);
        // As far above the eye as the point is below it, so that the pull is straight up.
        const above = { ...grabbed, y: 2 * host.pawns.view(pawn).eye.y - grabbed.y };
        host.pawns.drive(pawn, { look: lookAt(host, pawn, above) });
        return { pawn, point };
      });
      cases.push({ centre, load, hands, mass: load * count * STRENGTH / G });
    }
    game.run(0.2);
    for (const each of cases) {
      each.body = spawnLoot(game, {
        shape: anyShape(random, 0.5),
        mass: each.mass,
        position: each.centre,
      });
      for (const { pawn, point } of each.hands) {
        assert.equal(
          host.carry.host.grab(pawn, each.body, { point }),
          undefined,
        );
      }
    }

    game.run(0.5);
    for (const { body, load } of cases) {
      assertNear(host.bodies.motion(body).linear, at(0, G * (1 / load - 1) * 0.5, 0), 0.03);
    }

    game.run(4);
    for (const { body, load, hands } of cases) {
      const { eye } = host.pawns.view(hands[0].pawn), sag = G / 20 ** 2 / hands.length;
      assertNear(placeOf(host, body).y, load < 1 ? 2 * eye.y - 1 - sag : 0.25, 0.02);
    }
  },
);

testEngines("no input pulls harder than strength, and no throws do over time", async (engine) => {
  for (const [seed, side] of [[1, "host"], [2, "remote"]]) {
    const random = seededRandom(seed), mass = 200 + 200 * random();
    using game = await lootScene({
      engine,
      seed,
      clients: side === "host" ? 0 : 1,
      link: { roundTrip: 0.05, jitter: 0.04, loss: 0.1 },
      loot: { slipDistance: 100, reach: 100, throwSpeed: 100 },
      spawn: (index) => at(0, 0, 3 * index),
    });
    const { host } = game, room = game.rooms.at(-1);
    // It floats, so that all of its change of level velocity is the hand's doing.
    const body = spawnLoot(game, {
      shape: anyShape(random, 1),
      mass,
      position: at(0, 4, -4),
      locked: { position: ["y"] },
    });
    game.run(0.5);

    const point = () => at(0.5 * random() - 0.25, 0.5 * random() - 0.25, 0.5 * random() - 0.25);
    let before = at(), hardest = 0, total = 0;
    const flail = (seconds, also) => {
      for (let frame = 0; frame < 60 * seconds; frame++) {
        const wild = () => 1e6 * (random() - 0.5);
        room.pawns.input({ look: { yaw: wild(), pitch: wild() }, jump: random() < 0.5 });
        room.carry.input({ push: wild(), turn: wild(), tilt: wild() });
        also?.(frame);
        game.run(1 / 60);
        const impulse = mass * distance(before, before = host.bodies.motion(body).linear);
        hardest = Math.max(hardest, 60 * impulse);
        total += impulse;
      }
    };

    room.carry.grab(body, { point: point() });
    flail(1.5);
    assertNear(hardest, 0.99 * STRENGTH, 0.011 * STRENGTH);

    const heard = record(host, ["carry.released"]);
    total = 0;
    flail(3, (frame) => {
      if (frame % 8 === 0) room.carry.throw({ direction: at(1) });
      if (frame % 8 === 4) room.carry.grab(body, { point: point() });
    });
    assert.ok(heard.length > 10, `${heard.length} throws`);
    assert.ok(total <= STRENGTH * (3 + 1), `${total} N·s`);
  }
});

testEngines(
  "a player brings it nearer, pushes it out and turns it, and it turns with the view",
  async (engine) => {
    using game = await lootScene({
      engine,
      clients: 1,
      link: { roundTrip: 0.15 },
      spawn: (i) => at(10 * i),
    });
    const random = seededRandom(3), { host, rooms } = game;
    const bodies = rooms.map((_, i) =>
      spawnLoot(game, {
        shape: box(0.4, 0.3, 0.5),
        mass: 1 + 15 * random(),
        position: at(10 * i, 0.15, -1.2),
      })
    );
    game.run(0.5);
    rooms.forEach((room, i) =>
      room.carry.grab(bodies[i], { point: at(0.1, 0.15, 0.2 * random()) })
    );
    game.run(1);

    const lifted = bodies.map((body) => host.bodies.pose(body).rotation);

    function give(input, seconds) {
      for (const room of rooms) room.carry.input(input);
      game.run(seconds);
      for (const room of rooms) room.carry.input({ push: 0, turn: 0, tilt: 0 });
      game.run(0.6);
    }
    function expect(reach, rotation, yaw = 0) {
      rooms.forEach((room, i) => {
        const { point, distance } = host.carry.graspOf(room.pawns.own),
          now = host.bodies.pose(bodies[i]);
        const way = at(-Math.sin(yaw), 0, -Math.cos(yaw));
        assertNear(distance, reach, 0.02);
        assertNear(
          pose.toWorld(now, point),
          vec.addScaled(host.pawns.view(room.pawns.own).eye, way, reach),
          0.05,
        );
        assertNear(
          2 *
            Math.acos(
              Math.min(1, Math.abs(quat.dot(now.rotation, quat.multiply(rotation, lifted[i])))),
            ),
          0,
          0.1,
        );
      });
    }

    give({ push: 1 }, 0.7);
    expect(2.5, quat.IDENTITY);
    give({ push: -0.5 }, 0.5);
    expect(2, quat.IDENTITY);
    give({ push: -1, turn: 0.5 }, 1);
    const turned = quat.fromAxisAngle(at(0, 1, 0), 1);
    expect(0.5, turned);
    give({ tilt: 1 }, 0.25);
    const tilted = quat.multiply(quat.fromAxisAngle(at(-1), 0.5), turned);
    expect(0.5, tilted);

    let yaw = 0;
    game.run(
      0.5,
      () => (yaw += 0.03, rooms.forEach((room) => room.pawns.input({ look: { yaw, pitch: 0 } }))),
    );
    game.run(0.6);
    expect(0.5, quat.multiply(quat.fromAxisAngle(at(0, 1, 0), yaw), tilted), yaw);
  },
);

testEngines(
  "a held body knocks things over, pulls its rope and its hinge, and slips at its distance",
  async (engine) => {
    using game = await lootScene({
      engine,
      spawn: NOWHERE,
      features: [ropes(), joints(), contacts({ minImpulse: 1 })],
      presets: { short: { hold: "spring", slipDistance: 0.7 } },
    });
    const { host } = game, ahead = (x) => at(x, 1.6, -2), point = at();
    const [striker, hauler, opener] = [0, 10, 20].map((x) => porter(game, at(x), ahead(x)));
    const leavers = [30, 40].map((x) => porter(game, at(x), at(x, 0.3, -1)));
    game.run(0.1);

    const club = spawnLoot(game, { shape: box(0.4), mass: 15, position: ahead(0) });
    const post = host.bodies.spawn({ shape: box(0.2, 2, 0.2), mass: 5, position: at(0, 1, -4) });
    const handle = spawnLoot(game, { shape: box(0.3), mass: 10, position: ahead(10) });
    const rope = host.ropes.spawn({ from: at(10, 1.6, -5), to: { body: handle }, length: 3 });
    const door = spawnLoot(game, { shape: box(1, 2, 0.1), mass: 25, position: at(20, 1.1, -2) });
    host.joints.spawn({ kind: "hinge", body: door, point: at(19.5, 1, -2), axis: at(0, 1, 0) });
    const safes = ["loot", "short"].map((preset, i) =>
      spawnLoot(game, { preset, shape: box(0.6), mass: 2000, position: at(30 + 10 * i, 0.3, -1) })
    );
    host.carry.host.grab(striker, club, { point });
    host.carry.host.grab(hauler, handle, { point });
    host.carry.host.grab(opener, door, { point: at(0.4, 0.4, 0) });
    leavers.forEach((pawn, i) => host.carry.host.grab(pawn, safes[i], { point }));

    const struck = [], slips = [];
    host.contacts.on("contact", ({ body, other }) => struck.push(body, other));
    host.carry.on(
      "released",
      ({ pawn, reason }) => slips.push([pawn, reason, host.pawns.view(pawn).position.z]),
    );
    const walk = (pawn, forward) => host.pawns.drive(pawn, { move: { forward } });
    walk(striker, 0.6);
    for (const pawn of [hauler, opener, ...leavers]) walk(pawn, -0.2);
    game.run(0.8);
    for (const pawn of [hauler, opener]) walk(pawn, 0);
    game.run(0.4);
    walk(striker, 0);
    game.run(2);

    assertNear(placeOf(host, post).y, 0.1, 0.02);
    assert.ok(struck.includes(club));
    assertNear(host.ropes.tension(rope), Math.sqrt(STRENGTH ** 2 - (10 * G) ** 2), 30);
    assertNear(distance(placeOf(host, door), at(19.5, 1.1, -2)), 0.5, 0.01);
    assert.ok(placeOf(host, door).z > -1.75);
    assert.deepEqual(
      slips.map((slip) => slip.slice(0, 2)),
      leavers.toReversed().map((pawn) => [pawn, "dropped"]),
    );
    assertNear(slips[0][2], 0.7, 0.05);
    assertNear(slips[1][2], 2, 0.05);
  },
);

testEngines(
  "nobody is lifted by a body that bears them, nor by one that is fixed or tied to that",
  async (engine) => {
    using game = await lootScene({
      engine,
      spawn: NOWHERE,
      features: [ropes(), joints()],
      loot: { strength: 5000, reach: 4 },
    });
    const { host } = game, random = seededRandom(5), up = (x) => at(x, 2.5, -1.5);
    const slab = (x, y, size = 3) =>
      spawnLoot(game, {
        shape: box(size, 0.2, size),
        mass: 10 + 30 * random(),
        position: at(x, y + 0.1, 0),
      });
    const stand = (x, y) => porter(game, at(x, y + 0.01, 0), up(x));

    // A partner on it, the holder on a stack, and a partner on a stack.
    const planks = [0, 10, 20].map((x) => slab(x, 0));
    for (const x of [10, 20]) [0.2, 0.4].forEach((y) => slab(x, y, 1));
    const riders = [stand(0, 0.2), stand(10, 0.6), stand(20, 0.6)];
    const holders = [
      porter(game, at(0, 0, 3), up(0)),
      riders[1],
      porter(game, at(20, 0, 3), up(20)),
    ];

    // A raft with a handle fixed above its middle, one with a handle on a rope, and one with loose cargo.
    const rafts = [30, 40, 50].map((x) => slab(x, 0));
    const handles = [30, 40, 50].map((x) =>
      spawnLoot(game, { shape: box(0.3), mass: 20, position: at(x, 0.35, 0) })
    );
    host.joints.spawn({ kind: "fixed", body: handles[0], to: rafts[0], point: at(30, 0.2, 0) });
    host.ropes.spawn({
      from: { body: rafts[1], point: at(0, 0.1, 0) },
      to: { body: handles[1] },
      length: 0.6,
    });
    const sailors = [30, 40, 50].map((x) => porter(game, at(x, 0.21, 0.6), at(x, 1.7, 0)));
    game.run(1);

    holders.forEach((pawn, i) =>
      assert.equal(host.carry.host.grab(pawn, planks[i]), "invalid-target")
    );
    sailors.forEach((pawn, i) =>
      assert.equal(host.carry.host.grab(pawn, handles[i], { point: at() }), undefined)
    );
    let highest = 0;
    game.run(3, () => highest = Math.max(highest, ...rafts.map((raft) => placeOf(host, raft).y)));
    // The snatch on a rope jolts its raft.
    assert.ok(highest < 0.4, `a raft rose to ${highest} m`);
    for (const raft of rafts) assertNear(placeOf(host, raft).y, 0.1, 0.02);
    assert.ok(placeOf(host, handles[2]).y > 1.3 && speedOf(host, handles[2]) < 0.01);

    // Whoever lands on a held body ends the hold.
    const heard = record(host, ["carry.released"]);
    const jumper = host.pawns.spawn({
      position: vec.add(placeOf(host, handles[2]), at(0, 0.5, 0)),
    });
    game.run(1.5);
    assert.deepEqual(heard, ["released: dropped"]);
    assert.ok(host.pawns.view(jumper).position.y < 0.6);
  },
);

testEngines(
  "a hand on what is fixed to a pawn's own raft takes that raft nowhere",
  async (engine) => {
    for (let seed = 1; seed <= 6; seed++) {
      const random = seededRandom(seed), strength = 1000 + 4000 * random();
      const setup = { engine, loot: { strength }, features: [joints()], clients: seed % 2 };
      using game = await lootScene({ ...setup, link: FAR, spawn: (index) => at(9 + 9 * index) });
      const { host } = game, room = game.rooms.at(-1), pawn = room.pawns.own;
      const mass = 10 + 30 * random(), side = at(2 * random() - 1, 0.35, -1);
      const raft = spawnLoot(game, { shape: box(3, 0.2, 3), mass, position: at(0, 0.1, 0) });
      const handle = spawnLoot(game, { shape: box(0.3), mass: 5, position: side });
      host.joints.spawn({ kind: "fixed", body: handle, to: raft, point: side });
      host.pawns.teleport(pawn, at(0, 0.21, 0.3));
      game.run(1.5);
      face(room, side);
      assert.equal(await outcome(game, room.carry.grab(handle, { point: at() })), "accepted");

      room.pawns.input({ look: { yaw: random() - 0.5, pitch: 0.6 * random() - 0.3 } });
      for (let frame = 0; frame < 300; frame++) {
        room.pawns.input({ jump: frame % 50 > 40 });
        game.run(1 / 60);
        for (const each of game.rooms) {
          const gone = distance(placeOf(each, raft), at(0, 0.1, 0));
          assert.ok(gone < 0.2, `seed ${seed}: the raft has gone ${gone} m`);
        }
      }
    }
  },
);

testEngines("nobody flies by holding what they hang from", async (engine) => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = seededRandom(seed), isRemote = seed % 2 === 0;
    const strength = 1500 + 4000 * random(), mass = strength * (0.01 + 0.03 * random());
    const setup = { engine, loot: { strength }, features: [hauling()], clients: +isRemote };
    using game = await lootScene({ ...setup, spawn: (index) => at(9 * index) });
    const { host } = game, room = game.rooms.at(-1), pawn = room.pawns.own;
    const { x } = host.pawns.view(pawn).position;

    // On the later seeds the pawn hangs from a second body, which hangs from the one in its hand.
    const held = spawnLoot(game, { shape: box(0.4), mass, position: at(x, 0.2, -1) });
    const body = seed <= 4
      ? held
      : host.bodies.spawn({ shape: box(0.2), mass: 10, position: at(x, 0.1, -0.5) });
    if (body !== held) host.ropes.spawn({ from: { body }, to: { body: held }, length: 0.6 });
    host.ropes.spawn({ from: { pawn }, to: { body }, length: 1.2 });
    game.run(0.5);
    assert.equal(host.carry.host.grab(pawn, held), undefined);

    let highest = 0, lifted = 0;
    room.carry.input({ push: 1 });
    for (let pitch = 0; pitch < 12; pitch += 0.1) {
      room.pawns.input({ look: { yaw: 0, pitch: Math.min(pitch, 1.5) } });
      if (room.carry.heldBy() === null) room.carry.grab(held);
      game.run(2 / 60);
      highest = Math.max(highest, host.pawns.view(pawn).position.y);
      lifted = Math.max(lifted, placeOf(host, held).y);
    }
    // From the ground it can fling the body, and be jerked up after it, but no higher than it reaches.
    assert.ok(
      lifted > 1.8 && highest < 3,
      `seed ${seed}: ${lifted} m, and the pawn ${highest} m`,
    );
  }
});
