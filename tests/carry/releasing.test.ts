import assert from "node:assert/strict";
import { assertNear, at, box, distance, record, testBothSides } from "../scene.ts";
import { placeOf, remote, strides, trace, yard } from "./yard.ts";

/** The crate's place and velocity on the host, at the end of the tick in which it is let go. */
function watchRelease({ host, crate }) {
  const release = {};
  host.carry.on("released", () => {
    release.position = placeOf(host, crate);
    release.velocity = host.bodies.motion(crate).linear;
  });
  return release;
}

testBothSides("a dropped crate leaves the hand with the holder's velocity", async (side) => {
  using game = await yard(side);
  const { player, crate } = game, release = watchRelease(game);
  await game.outcome(player.carry.grab(crate));
  player.pawns.input({ move: { forward: 1 } });
  game.run(1);

  const held = placeOf(player, crate);
  await game.outcome(player.carry.drop());

  assertNear(release.velocity, at(0, -0.16, -4.5), 0.02);
  assertNear(release.position, { ...held, z: held.z - 4.5 / 60 }, 0.02);
});

testBothSides("a crate dropped on a lift leaves with the lift's velocity", async (side) => {
  using game = await yard(side);
  const { host, player, crate } = game, release = watchRelease(game);
  await game.outcome(player.carry.grab(crate));
  const lift = host.bodies.spawn({
    shape: box(6, 0.2, 6),
    position: at(20, 1, 0),
    kinematic: true,
  });
  host.pawns.teleport(game.pawn, at(20, 1.2, 0));
  game.run(1);

  let x = 20;
  const glide = () => host.bodies.move(lift, { position: at(x += 2 / 60, 1, 0) });
  game.run(1, glide);
  player.carry.drop();
  game.run(1.5, glide);

  assertNear(release.velocity.x, 2, 0.1);
  assertNear(placeOf(host, crate).x, host.pawns.view(game.pawn).position.x, 0.15);
});

testBothSides(
  "a throw adds its preset's speed, times its strength, along the view",
  async (side) => {
    using game = await yard(side);
    const { host, player, crate } = game, release = watchRelease(game);
    player.pawns.input({ look: { yaw: Math.PI / 2, pitch: Math.PI / 6 } });

    for (
      const [options, velocity] of [
        [undefined, at(-10.39, 6 - 0.16, 0)],
        [{ strength: 0.5 }, at(-5.2, 3 - 0.16, 0)],
        [{ direction: at(0, 0, 50) }, at(0, -0.16, 12)],
      ]
    ) {
      host.carry.host.grab(game.pawn, crate);
      game.run(0.5);
      assert.equal(await game.outcome(player.carry.throw(options)), "accepted");
      assertNear(release.velocity, velocity, 0.05);
    }
  },
);

testBothSides("a throw that is not finite is malformed, and the crate stays held", async (side) => {
  using game = await yard(side);
  const { player, crate } = game;
  await game.outcome(player.carry.grab(crate));

  for (
    const options of [
      { direction: at(NaN) },
      { direction: at(0, Infinity) },
      { strength: NaN },
      { strength: 1.5 },
      { strenght: 1 },
    ]
  ) assert.equal(await game.outcome(player.carry.throw(options)), "malformed");
  assert.equal(game.host.carry.get(crate).phase, "held");
});

testBothSides("the thrower sees it fly at once, and it merges without a jump", async (side) => {
  for (let seed = 1; seed <= 4; seed++) {
    using game = await yard(side, { seed });
    const { host, player, crate } = game;
    player.pawns.input({ look: { yaw: 0, pitch: 0.6 } });
    await game.outcome(player.carry.grab(crate));

    player.carry.throw();
    const places = trace(game, player, crate, 6), steps = strides(places);

    assertNear(steps[0], 12 / 60, 0.01);
    assert.ok(Math.max(...steps) < 0.23, `the longest stride is ${Math.max(...steps)} m`);
    // For its whole time in the air it goes on away from the thrower, at a good pace.
    for (let frame = 1; frame < 80; frame++) {
      assert.ok(places[frame - 1].z - places[frame].z > 0.06);
    }
    assertNear(places.at(-1), placeOf(host, crate), 0.01);
  }
});

Deno.test("a watcher sees a thrown crate leave the hand without a jump", async () => {
  using game = await yard(remote);
  await game.outcome(game.player.carry.grab(game.crate));

  game.player.carry.throw();
  const steps = strides(trace(game, game.watcher, game.crate, 1));
  assertNear(Math.max(...steps), 0.21, 0.04);
});

testBothSides("a grab and a throw within one round trip both work", async (side) => {
  for (const wait of [0, 0.05]) {
    using game = await yard(side);
    const { player, crate } = game;
    const heard = game.rooms.map((room) => record(room, ["carry.grabbed", "carry.released"]));

    const grab = player.carry.grab(crate);
    game.run(wait);
    const toss = player.carry.throw();
    const steps = strides(trace(game, player, crate, 4));

    assert.deepEqual([(await grab.result).accepted, (await toss.result).accepted], [true, true]);
    for (const events of heard) assert.deepEqual(events, ["grabbed", "released: thrown"]);
    // The ease toward the hand and the flight add up.
    assert.ok(Math.max(...steps) < 0.45, `the longest stride is ${Math.max(...steps)} m`);
    assert.ok(placeOf(player, crate).z < -5);
  }
});

testBothSides("a crate can be caught in the air, by its thrower or by another", async (side) => {
  using game = await yard(side, { spawn: (index) => at(0, 0, index === 2 ? -8 : index) });
  const { host, player, watcher, crate } = game;
  await game.outcome(player.carry.grab(crate));

  player.carry.throw({ strength: 0.4, direction: at(0, 1, 0) });
  game.run(0.15);
  assert.equal(await game.outcome(player.carry.grab(crate)), "accepted");

  player.carry.throw({ direction: at(0, 0.4, -1) });
  let ticket, height;
  game.run(2, () => {
    if (ticket || watcher.carry.check.grab(crate)) return;
    height = placeOf(watcher, crate).y;
    ticket = watcher.carry.grab(crate);
  });
  assert.equal(await game.outcome(ticket), "accepted");
  assert.ok(height > 1);
  assert.equal(host.carry.get(crate).holder, watcher.pawns.own);
});

testBothSides("a throw passes through its phases once on every peer", async (side) => {
  using game = await yard(side);
  const { player, crate } = game;
  const heard = game.rooms.map((room) => {
    const phases = [];
    room.carry.on("phase-changed", ({ phase }) => phases.push(phase));
    return phases;
  });
  await game.outcome(player.carry.grab(crate));

  player.carry.throw({ strength: 0.3 });
  let throwingTicks = 0;
  game.run(5, () => throwingTicks += game.host.carry.get(crate).phase === "throwing");

  assert.equal(throwingTicks, 1);
  for (const phases of heard) assert.deepEqual(phases, ["held", "throwing", "free", "idle"]);
  const { grabs, releases } = player.carry.stats();
  assert.deepEqual([grabs, releases], [1, 1]);
});

const ENDINGS = {
  "a drop": ["dropped", ({ player }) => player.carry.drop()],
  "a throw": ["thrown", ({ player }) => player.carry.throw({ strength: 0.1 })],
  "the host's drop": ["dropped", ({ host, pawn }) => host.carry.host.drop(pawn)],
  "the host's throw": ["thrown", ({ host, pawn }) => host.carry.host.throw(pawn)],
  "a teleport of the body": [
    "dropped",
    ({ host, crate }) => host.bodies.teleport(crate, { position: at(20, 1, 0) }),
  ],
  "setting the body's motion": [
    "dropped",
    ({ host, crate }) => host.bodies.setMotion(crate, { linear: at(1, 0, 0) }),
  ],
  "removing the pawn": ["owner-lost", ({ host, pawn }) => host.pawns.remove(pawn)],
  "handing the pawn over": [
    "owner-lost",
    ({ host, pawn, watcher }) => host.pawns.give(pawn, watcher.player),
  ],
  "forbidding the pawn to carry": [
    "owner-lost",
    ({ host, pawn }) => host.carry.host.restrict(pawn, []),
  ],
  "removing the body": ["object-lost", ({ host, crate }) => host.bodies.remove(crate)],
  "making the body ordinary": ["object-lost", ({ host, crate }) => host.carry.disable(crate)],
};

for (const [cause, [reason, end]] of Object.entries(ENDINGS)) {
  testBothSides(`${cause} ends a hold once, as ${reason}, and restores the body`, async (side) => {
    using game = await yard(side, { crate: { preset: "heavy", mask: 5 } });
    const { host, player, pawn, crate } = game, before = host.bodies.get(crate);
    await game.outcome(player.carry.grab(crate));
    const heard = game.rooms.map((room) => record(room, ["carry.released", "carry.grabbed"]));

    end(game);
    game.run(3);

    for (const events of heard) assert.deepEqual(events, [`released: ${reason}`]);
    for (const room of game.rooms) {
      assert.equal(room.carry.heldBy(pawn), null);
      if (cause === "removing the body") continue;
      assert.deepEqual(room.bodies.get(crate), before);
      assertNear(placeOf(room, crate).y, 0.3, 0.02);
    }
    assert.equal(host.pawns.seam.read(pawn)?.speedFactor ?? 1, 1);
    const later = player.pawns.own === null ? "no-pawn" : "not-holding";
    assert.equal(await game.outcome(player.carry.drop()), later);
    assert.equal(await game.outcome(player.carry.throw()), later);
    assert.deepEqual(game.warnings, []);
  });
}

Deno.test("a lost player's crate falls", async () => {
  using game = await yard(remote);
  await game.outcome(game.player.carry.grab(game.crate));
  const heard = record(game.watcher, ["carry.released"]);

  game.crash(game.player);
  game.run(12);

  assert.deepEqual(heard, ["released: owner-lost"]);
  assertNear(placeOf(game.watcher, game.crate).y, 0.3, 0.02);
});

Deno.test("a vetoed throw comes back to the hand", async () => {
  using game = await yard(remote);
  const { player, crate } = game;
  await game.outcome(player.carry.grab(crate));
  game.host.requests.veto(({ verb }) => verb === "throw");
  const heard = record(player, ["carry.released", "carry.grabbed"]);

  player.carry.throw({ strength: 0.3 });
  const places = trace(game, player, crate, 2);

  assert.deepEqual(heard, ["released: thrown", "grabbed"]);
  assert.ok(Math.max(...strides(places)) < 0.4);
  assertNear(places.at(-1), places[0], 1e-6);
});

testBothSides("a kinematic body made carryable stays where it is let go", async (side) => {
  using game = await yard(side);
  const { host, player, x } = game;
  const lamp = host.bodies.spawn({ shape: box(0.2), position: at(x + 1, 2, 0), kinematic: true });
  host.carry.enable(lamp);
  game.run(0.5);

  await game.outcome(player.carry.grab(lamp));
  player.carry.throw();
  const places = trace(game, player, lamp, 2);

  assert.ok(places.every((place) => distance(place, at(x, 1.08, -0.9)) < 0.02));
  assert.equal(player.carry.get(lamp).phase, "idle");
});

testBothSides("a dropped crate is solid again once it is still and clear", async (side) => {
  using game = await yard(side, { crate: { mass: 500 } });
  const { player, pawn } = game;
  await game.outcome(player.carry.grab(game.crate));
  await game.outcome(player.carry.drop());
  game.run(1);

  player.pawns.input({ move: { forward: 1 } });
  game.run(1);
  assertNear(player.pawns.view(pawn).position.z, -0.25, 0.05);
});
