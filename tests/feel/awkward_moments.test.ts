// Features together, on odd screens and links, and at the worst moment.

import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { carry, controller, interactables, swings, ziplines } from "../../mod.ts";
import { assertNear, at, box, FAR, record, scene, testBothSides } from "../scene.ts";
import { migrate, outcome, RIDE_EVENTS, runUntil, viewOf, ziplineScene } from "../zipline/scene.ts";

const SLOW = { roundTrip: 0.4, jitter: 0.03, loss: 0.02 };
const CARRY_EVENTS = ["carry.grabbed", "carry.released"];

/** Every pawn stands under a level line that runs 30 m along -Z, with a heavy crate at hand. */
async function yard({ features = [], zipline = {}, ...options } = {}) {
  const game = await scene({
    features: [ziplines({ presets: { zipline } }), carry(), ...features],
    spawn: () => at(),
    ...options,
  });
  const { ropes, carry: { spawn } } = game.host;
  const line = ropes.spawn({ preset: "zipline", from: at(0, 3, 1), to: at(0, 3, -29) });
  const crate = spawn({ preset: "heavy", shape: box(0.4), position: at(1.2, 0.2, 0) });
  game.run(2);
  return Object.assign(game, { line, crate });
}

for (const rate of [30, 144]) {
  Deno.test(`a laden ride at an uneven ${rate} frames a second and 400 ms needs no correction`, async () => {
    using game = await yard({ link: SLOW, zipline: { mountLaden: true, freeHands: true } });
    const [rider] = game.clients, random = seededRandom(rate);
    const heard = record(rider, [...CARRY_EVENTS, ...RIDE_EVENTS]);

    let due;
    game.hide(rider);
    const play = (seconds) =>
      game.run(seconds, (now) => {
        for (due ??= now; due <= now; due += 1000 / rate * (0.5 + random())) rider.update(due);
      });

    rider.pawns.input({ move: { forward: 0.3 } });
    rider.carry.grab(game.crate);
    rider.ziplines.mount(game.line);
    play(1.5);
    rider.carry.throw({ direction: at(1, 0, 0) });
    play(4);

    assert.deepEqual(heard, ["grabbed", "mounted", "released: thrown", "dismounted: reached-end"]);
    assert.equal(rider.pawns.stats().corrections, 0);
  });
}

for (const seconds of [0.4, 1.5, 2.8]) {
  Deno.test(`a stall of ${seconds} s over a ride's end leaves one pair of events`, async () => {
    using game = await yard({ link: FAR });
    const [rider] = game.clients, heard = game.rooms.map((room) => record(room, RIDE_EVENTS));

    rider.ziplines.mount(game.line);
    game.run(3.6 - seconds / 2);
    game.peerOf(rider).stall(seconds);
    game.run(7);

    assert.deepEqual(heard, Array(2).fill(["mounted", "dismounted: reached-end"]));
    assertNear(viewOf(rider).position, viewOf(game.host, rider.pawns.own).position, 0.01);
  });
}

testBothSides("requests made inside listeners run in order", async (pick) => {
  using game = await yard({ link: SLOW });
  const player = pick(game), names = [...CARRY_EVENTS, ...RIDE_EVENTS];
  const heard = game.rooms.map((room) => record(room, names));
  player.carry.on("grabbed", () => player.carry.drop());
  player.carry.on("released", () => player.ziplines.mount(game.line));
  player.ziplines.on("mounted", () => player.ziplines.dismount());

  player.carry.grab(game.crate);
  game.run(3);

  const story = ["grabbed", "released: dropped", "mounted", "dismounted: requested"];
  assert.deepEqual(heard, [story, story]);
  assert.equal(player.pawns.stats().corrections, 0);
});

Deno.test("a dismount or a drop that the host's own ending overtook is refused", async () => {
  using game = await yard({ link: SLOW, zipline: { mountLaden: true, freeHands: true } });
  const { host, clients: [rider] } = game, endings = ["carry.released", "ziplines.dismounted"];
  const [truth, predicted] = game.rooms.map((room) => record(room, endings));
  rider.carry.grab(game.crate);
  rider.ziplines.mount(game.line);
  game.run(1.5);

  const tickets = [rider.carry.drop(), rider.ziplines.dismount()];
  host.bodies.remove(game.crate);
  host.ropes.host.cut(game.line, { at: 0.9 });

  assert.equal(await outcome(game, tickets[0]), "not-holding");
  assert.equal(await outcome(game, tickets[1]), "not-riding");
  game.run(2);
  assert.deepEqual(truth, ["released: object-lost", "dismounted: rope-cut"]);
  assert.deepEqual(predicted, ["released: dropped", "dismounted: requested"]);
});

testBothSides("a rider leaves a moving line with that line's velocity too", async (pick) => {
  const line = { from: { moving: at(0, 12, 0) }, to: { moving: at(40, 8, 0) } };
  using game = await ziplineScene({ link: FAR, line });
  const rider = pick(game);

  let z = 0;
  const tow = (seconds) =>
    game.run(seconds, () => {
      z += 3 / 60;
      game.host.ropes.moveAnchor(game.line, "from", at(0, 12, z));
      game.host.ropes.moveAnchor(game.line, "to", at(40, 8, z));
    });
  rider.ziplines.mount(game.line);
  tow(2);
  rider.ziplines.dismount();
  tow(0.3);

  for (const room of game.rooms) assertNear(viewOf(room, rider.pawns.own).velocity.z, 3, 0.3);
});

testBothSides("what a drone drops leaves at the speed that it was slowed to", async (pick) => {
  const spawn = () => ({ position: at(0, 1.5, 0), shape: { kind: "sphere", radius: 0.3 } });
  using game = await yard({ link: FAR, spawn });
  const { host, crate } = game, pilot = pick(game), pawn = pilot.pawns.own;
  pilot.carry.grab(crate);
  game.run(1);
  host.pawns.push(pawn, at(4, 0, 0));
  game.run(1);
  assertNear(viewOf(pilot).velocity, at(2.2, 0, 0), 0.001);

  pilot.carry.drop();
  runUntil(game, () => host.carry.heldBy(pawn) === null);
  assertNear(host.bodies.motion(crate).linear.x, 2.2, 0.02);
  game.run(0.1);
  assert.deepEqual(viewOf(pilot).velocity, at(4, 0, 0));

  host.carry.host.grab(pawn, crate);
  game.run(0.5);
  host.pawns.give(pawn, null);
  game.run(0.1);
  assert.deepEqual(viewOf(host, pawn).velocity, at(4, 0, 0));
});

testBothSides("a lift carries a pawn that a game's own controller moves", async (pick) => {
  const faller = controller({
    name: "faller",
    step: ({ position }, { seconds, slide }) => ({
      position: slide(position, { ...position, y: position.y - 2 * seconds }),
    }),
  });
  using game = await scene({ features: [faller], link: FAR, spawn: () => at(0, 5, 0) });
  const { host } = game, owner = pick(game), pawn = owner.pawns.own;
  const lift = host.bodies.spawn({ shape: box(4, 0.4, 4), position: at(0, 1, 0), kinematic: true });
  game.run(2);
  const { corrections } = owner.pawns.stats();

  let time = 0;
  game.run(4, () => host.bodies.move(lift, { position: at(2 * (time += 1 / 60), 1 + time, 0) }));
  game.run(1);

  for (const room of game.rooms) assertNear(viewOf(room, pawn).position, at(8, 5.2, 0), 0.03);
  assert.equal(owner.pawns.stats().corrections, corrections);
});

/** A pawn on the floor, which looks straight up. */
async function grappler(pick, options) {
  const game = await scene({
    features: [swings(), carry()],
    link: FAR,
    spawn: () => at(),
    ...options,
  });
  const owner = pick(game);
  owner.pawns.input({ look: { yaw: 0, pitch: Math.PI / 2 } });
  return Object.assign(game, { owner, heard: record(owner, ["swings.dismounted"]) });
}

testBothSides("a swing that is snagged while its anchor moves off ends stuck", async (pick) => {
  const level = (physics) =>
    physics.addStatic({ shape: box(40, 0.2, 40), position: at(0, 2.2, 0) });
  using game = await grappler(pick, { level });
  const { host, owner } = game;
  const from = { moving: at(0, 6, 0) }, to = { free: at(0, 2, 0) };
  const rope = host.ropes.spawn({ preset: "swing", from, to });
  host.swings.host.takeHold(owner.pawns.own, rope);

  let y = 6;
  game.run(1, () => host.ropes.moveAnchor(rope, "from", at(0, y += 0.05, 0)));
  game.run(2);
  assert.deepEqual(game.heard, []);
  game.run(2);

  assert.deepEqual(game.heard, ["dismounted: stuck"]);
  assert.equal(game.warnings.filter((warning) => /made no progress/.test(warning)).length, 1);
});

for (const [kind, mass] of [["tow", 10], ["grapple", 200]]) {
  testBothSides(`a ${kind} ends when its body is picked up`, async (pick) => {
    using game = await grappler(pick);
    const { host, owner } = game, pawn = owner.pawns.own;
    const crate = host.carry.spawn({ shape: box(2), mass, position: at(0, 1, -9) });
    const porter = host.pawns.spawn({ position: at(3, 0, -9) });
    owner.pawns.input({ look: { yaw: 0, pitch: 0 } });
    game.run(1);
    owner.swings.grapple();
    game.run(0.5);
    assert.equal(host.swings.swingOf(pawn).kind, kind);

    host.carry.host.grab(porter, crate);
    game.run(1);

    assert.deepEqual(game.heard, ["dismounted: anchor-lost"]);
    assert.equal(host.carry.heldBy(porter), crate);
    for (const room of game.rooms) assert.deepEqual([...room.ropes.ids()], []);
  });
}

testBothSides("a hanging body bears the weight of a pawn that hangs from it", async (pick) => {
  using game = await grappler(pick);
  const { host, owner } = game;
  const beam = host.bodies.spawn({ shape: box(1), mass: 100, position: at(0, 8, 0) });
  const to = { body: beam, point: at(0, 0.5, 0) };
  const rope = host.ropes.spawn({ from: at(0, 12, 0), to });
  game.run(2);
  assertNear(host.ropes.tension(rope), 100 * 9.81, 40);

  owner.swings.grapple();
  owner.swings.input({ reel: 1 });
  game.run(0.3);
  owner.swings.input({ reel: 0 });
  game.run(3);

  assert.ok(viewOf(owner).position.y > 1.5);
  assertNear(host.ropes.tension(rope), 180 * 9.81, 60);
});

Deno.test("swings of two kinds never overlap in the events, whichever side began them", async () => {
  const level = (physics) => physics.addStatic({ shape: box(9, 1, 9), position: at(0, 9, 0) });
  using game = await grappler((game) => game.clients[0], { link: SLOW, level });
  const { host, owner } = game, heard = [];
  const rope = host.ropes.spawn({ preset: "swing", from: at(1, 8, 0), to: { free: at(1, 1, 0) } });
  owner.swings.on("mounted", ({ kind }) => heard.push(kind));
  owner.swings.on("dismounted", ({ reason }) => heard.push(reason));
  game.run(2);

  host.swings.host.takeHold(owner.pawns.own, rope);
  owner.swings.grapple();
  game.run(2);

  assert.deepEqual(heard, ["grapple", "undone", "rope"]);
});

Deno.test("a new host keeps the line that was reeled in just before", async () => {
  const level = (physics) => physics.addStatic({ shape: box(9, 1, 9), position: at(0, 28, 0) });
  using game = await grappler((game) => game.clients[1], { clients: 2, level });
  const { host, owner } = game, pawn = owner.pawns.own;
  owner.swings.grapple();
  for (const reel of [1, 0]) {
    owner.swings.input({ reel });
    game.run(reel ? 1.5 : 0.4);
  }
  const { y } = viewOf(host, pawn).position;

  const heir = migrate(game);
  game.run(3);

  assertNear(y, 12, 0.2);
  assertNear(viewOf(heir, pawn).position.y, y, 0.05);
});

Deno.test("a new host completes a hold in progress, once", async () => {
  const features = [interactables({ presets: { hold: { holdTime: 8 } } })];
  using game = await scene({ features, link: FAR, clients: 2, spawn: () => at() });
  const user = game.clients[1],
    winch = game.host.interactables.spawn({ preset: "hold", position: at(0, 1, -1) });
  const heard = record(
    user,
    ["hold-began", "hold-ended", "used"].map((name) => `interactables.${name}`),
  );
  game.run(1);
  user.interactables.use(winch);
  game.run(2);

  const heir = migrate(game);
  game.run(9);

  assert.deepEqual(heard, ["hold-began", "hold-ended: completed", "used"]);
  assert.equal(heir.interactables.get(winch).value, 1);
});
