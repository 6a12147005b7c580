import assert from "node:assert/strict";
import { assertNear, at, box, distance, FAR } from "../../scene.ts";
import { assertBelow, assertSameEverywhere, drawn, ropeBytes } from "../rope_scene.ts";
import { forSeeds, G, hostOf, IDEAL, placeOf, rigScene, someBeam, winch } from "./rig.ts";

const SEGMENTS = [undefined, 1, 2, 5, 16, 64, 256];

/** A crate that hangs a metre up, from a rope that runs over a beam to the ground. */
function hang(game, beam, dice, more = {}) {
  const { bodies, ropes } = game.host, mass = dice.spread(20, 1000);
  const crate = bodies.spawn({ shape: box(0.4), mass, position: at(beam.radius, 1, 0) });
  const to = { body: crate, point: at(0, 0.2, 0) }, from = at(-dice.between(1, 8), 0.5, 0);
  const rope = ropes.spawn({ from, to, via: beam.over, segments: dice.pick(SEGMENTS), ...more });

  // It is laid a little clear of the beam, so it has slack to take up.
  ropes.setLength(rope, ropes.seam.tautPath(rope).length);
  game.run(1);
  return { crate, rope, mass };
}

Deno.test("a winch lifts by what it takes in, over any beam, and pulls no more than twice the weight", () =>
  forSeeds(12, async (dice) => {
    const beam = someBeam(dice);
    using game = await rigScene([beam.piece], { massPerMetre: 0.005 });
    const { host } = game, { crate, rope, mass } = hang(game, beam, dice);
    const start = placeOf(host, crate).y, metres = dice.between(0.3, 0.6) * (beam.height - 1.5);

    winch(game, rope, metres, dice.spread(0.3, 3), (time) => {
      if (time >= 0.5) assertBelow(host.ropes.tension(rope), 2 * mass * G);
    });
    game.run(2);
    assertNear(placeOf(host, crate).y - start, metres, 0.02 * metres);
    assertNear(host.ropes.tension(rope), mass * G, 0.03 * mass * G);

    winch(game, rope, -metres, 2);
    game.run(2);
    assertNear(placeOf(host, crate).y, start, 0.02);
  }));

Deno.test("a winch picks a load up from the ground, and changes its pace, without a jerk", () =>
  forSeeds(6, async (dice) => {
    const ball = { shape: { kind: "sphere", radius: 0.4 }, position: at(0, 12, 0) };
    const beam = dice.seed % 3
      ? someBeam(dice, 12)
      : { piece: ball, radius: 0.4, over: [at(0, 12.5, 0)] };
    using game = await rigScene([beam.piece], { massPerMetre: 0.005 });
    const { host } = game, { crate, rope, mass } = hang(game, beam, dice);
    winch(game, rope, -1.5, 1);
    game.run(2);

    const check = () => assertBelow(host.ropes.tension(rope), 2 * mass * G);
    winch(game, rope, 1.5, dice.between(0.3, 1), check);
    winch(game, rope, 3, dice.between(1, 2), check);
    game.run(2);
    host.ropes.setLength(rope, host.ropes.get(rope).length - 3);
    game.run(4, check);
    assertNear(placeOf(host, crate).y, 7, 0.1);
  }));

Deno.test("however hard it is winched, a rope stays finite and over its beam", () =>
  forSeeds(12, async (dice) => {
    const beam = someBeam(dice);
    const preset = dice.pick([{}, { extends: "rubber" }, { extends: "cable" }, {
      massPerMetre: 20,
    }]);
    using game = await rigScene([beam.piece], preset);
    const { ropes } = game.host, segments = dice.pick(SEGMENTS.slice(3));
    const rope = ropes.spawn({ from: at(-2, 1, 0), to: at(1, 1, 1), via: beam.over, segments });
    const { length } = ropes.get(rope);

    winch(game, rope, 0.9 * length, dice.spread(2, 100));
    game.run(1);
    const highest = Math.max(...drawn(game.host, rope).map(({ y }) => y));
    assertNear(highest, beam.height + beam.radius, beam.radius + 0.05);
    assertNear(ropes.seam.tautPath(rope).length, length, 0.3 + 2 * beam.radius);
  }));

Deno.test("a load that is let down onto the ground is lifted over its beam again", () =>
  forSeeds(8, async (dice) => {
    const beam = someBeam(dice);
    using game = await rigScene([beam.piece], {});
    const { crate, rope } = hang(game, beam, dice), slack = dice.between(1.5, 6);

    winch(game, rope, -slack, 2);
    game.run(4);
    winch(game, rope, slack, 1.5);
    game.run(3);
    assertNear(placeOf(game.host, crate).y, 1, 0.08);
  }));

Deno.test("a load that is lighter than its rope gains no height from it", () =>
  forSeeds(10, async (dice) => {
    const beam = someBeam(dice);
    using game = await rigScene([beam.piece], { extends: dice.pick(["rope", "cable"]) });
    const { bodies, ropes } = game.host, position = at(beam.radius + 0.02, 1.5, 0);
    const load = bodies.spawn({ shape: box(0.4), mass: dice.spread(1, 3), position });
    const to = { body: load, point: at(0, 0.2, 0) };
    ropes.spawn({ from: at(-dice.between(1, 8), 1, 0), via: beam.over, to });
    game.run(15, () => assertBelow(placeOf(game.host, load).y, 1.55));
  }));

Deno.test("a bend slides along its beam to where the rope is shortest", () =>
  forSeeds(6, async (dice) => {
    const beam = someBeam(dice, 8), z = dice.between(-4, 4);
    using game = await rigScene([beam.piece], { massPerMetre: 0.005, damping: 5 });
    const { host } = game,
      { crate, rope } = hang(game, beam, dice, { from: { moving: at(-3, 0.5, 0) } });

    let tick = 0;
    game.run(
      20,
      () => host.ropes.moveAnchor(rope, "from", at(-3, 0.5, z * Math.min(1, ++tick / 120))),
    );
    assertNear(placeOf(host, crate).z, z, 0.15);
    assertNear(placeOf(host, crate).y, 1, 0.02);
  }));

Deno.test("a tackle of n parts divides force and travel by n", () =>
  forSeeds(6, async ({ seed, spread, pick }) => {
    using game = await rigScene([]);
    const { bodies, ropes } = game.host,
      parts = 1 + seed % 6,
      mass = spread(50, 1000),
      top = spread(6, 40);
    const block = bodies.spawn({ shape: box(0.6), mass, position: at(0, 1, 0) });

    // Turn about, from the standing end to the last fixed pulley.
    const [from, ...through] = Array.from({ length: parts + 1 }, (_, index) => {
      const x = 0.04 * (index - parts / 2);
      return (parts - index) % 2 ? { body: block, point: at(x, 0.3, 0) } : at(x, top, 0);
    });
    const rope = ropes.spawn({ from, through, to: at(5, 0.5, 0), segments: pick(SEGMENTS) });
    game.run(2);

    const start = placeOf(game.host, block).y;
    winch(game, rope, 3, 1.5);
    game.run(3);
    assertNear(placeOf(game.host, block).y - start, 3 / parts, 0.03 * 3 / parts);
    assertNear(ropes.tension(rope), mass * G / parts, 0.03 * mass * G / parts);
  }));

Deno.test("a capstan holds e^(μθ) times what pulls on its other side, and no more", () =>
  forSeeds(6, async (dice) => {
    const beam = someBeam(dice, 20), { radius } = beam, turns = dice.pick([0, 1]);
    const wrapFriction = dice.between(0.1, 0.5),
      ratio = Math.exp(wrapFriction * Math.PI * (1 + 2 * turns));
    const clear = radius + 0.03,
      via = Array.from(
        { length: 2 + 4 * turns },
        (_, corner) =>
          at([-clear, clear, clear, -clear][corner % 4], 20 + (corner % 4 < 2 ? clear : -clear), 0),
      );

    for (const share of [0.9, 1.1]) {
      using game = await rigScene([beam.piece], { ...IDEAL, wrapFriction });
      const { bodies, ropes } = game.host;
      const [light, heavy] = [[-1, 8], [1, 8 * ratio * share]].map(([side, mass]) =>
        bodies.spawn({ shape: box(0.2), mass, mask: 0, position: at(side * radius * 0.8, 14, 0) })
      );
      const rope = ropes.spawn({ from: { body: light }, to: { body: heavy }, via });
      ropes.setLength(rope, ropes.seam.tautPath(rope).length);
      game.run(1.5);

      const before = placeOf(game.host, heavy).y;
      game.run(1);
      const sank = before - placeOf(game.host, heavy).y;
      assert.ok(share < 1 ? sank < 0.01 : sank > 0.2, `at ${share} of the limit it sank ${sank} m`);
    }
  }));

Deno.test("a pendulum that meets a peg regains its height, and unwraps again", () =>
  forSeeds(12, async (dice) => {
    const length = dice.between(4, 12), beam = someBeam(dice, 30 - length * dice.between(0.3, 0.5));
    using game = await rigScene([beam.piece]);
    const { bodies, ropes } = game.host,
      angle = dice.between(0.4, 0.9),
      pivot = at(beam.radius + 0.02, 30, 0);
    const position = at(pivot.x + length * Math.sin(angle), 30 - length * Math.cos(angle), 0);
    const bob = bodies.spawn({ shape: box(0.2), mass: dice.spread(5, 1000), position });
    const rope = ropes.spawn({ from: pivot, to: { body: bob }, segments: dice.pick(SEGMENTS) });

    let wrapped = 0, back = 0;
    game.run(2 * Math.PI * Math.sqrt(length / G), () => {
      const { x, y } = placeOf(game.host, bob), height = y - 30 + length;
      if (x < 0 && ropes.seam.tautPath(rope).vias) wrapped = Math.max(wrapped, height);
      if (x > 1 && wrapped > 0 && !ropes.seam.tautPath(rope).vias) back = Math.max(back, height);
    });
    const dropped = length * (1 - Math.cos(angle));
    for (const height of [wrapped, back]) assertNear(height / dropped, 0.97, 0.04);
  }));

Deno.test("a load's speed against its rope's other end decays by the preset, and a thrown pair flies freely", async () => {
  using game = await rigScene([], { massPerMetre: 0.005, damping: 2, drag: 0.5 }, { floor: false });
  const { bodies, ropes } = game.host;
  const pair = [-1, 1].map((side) =>
    bodies.spawn({
      shape: box(0.2),
      mass: 50,
      position: at(side, 100, 0),
      velocity: at(20, 0, 5 * side),
    })
  );
  ropes.spawn({ from: { body: pair[0] }, to: { body: pair[1] } });
  game.run(2);

  const [a, b] = pair.map((body) => bodies.motion(body).linear);
  assertNear(at((a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2), at(20, -2 * G, 0), 0.2);
  assertNear(distance(a, b), 10 * Math.exp(-0.5 * 2), 0.15);
});

Deno.test("a hoist survives a late join, a reconnection and a change of host from far away, and sleeps", () =>
  forSeeds(4, async (dice) => {
    const beam = someBeam(dice), far = { shape: box(10, 1, 10), position: at(900, -0.5, 0) };
    using game = await rigScene([beam.piece, far], {}, { link: FAR, spawn: () => at(900, 0, 0) });
    const { crate, rope } = hang(game, beam, dice, { segments: undefined });
    game.host.bodies.applyImpulse(crate, at(10, 0, 10));

    const [heir, other] = [await game.join(), await game.join()];
    game.run(1);
    game.peerOf(heir).disconnect();
    game.run(2);
    game.peerOf(heir).reconnect();
    game.run(3);
    game.host.close();
    game.run(6);

    const host = hostOf(game), before = placeOf(host, crate).y;
    assertNear(before, 1, 0.1);
    winch(game, rope, 1, 1, undefined, host);
    game.run(40);
    assertNear(placeOf(host, crate).y, 2, 0.06);

    const client = host === heir ? other : heir, bytes = ropeBytes(client);
    game.run(3);
    assert.equal(ropeBytes(client), bytes);
    assert.deepEqual([host, client].map((room) => room.ropes.isResting(rope)), [true, true]);
    assertSameEverywhere([host, client], rope);
  }));

Deno.test("a load falls when its beam is taken away", async () => {
  let physics, beam;
  const level = (world) =>
    beam = (physics = world).addStatic({ shape: box(0.2, 0.2, 9), position: at(0, 9, 0) });
  using game = await rigScene([], {}, { level });
  const { bodies, ropes } = game.host,
    crate = bodies.spawn({ shape: box(0.4), position: at(0.1, 5, 0) });
  ropes.spawn({ from: at(-3, 1, 0), to: { body: crate }, via: [at(0, 9.12, 0)] });
  game.run(8);
  assertNear(placeOf(game.host, crate).y, 5, 0.15);

  physics.removeStatic(beam);
  game.run(3);
  assertNear(placeOf(game.host, crate).y, 0.2, 0.1);
});
