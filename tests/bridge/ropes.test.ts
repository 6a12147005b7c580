import assert from "node:assert/strict";
import { carry, ropes, ziplines } from "../../mod.ts";
import { assertNear, at, box, FAR, record, scene, testBothSides } from "../scene.ts";

/** Two banks at y = 5, with seven planks over the 10 m between them, each on four splayed ropes. */
async function gorge(pick, seed) {
  const game = await scene({
    features: [ropes()],
    link: FAR,
    clients: 2,
    seed,
    level(physics) {
      for (const z of [10, -10]) {
        physics.addStatic({ shape: box(10, 5, 10), position: at(0, 2.5, z) });
      }
    },
    spawn: (index) => at(0, 5, 7 + index),
  });

  const planks = [-3, -2, -1, 0, 1, 2, 3].map((place) => {
    const z = place * 10 / 7;
    const body = game.host.bodies.spawn({
      shape: box(2, 0.14, 1.27),
      mass: 40,
      position: at(0, 4.93, z),
    });
    for (const [along, across] of [[-1, -1], [-1, 1], [1, -1], [1, 1]]) {
      const to = { body, point: at(across * 0.92, 0.07, along * 0.45) };
      game.host.ropes.spawn({ from: at(across * 1.8, 9, z + along * 5 / 7), to, segments: 8 });
    }
    return body;
  });
  game.run(3);
  return Object.assign(game, { owner: pick(game), planks });
}

testBothSides(
  "a pawn crosses a hanging bridge, and every peer sees it on the planks",
  async (pick) => {
    for (const seed of [1, 2]) {
      using game = await gorge(pick, seed);
      const { owner } = game, pawn = owner.pawns.own, sizes = [];
      owner.pawns.on("corrected", ({ distance }) => sizes.push(distance));

      let low = 9, high = 0;
      owner.pawns.input({ move: { forward: 1 } });
      game.run(4, () => {
        for (const room of game.rooms) {
          const { y } = room.pawns.view(pawn).position;
          [low, high] = [Math.min(low, y), Math.max(high, y)];
        }
      });

      assert.ok(owner.pawns.view(pawn).position.z < -8);
      assert.ok(low > 4.95 && high < 5.03, `it was seen from ${low} to ${high} m`);
      assert.equal(owner.pawns.stats().corrections, 0);
    }
  },
);

testBothSides("a hanging bridge sleeps under a standing pawn", async (pick) => {
  using game = await gorge(pick, 1);
  const pawn = game.owner.pawns.own;
  game.host.pawns.teleport(pawn, at(0.3, 5.05, 0.2));
  // It stands off centre, so the plank swings for a good while.
  game.run(25);

  assert.deepEqual(game.planks.filter((plank) => !game.host.bodies.isResting(plank)), []);
  assertNear(game.clients[1].pawns.view(pawn).position.y, 5, 0.05);
  assert.equal(game.owner.pawns.stats().corrections, 0);
});

testBothSides("a held object and a rope's end follow a posed socket", async (pick) => {
  using game = await scene({ features: [ropes(), carry()], link: FAR, spawn: () => at() });
  const { host } = game, owner = pick(game), pawn = owner.pawns.own;
  const parcel = host.carry.spawn({ shape: box(0.3), mass: 2, position: at(0, 0.15, -1) });
  const rope = host.ropes.spawn({ from: at(3, 3, 0), to: { pawn, socket: "hand" }, length: 6 });
  game.run(1);
  owner.carry.grab(parcel);
  game.run(1);

  const bone = at(0.4, 1.7, -0.6), points = new Float32Array(3 * 300);
  for (const room of game.rooms) room.pawns.poseSocket(pawn, "hand", bone);
  game.run(1 / 60);

  for (const room of game.rooms) {
    const last = 3 * (room.ropes.points(rope, points) - 1);
    assertNear(at(...points.subarray(last, last + 3)), bone, 0.01);
    assertNear(room.bodies.pose(parcel).position, bone, 0.01);
  }
});

/** The picked player rides a line that runs 40 m along -Z, with a parcel in hand. */
async function ladenRide(pick) {
  const game = await scene({
    features: [ziplines({ presets: { zipline: { mountLaden: true } } }), carry()],
    link: FAR,
    spawn: () => at(),
  });
  const { host } = game, owner = pick(game), pawn = owner.pawns.own;
  const line = host.ropes.spawn({ preset: "zipline", from: at(0, 2.8, 0), to: at(0, 2.8, -40) });
  const parcel = host.carry.spawn({ shape: box(0.3), mass: 2, position: at(1, 0.15, 0) });
  game.run(1);
  // A hop that outlasts the round trip, so that a remote player is corrected once.
  host.pawns.push(pawn, at(0, 4, 0));
  game.run(1);
  owner.carry.grab(parcel);
  owner.ziplines.mount(line);
  game.run(1);

  const names = ["ziplines.dismounted", "carry.released", "ropes.cut"];
  return Object.assign(game, {
    owner,
    pawn,
    parcel,
    heard: game.rooms.map((room) => record(room, names)),
  });
}

testBothSides(
  "a character leaves a ride falling, and corrections count afresh from the mount",
  async (pick) => {
    using game = await ladenRide(pick);
    const { owner, pawn } = game, { corrections, correctionsSinceMount } = owner.pawns.stats();
    assert.deepEqual([corrections, correctionsSinceMount], [owner.isHost ? 0 : 1, 0]);

    const modes = game.rooms.map(() => new Set());
    owner.ziplines.dismount();
    game.run(
      2,
      () => game.rooms.forEach((room, index) => modes[index].add(room.pawns.view(pawn).mode)),
    );
    for (const seen of modes) {
      assert.deepEqual([...seen], ["zipline", "falling", "walking"]);
    }
  },
);

testBothSides("a teleport ends a ride, keeps what is held, and tears no rope", async (pick) => {
  using game = await ladenRide(pick);
  const { host, pawn, parcel } = game;
  const tail = host.ropes.spawn({
    from: { pawn, socket: "waist" },
    to: { free: at(0, 1, -5) },
    length: 4,
  });
  game.run(0.5);
  host.pawns.teleport(pawn, at(80, 0, 80));
  game.run(1);

  assert.deepEqual(game.heard, [["dismounted: teleported"], ["dismounted: teleported"]]);
  for (const room of game.rooms) {
    assert.equal(room.carry.heldBy(pawn), parcel);
    assertNear(room.bodies.pose(parcel).position, at(80, 1.08, 79.1), 0.02);
    assertNear(room.ropes.pointAt(tail, 4), at(80, 1, 80), 4.1);
  }
});

testBothSides("a new bridge ends a ride, and a new controller ends a hold", async (pick) => {
  using game = await ladenRide(pick);
  game.host.pawns.setBridge(game.pawn, "default");
  game.run(0.5);
  game.host.pawns.give(game.pawn, null);
  game.run(0.5);

  for (const heard of game.heard) {
    assert.deepEqual(heard, ["dismounted: bridge-lost", "released: owner-lost"]);
  }
});
