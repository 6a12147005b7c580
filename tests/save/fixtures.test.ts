// Saves that earlier versions wrote. They are never written again: a change that fails here needs a
// `migrate`.

import assert from "node:assert/strict";
import { testEngines } from "../physics/engines.ts";
import { assertNear, at } from "../scene.ts";
import { solo } from "./camp.ts";
import { runTicks } from "./readings.ts";

testEngines("the camp, as the first format has it, opens and plays on", async (engine) => {
  const restore = await Deno.readFile(new URL("fixtures/format-1.save", import.meta.url));
  using room = await solo({ engine, restore });
  const { bodies, ropes, pawns, gear, interactables, journal } = room;
  const placeOf = (kind) =>
    bodies.pose([...bodies.ids()].find((body) => bodies.get(body).kind === kind)).position;
  const [second] = room.players.waiting(), rider = pawns.of(second.id), [hoist, line] = ropes.ids();

  assert.deepEqual([room.tick, room.levels.key, second.profile.name], [384, "camp", "second"]);
  assert.deepEqual([...journal.pages].map(([, page]) => page), [
    { text: "\ufeffDay one. ".repeat(12), sketch: Uint8Array.of(1, 2, 3) },
  ]);
  assert.deepEqual(journal.secrets.get(second.id), { text: "for second" });
  assert.deepEqual([pawns.own, rider].map((pawn) => gear.tools(pawn)[0].build), [
    { base: "machete", parts: [{ socket: "blade", part: "steel-blade" }] },
    { base: "grapple-gun", parts: [] },
  ]);
  assert.deepEqual(
    [...interactables.ids()].map((id) => interactables.get(id))
      .map(({ preset, value, phase, openness }) => [preset, value, phase, openness]),
    [["lever", 1, "idle", 0], ["door", 1, "idle", 0.25], ["pickup", 1, "disabled", 0]],
  );

  // Where the room that wrote it had things two seconds later.
  await runTicks(room, 120);
  assertNear(placeOf("crate"), at(10.299, 1.974, 0), 0.01);
  assertNear(ropes.tension(hoist), 788, 20);
  assertNear(placeOf("door"), at(-6.064, 1.1, -0.27), 0.03);
  assertNear(placeOf("gate"), at(-10, 1, -0.5), 0.01);
  assertNear(placeOf("box"), at(0, 1.08, -0.9), 0.01);
  assert.equal(bodies.get(room.carry.heldBy(pawns.own)).kind, "box");
  assert.equal(room.ziplines.rideOf(rider).rope, line);
});
