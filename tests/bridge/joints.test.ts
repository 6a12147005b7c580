// Pawns on and against jointed bodies.

import assert from "node:assert/strict";
import { contacts, joints, pawns, ropes } from "../../mod.ts";
import { assertNear, at, box } from "../scene.ts";
import { Dice } from "../soak/dice.ts";
import { arena, feet, testEachSide } from "./mass_scene.ts";

testEachSide("a pawn walks out on a drawbridge and back, with no correction", async (side) => {
  using game = await arena(side, {
    features: [ropes(), joints()],
    level: (physics) => physics.addStatic({ shape: box(8, 3, 8), position: at(0, 1.5, 4) }),
  });
  const { host } = game, dice = new Dice(side);

  for (let trial = 0; trial < 6; trial++) {
    const pawn = game.fresh({ position: at(dice.between(-0.7, 0.7), 3, 1.5) });
    const mass = dice.scale(30, 600), length = dice.between(5, 8);
    const body = host.bodies.spawn({
      shape: box(2.5, 0.2, length),
      mass,
      position: at(0, 2.9, -0.15 - length / 2),
    });
    const joint = host.joints.spawn({ kind: "hinge", body, point: at(0, 2.9, -0.15), axis: at(1) });
    const to = { body, point: at(1.25, 0.1, -length / 2) }, whole = Math.hypot(5, length + 0.15);
    const rope = host.ropes.spawn({ from: at(1.25, 8, 0), to, length: whole });
    game.run(2);

    let furthest = 0;
    const watch = () => {
      furthest = Math.min(furthest, game.truth().position.z);
      for (const room of game.rooms) {
        const { y, z } = feet(room, pawn), angle = room.joints.angle(joint);
        if (z < -0.5) {
          assertNear(y, 2.9 + (-z - 0.15) * Math.tan(angle) + 0.1 / Math.cos(angle), 0.07);
        }
      }
    };
    game.steer({ move: { forward: 1 } });
    game.run(length / 4.5, watch);
    game.steer({ move: {} });

    // The winch raises it with the pawn aboard.
    if (trial % 2) host.ropes.setLength(rope, whole - 1);
    game.run(2, watch);
    assert.ok(trial % 2 ? game.truth().position.y > 3.5 : game.truth().position.y > 2.8);
    game.steer({ move: { forward: -1 } });
    game.run(length / 4.5 + 0.3, watch);

    assert.ok(furthest < 2 - length && game.truth().position.z > 1);
    assert.equal(game.corrections(), 0, `${mass} kg, ${length} m`);
    assert.deepEqual(game.heard.flat(), []);
  }
});

testEachSide("a pawn pushes a hinged door open, and goes through", async (side) => {
  using game = await arena(side, {
    features: [pawns(), joints(), contacts()],
    level(physics) {
      for (const x of [-3.7, 3.7]) {
        physics.addStatic({ shape: box(6, 3, 0.1), position: at(x, 1.5) });
      }
    },
  });
  const { host } = game, dice = new Dice(10 + side);

  for (let trial = 0; trial < 12; trial++) {
    game.fresh({ position: at(dice.between(0, 0.3), 0, 2) });
    const mass = dice.scale(5, 200);
    const body = host.bodies.spawn({ shape: box(1.2, 2.2, 0.06), mass, position: at(0, 1.15) });
    const joint = host.joints.spawn({
      kind: "hinge",
      body,
      point: at(-0.6, 1.15),
      axis: at(0, 1),
      limits: { min: -1.7, max: 1.7 },
      spring: trial % 2 ? { stiffness: 20, damping: 10 } : null,
    });
    game.run(0.5);

    let widest = 0, fastest = 0;
    game.steer({ move: { forward: 1 } });
    game.run(3, () => {
      widest = Math.max(widest, game.watcher.joints.angle(joint));
      fastest = Math.max(fastest, Math.abs(host.bodies.motion(body).angular.y));
    });

    const what = `${mass} kg opened to ${widest} at ${fastest} rad/s`;
    assert.ok(widest > 0.8 && widest < 1.75 && fastest < 10, what);
    assert.ok(game.truth().position.z < -3, what);
    assert.equal(game.corrections(), 0, what);
  }
});
