import assert from "node:assert/strict";
import { hauling } from "../../../mod.ts";
import { at, box, FAR, scene, testBothSides } from "../../scene.ts";
import { placeOf, verdict } from "./scene.ts";

/** How far a crate rises when its rope is untied from a step behind the knot. */
async function riseOnUntying(side, { height, length }) {
  const level = (physics) => physics.addStatic({ shape: box(0.3, 0.3, 8), position: at(0, 4, 0) });
  const features = [hauling({ mayUntie: true })];
  using game = await scene({ features, level, link: FAR, spawn: null });
  const { host } = game, hauler = side(game);

  host.pawns.spawn({ player: hauler.player, position: at(5, 0, 0) });
  const crate = host.bodies.spawn({ shape: box(0.8), mass: 105, position: at(-0.2, height, 0) });
  const rope = host.ropes.spawn({
    from: { body: crate, point: at(0, 0.4, 0) },
    via: [at(-0.2, 4.2, 0), at(0.2, 4.2, 0)],
    to: at(4, 1, 0),
    length,
  });
  game.run(1);

  const before = placeOf(host, crate).y, untying = hauler.hauling.untie(rope, "to");
  let rise = 0;
  game.run(0.8, () => rise = Math.max(rise, placeOf(host, crate).y - before));

  assert.equal(await verdict(game, untying), "accepted");
  assert.equal(host.ropes.get(rope).to.kind, "pawn");
  return rise;
}

testBothSides("taking an end in hand flings no load, whenever its slack runs out", async (side) => {
  const lying = [8.8, 8.85, 8.9, 8.95, 9, 9.05].map((length) => ({ height: 0.4, length }));

  for (const rig of [...lying, { height: 1.5, length: 7.67 }]) {
    const rise = await riseOnUntying(side, rig);
    assert.ok(rise < 0.35, `it rose ${rise} m on ${rig.length} m of rope`);
  }
});
