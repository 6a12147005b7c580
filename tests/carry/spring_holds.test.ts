// Holds by force between peers: requests, events, prediction, and what a shared hold survives.

import assert from "node:assert/strict";
import { carry } from "../../mod.ts";
import { seededRandom, vec } from "../../common/mod.ts";
import { holdCorrections } from "../bench/feel/holding.ts";
import { percentile } from "../bench/feel/pushing.ts";
import { testEngines } from "../physics/engines.ts";
import { assertNear, at, box, distance, FAR, record, scene, testBothSides } from "../scene.ts";
import {
  anyShape,
  face,
  lootScene,
  outcome,
  placeOf,
  porter,
  spawnLoot,
  speedOf,
  STRENGTH,
} from "./loot.ts";

const EVENTS = ["carry.grabbed", "carry.released"];

Deno.test("a spring preset needs prediction(), and several holders need a spring", async () => {
  const features = [carry({ presets: { loot: { hold: "spring" } } })];
  await assert.rejects(scene({ features, clients: 0 }), /presets\.loot .* needs prediction\(\)/);
  assert.throws(() => carry({ presets: { loot: { holders: 2 } } }), /holders is 2, .* "spring"/);
  assert.throws(() => carry({ presets: { loot: { strength: NaN } } }), /loot\.strength/);
});

testBothSides(
  "a grab by force is checked, announced, slowed and thrown as any other",
  async (side) => {
    using game = await lootScene({
      clients: 1,
      link: FAR,
      loot: { holders: 1, weight: "medium", throwSpeed: 6 },
      spawn: (index) => at(index),
      level: (physics) => physics.addStatic({ shape: box(4, 3, 0.1), position: at(0, 1.5, 1) }),
    });
    const { host } = game, room = side(game), other = game.rooms.find((each) => each !== room);
    const ends = [-0.5, 0.5].map((x) => ({ shape: box(0.4), position: at(x) }));
    const shape = { kind: "compound", children: ends };
    const [body, far, hidden, fixed] = [[0.5, -1], [4, -9], [0.5, 1.5], [2.5, -0.5]].map((
      [x, z],
      i,
    ) => spawnLoot(game, { shape, position: at(x, 0.2, z), kinematic: i === 3 }));
    game.run(0.5);
    const heard = game.rooms.map((each) => record(each, EVENTS)), point = at(0.5, 0.2, 0);

    for (
      const [target, given, reason] of [
        [body, at(NaN), "malformed"],
        [body, at(0, Infinity), "malformed"],
        [body, at(), "invalid-target"],
        [body, at(0.5, 0.27, 0), "invalid-target"],
        [body, at(9e5), "invalid-target"],
        [fixed, point, "invalid-target"],
        [far, point, "out-of-reach"],
        [hidden, point, "no-line-of-sight"],
      ]
    ) {
      face(room, placeOf(room, target));
      assert.equal(await outcome(game, room.carry.grab(target, { point: given })), reason);
    }
    assert.throws(() => host.carry.host.grab(room.pawns.own, body, { point: at(NaN) }), /point/);
    assert.equal(host.carry.host.grab(room.pawns.own, body, { point: at() }), "invalid-target");
    face(room, at(0, 9, 0));
    assert.equal(await outcome(game, room.carry.grab(body, { point })), "out-of-reach");

    // Without a point, it is taken where the pawn looks.
    face(room, at(1, 0.4, -1));
    assert.equal(await outcome(game, room.carry.grab(body)), "accepted");
    room.pawns.input({ look: { yaw: 0, pitch: 0 } });
    game.run(1);
    face(other, placeOf(other, body));
    assert.equal(await outcome(game, other.carry.grab(body)), "already-held");
    for (const each of game.rooms) {
      assertNear(each.carry.graspOf(room.pawns.own).point, point, 0.01);
      assert.deepEqual(each.carry.holdersOf(body), [room.pawns.own]);
      assert.equal(each.carry.get(body).phase, "held");
      assert.equal(each.carry.speedFactor(room.pawns.own), 0.8);
      assert.equal(each.bodies.get(body).suspended, false);
    }

    room.carry.throw({ direction: at(0, 3, -4) });
    game.run(3 / 60);
    assertNear(room.bodies.motion(body).linear.z, -4.8, 0.05);
    game.run(0.3);
    assertNear(host.bodies.motion(body).linear.z, -4.8, 0.05);

    // The host fetches one from afar, and ends its holds.
    for (
      const end of [
        () => host.bodies.teleport(far, { position: at(0, 1, -30) }),
        () => host.carry.enable(far, "light"),
        () => host.carry.host.restrict(room.pawns.own, []),
        () => host.bodies.remove(far),
      ]
    ) {
      host.carry.enable(far, "loot");
      host.carry.host.restrict(room.pawns.own, null);
      assert.equal(host.carry.host.grab(room.pawns.own, far), undefined);
      game.run(0.6);
      assert.ok(distance(placeOf(host, far), host.pawns.view(room.pawns.own).eye) < 3);
      end();
      game.run(0.4);
    }
    const reasons = ["thrown", "dropped", "dropped", "owner-lost", "object-lost"];
    for (const each of heard) {
      assert.deepEqual(
        each,
        reasons.flatMap((why) => ["grabbed", `released: ${why}`]),
      );
    }
    assert.equal(room.carry.speedFactor(), 1);
  },
);

testEngines(
  "a client sees its hold move a body at once, at any reach, and is hardly corrected",
  async (engine) => {
    const random = seededRandom(7);
    for (const [away, roundTrip] of [[1.5, 0.05], [8, 0.3], [25, 0.15]]) {
      using game = await lootScene({
        engine,
        clients: 1,
        link: { roundTrip },
        loot: { reach: 30 },
        spawn: (i) => at(20 - 20 * i),
      });
      const [room] = game.clients, mass = 2 + 25 * random();
      const body = spawnLoot(game, {
        shape: anyShape(random, 0.5),
        mass,
        position: at(0, 0.25, -away),
      });
      game.run(0.8);

      let worst = 0;
      room.prediction.on("corrected", ({ distance }) => worst = Math.max(worst, distance));
      face(room, at(0, 1.2, -away));
      room.carry.grab(body, { point: at(0, 0.25, 0) });
      game.run(2 / 60);
      assert.deepEqual(room.prediction.ids(), [body]);
      game.run(4 / 60);
      assert.ok(placeOf(room, body).y > 0.26, `at ${away} m`);
      game.run(1.2);
      assert.ok(placeOf(game.host, body).y > 0.8 && worst < 0.05, `${worst} m at ${away} m`);
      assertNear(placeOf(room, body), placeOf(game.host, body), 0.01);
    }
  },
);

testEngines(
  "two players pull one body apart: it comes to rest, and all peers agree",
  async (engine) => {
    for (const [seed, roundTrip] of [[1, 0.05], [2, 0.3]]) {
      const random = seededRandom(seed), mass = 3 + 40 * random();
      using game = await lootScene({
        engine,
        seed,
        clients: 2,
        link: { ...FAR, roundTrip },
        spawn: (index) => at(0, 0, [1.5, -1.5, 9][(index + seed - 1) % 3]),
      });
      const { host } = game,
        body = spawnLoot(game, { shape: anyShape(random, 0.5), mass, position: at(0, 0.25, 0) });
      const rivals = game.rooms.filter((room) =>
        Math.abs(room.pawns.view(room.pawns.own).position.z) < 2
      );
      game.run(0.5);

      for (const room of rivals) {
        face(room, at(0.4 * random() - 0.2, 1.6, 0));
        room.carry.grab(body, { point: at(0.2 * random() - 0.1, 0.1, 0.3 * random() - 0.15) });
      }
      game.run(0.7);
      for (const room of rivals) room.carry.input({ push: -1 });
      game.run(0.4);
      for (const room of rivals) room.carry.input({ push: 0 });
      game.run(4);

      const rest = placeOf(host, body);
      assert.equal(host.carry.holdersOf(body).length, 2);
      assert.ok(rest.y > 0.6);
      game.run(0.7, () => {
        assert.ok(speedOf(host, body) < 0.02, `${speedOf(host, body)} m/s, seed ${seed}`);
        assert.ok(vec.length(host.bodies.motion(body).angular) < 0.02);
        for (const room of game.rooms) assertNear(placeOf(room, body), rest, 0.015);
      });
    }
  },
);

testEngines("a shared hold survives a change of host, and the loss of a holder", async (engine) => {
  const places = [at(20), at(0, 0, 1.5), at(1.3, 0, -0.75), at(-1.3, 0, -0.75)];
  using game = await lootScene({
    engine,
    clients: 3,
    link: FAR,
    loot: { holders: 3 },
    spawn: (i) => places[i],
  });
  const holders = [...game.clients], [first, second, third] = holders;
  // Two can bear it, and one cannot.
  const body = spawnLoot(game, {
    shape: box(0.8),
    mass: 1.5 * STRENGTH / 9.81,
    position: at(0, 0.4, 0),
  });
  game.run(0.5);
  const heard = holders.map((room) => record(room, EVENTS));

  holders.forEach((room, i) => {
    const point = { ...vec.scale(places[i + 1], 0.2), y: 0.4 };
    face(room, { ...point, y: 2 });
    room.carry.grab(body, { point });
  });
  game.run(2);
  const fourth = porter(game, at(0, 0, -2), at());
  assert.equal(game.host.carry.host.grab(fourth, body), "already-held");
  const lifted = placeOf(game.host, body);
  assert.ok(lifted.y > 1.3);

  game.crash(game.host);
  for (let frame = 0; frame < 600 && !holders.some((room) => room.isHost); frame++) {
    game.run(1 / 60);
  }
  const host = holders.find((room) => room.isHost);
  game.run(2, () => assertNear(placeOf(host, body), lifted, 0.1));
  for (const each of heard) assert.deepEqual(each, ["grabbed", "grabbed", "grabbed"]);

  const [lost, last] = [first, second, third].filter((room) => room !== host);
  lost.close();
  game.run(2);
  for (const room of [host, last]) {
    assert.deepEqual(
      room.carry.holdersOf(body),
      [host.pawns.own, last.pawns.own].sort((a, b) => a - b),
    );
    assert.equal(room.carry.get(body).phase, "held");
    assert.ok(placeOf(room, body).y > 1);
    assert.equal(heard[holders.indexOf(room)].at(-1), "released: owner-lost");
  }

  last.carry.drop();
  game.run(2);
  assert.ok(placeOf(host, body).y < 0.7);
});

Deno.test("what a player holds on a rising lift is drawn with that player", async () => {
  using game = await lootScene({ clients: 1, link: FAR, spawn: (i) => at(20 - 20 * i, 0.3, 0) });
  const { host, clients: [room] } = game;
  const lift = host.bodies.spawn({
    shape: box(5, 0.2, 5),
    kinematic: true,
    position: at(0, 0.1, 0),
  });
  const body = spawnLoot(game, { shape: box(0.4), position: at(0, 0.4, -1) });
  host.pawns.teleport(room.pawns.own, at(0, 0.25, 0));
  game.run(1);
  assert.equal(await outcome(game, room.carry.grab(body, { point: at() })), "accepted");

  let y = 0.1;
  const rise = () => host.bodies.move(lift, { position: at(0, y += 2 / 60, 0) });
  game.run(2, rise);
  game.run(0.5, () => {
    rise();
    for (const each of game.rooms) {
      assertNear(placeOf(each, body).y, each.pawns.view(room.pawns.own).eye.y, 0.15);
    }
  });
});

Deno.test("two clients carry a sofa round a corner with corrections of under 10 cm", async () => {
  assert.ok(percentile(await holdCorrections(1), 0.95) <= 0.1);
});
