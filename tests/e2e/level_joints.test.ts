// The playground's drawbridge, door and ragdoll, on the test network.

import assert from "node:assert/strict";
import { DRAWBRIDGE } from "../../examples/playground/level/structures.ts";
import { assertBelow, widestGap } from "../joints/rig.ts";
import { assertNear, at } from "../scene.ts";
import { awakeIn, EAST, placeOf, playground, WEST } from "./level.ts";

const angleOf = ({ joints, playground }, name) =>
  joints.angle(joints.of(playground.station(name).bodies[0])[0]);

async function wind(game, room, seconds) {
  const { interactables } = room;
  const windlass = [...interactables.ids()].find((id) => interactables.get(id).kind === "windlass");
  game.bring(room, at(15, 0, 4.4), EAST);
  await game.ask(interactables.use(windlass));
  game.run(seconds);
  interactables.release();
}

function assertFallsAsleep(game, seconds) {
  for (let second = 0; second < seconds && awakeIn(game.host).length > 0; second++) game.run(1);
  assert.deepEqual(awakeIn(game.host), []);
}

Deno.test("a player winds the drawbridge down, crosses it and the door, and winds it up again", async () => {
  using game = await playground();
  const [player] = game.clients;
  assertNear(angleOf(player, "drawbridge"), 0, 0.01);

  await wind(game, player, 2);
  assertNear(angleOf(player, "drawbridge"), -DRAWBRIDGE.raised / 2, 0.12);
  game.run(3);
  assertNear(angleOf(player, "drawbridge"), 0, 0.02);

  await wind(game, player, 5);
  assertNear(angleOf(player, "drawbridge"), -DRAWBRIDGE.raised, 0.005);
  for (const [yaw, start, sign] of [[EAST, at(16, 0, 3), 1], [WEST, at(29, 0, 3), -1]]) {
    game.bring(player, start, yaw);
    let widest = 0, lowest = 0;
    player.pawns.input({ move: { forward: 1 } });
    for (let frame = 0; frame < 400 && sign * (placeOf(player).x - start.x) < 12.5; frame++) {
      game.run(1 / 60);
      widest = Math.max(widest, sign * angleOf(player, "door"));
      lowest = Math.min(lowest, placeOf(player).y);
    }
    player.pawns.input({ move: {} });
    assertNear(placeOf(player).x, start.x + 12.5 * sign, 0.2);
    assert.ok(
      widest > 0.8 && lowest > -0.03,
      `the door opened ${widest}; the player sank ${lowest}`,
    );
    game.run(6);
    assertNear(angleOf(player, "door"), 0, 0.02);
  }

  await wind(game, player, 5);
  assertFallsAsleep(game, 30);
  assertNear(angleOf(player, "drawbridge"), 0, 0.01);
});

Deno.test("the drawbridge hangs by one rope, falls without either, and is mended by a reset", async () => {
  using game = await playground({ clients: 0 });
  const { host } = game;
  const angles = host.playground.station("drawbridge").ropes.map((rope) => {
    host.ropes.host.cut(rope, { at: 0.8 });
    game.run(3);
    return angleOf(host, "drawbridge");
  });
  assertNear(angles[0], 0, 0.02);
  assertNear(angles[1], -DRAWBRIDGE.raised, 0.01);

  await game.ask(host.playground.reset());
  game.run(2);
  assertNear(angleOf(host, "drawbridge"), 0, 0.01);
  assert.equal([...host.joints.ids()].length, 12);
});

Deno.test("the ragdoll is cut down, carried and thrown in one piece, and hung up by a reset", async () => {
  using game = await playground();
  const { host, clients: [player] } = game,
    { bodies: [chest], ropes } = host.playground.station("ragdoll");
  const chestAt = () => player.bodies.pose(player.playground.station("ragdoll").bodies[0]).position;
  const hung = chestAt();

  game.bring(player, at(33.1, 0, 3), EAST);
  for (const [rope, lowest, highest] of [[ropes[0], 1.5, 2], [ropes[1], 0, 0.7]]) {
    await game.ask(player.ropes.cut(rope, { at: 0.7 }));
    game.run(4);
    assert.ok(chestAt().y > lowest && chestAt().y < highest, `the chest is at ${chestAt().y}`);
  }

  await game.ask(player.carry.grab(chest));
  player.pawns.input({ look: { yaw: 0, pitch: 0 } });
  game.walk(player, 0.5);
  game.run(1);
  assertBelow(widestGap(host), 0.02, "the gap in the hand");
  await game.ask(player.carry.throw({ strength: 0.5 }));
  assertFallsAsleep(game, 30);
  assert.ok(chestAt().z < 1.5 && widestGap(host) < 0.02);

  await game.ask(player.playground.reset());
  game.run(2);
  assertNear(chestAt(), hung, 0.1);
});
