import assert from "node:assert/strict";
import { assertNear, at, box, distance, record } from "../scene.ts";
import { assertBelow, assertSameEverywhere, drawn, hangCrate, ropeScene } from "./rope_scene.ts";

const heightOf = (room, body) => room.bodies.pose(body).position.y;

Deno.test("a load 1,000 times the rope's mass hangs still, and every peer reads its weight", async () => {
  using game = await ropeScene();
  const { crate, rope } = hangCrate(game.host, { mass: 470 });
  game.run(5);

  for (const room of game.rooms) {
    assertNear(heightOf(room, crate), 1, 0.005);
    assertNear(room.ropes.tension(rope), 470.47 * 9.81, 20);
    assert.ok(room.ropes.isResting(rope));
  }

  game.host.bodies.setMass(crate, 100);
  game.host.bodies.applyImpulse(crate, at(0, -1, 0));
  game.run(5);
  assertNear(game.clients[0].ropes.tension(rope), 100.47 * 9.81, 15);
});

Deno.test("a plank on four ropes comes to rest, and bears a pawn", async () => {
  using game = await ropeScene();
  const { host } = game, [walker] = game.clients;
  const plank = host.bodies.spawn({ shape: box(2, 0.1, 1), mass: 20, position: at(10, 2, 0) });
  const four = [[-1, -0.5], [1, -0.5], [-1, 0.5], [1, 0.5]].map(([x, z]) =>
    host.ropes.spawn({ from: at(10 + x, 5, z), to: { body: plank, point: at(x, 0, z) } })
  );
  game.run(4);
  assert.ok(walker.bodies.isResting(plank));

  host.pawns.teleport(walker.pawns.own, at(10, 2.1, 0));
  game.run(5);
  for (const room of game.rooms) {
    assertNear(room.pawns.view(walker.pawns.own).position.y, 2.05, 0.05);
    const total = four.reduce((sum, rope) => sum + room.ropes.tension(rope), 0);
    assertNear(total, (20 + 80 + 1.5) * 9.81, 50);
  }
});

Deno.test("a light plank swings under a pawn at the period of its ropes", async () => {
  using game = await ropeScene({ clients: 0 });
  const { host } = game, turns = [];
  const plank = host.bodies.spawn({ shape: box(2, 0.1, 1), mass: 20, position: at(10, 2, 0) });
  for (const [x, z] of [[-1, -0.5], [1, -0.5], [-1, 0.5], [1, 0.5]]) {
    host.ropes.spawn({ from: at(10 + x, 5, z), to: { body: plank, point: at(x, 0, z) } });
  }
  host.pawns.teleport(host.pawns.own, at(10.5, 2.1, 0));
  game.run(2);

  host.bodies.applyImpulse(plank, at(50, 0, 0));
  let last = 1, furthest = 0;
  game.run(6, () => {
    const { x } = host.bodies.motion(plank).linear;
    if (last > 0 && x <= 0) turns.push(host.tick / 60);
    last = x;
    furthest = Math.max(furthest, host.bodies.pose(plank).position.x - 10);
  });

  // 100 kg at 0.5 m/s, on ropes of 3 m.
  assertNear(turns[1] - turns[0], 3.47, 0.1);
  assertNear(furthest, 0.25, 0.04);
});

Deno.test("a wrecking ball knocks a crate away, with its cable drawn on it in every frame", async () => {
  using game = await ropeScene();
  const { host } = game;
  const shape = { kind: "sphere", radius: 0.5 };
  const ball = host.bodies.spawn({ shape, mass: 500, position: at(6, 3.7, 10) });
  const crate = host.bodies.spawn({ shape: box(1), mass: 20, position: at(10.5, 0.5, 10) });
  const rope = host.ropes.spawn({ preset: "cable", from: at(10, 5.5, 10), to: { body: ball } });
  const { length } = host.ropes.get(rope);
  game.run(0.5);

  game.run(3, () => {
    assertNear(distance(host.bodies.pose(ball).position, at(10, 5.5, 10)), length, 0.02);
    for (const room of game.rooms) {
      assertNear(drawn(room, rope).at(-1), room.bodies.pose(ball).position, 1e-6);
      assertNear(drawn(room, rope)[0], at(10, 5.5, 10), 1e-6);
    }
  });
  assert.ok(game.clients[0].bodies.pose(crate).position.x > 12);
});

Deno.test("a rubber cord stretches as Hooke's law says", async () => {
  using game = await ropeScene();
  const { crate } = hangCrate(game.host, { preset: "rubber", mass: 10 });
  game.run(20);

  // 98.1 N on 3.75 m of cord that doubles at 1,000 N.
  for (const room of game.rooms) assertNear(heightOf(room, crate), 1 - 0.368, 0.02);
});

Deno.test("a rope holds two crates, and tears under the third", async () => {
  using game = await ropeScene({ presets: { twine: { breakingTension: 1000 } } });
  const { host } = game, tears = [];
  game.clients[0].ropes.on("cut", ({ rope, torn, by }) => tears.push({ rope, torn, by }));

  const hook = host.bodies.spawn({ shape: box(0.2), mass: 5, position: at(10, 8, 0) });
  const rope = host.ropes.spawn({ preset: "twine", from: at(10, 10, 0), to: { body: hook } });
  function addCrate(depth) {
    const body = host.bodies.spawn({ shape: box(0.4), mass: 35, position: at(10, 8 - depth, 0) });
    host.ropes.spawn({ from: { body: hook }, to: { body } });
    game.run(3);
  }

  addCrate(1);
  addCrate(2);
  assert.deepEqual(tears, []);
  addCrate(3);
  assert.deepEqual(tears, [{ rope, torn: true, by: null }]);
  assertBelow(heightOf(game.clients[0], hook), 2);
});

Deno.test("a rope tears by stretch, and a stiff one snaps by bend", async () => {
  const presets = {
    weak: { extends: "rubber", breakingStretch: 0.5 },
    brittle: { breakingBend: 1 },
  };
  using game = await ropeScene({ presets });
  const { ropes } = game.host;
  const weak = ropes.spawn({ preset: "weak", from: at(0, 5, 5), to: { moving: at(2, 5, 5) } });
  const brittle = ropes.spawn({
    preset: "brittle",
    from: at(0, 9, 9),
    to: { moving: at(3.9, 9, 9) },
    length: 4,
  });

  let x = 2;
  game.run(1, () => ropes.moveAnchor(weak, "to", at(x += 0.01, 5, 5)));
  assert.deepEqual([ropes.cutOf(weak), ropes.cutOf(brittle)], [undefined, undefined]);

  game.run(1, () => ropes.moveAnchor(weak, "to", at(x += 0.01, 5, 5)));
  x = 3.9;
  game.run(8, () => ropes.cutOf(brittle) || ropes.moveAnchor(brittle, "to", at(x -= 0.008, 9, 9)));
  game.run(0.5);
  assert.ok(game.clients[0].ropes.cutOf(weak));
  assertNear(game.clients[0].ropes.cutOf(brittle).at, 0.5, 0.15);
});

Deno.test("a rope over a beam hoists the light crate by the heavy one", async () => {
  const level = (physics) => physics.addStatic({ shape: box(0.3, 0.3, 4), position: at(10, 5, 0) });
  using game = await ropeScene({ level });
  const { host } = game;
  const rope = host.ropes.spawn({
    from: { moving: at(7, 5.5, 0) },
    to: { moving: at(13, 5.5, 0) },
    length: 6.6,
  });
  let angle = 0;
  game.run(2, () => {
    angle += 1.35 / 120;
    const [x, y] = [3 * Math.cos(angle), 5.5 - 3.4 * Math.sin(angle)];
    host.ropes.moveAnchor(rope, "from", at(10 - x, y, 0));
    host.ropes.moveAnchor(rope, "to", at(10 + x, y, 0));
  });

  const [light, heavy] = [["from", 10], ["to", 30]].map(([end, mass]) => {
    const position = host.ropes.seam.anchorAt(rope, end, host.tick);
    const body = host.bodies.spawn({ shape: box(0.2), mass, position });
    host.ropes.tie(rope, end, { body });
    return body;
  });
  game.run(12);

  for (const room of game.rooms) {
    assertBelow(heightOf(room, heavy), 0.2);
    assert.ok(heightOf(room, light) > 3, `the light crate is at ${heightOf(room, light)}`);
  }
  assert.notEqual(host.ropes.seam.tautPath(rope).vias, null);
});

Deno.test("a slack rope on the floor does not hold a crate back", async () => {
  using game = await ropeScene();
  const { host } = game;
  const crate = host.bodies.spawn({ shape: box(0.5), friction: 0, position: at(12, 0.25, 0) });
  const rope = host.ropes.spawn({ from: at(10, 0.5, 0), to: { body: crate }, length: 6 });
  game.run(2);
  assert.equal(host.ropes.seam.tautPath(rope).vias, null);

  host.bodies.setMotion(crate, { linear: at(2, 0, 0) });
  game.run(1.5);
  assertNear(host.bodies.pose(crate).position.x, 15, 0.2);
});

Deno.test("a teleported load has its rope laid afresh, and does not tear it", async () => {
  using game = await ropeScene({
    presets: { rope: { breakingTension: 900, breakingStretch: 0.2 } },
  });
  const { crate, rope } = hangCrate(game.host), heard = record(game.host, ["ropes.cut"]);
  game.run(1);

  game.host.bodies.teleport(crate, { position: at(12, 1, -1) });
  game.run(30);
  assert.deepEqual(heard, []);
  assertBelow(distance(game.host.bodies.pose(crate).position, at(1, 5, -1)), 4.05);
  assertSameEverywhere(game.rooms, rope);
});

Deno.test("a rope follows a suspended body as it is drawn, and pulls nothing", async () => {
  using game = await ropeScene();
  const { crate, rope } = hangCrate(game.host);
  game.run(1);

  game.host.bodies.seam.suspend(crate);
  for (const room of game.rooms) {
    room.bodies.seam.drawWith((_, usual) => ({ ...usual, position: at(2, 3, -1) }));
  }
  game.run(2);
  for (const room of game.rooms) {
    assertNear(drawn(room, rope).at(-1), at(2, 3.25, -1), 0.001);
    assertBelow(room.ropes.tension(rope), 5);
  }
});

Deno.test("a feature can take over a rope's load, and bear it with a link that slips", async () => {
  using game = await ropeScene();
  const { host } = game, { crate, rope } = hangCrate(host), { seam } = host.ropes;
  let maxForce = 1000;
  seam.bear(() => {
    seam.links.set("hand", {
      from: { point: at(1, 3, -1) },
      to: { body: crate, point: at() },
      length: 2,
      maxForce,
    });
    return 77;
  });
  game.run(2);
  assertNear(seam.links.tension("hand"), 392, 5);
  assertNear(game.clients[0].ropes.tension(rope), 79, 5);

  maxForce = 200;
  game.run(2);
  assertNear(heightOf(host, crate), 0.25, 0.02);
});

Deno.test("a winch stalls on a jammed load, and takes up its rope once the load is free", async () => {
  const ceiling = { shape: box(4, 0.2, 4), position: at(1, 2, -1), layer: 2 }, slabs = [];
  using game = await ropeScene({
    clients: 0,
    presets: { rope: { collisionMask: 1 } },
    level: (physics) => slabs.push([physics, physics.addStatic(ceiling)]),
    spawn: null,
  });
  const { host } = game, { crate, rope } = hangCrate(host);

  let length = 3.75, most = 0;
  game.run(2, () => {
    host.ropes.setLength(rope, length -= 1 / 60);
    if (length < 2.8) most = Math.max(most, host.ropes.tension(rope));
  });
  assertNear(most / (40 * 9.81), 4, 1);

  for (const [physics, slab] of slabs) physics.removeStatic(slab);
  game.run(3);
  assertNear(heightOf(host, crate), 3, 0.02);
});
