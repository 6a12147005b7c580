import assert from "node:assert/strict";
import { assertNear, at, box, FAR, record, testBothSides } from "../../scene.ts";
import {
  EAST,
  ledge,
  lineLength,
  migrate,
  outcome,
  PIVOT,
  runUntil,
  speedOf,
  stepOff,
  SWING_EVENTS,
  swingScene,
  viewOf,
} from "./scene.ts";

const motionOf = (room) => room.pawns.seam.read(room.pawns.own).motion;

/** The farthest that a player's pawn swings along +X in some seconds. */
function reachOver(game, room, seconds, each) {
  let farthest = -Infinity;
  game.run(seconds, () => {
    farthest = Math.max(farthest, motionOf(room).position.x);
    each?.();
  });
  return farthest;
}

for (const bridge of ["character", "default", "own"]) {
  testBothSides(`a free swing on the ${bridge} bridge is a pendulum`, async (side) => {
    const options = { presets: { swing: { drag: 0 } } };
    using game = await swingScene({ options, bridge, level: undefined, feet: at(9, 0, 9) });
    const swinger = side(game), pawn = swinger.pawns.own;
    game.host.pawns.teleport(pawn, at(-2, 18 - Math.sqrt(60), 0));
    assert.equal(game.host.swings.host.takeHold(pawn, game.rope), undefined);
    game.run(1);

    const crossings = [], energies = [];
    let last = motionOf(swinger).position.x;
    game.run(30, (now) => {
      const motion = motionOf(swinger), { x, y } = motion.position;
      if (last < 0 && x >= 0) crossings.push(now / 1000);
      energies.push(9.81 * (y - 10) + speedOf(motion) ** 2 / 2);
      last = x;
    });

    const period = (crossings.at(-1) - crossings[0]) / (crossings.length - 1);
    const [start, most, end] = [energies[0], Math.max(...energies), energies.at(-1)];
    assertNear(period / (2 * Math.PI * Math.sqrt(8 / 9.81)), 1, 0.01);
    assert.ok(most <= 9.81 * (8 - Math.sqrt(60)) * 1.005, `${start} J/kg rose to ${most}`);
    assert.ok(end >= start * 0.95, `${start} J/kg fell to ${end}`);
  });
}

testBothSides("a pawn takes hold at once, and lets go with its velocity", async (side) => {
  using game = await swingScene({ link: FAR, clients: 2 });
  const swinger = side(game), pawn = swinger.pawns.own;
  const heard = game.rooms.map((room) => record(room, SWING_EVENTS));

  swinger.swings.takeHold(game.rope);
  game.run(1 / 60);
  assert.equal(viewOf(swinger).mode, "swing");
  stepOff(game, swinger);
  game.run(0.6);

  for (const room of game.rooms) {
    const [swing] = room.swings.riders(game.rope);
    assert.deepEqual([swing.pawn, swing.kind, swing.anchor], [pawn, "rope", PIVOT]);
    assertNear(lineLength(room, pawn), 8.18, 0.02);
    assertNear(room.ropes.nearestToPoint(swing.hand).distance, 0, 0.15);
  }

  const { x } = motionOf(swinger).velocity;
  swinger.swings.letGo();
  game.run(0.5);
  assert.ok(x > 1);
  assertNear(motionOf(swinger).velocity.x, x, 0.002);
  for (const events of heard) assert.deepEqual(events, ["mounted", "dismounted: requested"]);
});

testBothSides("pumping builds a swing, and input across it steers", async (side) => {
  using game = await swingScene({ level: undefined, feet: at(9, 0, 9) });
  const swinger = side(game);
  game.host.pawns.teleport(swinger.pawns.own, at(0, 10, 0));
  game.host.swings.host.takeHold(swinger.pawns.own, game.rope);
  swinger.pawns.input({ look: { yaw: EAST, pitch: 0 } });

  const pump = () =>
    swinger.pawns.input({ move: { forward: motionOf(swinger).velocity.x < 0 ? -1 : 1 } });
  assert.ok(reachOver(game, swinger, 10, pump) > 7);
  assertNear(motionOf(swinger).position.z, 0, 0.02);

  swinger.pawns.input({ move: { right: 1 } });
  game.run(1.5);
  assert.ok(motionOf(swinger).position.z > 1);
});

testBothSides("a pawn climbs between the top and the rope's end", async (side) => {
  using game = await swingScene({
    level: ledge,
    options: { presets: { swing: { minLength: 3 } } },
  });
  const swinger = side(game);
  stepOff(game, swinger);

  swinger.swings.input({ reel: 1 });
  game.run(1);
  assertNear(lineLength(swinger), 6.18, 0.05);
  game.run(3);
  assertNear(lineLength(swinger), 3, 0.02);
  swinger.swings.input({ reel: -1 });
  game.run(6);
  assertNear(lineLength(swinger), 10, 0.02);
});

for (const bridge of ["character", "default"]) {
  testBothSides(`the ${bridge} bridge stops at a wall, and climbs along it`, async (side) => {
    using game = await swingScene({
      bridge,
      level: (physics) => physics.addStatic({ shape: box(1, 40, 40), position: at(-0.5, 20, 0) }),
      rope: { from: at(0.1, 20, 0), to: { free: at(0.1, 10, 0) } },
      feet: at(9, 0, 9),
    });
    const swinger = side(game), heard = record(swinger, SWING_EVENTS);
    game.host.pawns.teleport(swinger.pawns.own, at(5, 11, 0));
    game.host.swings.host.takeHold(swinger.pawns.own, game.rope);

    game.run(6, () => assert.ok(motionOf(swinger).position.x >= 0.29));
    const { position } = motionOf(swinger);
    assert.ok(position.x < 0.4 && speedOf(motionOf(swinger)) < 0.1);

    swinger.swings.input({ reel: 1 });
    game.run(2);
    assertNear(motionOf(swinger).position.y - position.y, 4, 0.1);
    assert.deepEqual(heard, ["mounted"]);
  });
}

testBothSides("a cut below changes nothing, and a cut above drops the pawn", async (side) => {
  for (const isUpsideDown of [false, true]) {
    const rope = isUpsideDown ? { from: { free: at(0, 10, 0) }, to: PIVOT } : {};
    using game = await swingScene({ link: FAR, clients: 2, rope });
    const swinger = side(game), pawn = swinger.pawns.own, { cut } = game.host.ropes.host;
    const heard = game.rooms.map((room) => record(room, SWING_EVENTS));
    stepOff(game, swinger);
    game.run(0.5);

    const upper = cut(game.rope, { at: isUpsideDown ? 0.1 : 0.9 })[isUpsideDown ? 1 : 0];
    game.run(1);
    for (const room of game.rooms) assert.equal(room.swings.swingOf(pawn).rope, upper);
    assert.equal(swinger.pawns.stats().corrections, 0);

    cut(upper, { at: isUpsideDown ? 0.15 : 0.85 });
    game.run(3);
    for (const events of heard) assert.deepEqual(events, ["mounted", "dismounted: rope-cut"]);
    assertNear(viewOf(swinger).position, viewOf(game.host, pawn).position, 0.01);
  }
});

testBothSides("a swing ends for the reasons that end any ride", async (side) => {
  const endings = [
    ["anchor-lost", ({ ropes }, _, rope) => ropes.untie(rope, "from")],
    ["anchor-lost", ({ ropes }, _, rope) => ropes.remove(rope)],
    ["owner-lost", ({ pawns }, pawn) => pawns.give(pawn, null)],
    ["bridge-lost", ({ pawns }, pawn) => pawns.setBridge(pawn, null)],
    ["teleported", ({ pawns }, pawn) => pawns.teleport(pawn, at(9, 0, 9))],
    ["requested", ({ swings }, pawn) => swings.host.letGo(pawn)],
  ];

  for (const [reason, act] of endings) {
    using game = await swingScene({ link: FAR });
    const heard = game.rooms.map((room) => record(room, SWING_EVENTS));
    stepOff(game, side(game));
    act(game.host, side(game).pawns.own, game.rope);
    game.run(1);
    for (const events of heard) assert.deepEqual(events, ["mounted", `dismounted: ${reason}`]);
  }
});

testBothSides("a bridge that ignores a swing is stuck, and no bridge never is", async (side) => {
  for (const [bridge, ending] of [["deaf", ["dismounted: stuck"]], ["none", []]]) {
    using game = await swingScene({ bridge, level: undefined });
    const swinger = side(game), heard = record(swinger, SWING_EVENTS);
    swinger.swings.takeHold(game.rope);
    game.run(2.9);
    assertNear(viewOf(swinger).position, at(-1.7, 10, 0), 0.001);
    game.run(1);
    assert.deepEqual(heard, ["mounted", ...ending]);
  }
});

testBothSides("each refusal to take hold has its reason", async (side) => {
  using game = await swingScene();
  const swinger = side(game), { ropes } = game.host, heard = record(swinger, SWING_EVENTS);
  const hang = (x, preset = "swing") =>
    ropes.spawn({ preset, from: at(x, 20, 0), to: { free: at(x, 10, 0) } });
  const cases = [
    [9999, "invalid-target"],
    [Infinity, "malformed"],
    [hang(0, "rope"), "wrong-preset"],
    [hang(4), "out-of-reach"],
    [ropes.host.cut(hang(-0.5), { at: 0.3 })[1], "invalid-anchor"],
  ];
  game.run(0.3);

  for (const [rope, reason] of cases) {
    assert.equal(await outcome(game, swinger.swings.takeHold(rope)), reason);
  }
  assert.equal(await outcome(game, swinger.swings.letGo()), "not-riding");
  assert.throws(() => swinger.swings.input({ reel: NaN }), /swings\.input\.reel/);
  game.host.movement.load(swinger.pawns.own);
  game.run(0.3);
  assert.equal(swinger.swings.check.takeHold(game.rope), "already-held");
  assert.deepEqual(heard, []);
});

testBothSides("looking at a rope finds take-hold, and a swinger finds let-go", async (side) => {
  using game = await swingScene();
  const swinger = side(game), heard = record(swinger, SWING_EVENTS);
  swinger.pawns.input({ look: { yaw: EAST, pitch: 0 } });
  game.run(0.1);

  swinger.targets.find().act("take-hold");
  game.run(0.5);
  swinger.targets.find({ verbs: ["take-hold", "let-go"] }).act();
  game.run(0.5);
  assert.deepEqual(heard, ["mounted", "dismounted: requested"]);
});

testBothSides("a moving anchor carries the pawn along", async (side) => {
  const options = { presets: { swing: { drag: 1 } } };
  using game = await swingScene({
    link: FAR,
    options,
    rope: { from: { moving: PIVOT } },
    level: ledge,
  });
  const swinger = side(game);
  stepOff(game, swinger);

  let x = 0;
  game.run(6, () => game.host.ropes.moveAnchor(game.rope, "from", at(x += 2 / 60, 20, 0)));
  assertNear(lineLength(swinger), 8.18, 0.05);
  game.run(10);
  assertNear(viewOf(swinger).position, at(12, 9.82, 0), 0.1);
});

Deno.test("a swing from a fixed anchor needs no correction in 17 seeds", async () => {
  for (let seed = 1; seed <= 17; seed++) {
    using game = await swingScene({ link: FAR, seed });
    const [swinger] = game.clients, heard = record(game.host, SWING_EVENTS);

    stepOff(game, swinger);
    game.run(5, (now) => {
      swinger.pawns.input({ move: { forward: Math.sin(now / 900), right: Math.cos(now / 400) } });
      swinger.swings.input({ reel: Math.sin(now / 500 + seed) });
    });
    swinger.swings.letGo();
    game.run(2);

    assert.deepEqual(heard, ["mounted", "dismounted: requested"]);
    assert.equal(swinger.pawns.stats().corrections, 0, `seed ${seed}`);
  }
});

Deno.test("a late joiner and a new host both get a swing right", async () => {
  const options = { presets: { swing: { drag: 0 } } };
  using game = await swingScene({ link: FAR, clients: 2, options });
  const swinger = game.clients[1], pawn = swinger.pawns.own, own = record(swinger, SWING_EVENTS);
  stepOff(game, swinger);
  swinger.swings.input({ reel: 1 });
  game.run(1);
  swinger.swings.input({ reel: 0 });

  const late = await game.join(), heard = record(late, SWING_EVENTS);
  game.run(0.5);
  assertNear(lineLength(late, pawn), 6.18, 0.03);
  const reach = reachOver(game, swinger, 6);

  const heir = migrate(game);
  game.run(1);
  assertNear(lineLength(heir, pawn), 6.18, 0.03);
  assertNear(reachOver(game, swinger, 6), reach, 0.2);

  swinger.swings.letGo();
  runUntil(game, () => heard.length === 2);
  assert.deepEqual(heard, ["mounted", "dismounted: requested"]);
  assert.deepEqual(own, heard);
});
