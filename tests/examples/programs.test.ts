import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import "../../examples/game.test.ts";
import { serveExamples } from "../../examples/serve.ts";
import { until } from "../e2e/harness/mod.ts";

/** Runs an example as its comment says to, and keeps what it prints. */
function start(example, ...args) {
  const path = fileURLToPath(new URL(`../../examples/${example}`, import.meta.url));
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", path, ...args],
    stdin: "null",
    stdout: "piped",
  }).spawn();

  const program = {
    child,
    printed: "",
    ended: undefined,
    [Symbol.asyncDispose]: () => child[Symbol.asyncDispose](),
  };
  program.ended = (async () => {
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      program.printed += text;
    }
    return (await child.status).code;
  })();
  return program;
}

Deno.test("a bot plays fetch in a headless host's room, and both exit when the host closes", async () => {
  await using server = await serveExamples({ port: 0 });
  await using host = start("headless_host.ts", server.url);
  const [, code] = await until("the room's code", () => host.printed.match(/Room (\S+)\n/));

  await using bot = start("bot.ts", code, server.url);
  await until("two throws", () => host.printed.match(/thrown/g)?.length >= 2);
  host.child.kill("SIGINT");

  assert.deepEqual([await host.ended, await bot.ended], [0, 0]);
  assert.match(bot.printed, /host has left|room has ended/);
});

Deno.test("a game's own ammo.js world takes the kit's bodies", async () => {
  await using game = start("own_ammo_world.ts");

  assert.equal(await game.ended, 0);
  assert.match(game.printed, /rests at 1\.25 m/);
});
