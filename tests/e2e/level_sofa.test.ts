// The playground's sofa, on the test network.

import assert from "node:assert/strict";
import { pose } from "../../common/mod.ts";
import { Errands } from "../../examples/playground/bot/errands.ts";
import { SOFA } from "../../examples/playground/level/sofa.ts";
import { face } from "../carry/loot.ts";
import { assertNear, at, record, testBothSides } from "../scene.ts";
import { playground } from "./level.ts";

testBothSides(
  "one player cannot lift the sofa, and with a bot carries it across the camp",
  async (side) => {
    using game = await playground();
    const { host } = game, player = side(game), bot = game.rooms.find((room) => room !== player);
    const sofaAt = () => host.bodies.pose(host.playground.station("sofa").bodies[0]).position;
    const [sofa] = host.playground.station("sofa").bodies, heard = record(host, ["carry.released"]);

    game.bring(player, at(-5.6, 0, 4.6));
    face(player, at(-6.9, 0.65, 4.5));
    await game.ask(player.carry.grab(sofa));
    face(player, at(-6.9, 1.6, 4.5));
    game.run(2);
    const isOnGround = () =>
      host.bodies.get(sofa).shape.children.some(({ shape, position }) => {
        const now = host.bodies.pose(sofa), centre = pose.toWorld(now, position);
        const lowered = { ...centre, y: centre.y - 0.1 };
        return host.physics.overlaps(shape, lowered, { rotation: now.rotation, bodies: false })
          .length > 0;
      });
    assert.ok(isOnGround() && sofaAt().y > 0.6);

    const errands = new Errands(bot),
      run = (seconds, also) => game.run(seconds, () => (errands.think(), also?.()));
    run(6);
    assert.equal(host.carry.holdersOf(sofa).length, 2);

    player.pawns.input({ move: { forward: -1 } });
    run(2.5, () => assert.ok(!isOnGround()));
    player.pawns.input({ move: { right: 1 } });
    run(0.8, () => assert.ok(!isOnGround()));
    player.pawns.input({ move: {} });
    run(1);
    assert.ok(sofaAt().x > SOFA.centre.x + 4 && sofaAt().y > 1, JSON.stringify(sofaAt()));
    assert.deepEqual(heard, []);

    player.carry.drop();
    run(2);
    assert.deepEqual(heard.slice(0, 2), ["released: dropped", "released: dropped"]);
    await game.ask(player.playground.reset());
    game.run(1);
    assertNear(sofaAt(), SOFA.centre, 0.02);
  },
);
