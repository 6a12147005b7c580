import assert from "node:assert/strict";
import { defineFeature, pawns } from "../../mod.ts";
import { assertNear, at, distance, testBothSides } from "../scene.ts";
import { placeOf, yard } from "./yard.ts";

/** How far the host has the pawn go in a second, once it is up to speed. */
function speedOf(game) {
  const where = () => game.host.pawns.view(game.pawn).position;
  game.run(0.7);
  const from = where();
  game.run(2);
  return distance(from, where()) / 2;
}

/** No loss or jitter, so that the host runs one input frame on each tick. */
const link = { roundTrip: 0.15 };

testBothSides("weight multiplies the character's sprint, and gives it back", async (side) => {
  using game = await yard(side, { link });
  const { host, player, pawn, crate } = game;
  player.pawns.input({ move: { right: 1 }, sprint: true });

  for (const [preset, speed] of [["light", 7], ["medium", 5.6], ["heavy", 3.85]]) {
    host.carry.enable(crate, preset);
    host.carry.host.grab(pawn, crate);
    assertNear(speedOf(game), speed, 0.02);
  }
  player.carry.drop();
  assertNear(speedOf(game), 7, 0.02);
});

testBothSides("weight scales the character's acceleration", async (side) => {
  using game = await yard(side, { link, crate: { preset: "heavy" } });
  await game.outcome(game.player.carry.grab(game.crate));

  game.player.pawns.input({ move: { right: 1 } });
  game.run(3 / 60);
  assertNear(game.player.pawns.view(game.pawn).velocity.x, 45 * 0.55 * 3 / 60, 0.01);
});

testBothSides("weight slows a pawn on the default bridge", async (side) => {
  const spawn = (index) => ({
    position: at(2 * index, 1, 0),
    shape: { kind: "sphere", radius: 0.3 },
  });
  using game = await yard(side, { link, spawn, crate: { preset: "heavy" } });
  assert.equal(game.host.pawns.get(game.pawn).bridge, "default");
  await game.outcome(game.player.carry.grab(game.crate));

  game.host.pawns.push(game.pawn, at(0, 0, 4));
  assertNear(speedOf(game), 2.2, 0.02);
  game.player.carry.drop();
  assertNear(speedOf(game), 4, 0.02);
});

testBothSides("weight slows a game's own movement code, with no correction", async (side) => {
  const skates = defineFeature({
    name: "skates",
    version: 1,
    needs: [pawns()],
    setup(_, { pawns }) {
      pawns.seam.bridge("skates", {
        accepts: () => true,
        follow: (_, target) => target,
        step(step) {
          const velocity = at(step.wish.x * 10 * step.speedFactor), { x, z } = step.motion.position;
          step.move({ position: at(x + velocity.x * step.seconds, 0, z), velocity });
        },
      });
      return {};
    },
  });
  using game = await yard(side, { link, features: [skates], crate: { preset: "medium" } });
  const { player } = game;

  player.carry.grab(game.crate);
  player.pawns.input({ move: { right: 1 } });
  assertNear(speedOf(game), 8, 0.02);
  player.carry.throw();
  assertNear(speedOf(game), 10, 0.02);
  assert.equal(player.pawns.stats().corrections, 0);
});

testBothSides("a pawn without a bridge holds and drops, and stays put", async (side) => {
  const spawn = (index) => ({ position: at(2 * index, 0, 0), bridge: null });
  using game = await yard(side, { spawn, crate: { preset: "heavy" } });
  const { player, crate } = game;
  player.pawns.input({ move: { forward: 1 } });

  assert.equal(await game.outcome(player.carry.grab(crate)), "accepted");
  assert.deepEqual([speedOf(game), player.carry.speedFactor()], [0, 0.55]);
  assert.equal(await game.outcome(player.carry.drop()), "accepted");
  assertNear(placeOf(game.host, crate), at(game.x, 0.3, -0.9), 0.03);
});

testBothSides("a preset may count mass, and the lower factor wins", async (side) => {
  const presets = {
    sack: { countsMass: true },
    keg: { weight: "medium", countsMass: true },
    prop: { countsMass: true, mass: 10 },
  };
  using game = await yard(side, { settings: { presets } });
  const { host, player, pawn, crate } = game;
  await game.outcome(player.carry.grab(crate));

  for (
    const [preset, mass, factor] of [
      ["light", 50, 1],
      ["sack", 25, 0.775],
      ["sack", 50, 0.55],
      ["sack", 400, 0.55],
      ["keg", 5, 0.8],
      ["keg", 40, 0.64],
      ["prop", 400, 0.91],
    ]
  ) {
    host.carry.enable(crate, preset);
    host.bodies.setMass(crate, mass);
    game.run(0.5);
    assertNear(player.pawns.seam.read(pawn).speedFactor, factor, 1e-9);
    assertNear(game.watcher.carry.speedFactor(pawn), factor, 1e-9);
  }
});

testBothSides("swapping objects within a tick leaves the new one's factor", async (side) => {
  using game = await yard(side, { crate: { preset: "heavy" } });
  const { player, pawn } = game;
  const other = game.spawn({ preset: "medium", position: at(game.x + 1, 0.3, 0) });
  await game.outcome(player.carry.grab(game.crate));

  player.carry.drop();
  assert.equal(await game.outcome(player.carry.grab(other)), "accepted");

  assert.equal(game.host.pawns.seam.read(pawn).speedFactor, 0.8);
  for (const room of game.rooms) assert.equal(room.carry.heldBy(pawn), other);
});
