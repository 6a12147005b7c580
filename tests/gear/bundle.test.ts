import assert from "node:assert/strict";

const ROOT = JSON.stringify(new URL("../../mod.ts", import.meta.url).href);

/** Text that only gear's code holds, from each of its parts. */
const GEAR = ["steel-blade", "duplicate-socket", "move progress", "apply-moveset", "reelSpeed"];

async function bundle(names, features) {
  const entry = await Deno.makeTempFile({ suffix: ".ts" });
  try {
    const game =
      `import { hostRoom, ${names} } from ${ROOT}; hostRoom({ features: [${features}] });`;
    await Deno.writeTextFile(entry, game);
    const args = ["bundle", "--no-lock", "--platform", "browser", "--minify", entry];
    const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout);
  } finally {
    await Deno.remove(entry);
  }
}

Deno.test("a game that does not list gear ships none of it, nor any of the overlay", async () => {
  const without = await bundle("ropes", "ropes()");
  const withGear = await bundle("gear, standardGear", "gear(standardGear)");

  assert.deepEqual(GEAR.filter((text) => without.includes(text)), []);
  assert.deepEqual(GEAR.filter((text) => withGear.includes(text)), GEAR);
  assert.ok(!withGear.includes("ropekit-overlay"));
});
