import { below } from "./scene.ts";

Deno.test("a steady tick of 100 ropes allocates less than one number", async () => {
  // Compiling on the main thread makes the warm-up the same on a busy machine as on an idle one.
  const flags = "--v8-flags=--expose-gc,--no-concurrent-recompilation";
  const program = new URL("steady_ticks.ts", import.meta.url).href;
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["run", flags, program] })
    .output();
  below(parseFloat(new TextDecoder().decode(stdout)), 12);
});
