import assert from "node:assert/strict";

const FIGURES = new URL("../../bench/host/figures.ts", import.meta.url);

Deno.test("a host with nothing moving allocates at most 2,000 bytes a tick", async () => {
  // The count depends on what V8 has compiled. A new process with no compiler thread repeats it.
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: [
      "eval",
      "--v8-flags=--no-concurrent-recompilation",
      `import { idleCost } from "${FIGURES}"; console.log(JSON.stringify(await idleCost(1)));`,
    ],
    env: { ENGINE: "ammo" },
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));

  const { idleBytesPerTick } = JSON.parse(new TextDecoder().decode(stdout));
  assert.ok(idleBytesPerTick > 0 && idleBytesPerTick <= 2000, `It was ${idleBytesPerTick}.`);
});
