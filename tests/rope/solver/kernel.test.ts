import assert from "node:assert/strict";

Deno.test("the embedded kernel is what its source compiles to", async () => {
  const tool = new URL("../../../tools/build_kernel.ts", import.meta.url).href;
  const check = new Deno.Command(Deno.execPath(), { args: ["run", "-A", tool, "--check"] });
  const { success, stderr } = await check.output();
  assert.ok(success, new TextDecoder().decode(stderr));
});
