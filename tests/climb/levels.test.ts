import assert from "node:assert/strict";
import { COURSES } from "../../examples/climb/rules/course.ts";
import { makeLevels } from "../../tools/make_climb_levels.ts";
import { readLevel } from "./party.ts";

Deno.test("the committed levels are what the script makes", async () => {
  const made = makeLevels();
  assert.deepEqual(Object.keys(made), COURSES.map(({ key }) => key));

  for (const [key, bytes] of Object.entries(made)) {
    const committed = new Uint8Array(await readLevel(`${key}.glb`));
    const isSame = committed.length === bytes.length &&
      committed.every((byte, at) => byte === bytes[at]);
    assert.ok(isSame, `${key}.glb is stale. Run: deno run -A tools/make_climb_levels.ts`);
  }
});
