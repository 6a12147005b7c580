import assert from "node:assert/strict";
import { carry, ziplines } from "../../mod.ts";
import { assertNear, at, box, FAR, record, testBothSides } from "../scene.ts";
import { outcome, RIDE_EVENTS, speedOf, viewOf, ziplineScene } from "./scene.ts";

/** The rider holds a heavy crate, under the line. */
async function ladenScene(side, preset) {
  const features = [ziplines({ presets: { zipline: preset } }), carry()];
  const game = await ziplineScene({ features, link: FAR }), rider = side(game);
  const position = at(2, 9.75, -1.2);
  const crate = game.host.carry.spawn({ preset: "heavy", shape: box(0.5), mass: 40, position });
  game.run(1);

  assert.equal(await outcome(game, rider.carry.grab(crate)), "accepted");
  return Object.assign(game, { rider, crate });
}

testBothSides("by default a carrier cannot mount, and a rider cannot grab", async (side) => {
  using game = await ladenScene(side, { speed: 0.1 });
  const { rider, crate, line } = game;

  assert.equal(await outcome(game, rider.ziplines.mount(line)), "already-held");
  rider.carry.drop();
  assert.equal(await outcome(game, rider.ziplines.mount(line)), "accepted");
  assert.equal(await outcome(game, rider.carry.grab(crate)), "already-riding");
});

testBothSides("a load does not slow a ride, and leaves with its velocity", async (side) => {
  using game = await ladenScene(side, { mountLaden: true, freeHands: true });
  const { rider, crate, line, host } = game, heard = record(rider, RIDE_EVENTS);
  let velocity;
  host.carry.on("released", () => velocity = host.bodies.motion(crate).linear);

  rider.ziplines.mount(line);
  game.run(2);
  assertNear(speedOf(viewOf(rider)), 8, 0.01);
  assert.equal(await outcome(game, rider.carry.drop()), "accepted");

  assertNear(velocity.x, 7.96, 0.1);
  assert.deepEqual(heard, ["mounted"]);
  assert.equal(rider.pawns.stats().corrections, 0);
});
