import assert from "node:assert/strict";
import { bundle } from "../bundle.ts";

/** Text that only gear's code holds, from each of its parts. */
const GEAR = ["steel-blade", "duplicate-socket", "move progress", "apply-moveset", "reelSpeed"];

Deno.test("a game that does not list gear ships none of it, nor any of the overlay", async () => {
  const without = await bundle("ropes", "ropes()");
  const withGear = await bundle("gear, standardGear", "gear(standardGear)");

  assert.deepEqual(GEAR.filter((text) => without.includes(text)), []);
  assert.deepEqual(GEAR.filter((text) => withGear.includes(text)), GEAR);
  assert.ok(!withGear.includes("ropekit-overlay"));
});
