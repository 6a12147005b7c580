import assert from "node:assert/strict";
import { createSignallingServer } from "../../../net/server/mod.ts";
import { connectWebSocket, socketAddress } from "../../../net/signalling/client/web_socket.ts";
import { Crowd, eventually, exchange, SECRET, serve } from "./loopback.ts";

const PROGRAM = ["redis-server", "valkey-server"].find((name) => {
  try {
    return new Deno.Command(name, { args: ["--version"] }).outputSync().success;
  } catch {
    return false;
  }
});

function redisTest(name: string, fn: () => Promise<void>): void {
  const hint = PROGRAM ? "" : " (needs: apt-get install redis-server)";
  Deno.test({ name: name + hint, ignore: !PROGRAM && Deno.env.get("CI") !== "true", fn });
}

function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

async function startRedis(port = freePort()) {
  assert.ok(PROGRAM, "Neither redis-server nor valkey-server is on the PATH.");
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--dir", "/"];
  const child = new Deno.Command(PROGRAM, { args, stdout: "null" }).spawn();
  await eventually(() =>
    Deno.connect({ hostname: "127.0.0.1", port }).then((probe) => (probe.close(), true), () => {})
  );

  const stop = () => child[Symbol.asyncDispose]();
  const options = { redis: `redis://127.0.0.1:${port}`, secret: SECRET };
  return { port, options, stop, [Symbol.asyncDispose]: stop };
}

async function healthOf(url: string): Promise<string> {
  return (await (await fetch(`${url}/ropekit/health`)).json()).status;
}

redisTest("32 players meet, relay and migrate across two instances", async () => {
  await using redis = await startRedis();
  await using east = await serve(redis.options);
  await using west = await serve(redis.options);
  using crowd = new Crowd();
  const urls = Array.from({ length: 31 }, (_, index) => index % 2 ? east.url : west.url);
  const [host, heir, ...rest] = await crowd.party(east.url, ...urls);

  const numbers = Array.from({ length: 200 }, (_, number) => number);
  for (const number of numbers) heir.link.send("reliable", Uint8Array.of(number));
  const arrived = [];
  await eventually(() => {
    for (let bytes; (bytes = host.links.get(heir.self).receive("reliable"));) {
      arrived.push(bytes[0]);
    }
    return arrived.length >= 200;
  });
  assert.deepEqual(arrived, numbers);

  for (const member of [heir, ...rest]) member.session.reportHost(true);
  await eventually(() => [host, ...rest].every((player) => player.epoch > 0 && player.isLinked));
  await exchange(heir, host);
  assert.deepEqual(new Set([host, heir, ...rest].map((player) => player.epoch)), new Set([1]));

  heir.session.close();
  await eventually(() => [host, ...rest].every((player) => player.failure));
});

redisTest("the limit on rooms holds over all instances", async () => {
  await using redis = await startRedis();
  await using east = await serve({ ...redis.options, limits: { rooms: 3 } });
  await using west = await serve({ ...redis.options, limits: { rooms: 3 } });
  using crowd = new Crowd();

  const urls = Array(4).fill([east.url, west.url]).flat();
  const hosts = await Promise.all(urls.map((url) => crowd.add(url)));

  assert.equal(hosts.filter((host) => host.heard[0] === "entered").length, 3);
});

redisTest("when an instance stops, its players carry on through another", async () => {
  await using redis = await startRedis();
  await using east = await serve(redis.options);
  await using west = await serve(redis.options);
  using crowd = new Crowd();
  let url = east.url;
  const host = await crowd.add(url, undefined, {
    connect: () => connectWebSocket(socketAddress(url)),
  });
  const client = await crowd.add(west.url, host.code);
  await exchange(host, client);

  url = west.url;
  await east.close();
  await eventually(() => client.link.closed);
  client.session.dial();

  await exchange(host, client);
});

redisTest("rooms come back after Redis has lost everything", async () => {
  await using redis = await startRedis();
  await using east = await serve(redis.options);
  await using west = await serve(redis.options);
  using crowd = new Crowd();
  const [host, member] = await crowd.party(east.url, west.url);

  await redis.stop();
  await eventually(async () => member.link.closed && await healthOf(east.url) === "unavailable");
  await using _fresh = await startRedis(redis.port);
  await eventually(() =>
    [east, west].every(({ lines }) => lines.filter((line) => line.includes("entered")).length > 1)
  );
  member.session.dial();

  await exchange(host, member);
  assert.equal(await healthOf(east.url), "ok");
});

Deno.test("a Redis that cannot be used is named at start, without its password", async () => {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const hungUp = listener.accept().then((connection) => connection.close());
  const { port } = listener.addr;

  await assert.rejects(
    createSignallingServer({ redis: `redis://:hunter2@127.0.0.1:${port}` }),
    ({ code, message }) =>
      code === "unavailable" && message.includes(`127.0.0.1:${port}`) &&
      !message.includes("hunter2"),
  );
  await hungUp;
});
