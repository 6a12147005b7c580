import assert from "node:assert/strict";
import { controller, pawns, swings } from "../../mod.ts";
import { assertNear, at, box } from "../scene.ts";
import { Dice } from "../soak/dice.ts";
import { along, arena, feet, SHAPES, sphere, testEachSide } from "./mass_scene.ts";

const locked = { position: ["z"] };

function tilted(dice, most) {
  const [x, y, z] = [most, 3, most].map((range) => dice.between(-range, range) / 2);
  const size = Math.hypot(x, y, z, 1);
  return { x: x / size, y: y / size, z: z / size, w: 1 / size };
}

function assertInPlane(game, z) {
  assert.equal(game.truth().position.z, z);
  for (const room of game.rooms) assert.equal(feet(room, game.pawn).z, z);
}

testEachSide("a locked axis holds through slopes, skew walls, pushes and blows", async (side) => {
  const level = (physics) => {
    const dice = new Dice(5);
    for (let x = -30; x <= 30; x += 3) {
      const shape = box(dice.between(1, 4), dice.between(0.3, 2), 4);
      physics.addStatic({ shape, position: at(x + 1.5, -0.2, 0.5), rotation: tilted(dice, 0.8) });
    }
  };
  using game = await arena(side, { features: [pawns()], level });
  const { host } = game,
    dice = new Dice(side),
    pawn = game.fresh({ position: at(0, 3, 0.5), locked });
  const capsule = { kind: "capsule", radius: 0.35, height: 1.8 };
  let least = 0, most = 0;

  game.run(40, () => {
    const { position } = game.truth(), any = (size) => dice.between(-size, size);
    if (dice.every(1.5)) {
      game.steer({ move: { forward: any(1), right: any(2) > position.x / 15 ? 1 : -1 } });
    }
    game.steer({ jump: dice.every(1) });
    if (dice.every(2)) host.pawns.push(pawn, at(any(4), 2, any(10)));
    if (dice.every(2)) {
      const from = at(any(1), 0.3, dice.pick([-1, 1]));
      host.bodies.spawn({
        shape: dice.pick(SHAPES)(0.5),
        mass: dice.scale(1, 300),
        position: along(along(position, at(0, 1, 0)), from, 1.2),
        velocity: along(at(), from, -10),
      });
    }

    assertInPlane(game, 0.5);
    const [overlap] = host.physics.overlaps(capsule, along(position, at(0, 0.9, 0)), {
      bodies: false,
    });
    assert.ok(!(overlap?.depth > 0.02), `${overlap?.depth} m into the level`);
    least = Math.min(least, position.x);
    most = Math.max(most, position.x);
  });

  assert.ok(most - least > 8 && game.heard[2].length > 5, `${most - least} m`);
  assert.equal(game.corrections() > 0, side === 1);
});

testEachSide(
  "it holds on a platform that turns and drifts, and a teleport moves it",
  async (side) => {
    using game = await arena(side, { features: [pawns()] });
    const { host } = game, pawn = game.fresh({ position: at(1, 0, 0), locked });
    const deck = host.bodies.spawn({
      shape: box(9, 0.4, 9),
      kinematic: true,
      position: at(0, 0.2, 0),
    });
    host.pawns.teleport(pawn, at(1, 0.5, 1));
    game.run(1);

    let time = 0;
    game.run(3, () => {
      time += 1 / 60;
      const rotation = { x: 0, y: Math.sin(time / 20), z: 0, w: Math.cos(time / 20) };
      host.bodies.move(deck, { position: at(2 * time, 0.2, time), rotation });
      assertInPlane(game, 1);
    });
    game.run(1);
    assertNear(game.truth().position, at(6.85, 0.4, 1), 0.1);
    assert.equal(game.corrections(), 0);
  },
);

testEachSide("it holds in a swing from an anchor off the plane", async (side) => {
  using game = await arena(side, { features: [swings()] });
  const { host } = game;

  for (const off of [0, 1, 3]) {
    const pawn = game.fresh({ locked }), reasons = [];
    const stop = host.swings.on("dismounted", ({ reason }) => reasons.push(reason));
    host.pawns.teleport(pawn, at(4, 5, 0));
    const rope = host.ropes.spawn({
      preset: "swing",
      from: at(0, 14, off),
      to: { free: at(4, 6, 0) },
    });
    host.swings.host.takeHold(pawn, rope);
    game.steer({ move: { forward: 1 } });

    let least = 0;
    game.run(8, () => {
      assertInPlane(game, 0);
      least = Math.min(least, game.truth().position.x);
      assert.ok(game.truth().position.y > 3);
    });
    stop();
    assert.deepEqual(reasons, []);
    assertNear(least, -3.7, 0.5);
  }
});

testEachSide("it holds for a drone, and for a game's own controller", async (side) => {
  const own = controller({
    name: "own",
    accepts: ({ kind }) => kind === "own",
    step: ({ position }) => ({ position: along(position, at(0.05, 0, 0.05)) }),
  });
  using game = await arena(side, { features: [own] });

  for (const spawn of [{ kind: "own" }, { shape: sphere(0.3) }]) {
    const pawn = game.fresh({ position: at(0, 1, 0), locked, ...spawn });
    game.host.pawns.push(pawn, at(3, 0, 3));
    game.run(1, () => assertInPlane(game, 0));
    assert.ok(game.truth().position.x > 2.5);
    assert.deepEqual(game.watcher.pawns.get(pawn).locked, locked);
  }
});

Deno.test("an axis that is none is refused by name", async () => {
  using game = await arena(0, { features: [pawns()] });
  const spawn = (locked) => () => game.host.pawns.spawn({ position: at(), locked });
  assert.throws(spawn({ position: ["w"] }), /locked\.position\[0\]/);
  assert.throws(spawn({ rotation: ["x"] }), /rotation/);
});
