import assert from "node:assert/strict";

const quoted = (path) => JSON.stringify(new URL(`../${path}`, import.meta.url).href);

/** The minified code of a game that imports `names` from `module`, and lists `features`. */
export async function bundle(names, features, module = "mod.ts") {
  const entry = await Deno.makeTempFile({ suffix: ".ts" });
  try {
    const game = `import { hostRoom } from ${quoted("mod.ts")};
      import { ${names} } from ${quoted(module)};
      hostRoom({ features: [${features}] });`;
    await Deno.writeTextFile(entry, game);
    const args = ["bundle", "--no-lock", "--platform", "browser", "--minify", entry];
    const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout);
  } finally {
    await Deno.remove(entry);
  }
}
