// What the transport costs a process or a bundle, before it is used and after.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { serveExamples } from "../../../examples/serve.ts";
import { TEST_ADDRESS } from "../../e2e/harness/network.ts";

/** Has glibc overwrite freed memory, so that a use of it crashes every time and not just some. */
const env = { MALLOC_PERTURB_: "165", GLIBC_TUNABLES: "glibc.malloc.tcache_count=0" };

async function deno(...args: string[]) {
  // The limit ends a process that hangs, which then has no exit code of 0.
  const signal = AbortSignal.timeout(40_000);
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args, env, signal })
    .output();

  const decoder = new TextDecoder();
  return { code, out: decoder.decode(stdout), errors: decoder.decode(stderr) };
}

const beside = (path: string) => fileURLToPath(new URL(path, import.meta.url));

Deno.test("a process exits by itself, and silently, once its sessions are closed", async () => {
  await using site = await serveExamples({ port: 0 });

  const run = await deno("run", "-qA", beside("leaving.process.ts"), site.url, TEST_ADDRESS);

  assert.deepEqual(run, { code: 0, out: "direct\n", errors: "" });
});

for (const guard of ["the manual's pause", "the harness"]) {
  Deno.test(`a test file that used native WebRTC ends without a crash, with ${guard}`, async () => {
    await using site = await serveExamples({ port: 0 });
    const file = beside("ending.process.ts");

    const run = await deno("test", "-A", "--no-check", file, "--", site.url, TEST_ADDRESS, guard);

    assert.equal(run.code, 0, run.out + run.errors);
    assert.match(run.out, /1 passed/);
  });
}

Deno.test("a process that may not load native code is told why, and uses the relay", async () => {
  await using site = await serveExamples({ port: 0 });
  const script = beside("leaving.process.ts");

  const { code, out, errors } = await deno("run", "-qA", "--deny-ffi", script, site.url, "::1");

  assert.deepEqual({ code, out }, { code: 0, out: "relay\n" });
  assert.match(errors, /needs node-datachannel.*--allow-ffi.*Links will use the relay/);
});

Deno.test("importing the transport needs no permission", async () => {
  const run = await deno("run", "-q", "--no-prompt", beside("player.ts"));

  assert.deepEqual(run, { code: 0, out: "", errors: "" });
});

Deno.test("a browser bundle holds simple-peer, and nothing native", async () => {
  const { code, out } = await deno("bundle", "-q", "--platform=browser", beside("player.page.ts"));

  assert.equal(code, 0);
  assert.match(out, /ERR_WEBRTC_SUPPORT/);
  assert.doesNotMatch(out, /node_datachannel\.node|["']node:|import\(\s*["']/);
});
