import assert from "node:assert/strict";
import { hauling, ownerMovement, swings } from "../../../mod.ts";
import { assertNear, at, box, distance, FAR } from "../../scene.ts";
import { assertBelow, drawn } from "../rope_scene.ts";
import { forSeeds, G, hostOf, placeOf, rigScene, someBeam } from "./rig.ts";

/** A host and a far client with no pawns. The seed says whose player is tried. */
async function pawnScene(seed, pieces, more, preset = {}, options = {}) {
  const game = await rigScene(pieces, preset, { clients: 1, link: FAR, more, ...options });
  return Object.assign(game, { room: seed % 2 ? game.clients[0] : game.host });
}

const waistOf = (room, pawn) => room.pawns.socket(pawn, "waist");

/** Hangs a pawn from a swing rope of this length, 30 m up, and lets it go at an angle. */
function startSwing(game, x, length, angle) {
  const { pawns, ropes, swings } = game.host;
  const hand = at(x + length * Math.sin(angle), 30 - length * Math.cos(angle), 0);
  const rope = ropes.spawn({ preset: "swing", from: at(x, 30, 0), to: { free: hand } });
  const pawn = pawns.spawn({ player: game.room.player, position: at(hand.x, hand.y - 2, 0) });
  assert.equal(swings.host.takeHold(pawn, rope), undefined);
  return { pawn, rope };
}

Deno.test("a swing wraps any beam, regains its height, unwraps, and needs no correction", () =>
  forSeeds(12, async (dice) => {
    const length = dice.between(8, 14), beam = someBeam(dice, 30 - length * dice.between(0.3, 0.5));
    const presets = { swing: { drag: 0, hang: 2 } },
      x = beam.radius + 0.05,
      angle = dice.between(0.4, 0.8);
    using game = await pawnScene(dice.seed >> 1, [beam.piece], [swings({ presets })]);
    const { room } = game, { pawn, rope } = startSwing(game, x, length, angle);
    game.run(0.7);

    const { corrections } = room.pawns.stats();
    let wrapped = 0, back = 0, farthest = 0;
    game.run(2 * Math.PI * Math.sqrt(length / G), () => {
      const { hand } = room.swings.swingOf(pawn), height = hand.y - 30 + length;
      if (hand.x < 0) wrapped = Math.max(wrapped, height);
      else if (wrapped > 0) back = Math.max(back, height);
      farthest = Math.min(farthest, hand.x);

      // Every peer draws the rope by way of the beam.
      for (const peer of hand.x < -2.5 ? game.rooms : []) {
        const nearest = Math.min(
          ...drawn(peer, rope).map((point) => distance(point, at(0, beam.height, 0))),
        );
        assertBelow(nearest, beam.radius + 0.3);
      }
    });

    const dropped = length * (1 - Math.cos(angle));
    for (const height of [wrapped, back]) assertNear(height / dropped, 0.96, 0.06);
    assertBelow(-farthest, 0.9 * length * Math.sin(angle));
    assert.equal(room.pawns.stats().corrections, corrections);
  }));

Deno.test("a swing that does not wrap passes through the beam", async () => {
  const peg = { shape: box(0.2, 0.2, 9), position: at(0, 25, 0) };
  using game = await pawnScene(0, [peg], [
    swings({ presets: { swing: { drag: 0, hang: 2, wraps: false } } }),
  ]);
  const { pawn } = startSwing(game, 0.2, 10, 0.6);

  let farthest = 0;
  game.run(4, () => farthest = Math.min(farthest, game.room.swings.swingOf(pawn).hand.x));
  assertNear(farthest, 0.2 - 10 * Math.sin(0.6), 0.1);
});

Deno.test("a swing rope that is led up through a pulley swings from there", async () => {
  using game = await pawnScene(1, [], [swings({ presets: { swing: { drag: 0, hang: 2 } } })]);
  const { pawns, ropes } = game.host, pulley = at(0, 20, 0);
  const to = { free: at(6, 12, 0) };
  const rope = ropes.spawn({ preset: "swing", from: at(0, 1, -8), through: [pulley], to });
  const pawn = pawns.spawn({ player: game.room.player, position: at(6, 10, 0) });
  game.host.swings.host.takeHold(pawn, rope);
  game.run(1);

  let farthest = 0;
  game.run(4, () => {
    const { hand } = game.room.swings.swingOf(pawn);
    assertNear(distance(hand, pulley), 10, 0.05);
    farthest = Math.min(farthest, hand.x);
  });
  assertNear(farthest, -6, 0.1);
});

Deno.test("a wrapped swing goes on through a change of host", async () => {
  const peg = { shape: box(0.1, 0.1, 9), position: at(0, 25, 0) };
  using game = await pawnScene(1, [peg], [swings({ presets: { swing: { drag: 0, hang: 2 } } })]);
  const { pawn } = startSwing(game, 0.1, 10, 0.7);
  game.run(2.4);
  game.host.close();
  game.run(5);

  let farthest = 0;
  game.run(7, () => farthest = Math.min(farthest, hostOf(game).swings.swingOf(pawn).hand.x));
  assertNear(farthest, -4.2, 0.25);
});

Deno.test("a grapple's line winds round a pillar, be it level or body", () =>
  forSeeds(4, async ({ seed, between }) => {
    const radius = between(0.3, 0.6),
      pillar = { shape: { kind: "cylinder", radius, height: 8 }, position: at(0, 4, 0) };
    const wall = { shape: box(4, 8, 1), position: at(1.5, 4, -5) }, isBody = seed > 2;
    using game = await pawnScene(seed, isBody ? [wall] : [wall, pillar], [swings()], {}, {
      presets: { grapple: { collidesWithBodies: true } },
    });
    const { room, host } = game;
    if (isBody) host.bodies.spawn({ ...pillar, kinematic: true });
    const pawn = host.pawns.spawn({ player: room.player, position: at(1.5, 0, 3) });
    room.pawns.input({ look: { yaw: 0, pitch: 0 } });
    game.run(1);
    room.swings.grapple();
    game.run(1);

    // It walks round the pillar for as long as its 7.5 m of line let it.
    let turned = 0, last = Math.atan2(3, 1.5);
    game.run(15, () => {
      const { x, z } = room.pawns.view(pawn).position, angle = Math.atan2(z, x);
      turned += Math.asin(Math.sin(angle - last));
      last = angle;
      const wanted = angle + Math.PI / 2 + Math.min(1, Math.hypot(x, z) - 1.2);
      room.pawns.input({ move: { forward: 1 }, look: { yaw: -wanted - Math.PI / 2, pitch: 0 } });
    });
    assert.ok(turned > 1 && turned < 3.5 / radius + 1, `it went ${turned} rad round`);
  }));

Deno.test("a roped player swings as a pendulum does", () =>
  forSeeds(4, async ({ seed, between }) => {
    using game = await pawnScene(seed, [], [hauling()]);
    const { pawns, ropes } = game.host, length = between(3, 15), angle = between(0.3, 0.8);
    const position = at(length * Math.sin(angle), 30 - length * Math.cos(angle), 0);
    const pawn = pawns.spawn({ player: game.room.player, position });
    const rope = ropes.spawn({ from: at(0, 30, 0), to: { pawn } }), radius = ropes.get(rope).length;
    const period = 2 * Math.PI * Math.sqrt(radius / G),
      peak = (side) => {
        let most = 0;
        game.run(period, () => most = Math.max(most, side * waistOf(game.room, pawn).x));
        return most;
      };

    game.run(0.5);
    const first = peak(-1);
    assert.ok(first > 0.8 * position.x);
    assertNear(peak(-1) / first, Math.exp(-0.05 * period / 2), 0.05);
  }));

Deno.test("a player who has swung in under a platform of any thickness climbs up over its edge", () =>
  forSeeds(8, async ({ seed, spread, between }) => {
    const thickness = spread(0.02, 1);
    const slab = { shape: box(20, thickness, 20), position: at(-10, 10 - thickness / 2, 0) };
    using game = await pawnScene(seed, [slab], [hauling()]);
    const { room, host } = game,
      pawn = host.pawns.spawn({ player: room.player, position: at(-1, 10, 0) });
    host.ropes.spawn({ from: at(-3, 10.9, 0), to: { pawn }, length: 7 });
    game.run(1);
    room.pawns.input({ move: { right: 1 } });
    game.run(0.5);
    room.pawns.input({ move: { right: 0 } });
    game.run(between(1.5, 5));

    room.hauling.input({ pull: 1 });
    game.run(12);
    assertNear(host.pawns.view(pawn).position, at(-1.5, 10, 0), 1.6);
  }));

Deno.test("a roped player is towed at any speed", () =>
  forSeeds(4, async ({ seed, spread }) => {
    const road = { shape: box(4000, 1, 20), position: at(0, -0.5, 0) }, speed = spread(10, 80);
    using game = await pawnScene(seed, [road], [hauling()], {}, { floor: false });
    const { pawns, ropes } = game.host,
      pawn = pawns.spawn({ player: game.room.player, position: at() });
    const rope = ropes.spawn({ from: { moving: at(4, 1, 0) }, to: { pawn }, length: 5 });
    game.run(1);

    let x = 4, pace = 0;
    game.run(10, () =>
      ropes.moveAnchor(
        rope,
        "from",
        at(x += (pace = Math.min(speed, pace + speed / 240)) / 60, 1, 0),
      ));
    const points = drawn(game.room, rope);
    assertNear(distance(points[0], points.at(-1)), 5, 0.2 + speed / 30);
  }));

Deno.test("a pawn that its owner moves hangs and swings on its rope", () =>
  forSeeds(4, async ({ seed, between }) => {
    using game = await pawnScene(seed, [], [
      ownerMovement({ name: "hero", maxSpeed: 7 }),
      hauling(),
    ]);
    const { pawns, ropes } = game.host, { room } = game;
    let position = at(between(1, 4), 25, 0), velocity = at(), farthest = 0, time = 0;
    const pawn = pawns.spawn({ player: room.player, position });
    ropes.spawn({ from: at(0, 31, 0), to: { pawn }, length: 7 });
    const add = (a, b, scale = 1) => at(a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale);

    game.run(10, () => {
      velocity = add(velocity, at(0, -G / 60, 0));
      position = add(position, velocity, 1 / 60);
      const order = room.hero.report({ position, velocity });
      if (order?.place) ({ position, velocity } = order.place);
      if (order) velocity = add(velocity, order.push);
      if ((time += 1 / 60) < 2) return;
      assertNear(distance(position, at(0, 30, 0)), 7, 0.2);
      farthest = Math.min(farthest, position.x);
    });
    assertBelow(farthest, -0.6);
    assert.deepEqual(game.warnings, []);
  }));

Deno.test("a player lifts with a tackle what it cannot lift over one pulley", () =>
  forSeeds(2, async ({ seed }) => {
    for (const parts of [1, 4]) {
      using game = await pawnScene(seed, [], [hauling()]);
      const { bodies, pawns, ropes } = game.host;
      const block = bodies.spawn({ shape: box(0.8), mass: 200, position: at(0, 0.4, 0) });
      const pawn = pawns.spawn({ player: game.room.player, position: at(6, 0, 0) });
      const [from, ...through] = Array.from({ length: parts + 1 }, (_, index) => {
        const x = 0.1 * (index - parts / 2);
        return (parts - index) % 2 ? { body: block, point: at(x, 0.4, 0) } : at(x, 5, 0);
      });
      const rope = ropes.spawn({ from, through, to: { free: at(5.8, 1, 0) } });
      assert.equal(game.host.hauling.host.take(pawn, rope), undefined);
      game.run(1);

      game.room.hauling.input({ pull: 1 });
      game.run(4);
      game.room.hauling.input({ pull: 0 });
      game.run(2);
      assertNear(placeOf(game.host, block).y - 0.4, parts === 1 ? 0 : 4 * 1.5 / parts, 0.2);
    }
  }));
