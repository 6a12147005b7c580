import assert from "node:assert/strict";
import { quat, seededRandom } from "../../common/mod.ts";
import { defineFeature, hostRoom, pawns } from "../../mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { assertNear, at, box, distance, FAR, record, scene, testBothSides } from "../scene.ts";

const feet = (room, pawn = room.pawns.own) => room.pawns.view(pawn).position;

testBothSides(
  "input moves the owner's pawn on the same frame, and every peer follows",
  async (pick) => {
    using game = await scene({ features: [pawns()], link: FAR, clients: 2 });
    const owner = pick(game), pawn = owner.pawns.own, start = feet(owner);

    owner.pawns.input({
      move: { forward: 1 },
      sprint: true,
      look: { yaw: Math.PI / 2, pitch: 0.5 },
    });
    game.run(1 / 60);
    assert.ok(feet(owner).x < start.x);

    game.run(2);
    for (const room of game.rooms) {
      const { velocity, yaw, pitch, mode } = room.pawns.view(pawn);
      assertNear(velocity, at(-7, 0, 0), room === owner || room.isHost ? 0.01 : 1.5);
      assertNear(yaw, Math.PI / 2, 0.01);
      assertNear(pitch, 0.5, 0.01);
      assert.equal(mode, "walking");
    }
  },
);

testBothSides("a teleport snaps on every peer, and is no correction", async (pick) => {
  using game = await scene({ features: [pawns()], link: FAR, clients: 2 });
  const owner = pick(game), pawn = owner.pawns.own, seen = new Set();
  owner.pawns.input({ move: { forward: 1 } });
  game.run(1);

  // Near enough that a correction of this size would be glided.
  game.host.pawns.teleport(pawn, at(3.5, 0, -4));
  game.run(1, () => game.rooms.forEach((room) => seen.add(feet(room, pawn).x.toFixed(2))));

  assert.deepEqual(seen, new Set([owner.isHost ? "0.00" : "2.00", "3.50"]));
  assert.equal(owner.pawns.stats().corrections, 0);
});

testBothSides(
  "a player's view starts from the spawn's yaw, and no peer sees it turn back",
  async (pick) => {
    using game = await scene({ features: [pawns()], link: FAR, clients: 2, spawn: null });
    const owner = pick(game), heard = record(owner, ["pawns.turned"]);
    owner.pawns.input({ look: { yaw: -1, pitch: 1 }, move: { forward: 1 } });
    game.run(0.5);

    const pawn = game.host.pawns.spawn({ player: owner.player, position: at(), yaw: Math.PI / 2 });
    game.run(1 / 60);
    game.run(1, () => {
      for (const room of game.rooms) {
        assertNear(room.pawns.view(pawn)?.yaw ?? Math.PI / 2, Math.PI / 2, 0.01);
      }
    });
    assertNear(feet(owner).z, 0, 0.01);

    owner.pawns.input({ look: { yaw: 1, pitch: 0 } });
    game.run(1);
    assertNear(game.clients[1].pawns.view(pawn).yaw, 1, 0.01);

    game.host.pawns.teleport(pawn, at(), { yaw: 3 });
    game.run(1);
    for (const room of game.rooms) assertNear(room.pawns.view(pawn).yaw, 3, 0.01);
    assert.deepEqual(heard, ["turned", "turned"]);
    assert.equal(owner.pawns.stats().corrections, 0);
  },
);

testBothSides("control changes hands cleanly", async (pick) => {
  using game = await scene({ features: [pawns()], link: FAR, clients: 2 });
  const giver = pick(game), taker = game.clients[1];
  const pawn = giver.pawns.own, former = taker.pawns.own;
  const heard = game.rooms.map((room) => record(room, ["pawns.control-changed"]));
  giver.pawns.input({ move: { forward: 1 } });
  game.run(1);

  game.host.pawns.give(pawn, taker.player);
  game.run(1);
  const stopped = feet(taker);
  game.run(1);
  assertNear(feet(taker), stopped, 0.001);
  assert.deepEqual([giver.pawns.own, taker.pawns.own], [null, pawn]);
  assert.equal(giver.pawns.get(former).player, null);

  taker.pawns.input({ move: { right: 1 } });
  game.run(1);
  taker.pawns.input({ move: {} });
  game.run(1);
  assert.ok(feet(taker).x > stopped.x + 4);
  for (const room of game.rooms) assertNear(feet(room, pawn), feet(taker), 0.01);
  assert.deepEqual(heard.map((events) => events.length), [2, 2, 2]);
  assert.equal(taker.pawns.stats().corrections, 0);
});

Deno.test("host code drives a pawn that no player controls, and each brief press jumps", async () => {
  using game = await scene({ features: [pawns()], link: FAR });
  const { host, clients: [watcher] } = game;
  const guard = host.pawns.spawn({ position: at(10, 0, 0), yaw: Math.PI, kind: "guard" });
  host.pawns.drive(guard, { move: { forward: 1 } });
  game.run(2);
  assertNear(feet(host, guard), at(10, 0, 8.8), 0.1);

  for (const _ of [1, 2]) {
    host.pawns.drive(guard, { jump: true });
    host.pawns.drive(guard, { jump: false });
    game.run(0.5);
    assert.equal(watcher.pawns.view(guard).mode, "falling");
    game.run(1);
  }
  assert.throws(() => host.pawns.drive(watcher.pawns.own, {}), { code: "wrong-state" });
});

testBothSides("a push moves the pawn, and its error is hidden smoothly", async (pick) => {
  using game = await scene({ features: [pawns()], link: FAR });
  const owner = pick(game), pawn = owner.pawns.own, start = feet(owner);
  let last = start, longest = 0;

  game.host.pawns.push(pawn, at(4, 4, 0));
  game.run(2, () => longest = Math.max(longest, distance(last, last = feet(owner))));

  assertNear(feet(owner).x - start.x, 3.5, 0.2);
  const { bridge, corrections, lastCorrection } = owner.pawns.stats(pawn);
  assert.deepEqual([bridge, corrections], ["character", owner.isHost ? 0 : 1]);
  assert.ok(longest < 0.1 + lastCorrection / 2, `${longest} m in one frame`);
  assert.equal(game.host.pawns.stats(pawn).corrections, 0);
  assert.equal(owner.pawns.stats(999), undefined);
});

const pressCounter = defineFeature({
  name: "presses",
  version: 1,
  needs: [pawns()],
  setup(net, { pawns }) {
    const counter = { count: 0 };
    net.hook("frame", (turn) => {
      if (turn.role === "host" && pawns.seam.stepFor(turn)?.controls.jump === "pressed") {
        counter.count++;
      }
    });
    return counter;
  },
});

for (const rate of [30, 60, 144]) {
  testBothSides(`each press reaches exactly one tick at ${rate} frames a second`, async (pick) => {
    using game = await scene({ features: [pressCounter], link: { ...FAR, loss: 0.05 } });
    const player = pick(game), start = game.network.now;
    game.hide(player);

    // Down for one frame in five, which at 144 is often between two ticks.
    let frame = 0;
    game.run(8, (now) => {
      for (; start + frame * 1000 / rate <= now; frame++) {
        const yaw = frame / 1000;
        player.pawns.input({ jump: frame % 5 === 0 && frame < 150, look: { yaw, pitch: 0 } });
        player.update(start + frame * 1000 / rate);
        assert.equal(player.pawns.view(player.pawns.own).yaw, yaw);
      }
    });
    assert.equal(game.host.presses.count, 30);
  });
}

testBothSides(
  "a socket is at its offset for the rules, and where it is posed for drawing",
  async (pick) => {
    using game = await scene({
      features: [pawns()],
      spawn: () => ({ position: at(), sockets: { back: at(0, 1, 0.5) } }),
    });
    const room = pick(game), pawn = room.pawns.own;
    assertNear(room.pawns.socket(pawn, "back"), at(0, 1, 0.5), 0.01);

    room.pawns.poseSocket(pawn, "back", at(1, 2, 0));
    room.pawns.input({ look: { yaw: Math.PI / 2, pitch: 0 } });
    game.run(0.5);
    assertNear(room.pawns.socket(pawn, "back"), at(0, 2, -1), 0.01);
    assertNear(game.host.pawns.seam.read(pawn).socket("back"), at(0.5, 1, 0), 0.01);

    room.pawns.poseSocket(pawn, "back", null);
    assertNear(room.pawns.socket(pawn, "back"), at(0.5, 1, 0), 0.01);
    assert.throws(() => room.pawns.poseSocket(pawn, "tail", at()), /no socket "tail"/);
    assert.throws(() => room.pawns.poseSocket(pawn, "back", at(NaN)), /position\)\.x/);
  },
);

testBothSides("a posed socket's rotation turns with its pawn", async (pick) => {
  using game = await scene({ features: [pawns()] });
  const { pawns: own } = pick(game), pawn = own.own, random = seededRandom(1);
  const facing = (yaw) => quat.fromAxisAngle(at(0, 1, 0), yaw);
  const isTurned = (wanted) =>
    assertNear(Math.abs(quat.dot(own.socketRotation(pawn, "hand"), wanted)), 1, 1e-6);

  for (let round = 0; round < 8; round++) {
    const bone = quat.normalize({ x: random() - 0.5, y: random(), z: random(), w: random() - 0.5 });
    const before = own.view(pawn).yaw;
    own.poseSocket(pawn, "hand", at(1, 1, 0), bone);
    isTurned(bone);

    own.input({ look: { yaw: 6 * random() - 3, pitch: 0 } });
    game.run(0.1);
    const { yaw } = own.view(pawn);
    isTurned(quat.multiply(facing(yaw - before), bone));

    own.poseSocket(pawn, "hand", round % 2 ? null : at(1, 1, 0));
    isTurned(facing(yaw));
  }
  assert.throws(() => own.poseSocket(pawn, "hand", at(), at()), /poseSocket\(rotation\)/);
});

Deno.test("bad calls name their cause, and change nothing", async () => {
  using game = await scene({ features: [pawns()] });
  const { host: { pawns: host }, clients: [client] } = game, pawn = host.own;

  assert.throws(() => client.pawns.spawn({ position: at() }), { code: "host-only" });
  assert.throws(() => host.spawn({ position: at(), player: 999 }), { code: "stale-id" });
  assert.throws(() => host.spawn({ position: at(0, NaN, 0) }), /position\.y/);
  assert.throws(() => host.teleport(pawn, at(9, 0, 0), { yaw: NaN }), /yaw/);
  assert.throws(() => host.push(999, at()), { code: "stale-id" });
  assert.throws(() => host.input({ mvoe: {} }), /no key "mvoe"/);

  game.run(0.1);
  assert.equal([...host.ids()].length, 2);
  assertNear(feet(game.host), at(), 0.01);
});

Deno.test("a solo room needs no transport", async () => {
  const physics = await ammoPhysics();
  physics.addStatic({ shape: box(20, 1, 20), position: at(0, -0.5, 0) });
  const room = await hostRoom({ game: "solo@1", physics, features: [pawns()] });
  room.pawns.spawn({ player: room.player, position: at(0, 2, 0) });
  for (let frame = 0; frame < 90; frame++) room.update(frame * 1000 / 60);

  assertNear(feet(room), at(), 0.01);
  room.close();
  physics.dispose();
});

Deno.test("a peer without a pawn gets no view of its `own`", async () => {
  using game = await scene({ features: [pawns()], spawn: null });
  assert.equal(game.rooms.length, 2);
  for (const { pawns } of game.rooms) {
    assert.equal(pawns.view(pawns.own), undefined);
    assert.equal(pawns.socket(pawns.own, "hand"), undefined);
  }
});
