// The examples' server and the browsers, on which every other end-to-end test stands.

import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serveExamples } from "../../../examples/serve.ts";
import { browserTest, launchChromium, until } from "./mod.ts";

const FILES = {
  "secret.txt": "outside every example",
  "playground/index.html": "front page",
  "playground/.hidden": "hidden",
  "demo/index.html": '<script type="module" src="main.js"></script><canvas></canvas>',
  "demo/main.ts": "const title: string = 'first'; document.title = title;",
  "demo/art/style.css": "body {}",
  "shared/style.css": "html {}",
};

async function exampleSite() {
  const stack = new AsyncDisposableStack();
  const root = await Deno.makeTempDir();
  stack.defer(() => Deno.remove(root, { recursive: true }));

  for (const [path, text] of Object.entries(FILES)) {
    await Deno.mkdir(join(root, path, ".."), { recursive: true });
    await Deno.writeTextFile(join(root, path), text);
  }
  const { url } = stack.use(await serveExamples({ port: 0, root }));

  async function get(path: string) {
    const response = await fetch(url + path, { redirect: "manual" });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }
  return Object.assign(stack, { url, root, get });
}

function start(...flags: string[]): Deno.ChildProcess {
  const script = fileURLToPath(new URL("../../../examples/serve.ts", import.meta.url));
  const args = ["run", "-qA", script, ...flags];
  return new Deno.Command(Deno.execPath(), { args, stdout: "piped", stderr: "piped" }).spawn();
}

Deno.test("each example is served with its files, its script as it is now, and ammo.js", async () => {
  await using site = await exampleSite();

  const front = await site.get("?room=ABCD");
  assert.equal(front.text, "front page");
  assert.match(front.headers.get("content-security-policy")!, /^default-src 'self'/);

  assert.equal((await site.get("demo?room=ABCD")).headers.get("location"), "/demo/?room=ABCD");
  assert.equal((await site.get("demo/art/style.css")).text, "body {}");
  assert.equal((await site.get("shared/style.css")).text, "html {}");
  assert.ok((await site.get("demo/ammo.wasm.wasm")).text.startsWith("\0asm"));

  assert.match((await site.get("demo/main.js")).text, /title = "first"/);
  await Deno.writeTextFile(join(site.root, "demo/main.ts"), "document.title = 'second';");
  assert.match((await site.get("demo/main.js")).text, /title = "second"/);
});

Deno.test("nothing outside an example's folder is served", async () => {
  await using site = await exampleSite();

  for (const path of ["secret.txt", "..%2fsecret.txt", ".hidden", "demo/art", "demo//", "%00"]) {
    assert.equal((await site.get(path)).status, 404, path);
  }
});

Deno.test("the command prints its address, and ends cleanly when interrupted", async () => {
  await using command = start("--port", "0");
  let printed = "";
  const reading = command.stdout.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void (printed += text) }));

  const [url] = await until("the address", () => printed.match(/http:\/\/127\.0\.0\.1:\d+\//));
  const socket = new WebSocket(`${url}ropekit/socket`);
  await until("a player's socket", () => socket.readyState === WebSocket.OPEN);
  command.kill("SIGINT");

  assert.equal((await command.status).code, 0);
  assert.doesNotMatch(await command.stderr.text(), /error/i);
  await until("the socket to close", () => socket.readyState === WebSocket.CLOSED);
  await reading;
});

Deno.test("the command explains a bad flag or a busy port", async () => {
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const faults: [string[], number, RegExp][] = [
    [["--port", "80a"], 2, /--port must be a whole number from 0 to 65535; got "80a"/],
    [["--prot", "80"], 2, /--prot[^]*Usage/],
    [["--port", `${taken.addr.port}`], 1, /Port \d+ is in use/],
  ];

  for (const [flags, expectedCode, message] of faults) {
    const { code, stderr } = await start(...flags).output();
    assert.match(new TextDecoder().decode(stderr), message);
    assert.equal(code, expectedCode);
  }
});

browserTest("two pages both draw WebGL and take keys, and their faults are noticed", async () => {
  await using site = await exampleSite();
  await using browser = await launchChromium();
  const tabs = [await browser.open(`${site.url}demo/`), await browser.open(`${site.url}demo/`)];

  for (const { page, problems } of tabs) {
    const hasWebgl = await page.evaluate(async () => {
      const canvas = document.querySelector("canvas")!;
      canvas.onclick = () => canvas.requestPointerLock();
      onkeydown = ({ code }) => {
        throw new Error(code);
      };
      await new Promise(requestAnimationFrame);
      return canvas.getContext("webgl2") !== null;
    });
    await page.click("canvas");
    await until("the pointer lock", () => page.evaluate(() => !!document.pointerLockElement), 5);
    await page.keyboard.press("w");
    await until("the error", () => problems.length > 0);

    assert.ok(hasWebgl);
    assert.deepEqual(problems, ["uncaught: KeyW"]);
  }
});
