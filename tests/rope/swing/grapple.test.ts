import assert from "node:assert/strict";
import { defineFeature, field, swings } from "../../../mod.ts";
import { assertNear, at, box, distance, FAR, record, testBothSides } from "../../scene.ts";
import {
  EAST,
  ledge,
  lineLength,
  migrate,
  outcome,
  roof,
  SWING_EVENTS,
  swingScene,
  viewOf,
} from "./scene.ts";

const grappleScene = (options) => swingScene({ rope: null, ...options });

function fire(room, pitch = Math.PI / 4) {
  room.pawns.input({ look: { yaw: EAST, pitch } });
  return room.swings.grapple();
}

testBothSides("a grapple bites along the view, and its owner has a line at once", async (side) => {
  using game = await grappleScene({ link: FAR, clients: 2 });
  const owner = side(game), pawn = owner.pawns.own, { pendingLines } = owner.swings;
  const heard = game.rooms.map((room) => record(room, SWING_EVENTS));

  fire(owner);
  for (let frame = 0; frame < 40; frame++) {
    game.run(1 / 60);
    assert.equal([...pendingLines.ids(), ...owner.ropes.ids()].length, 1);
    assertNear(owner.swings.swingOf(pawn).anchor, at(6.73, 20.02, 0), 0.02);
  }

  for (const room of game.rooms) {
    const { kind, rope, hand } = room.swings.swingOf(pawn);
    const points = new Float32Array(800), count = room.ropes.points(rope, points);
    assert.deepEqual([kind, viewOf(room, pawn).mode], ["grapple", "grapple"]);
    assertNear(at(...points.subarray(3 * count - 3)), hand, 0.02);
  }

  owner.swings.letGo();
  game.run(1);
  for (const events of heard) assert.deepEqual(events, ["mounted", "dismounted: requested"]);
  for (const room of game.rooms) assert.deepEqual([...room.ropes.ids()], []);
});

for (const bridge of ["character", "default", "own"]) {
  testBothSides(`the ${bridge} bridge reels in and out between the limits`, async (side) => {
    const options = { presets: { grapple: { minLength: 3, range: 15, drag: 1 } } };
    using game = await grappleScene({ options, bridge, link: FAR });
    const owner = side(game);

    fire(owner);
    owner.swings.input({ reel: 1 });
    game.run(3);
    assertNear(lineLength(owner), 3, 0.02);
    owner.swings.input({ reel: -1 });
    game.run(5);
    assertNear(lineLength(owner), 15, 0.02);

    const { rope } = game.host.swings.swingOf(owner.pawns.own);
    assertNear(game.host.ropes.get(rope).length, 15, 0.21);
    assert.equal(owner.pawns.stats().corrections, 0);
  });
}

Deno.test("reeling stops when its input goes stale", async () => {
  using game = await grappleScene({ options: { presets: { grapple: { reelSpeed: 2 } } } });
  const [owner] = game.clients, pawn = owner.pawns.own;
  fire(owner);
  owner.swings.input({ reel: 1 });
  game.run(1);

  game.peerOf(owner).stall(3);
  game.run(2.8);
  assertNear(lineLength(game.host, pawn), 9.65, 0.2);
});

testBothSides("each refusal of a grapple has its reason", async (side) => {
  using game = await grappleScene({
    options: { presets: { grapple: { bites: 1 } } },
    level: (physics) => [ledge(physics), roof(physics, 2)],
  });
  const owner = side(game);

  assert.equal(await outcome(game, fire(owner, 0)), "out-of-reach");
  assert.equal(await outcome(game, fire(owner)), "invalid-anchor");
  assert.equal(await outcome(game, owner.swings.grapple("swing")), "wrong-preset");
  assert.equal(await outcome(game, owner.swings.grapple("constructor")), "wrong-preset");
  assert.equal(await outcome(game, owner.swings.grapple(7)), "malformed");
  assert.throws(() => game.host.swings.host.grapple(owner.pawns.own, { range: NaN }), /range/);
  assert.throws(() => game.host.swings.host.grapple(9999), { code: "stale-id" });
  assert.deepEqual([...game.host.ropes.ids()], []);

  assert.equal(await outcome(game, fire(owner, -1)), "accepted");
  assert.equal(await outcome(game, fire(owner, -1)), "already-riding");
});

testBothSides("a game says who may grapple, and a tool fires from its own step", async (side) => {
  const gun = defineFeature({
    name: "gun",
    version: 1,
    needs: [swings()],
    setup(net, { pawns, swings }) {
      const input = net.input("gun", { trigger: field.button() });
      pawns.seam.part("gun", field.boolean(), {
        step(step) {
          if (step.input(input).trigger === "pressed") swings.seam.fire(step, { reelSpeed: 1 });
        },
      });
      return input;
    },
  });
  const mayGrapple = (pawn) => pawn.info.kind === "climber";
  using game = await grappleScene({ link: FAR, features: [swings({ mayGrapple }), gun] });
  const owner = side(game), heard = record(owner, SWING_EVENTS);

  assert.equal(await outcome(game, fire(owner)), "not-usable");
  owner.gun.set({ trigger: true });
  owner.swings.input({ reel: 1 });
  game.run(2);

  assert.deepEqual(heard, ["mounted"]);
  assertNear(lineLength(owner), 9.65, 0.1);
  assert.equal(owner.pawns.stats().corrections, 0);
});

testBothSides(
  "a light body is pulled to the pawn, and a heavy one pulls the pawn",
  async (side) => {
    for (const [mass, kind] of [[10, "tow"], [2000, "grapple"]]) {
      using game = await grappleScene({ link: FAR, feet: at(0, 0, 0) });
      const owner = side(game), { bodies } = game.host, heard = record(owner, SWING_EVENTS);
      const crate = bodies.spawn({ shape: box(1), position: at(12, 0.5, 0), mass });
      game.run(1);

      fire(owner, -0.09);
      owner.swings.input({ reel: 1 });
      game.run(4);

      const { position } = viewOf(owner), swing = owner.swings.swingOf(owner.pawns.own);
      assert.deepEqual([swing.kind, swing.body], [kind, crate]);
      assert.ok(distance(bodies.pose(crate).position, position) < 2.2);
      assertNear(kind === "tow" ? position.x : bodies.pose(crate).position.x - 12, 0, 0.1);

      bodies.remove(crate);
      game.run(3);
      assert.deepEqual(heard, ["mounted", "dismounted: anchor-lost"]);
      assert.deepEqual([...owner.ropes.ids()], []);
    }
  },
);

testBothSides("a pawn cannot tow the body that it stands on", async (side) => {
  using game = await grappleScene({ feet: at(9, 0, 9) });
  const owner = side(game), { bodies, pawns } = game.host;
  const pallet = bodies.spawn({ shape: box(2, 0.4, 2), position: at(0, 0.2, 0), mass: 30 });
  pawns.teleport(owner.pawns.own, at(0, 0.45, 0));
  game.run(1);

  assert.equal(await outcome(game, fire(owner, -1.5)), "accepted");
  game.run(2);
  assertNear(bodies.pose(pallet).position, at(0, 0.2, 0), 0.05);
});

testBothSides("a hook in a moving body bites where its player saw it", async (side) => {
  using game = await grappleScene({ link: FAR, level: ledge });
  const owner = side(game), { bodies } = game.host, heard = record(owner, SWING_EVENTS);
  const drone = bodies.spawn({ shape: box(0.6), position: at(6.68, 20, -6), kinematic: true });
  let z = -6, ticket;

  game.run(4, () => {
    bodies.move(drone, { position: at(6.68, 20, z += 4 / 60) });
    if (!ticket && owner.bodies.pose(drone)?.position.z > -0.1) ticket = fire(owner);
  });

  assert.equal(await outcome(game, ticket), "accepted");
  assert.deepEqual(heard, ["mounted"]);
  assert.ok(viewOf(owner).position.z > 4);
});

testBothSides("cutting a grapple's line drops the pawn, and leaves no rope", async (side) => {
  using game = await grappleScene({ link: FAR });
  const owner = side(game), heard = record(owner, SWING_EVENTS);
  fire(owner);
  game.run(1);

  game.host.ropes.host.cut(game.host.swings.swingOf(owner.pawns.own).rope, { at: 0.5 });
  game.run(3);
  assert.deepEqual(heard, ["mounted", "dismounted: rope-cut"]);
  assert.deepEqual([...owner.ropes.ids()], []);
});

Deno.test("a grapple into the level needs no correction in 17 seeds", async () => {
  for (let seed = 1; seed <= 17; seed++) {
    using game = await grappleScene({ link: FAR, seed });
    const [owner] = game.clients, heard = record(game.host, SWING_EVENTS);
    owner.pawns.input({ move: { forward: 1 } });

    for (const pitch of [0.7 + seed / 40, 1.1]) {
      fire(owner, pitch);
      game.run(2.5, (now) => owner.swings.input({ reel: 0.4 + Math.sin(now / 300) }));
      owner.swings.letGo();
    }
    game.run(2);

    assert.equal(heard.length, 4);
    assert.equal(owner.pawns.stats().corrections, 0, `seed ${seed}`);
  }
});

Deno.test("a late joiner and a new host both get a grapple right", async () => {
  using game = await grappleScene({ link: FAR, clients: 2 });
  const owner = game.clients[1], pawn = owner.pawns.own;
  fire(owner);
  owner.swings.input({ reel: 1 });
  game.run(0.5);
  owner.swings.input({ reel: 0 });

  const late = await game.join(), heard = record(late, SWING_EVENTS);
  game.run(1);
  const { rope } = game.host.swings.swingOf(pawn), length = lineLength(owner);
  assert.equal(late.swings.swingOf(pawn).rope, rope);

  const heir = migrate(game);
  game.run(1);
  assertNear(lineLength(heir, pawn), length, 0.03);

  owner.swings.letGo();
  game.run(1);
  assert.deepEqual(heard, ["mounted", "dismounted: requested"]);
  assert.equal(late.ropes.get(rope), undefined);
});
