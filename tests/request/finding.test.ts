import assert from "node:assert/strict";
import { carry, interactables, ropes } from "../../mod.ts";
import { assertNear, at, box, FAR, scene, testBothSides } from "../scene.ts";
import { outcomes } from "./bells.ts";

const EYE = at(0, 1.62, 0);

const shed = (options) =>
  scene({ features: [carry(), interactables()], link: FAR, spawn: () => at(), ...options });
const toward = ({ x, y, z }) => ({ ray: { origin: EYE, direction: at(x, y - EYE.y, z) } });

testBothSides("the player's own view finds a target, which can be acted on", async (side) => {
  using game = await shed();
  const room = side(game);
  const crate = game.host.carry.spawn({ shape: box(0.6), position: at(0, 0.3, -1.5) });
  game.run(0.5);
  assert.equal(room.targets.find(), null);

  room.pawns.input({ look: { yaw: 0, pitch: -0.8 } });
  const target = room.targets.find();

  assert.deepEqual([target.kind, target.id, target.verbs], ["body", crate, ["grab"]]);
  assertNear(target.point, at(0, 0.384, -1.2), 0.01);
  assert.throws(() => target.act("cut"), /target\.act\(verb\) must be one of "grab"/);
  assert.deepEqual(await outcomes(game, target.act()), ["accepted"]);
  assert.equal(room.targets.find(), null);
});

testBothSides("a big crate aimed at its edge beats a small one beside the aim", async (side) => {
  using game = await shed();
  const big = game.host.carry.spawn({ shape: box(2), position: at(0, 1, -3) });
  const small = game.host.carry.spawn({ shape: box(0.2), position: at(1.25, 0.1, -2) });
  game.run(0.5);

  assert.equal(side(game).targets.find(toward(at(0.95, 0.1, -2))).id, big);
  assert.equal(side(game).targets.find(toward(at(-0.98, 1.98, -2))).id, big);
  assert.equal(side(game).targets.find(toward(at(1.25, 0.1, -2))).id, small);
});

testBothSides("a small thing just off the aim beats what lies behind it", async (side) => {
  using game = await shed();
  const crate = game.host.carry.spawn({ shape: box(2), position: at(0, 1, -3.2) });
  const lever = game.host.interactables.spawn({ position: at(0, 1.62, -1.2) });
  game.run(0.5);
  const { targets } = side(game);

  assert.equal(targets.find(toward(at(0.17, 1.62, -1.2))).id, lever);
  assert.equal(targets.find(toward(at(0.3, 1.62, -1.2))).id, crate);
  assert.equal(targets.find({ ...toward(at(0, 1.62, -1.2)), verbs: ["grab"] }).id, crate);
});

testBothSides("nothing is found that is too far, behind, hidden or not usable", async (side) => {
  using game = await shed({
    level: (physics) => physics.addStatic({ shape: box(0.2, 4, 2), position: at(1, 2, 0) }),
  });
  const { spawn } = game.host.interactables, { targets } = side(game);
  spawn({ position: at(0, 1.62, -2.7) });
  spawn({ position: at(0, 1.62, 1) });
  spawn({ position: at(2, 1.62, 0) });
  spawn({ position: at(-1, 1.62, 0), enabled: false });
  game.run(0.5);

  for (const aim of [at(0, 1.62, -1), at(1, 1.62, 0), at(-1, 1.62, 0), EYE]) {
    assert.equal(targets.find(toward(aim)), null);
  }
  assert.equal(targets.find(toward(at(0, 1.62, 1))).kind, "interactable");
  assert.throws(() => targets.find(toward(at(NaN))), /targets\.find\.ray\.direction\.x/);
});

testBothSides("a thin rope just off the aim is found, even before a crate", async (side) => {
  using game = await shed({ features: [carry(), ropes()] });
  const { host } = game, { targets } = side(game);
  const crate = host.carry.spawn({ shape: box(2), position: at(0, 1, -3.2) });
  const rope = host.ropes.spawn({ from: at(0, 4, -1.5), to: at(0, 0.2, -1.5) });
  game.run(1);

  const target = targets.find(toward(at(0.08, 1.62, -1.5)));
  assert.deepEqual([target.id, target.verbs], [rope, ["cut"]]);
  assertNear(target.point, at(0, 1.62, -1.5), 0.03);
  assert.equal(targets.find(toward(at(0.25, 1.62, -1.5))).id, crate);
  assert.equal(targets.find({ ...toward(at(0.25, 1.62, -1.5)), verbs: ["cut"] }).id, rope);
});

testBothSides("a hanging crate is found before the rope that it hangs by", async (side) => {
  using game = await shed({ features: [carry(), ropes()] });
  const { host } = game, { targets } = side(game);
  const body = host.carry.spawn({ shape: box(0.6), position: at(0, 1.3, -1.3) });
  const rope = host.ropes.spawn({ from: at(0, 5, -1.3), to: { body, point: at(0, 0.3, 0) } });
  game.run(1);

  assert.equal(targets.find(toward(at(0, 1.55, -1))).id, body);
  assert.equal(targets.find(toward(at(0.03, 2, -1.3))).id, rope);
});
