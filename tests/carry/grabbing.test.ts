import assert from "node:assert/strict";
import { carry, defineFeature, field, pawns } from "../../mod.ts";
import { assertNear, at, box, distance, record, testBothSides } from "../scene.ts";
import { placeOf, remote, strides, trace, yard } from "./yard.ts";

const HOLD_EVENTS = ["carry.grabbed", "carry.released"];

testBothSides("a grabbed crate is in the holder's hand on every peer", async (side) => {
  using game = await yard(side);
  const { player, pawn, crate } = game;
  const heard = game.rooms.map((room) => record(room, HOLD_EVENTS));
  const before = player.carry.get(crate);

  assert.equal(await game.outcome(player.carry.grab(crate)), "accepted");

  assert.deepEqual([before.phase, before.holder, before.grip], ["idle", null, null]);
  for (const room of game.rooms) {
    const { phase, holder, grip, serial } = room.carry.get(crate);
    assert.deepEqual([phase, holder, serial], ["held", pawn, before.serial + 1]);
    assertNear(grip, at(), 1e-9);
    assert.equal(room.carry.heldBy(pawn), crate);
    assertNear(placeOf(room, crate), at(game.x, 1.08, -0.9), 0.02);
  }
  assert.deepEqual(heard, [["grabbed"], ["grabbed"], ["grabbed"]]);
});

testBothSides("a held crate never lags the hand, on any peer", async (side) => {
  using game = await yard(side);
  const { player, pawn, crate } = game;
  await game.outcome(player.carry.grab(crate));

  game.run(2, (now) => {
    player.pawns.input({ move: { forward: 1 }, look: { yaw: now / 300, pitch: 0 }, sprint: true });
    for (const room of game.rooms) {
      assertNear(placeOf(room, crate), room.pawns.socket(pawn, "hand"), 1e-6);
    }
  });
});

testBothSides("the crate sets off on the frame of the press, and eases in", async (side) => {
  using game = await yard(side);
  game.player.carry.grab(game.crate);
  const steps = strides(trace(game, game.player, game.crate, 0.6));

  assert.ok(steps[0] > 0.1, `it moved ${steps[0]} m on the first frame`);
  assert.ok(Math.max(...steps) < 0.25);
  assert.ok(Math.max(...steps.slice(10)) < 0.001);
});

Deno.test("a refused grab eases back, and only the grabber hears of it", async () => {
  using game = await yard(remote);
  const { player, crate } = game, rest = placeOf(player, crate);
  const heard = game.rooms.map((room) => record(room, HOLD_EVENTS));
  game.host.requests.veto(({ verb }) => verb === "grab");

  const ticket = player.carry.grab(crate);
  const places = trace(game, player, crate, 1);

  assert.equal((await ticket.result).reason, "denied");
  assert.ok(Math.max(...places.map(({ y }) => y)) > 1);
  assert.ok(Math.max(...strides(places)) < 0.25);
  assertNear(places.at(-1), rest, 1e-6);
  assert.deepEqual(heard, [[], ["grabbed", "released: undone"], []]);
  assert.equal(player.carry.get(crate).phase, "idle");
});

testBothSides("a second grabber, and a pawn with full hands, get already-held", async (side) => {
  using game = await yard(side, { spawn: (index) => at(index / 2, 0, 0) });
  const other = game.spawn({ position: at(-1, 0.3, -1) });
  await game.outcome(game.player.carry.grab(game.crate));

  assert.equal(await game.outcome(game.watcher.carry.grab(game.crate)), "already-held");
  assert.equal(await game.outcome(game.player.carry.grab(other)), "already-held");
  assert.equal(game.host.carry.host.grab(game.watcher.pawns.own, game.crate), "already-held");
});

Deno.test("of two players after one crate, one wins, and every peer agrees", async () => {
  for (let seed = 1; seed <= 5; seed++) {
    using game = await yard(remote, { seed, spawn: (index) => at(index / 2, 0, 0) });
    const { crate } = game;
    const tickets = game.clients.map((room) => room.carry.grab(crate).result);
    const heard = game.clients.map((room) => record(room, HOLD_EVENTS));
    const drawn = [[], []];
    game.run(
      1.5,
      () => game.clients.forEach((room, index) => drawn[index].push(placeOf(room, crate))),
    );
    const results = await Promise.all(tickets);

    const loser = results.findIndex(({ accepted }) => !accepted);
    assert.deepEqual(heard[loser], ["grabbed", "released: undone", "grabbed"]);
    assert.ok(Math.max(...strides(drawn[loser])) < 0.3);

    assert.deepEqual(results.map(({ reason }) => reason).sort(), ["already-held", undefined]);
    const winner = game.clients[results.findIndex(({ accepted }) => accepted)].pawns.own;
    for (const room of game.rooms) {
      assert.equal(room.carry.get(crate).holder, winner);
      assert.deepEqual([...room.pawns.ids()].filter((pawn) => room.carry.heldBy(pawn)), [winner]);
      assertNear(placeOf(room, crate), room.pawns.socket(winner, "hand"), 1e-6);
    }
  }
});

testBothSides("each refused grab names its reason, and changes nothing", async (side) => {
  using game = await yard(side, {
    level: (physics) => physics.addStatic({ shape: box(20, 3, 0.1), position: at(0, 1.5, 1) }),
  });
  const { host, player, x } = game;
  const stale = game.spawn({ position: at(x, 0.3, -9) });
  host.bodies.remove(stale);
  const refusals = [
    [stale, "invalid-target"],
    [host.bodies.spawn({ shape: box(0.2), position: at(x + 1, 0.1, 0) }), "invalid-target"],
    [game.spawn({ position: at(x, 0.3, -2.9) }), "out-of-reach"],
    [game.spawn({ position: at(x, 0.3, 1.36) }), "no-line-of-sight"],
    [NaN, "malformed"],
  ];
  game.run(1);
  const heard = record(host, HOLD_EVENTS);

  for (const [body, reason] of refusals) {
    assert.equal(player.carry.check.grab(body), reason);
    assert.equal(await game.outcome(player.carry.grab(body)), reason);
  }
  host.carry.host.restrict(game.pawn, ["heavy"]);
  game.run(0.5);
  assert.equal(await game.outcome(player.carry.grab(game.crate)), "wrong-preset");
  host.pawns.remove(game.pawn);
  game.run(0.5);
  assert.equal(await game.outcome(player.carry.grab(game.crate)), "no-pawn");
  assert.deepEqual(heard, []);
});

testBothSides("a pawn cannot grab what it stands on", async (side) => {
  using game = await yard(side, { crate: { mass: 40 } });
  game.host.pawns.teleport(game.pawn, at(game.x, 0.7, -1.5));
  game.run(1);

  assert.equal(await game.outcome(game.player.carry.grab(game.crate)), "invalid-target");
});

testBothSides("a pawn cannot jump off what it has just let go in the air", async (side) => {
  const settings = { presets: { board: { socket: "none", offset: at(0, -0.15, 0) } } };
  using game = await yard(side, { settings, crate: { preset: "board", shape: box(1, 0.2, 1) } });
  const { host, player, pawn } = game;
  await game.outcome(player.carry.grab(game.crate));

  player.pawns.input({ jump: true });
  game.run(0.3);
  player.carry.drop();
  let highest = 0, frame = 0;
  game.run(0.6, () => {
    player.pawns.input({ jump: frame++ % 2 === 1 && frame < 14 });
    highest = Math.max(highest, host.pawns.view(pawn).position.y);
    assert.equal(host.pawns.seam.read(pawn).motion.footing, null);
  });

  assertNear(highest, 1.1, 0.05);
});

testBothSides("a held crate does not block other pawns", async (side) => {
  using game = await yard(side);
  await game.outcome(game.player.carry.grab(game.crate));
  const walker = game.host.pawns.spawn({ position: at(game.x - 2, 0, -0.9) });

  game.host.pawns.drive(walker, { move: { right: 1 } });
  game.run(1);

  assertNear(game.host.pawns.view(walker).position, at(game.x + 2.3, 0, -0.9), 0.1);
});

testBothSides("a preset sets the socket, the offset and the turn", async (side) => {
  const rotation = { x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 };
  const presets = {
    hat: { socket: "overhead", offset: at(0.1, 0.3, 0), rotation },
    lost: { socket: "tail", offset: at(0, 0.5, 0) },
  };
  using game = await yard(side, { settings: { presets }, crate: { preset: "hat" } });
  const { host, watcher, crate, x } = game;
  await game.outcome(game.player.carry.grab(crate));

  assertNear(placeOf(watcher, crate), at(x + 0.1, 2.3, 0), 0.02);
  assertNear(watcher.bodies.pose(crate).rotation.x, Math.SQRT1_2, 1e-6);
  host.carry.enable(crate, "lost");
  game.run(0.5);
  assertNear(placeOf(watcher, crate), at(x, 0.5, 0), 0.02);
});

testBothSides("taking the bottom of a stack lets the rest fall", async (side) => {
  using game = await yard(side);
  const top = game.spawn({ position: at(game.x, 0.9, -1.5) });
  game.run(3);
  assert.equal(game.host.carry.get(top).phase, "idle");

  await game.outcome(game.player.carry.grab(game.crate));
  game.run(1);
  assertNear(placeOf(game.watcher, top).y, 0.3, 0.02);
});

testBothSides("a ride decides whether its rider may use their hands", async (side) => {
  const cart = defineFeature({
    name: "cart",
    version: 1,
    needs: [pawns()],
    setup: (_, { pawns }) =>
      pawns.seam.ride("cart", {
        row: { freeHands: field.boolean() },
        state: {},
        reasons: [],
        busiesHands: (row) => row?.freeHands === false,
        step(step) {
          const { x, z } = step.motion.position;
          step.follow(at(x + 6 * step.seconds, 0.5, z), at(6, 0, 0));
          return {};
        },
      }),
  });
  using game = await yard(side, { features: [cart], crate: { preset: "heavy" } });
  const { host, player, pawn, crate } = game;
  const edit = (change) => host.pawns.seam.edit(pawn, change);
  edit((step) => host.cart.begin(step, { freeHands: false }, {}));
  game.run(0.5);

  assert.equal(await game.outcome(player.carry.grab(crate)), "already-riding");
  host.carry.host.grab(pawn, crate);
  game.run(0.5);
  assert.equal(player.pawns.seam.read(pawn).isLaden, true);
  assert.equal(await game.outcome(player.carry.drop()), "already-riding");
  assert.equal(await game.outcome(player.carry.throw()), "already-riding");

  edit((step) => host.cart.amend(step, { freeHands: true }));
  game.run(0.5);
  let leftWith;
  host.carry.on("released", () => leftWith = host.bodies.motion(crate).linear);
  assert.equal(await game.outcome(player.carry.drop()), "accepted");
  assertNear(leftWith.x, 6, 0.05);
  assert.equal(host.pawns.view(pawn).mode, "cart");
});

Deno.test("the host grabs for any pawn from anywhere, and a client is told what to use", async () => {
  using game = await yard(remote);
  const { host, player, crate } = game;
  const porter = host.pawns.spawn({ position: at(30, 0, 0) });

  assert.equal(host.carry.host.drop(porter), "not-holding");
  assert.equal(host.carry.host.grab(porter, crate), undefined);
  game.run(1);
  assert.ok(distance(placeOf(player, crate), at(30, 1.08, -0.9)) < 0.02);

  for (const verb of ["grab", "drop", "throw"]) {
    assert.throws(() => player.carry.host[verb](porter), new RegExp(`carry\\.${verb}\\(\\)`));
  }
  assert.throws(() => host.carry.host.grab(9999, crate), { code: "stale-id" });
  assert.throws(() => host.carry.host.grab(porter, 9999), { code: "stale-id" });
  assert.throws(() => host.carry.host.throw(porter, { direction: at(NaN) }), /direction\.x/);
  assert.equal(host.carry.heldBy(porter), crate);
});

Deno.test("a wrong option names its key, and spawns nothing", async () => {
  assert.throws(
    () => carry({ presets: { keg: { reach: -1 } } }),
    /presets\.keg\.reach.*0\.1 to 100 m/,
  );
  assert.throws(() => carry({ presets: { heavy: { wieght: "light" } } }), /no key "wieght"/);

  using game = await yard(remote);
  assert.throws(() => game.spawn({ preset: "keg" }), /carry\.spawn\.preset must be one of/);
  assert.equal([...game.host.bodies.ids()].length, 1);
});

testBothSides("a held crate's motion is its holder's, on every peer", async (side) => {
  using game = await yard(side);
  const { player, pawn, crate } = game;
  await game.outcome(player.carry.grab(crate));
  player.pawns.input({ move: { forward: -1 } });
  game.run(1);

  for (const room of game.rooms) {
    const { linear } = room.bodies.motion(crate);
    assert.ok(linear.z > 1, `it moves at ${linear.z} m/s`);
    assertNear(linear, room.pawns.view(pawn).velocity, 0.01);
  }
});

Deno.test("a pawn stays put when the crate under it is grabbed", async () => {
  using game = await yard(remote);
  const { host, player, crate } = game, place = placeOf(host, crate), hopper = host.pawns.own;
  host.pawns.teleport(hopper, { ...place, y: 1 });
  game.run(1);
  assert.ok(host.pawns.view(hopper).position.y > 0.2, "it does not stand on the crate");

  // The host's own pawn has had its step by the time that the request runs.
  player.carry.grab(crate);
  let off = 0;
  game.run(1, () => {
    for (const { pawns } of game.rooms) {
      off = Math.max(off, distance({ ...pawns.view(hopper).position, y: place.y }, place));
    }
  });
  assert.equal(host.carry.heldBy(game.pawn), crate);
  assert.ok(off < 0.05, `it was drawn ${off} m aside`);
});
