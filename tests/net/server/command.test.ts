import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { bareSocket, Crowd, exchange, rawSocket, seatedSocket, SECRET, serve } from "./loopback.ts";

const ENTRY = fileURLToPath(new URL("../../../net/server/mod.ts", import.meta.url));

function command(flags: string[], env = {}): Deno.Command {
  const args = ["run", "-A", "--quiet", ENTRY, ...flags];
  return new Deno.Command(Deno.execPath(), { args, env, stdout: "piped", stderr: "piped" });
}

async function run(...flags: string[]) {
  const { code, stdout, stderr } = await command(flags).output();
  return { code, text: new TextDecoder().decode(code === 0 ? stdout : stderr) };
}

Deno.test("--help lists the flags, and each limit with its default", async () => {
  const { code, text } = await run("--help");

  assert.equal(code, 0);
  assert.match(text, /--redis URL/);
  assert.match(text, /--max-connections-per-address N +sockets from one address \(128\)/);
});

Deno.test("a bad flag is named, and the exit code is 2", async () => {
  const faults = [
    [["--prot", "1"], /Unknown option '--prot'/],
    [["--port", "eighty"], /^--port must be a whole number; got "eighty"/],
    [["--port", "70000"], /^--port must be a whole number from 0 to 65535/],
    [["--max-peers-per-room", "0"], /^--max-peers-per-room must be a whole number from 1 to 256/],
    [["--origin", "example.com"], /^--origin must be an origin/],
    [["--turn", "turn:127.0.0.1"], /^--turn-secret must be/],
  ];
  for (const [flags, message] of faults) {
    const { code, text } = await run(...flags);
    assert.match(text, message);
    assert.equal(code, 2);
  }
});

Deno.test("a port that is in use is said to be", async () => {
  await using squatter = await serve();

  const { code, text } = await run("--port", String(squatter.port));

  assert.match(text, /The port is in use/);
  assert.equal(code, 1);
});

Deno.test("the command serves, logs no secret, and stops cleanly on SIGTERM", async () => {
  const flags = ["--port", "0", "--origin", "https://game.example"];
  await using child = command(flags, { ROPEKIT_SECRET: SECRET }).spawn();
  const output = child.stdout.pipeThrough(new TextDecoderStream()).values();
  let log = "";
  while (!log.endsWith("\n")) log += (await output.next()).value ?? assert.fail("it did not start");
  const { url } = JSON.parse(log);

  using host = await seatedSocket(url);
  using foreign = await bareSocket(url, { origin: "https://other.example" });
  assert.equal(foreign.isOpen(), false);
  child.kill("SIGTERM");
  await host.closed();
  for await (const text of output) log += text;
  await child.stderr.cancel();

  assert.equal((await child.status).code, 0);
  assert.deepEqual(
    log.trim().split("\n").map((line) => JSON.parse(line).event),
    ["listening", "entered", "origin refused", "disconnected", "stopped"],
  );
  assert.ok(!log.includes(SECRET) && !log.includes(host.secret));
});

Deno.test("the command refuses an endless message as it arrives, and the room plays on", async () => {
  await using child = command(["--port", "0"], { ROPEKIT_SECRET: SECRET }).spawn();
  const { value } = await child.stdout.pipeThrough(new TextDecoderStream()).values().next();
  const { url } = JSON.parse(value);
  using crowd = new Crowd();
  const [host, member] = await crowd.party(url, url);

  // Two fragments of 20,000 bytes, and never a last one.
  using sender = await rawSocket(Number(new URL(url).port));
  const writer = sender.writable.getWriter();
  for (const opcode of [2, 0]) {
    const fragment = new Uint8Array(8 + 20_000);
    fragment.set([opcode, 0x80 | 126, 20_000 >> 8, 20_000 & 255]);
    await writer.write(fragment);
  }
  const reply = new Uint8Array(4);
  await sender.read(reply);

  const TOO_BIG = 1009;
  assert.deepEqual([...reply], [0x88, 2, TOO_BIG >> 8, TOO_BIG & 255]);
  await exchange(host, member);
  assert.equal((await (await fetch(`${url}/health`)).json()).status, "ok");
});

Deno.test("the command gets ICE servers from a module, and does not start on a bad answer", async () => {
  await using stack = new AsyncDisposableStack();
  const module = await Deno.makeTempFile({ suffix: ".js" });
  stack.defer(() => Deno.remove(module));
  const flags = ["--port", "0", "--ice-module", module, "--ice-lifetime"];
  await Deno.writeTextFile(
    module,
    "export default ({ lifetime }) => [{ urls: `stun:localhost:${lifetime}` }];",
  );

  const { code, text } = await run(...flags, "70000");
  assert.match(text, /could not start.*must be an address.*stun:localhost:70000/);
  assert.equal(code, 1);

  await using child = command([...flags, "3478"], { ROPEKIT_SECRET: SECRET }).spawn();
  const { value } = await child.stdout.pipeThrough(new TextDecoderStream()).values().next();
  using host = await seatedSocket(JSON.parse(value).url);
  assert.deepEqual((await host.heard("ice")).servers, [{ urls: ["stun:localhost:3478"] }]);
});
