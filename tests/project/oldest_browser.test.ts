// The kit uses no built-in that came after Safari 16.4.

import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import config from "../../deno.json" with { type: "json" };
import { webrtc } from "../../mod.ts";

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Safari 16.4 has all of ES2023, and of later editions `toWellFormed` and `Atomics.waitAsync`. */
const LIBRARIES = ["es2023", "es2024.string", "es2024.sharedmemory", "dom", "dom.iterable"];

Deno.test("what a page imports needs no more of JavaScript than Safari 16.4 has", async () => {
  await using stack = new AsyncDisposableStack();
  const folder = await Deno.makeTempDir({ prefix: "ropekit-oldest-" });
  stack.defer(() => Deno.remove(folder, { recursive: true }));

  // Tests cannot reach a registry. With the project's own packages and lock file, none is asked.
  for (const name of ["deno.lock", "package.json"]) {
    await Deno.copyFile(fromRoot(name), join(folder, name));
  }
  const packages = Object.entries(config.imports).filter(([, to]) => to.startsWith("npm:"));
  const settings = join(folder, "deno.json");
  await Deno.writeTextFile(
    settings,
    JSON.stringify({
      imports: Object.fromEntries(packages),
      nodeModulesDir: "none",
      compilerOptions: { strict: true, lib: LIBRARIES },
    }),
  );

  const entries = Object.entries(config.exports)
    .filter(([name]) => name !== "./server" && name !== "./testing")
    .map(([, path]) => fromRoot(path));
  const args = ["check", "--quiet", "--config", settings, ...entries];
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();

  assert.ok(success, new TextDecoder().decode(stderr));
});

Deno.test("addresses are checked without URL.parse and URL.canParse", () => {
  const { parse, canParse } = URL, server = "https://example.test";
  Object.assign(URL, { parse: undefined, canParse: undefined });
  try {
    for (const bindAddress of ["127.0.0.1", "::1"]) webrtc({ server, bindAddress });
    assert.throws(() => webrtc({ server: "http://" }), { code: "invalid-value" });
    assert.throws(() => webrtc({ server, bindAddress: "1.2.3.400" }), { code: "invalid-value" });
  } finally {
    Object.assign(URL, { parse, canParse });
  }
});
