import assert from "node:assert/strict";

const ROOT = JSON.stringify(new URL("../mod.ts", import.meta.url).href);

/** The minified code of a game that imports `names` and lists `features`. */
export async function bundle(names, features) {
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
