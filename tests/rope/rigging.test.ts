import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import { ropes } from "../../mod.ts";
import { assertNear, at, box, record } from "../scene.ts";
import { apart, assertBelow, assertSameEverywhere, drawn, hangCrate } from "./rope_scene.ts";
import { ropeScene } from "./rope_scene.ts";

Deno.test("presets extend the built-in ones, and a wrong one names its key, unit and range", async () => {
  const presets = { wire: { extends: "cable", reach: 4 }, zipline: { cuttable: false } };
  using game = await ropeScene({ presets, clients: 0 });
  const { wire, zipline, cable } = game.host.ropes.presets;
  assert.deepEqual(wire, { ...cable, reach: 4 });
  assert.deepEqual([zipline.mode, zipline.cuttable], ["zipline", false]);
  assert.deepEqual(JSON.parse(JSON.stringify(wire)), wire);

  assert.throws(() => ropes({ presets: { a: { radius: 5 } } }), /presets.a.radius .* 0.001 to 1 m/);
  assert.throws(() => ropes({ presets: { a: { colour: 5 } } }), /presets.a has no key "colour"/);
  assert.throws(() => ropes({ presets: { a: { extends: "b" } } }), /presets.a.extends/);
});

Deno.test("bad values, stale ids, the limit and a client's calls throw, and change nothing", async () => {
  using game = await ropeScene({ maxRopes: 2 });
  const { ropes } = game.host, from = at(0, 5, 5), to = at(3, 5, 5);
  const rope = ropes.spawn({ from, to }), gone = ropes.spawn({ from, to });
  assert.throws(() => ropes.spawn({ from, to }), { code: "limit" });
  ropes.remove(gone);
  game.run(3);
  const shape = drawn(game.host, rope);

  const calls = {
    "invalid-value": [
      () => ropes.spawn({ from, to: at(NaN, 0, 0) }),
      () => ropes.spawn({ from, to: from }),
      () => ropes.spawn({ from, to, segments: 257 }),
      () => ropes.spawn({ from, to, preset: "silk" }),
      () => ropes.spawn({ from, to: { pawn: game.host.pawns.own, socket: "tail" } }),
      () => ropes.setLength(rope, 501),
      () => ropes.tie(rope, "middle", from),
      () => ropes.tie(rope, "to", { free: from }),
      () => ropes.applyImpulse(rope, at(Infinity, 0, 0), { at: 0.5 }),
      () => ropes.host.cut(rope, { at: 2 }),
      () => ropes.setWind(at(101, 0, 0)),
      () => ropes.points(rope, new Float32Array(3)),
      () => ropes.nearestToRay({ origin: from, direction: at() }),
    ],
    "stale-id": [
      () => ropes.remove(gone),
      () => ropes.setLength(gone, 1),
      () => ropes.host.cut(gone, { at: 0.5 }),
      () => ropes.tie(rope, "to", { body: 999 }),
      () => ropes.spawn({ from, to: { pawn: 999 } }),
    ],
    "wrong-state": [() => ropes.moveAnchor(rope, "to", from)],
    "host-only": [
      () => game.clients[0].ropes.spawn({ from, to }),
      () => game.clients[0].ropes.host.cut(rope, { at: 0.5 }),
    ],
  };
  for (const [code, list] of Object.entries(calls)) {
    for (const call of list) assert.throws(call, { code }, String(call));
  }

  game.run(1);
  assert.deepEqual([...game.clients[0].ropes.ids()], [rope]);
  assert.deepEqual(drawn(game.host, rope), shape);
  assert.deepEqual([ropes.get(gone), ropes.tension(gone), drawn(game.host, gone)], [
    undefined,
    undefined,
    [],
  ]);
});

Deno.test("a rope outlasts one anchor, and its last by 2 s unless it is tied again", async () => {
  using game = await ropeScene();
  const { host } = game, { crate, rope } = hangCrate(host);
  const heard = record(game.clients[0], ["ropes.anchor-lost", "ropes.removed"]);
  assert.deepEqual(host.ropes.seam.tiedTo(crate), [{ rope, end: "to" }]);

  host.bodies.remove(crate);
  game.run(3);
  host.ropes.untie(rope, "from");
  game.run(1);
  host.ropes.tie(rope, "from", { pawn: host.pawns.own });
  game.run(3);
  assert.ok(game.clients[0].ropes.get(rope));

  host.pawns.remove(host.pawns.own);
  game.run(2.5);
  assert.deepEqual(heard, [
    "anchor-lost: body-removed",
    "anchor-lost: untied",
    "anchor-lost: pawn-removed",
    "removed: loose",
  ]);
});

Deno.test("a winch lifts a crate for under 400 bytes a second", async () => {
  using game = await ropeScene();
  const { crate, rope } = hangCrate(game.host), [client] = game.clients;
  const received = () => client.stats().link.bytesByFeature.ropes;
  game.run(2);

  let length = 3.75;
  const before = received();
  game.run(2, () => game.host.ropes.setLength(rope, length -= 1 / 60));
  assertBelow((received() - before) / 2, 400);
  game.run(5);
  assertNear(client.ropes.get(rope).length, 1.75, 0.001);
  assertNear(client.bodies.pose(crate).position.y, 3, 0.02);
  assertSameEverywhere(game.rooms, rope);
});

Deno.test("an end on a running pawn, and a grip, are drawn at the hand as each peer draws it", async () => {
  using game = await ropeScene();
  const { host } = game, [runner] = game.clients, pawn = runner.pawns.own;
  const leash = host.ropes.spawn({ from: at(2, 3, -5), to: { pawn, socket: "waist" }, length: 9 });
  const rail = host.ropes.spawn({ from: at(2, 3, 3), to: at(2, 3, -13) });
  for (const room of game.rooms) {
    room.ropes.seam.grips(() => {
      const position = room.pawns.socket(pawn, "overhead");
      return [{ rope: rail, at: (3 - position.z) / 16, position, predicted: room === runner }];
    });
  }
  game.run(1);

  runner.pawns.input({ move: { forward: 1 } });
  game.run(2, () => {
    for (const room of game.rooms) {
      assertNear(drawn(room, leash).at(-1), room.pawns.socket(pawn, "waist"), 1e-6);
      const hand = room.pawns.socket(pawn, "overhead");
      assertNear(drawn(room, rail)[Math.round((3 - hand.z) * 4)], hand, 1e-6);
    }
  });
  assertBelow(host.pawns.view(pawn).position.z, -5);
});

Deno.test("a moving end follows the host's point, or this peer's own", async () => {
  using game = await ropeScene();
  const { ropes } = game.host, [client] = game.clients;
  const rope = ropes.spawn({ from: { moving: at(0, 5, 5) }, to: { free: at(0, 3, 5) } });
  ropes.moveAnchor(rope, "from", at(40, 5, 5));
  game.run(2);
  assertNear(drawn(client, rope)[0], at(40, 5, 5), 1e-6);
  assertNear(drawn(client, rope).at(-1), at(40, 3, 5), 0.05);

  client.ropes.drawAnchor(rope, "from", at(40.1, 5, 5));
  assertNear(drawn(client, rope)[0], at(40.1, 5, 5), 1e-6);
});

Deno.test("bodies and pawns push only the ropes that opt in", async () => {
  const presets = { curtain: { collidesWithBodies: true, collidesWithPawns: true } };
  using game = await ropeScene({ presets });
  const { host } = game, [client] = game.clients;
  const hung = [["curtain", 2], ["rope", 2], ["curtain", 10], ["rope", 10]].map(([preset, x]) =>
    host.ropes.spawn({ preset, from: at(x + 0.1, 3, -2), to: { free: at(x + 0.1, 0.5, -2) } })
  );
  const ram = host.bodies.spawn({ shape: box(1), kinematic: true, position: at(10, 1, 0) });
  game.run(2);
  const shapes = hung.map((rope) => drawn(client, rope)), moved = [0, 0, 0, 0];

  let z = 0;
  client.pawns.input({ move: { forward: 1 } });
  game.run(1.5, () => {
    host.bodies.move(ram, { position: at(10, 1, z -= 0.04) });
    hung.forEach((rope, index) => {
      moved[index] = Math.max(moved[index], apart(drawn(client, rope), shapes[index]));
    });
  });
  assert.deepEqual(moved.map((metres) => metres > 0.1), [true, false, true, false]);
});

Deno.test("ropes of 0.2 m and 500 m, of 1 and 256 segments, rest alike 10 km from the origin", async () => {
  using game = await ropeScene({ spawn: null });
  const { ropes } = game.host, x = 10_000;
  const all = [
    ropes.spawn({
      from: at(x, 3, 0),
      to: { free: at(x + 0.1, 2.83, 0) },
      length: 0.2,
      segments: 256,
    }),
    ropes.spawn({ from: at(x, 3, 1), to: { free: at(x + 1, 3, 1) }, segments: 1 }),
    ropes.spawn({ from: at(x, 90, 2), to: at(x + 480, 90, 2), length: 500, segments: 256 }),
  ];
  game.run(20);

  for (const rope of all) assertSameEverywhere(game.rooms, rope);
  assert.ok(all.every(ropes.isResting));
  assertNear(ropes.pointAt(all[0], 0.2), at(x, 2.8, 0), 0.005);
});

Deno.test("queries find the nearest place on any rope", async () => {
  using game = await ropeScene();
  const [left, right] = [5, 8].map((x) =>
    game.host.ropes.spawn({ from: at(x, 6, 0), to: { free: at(x, 2, 0) } })
  );
  game.run(1);

  for (const { ropes } of game.rooms) {
    const found = ropes.nearestToPoint(at(6, 3, 0));
    assert.equal(found.rope, left);
    assertNear(found.at, 0.75, 0.005);
    assertNear(found.distance, 1, 0.005);
    assert.equal(ropes.nearestToPoint(at(6, 3, 0), { within: 0.5 }), undefined);
    assert.equal(ropes.nearestToPoint(at(6, 3, 0), { only: (rope) => rope !== left }).rope, right);
    assertNear(
      ropes.nearestToRay({ origin: at(7.5, 5, 9), direction: at(0, 0, -2) }).point,
      at(8, 5, 0),
      0.005,
    );
    assertNear(ropes.pointAt(right, 3), at(8, 3, 0), 0.005);
  }
});

Deno.test("after any mix of calls, every peer has the same finite ropes", async () => {
  const coordinate = fc.integer({ min: 1, max: 12 }), share = fc.integer({ min: 0, max: 100 });
  const action = fc.record({
    verb: fc.constantFrom(
      "spawn",
      "spawn",
      "cut",
      "tie",
      "untie",
      "length",
      "strike",
      "teleport",
      "remove",
    ),
    point: fc.record({ x: coordinate, y: coordinate, z: coordinate }),
    share: share.map((percent) => percent / 100),
    pick: fc.nat(99),
    ticks: fc.constantFrom(0, 0, 1, 20),
  });

  const property = fc.asyncProperty(
    fc.array(action, { minLength: 25, maxLength: 40 }),
    async (actions) => {
      using game = await ropeScene({ link: { roundTrip: 0.15, jitter: 0.02, loss: 0.1 } });
      const { ropes, bodies } = game.host, [client] = game.clients;
      const body = bodies.spawn({ shape: box(0.5), position: at(5, 5, 5) });

      for (const { verb, point, share, pick, ticks } of actions) {
        const all = [...ropes.ids()], rope = all[pick % all.length], end = pick % 2 ? "from" : "to";
        const anchor = [point, { body }, { moving: point }, { pawn: client.pawns.own }][pick % 4];
        const preset = ["rope", "cable", "rubber"][pick % 3], length = 0.2 + 20 * share;

        if (verb === "spawn" || !rope) {
          ropes.spawn({
            preset,
            from: point,
            to: anchor,
            length,
            segments: 1 + pick,
          });
        } else if (verb === "cut" && ropes.get(rope).length > 0.5) {
          ropes.host.cut(rope, {
            at: share,
          });
        } else if (verb === "tie") ropes.tie(rope, end, anchor);
        else if (verb === "untie") ropes.untie(rope, end);
        else if (verb === "length") ropes.setLength(rope, length);
        else if (verb === "strike") ropes.applyImpulse(rope, point, { at: share });
        else if (verb === "teleport") bodies.teleport(body, { position: point });
        else if (verb === "remove") ropes.remove(rope);
        game.run(ticks / 60);
      }
      game.run(12);

      assert.deepEqual([...client.ropes.ids()], [...ropes.ids()]);
      for (const rope of ropes.ids()) {
        assert.deepEqual(client.ropes.get(rope), ropes.get(rope));
        for (const room of game.rooms) {
          for (const { x, y, z } of drawn(room, rope)) assertBelow(Math.hypot(x, y, z), 60);
        }
        if (ropes.isResting(rope) && client.ropes.isResting(rope)) {
          assertSameEverywhere(
            game.rooms,
            rope,
          );
        }
      }
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 6, endOnFailure: true });
});

Deno.test("whatever should move a long-resting rope wakes it on every peer", async () => {
  const worlds = [];
  using game = await ropeScene({ level: (physics) => worlds.push(physics) });
  const { ropes } = game.host;
  const shelves = worlds.map((physics) =>
    physics.addStatic({ shape: box(2), position: at(2, 3, 9) })
  );
  const rope = ropes.spawn({ from: at(0, 5, 9), to: at(4, 5, 9), length: 5 });

  for (
    const disturb of [
      () => worlds.forEach((physics, index) => physics.removeStatic(shelves[index])),
      () => ropes.setLength(rope, 6),
      () => ropes.applyImpulse(rope, at(0, 0, 1), { at: 0.5 }),
      () => ropes.setWind(at(0, 0, 5)),
      () => ropes.untie(rope, "to"),
    ]
  ) {
    game.run(18);
    assert.ok(game.rooms.every((room) => room.ropes.isResting(rope)), String(disturb));
    assertSameEverywhere(game.rooms, rope);
    const shape = drawn(game.host, rope);

    disturb();
    game.run(0.5);
    for (const room of game.rooms) {
      assert.ok(apart(drawn(room, rope), shape) > 0.03, String(disturb));
    }
  }
});
