import assert from "node:assert/strict";
import { bundle } from "../bundle.ts";

/** Text that only one part's code holds. */
const MARKS = { joints: "breakTorque", ropes: "maxForce", solver: "shortenSubsteps" };

Deno.test("a game ships the code of joints, ropes and their solver only if it lists them", async () => {
  const expected = { bodies: [], joints: ["joints", "solver"], ropes: ["ropes", "solver"] };
  for (const [feature, parts] of Object.entries(expected)) {
    const code = await bundle(feature, `${feature}()`);
    assert.deepEqual(Object.keys(MARKS).filter((part) => code.includes(MARKS[part])), parts);
  }
});
