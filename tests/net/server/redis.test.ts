import assert from "node:assert/strict";
import { hostRoom, listRooms, webrtc } from "../../../mod.ts";
import { createSignallingServer } from "../../../net/server/mod.ts";
import { connectWebSocket, socketAddress } from "../../../net/signalling/client/web_socket.ts";
import { freePort, isListening } from "../../e2e/harness/network.ts";
import { programTest, requireProgram } from "../../e2e/harness/programs.ts";
import { Crowd, eventually, exchange, SECRET, serve } from "./loopback.ts";

function redisTest(name: string, body: () => Promise<void>): void {
  programTest(name, ["redis"], body);
}

async function startRedis(port = freePort()) {
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--dir", "/"];
  const child = new Deno.Command(requireProgram("redis"), { args, stdout: "null" }).spawn();
  await eventually(() => isListening(port, "127.0.0.1"));

  let stopping;
  // A frozen process takes no other signal.
  const stop = () => stopping ??= (child.kill("SIGKILL"), child.status);
  const options = { redis: `redis://127.0.0.1:${port}`, secret: SECRET };
  async function command(line: string): Promise<void> {
    using connection = await Deno.connect({ hostname: "127.0.0.1", port });
    await connection.write(new TextEncoder().encode(`${line}\r\n`));
    const reply = new Uint8Array(256);
    await connection.read(reply);
    assert.match(new TextDecoder().decode(reply), /^\+OK/);
  }
  const signal = (name: Deno.Signal) => child.kill(name);
  return { port, options, stop, command, signal, [Symbol.asyncDispose]: stop };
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

redisTest("instances share one room list, in pages", async () => {
  await using redis = await startRedis();
  await using east = await serve(redis.options);
  await using west = await serve(redis.options);
  const game = 'a "game" é/@1', rooms = [];
  const transports = [east, west].map(({ url }) => webrtc({ server: url, relay: "always" }));

  async function listed(transport) {
    const codes = [];
    for (let page = [{}, {}]; page.length === 2;) {
      page = await listRooms({ transport, game, limit: 2, after: codes.at(-1) });
      codes.push(...page.map(({ code }) => code));
    }
    return codes.join();
  }
  async function assertListed(wanted) {
    const codes = wanted.map(({ code }) => code).sort().join();
    for (const transport of transports) {
      await eventually(async () => await listed(transport) === codes);
    }
  }

  try {
    for (let index = 0; index < 8; index++) {
      const listing = { name: "<b>é</b>", data: { index, empty: [] } },
        transport = transports[index % 2];
      rooms.push(await hostRoom({ game: index < 7 ? game : "other@1", listing, transport }));
    }
    await assertListed(rooms.slice(0, 7));
    const page = await listRooms({ transport: transports[0], game: "other@1" });
    assert.deepEqual(page, [{
      code: rooms[7].code,
      ...rooms[7].listing,
      players: 1,
      maxPlayers: 16,
    }]);

    rooms[0].close();
    rooms[1].setListing(null);
    for (const room of rooms.slice(2, 5)) room.players.lock();
    await assertListed(rooms.slice(5, 7));
    rooms[4].players.lock(false);
    await assertListed(rooms.slice(4, 7));
  } finally {
    for (const room of rooms) room.close();
  }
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

/** How to bring each fault about, how to end it, and what the log says of it. */
const FAULTS = {
  "frozen": [(redis) => redis.signal("SIGSTOP"), (redis) => redis.signal("SIGCONT"), /no answer/],
  "read-only": [
    (redis) => redis.command(`REPLICAOF 127.0.0.1 ${freePort()}`),
    (redis) => redis.command("REPLICAOF NO ONE"),
    /READONLY/,
  ],
  "out of memory": [
    (redis) => redis.command("CONFIG SET maxmemory 1"),
    (redis) => redis.command("CONFIG SET maxmemory 0"),
    /OOM/,
  ],
  "refusing channels": [
    (redis) => redis.command("ACL SETUSER default resetchannels"),
    (redis) => redis.command("ACL SETUSER default &ropekit:*"),
    /redis (lost|failed)/,
  ],
  "refusing scripts": [
    (redis) => redis.command("ACL SETUSER default -eval"),
    (redis) => redis.command("ACL SETUSER default +eval"),
    /NOPERM/,
  ],
};

for (const [fault, [begin, end, logged]] of Object.entries(FAULTS)) {
  redisTest(`health fails while Redis is ${fault}, and the room outlasts it`, async () => {
    await using redis = await startRedis();
    await using busy = await serve(redis.options);
    await using idle = await serve(redis.options);
    using crowd = new Crowd();
    const [host] = await crowd.party(busy.url, busy.url);
    const statuses = () =>
      Promise.all([busy, idle, idle].map(async ({ url }) => {
        const response = await fetch(`${url}/ropekit/health`);
        return `${response.status} ${(await response.json()).status}`;
      }));
    assert.deepEqual(await statuses(), Array(3).fill("200 ok"));

    await begin(redis);
    assert.deepEqual(await statuses(), Array(3).fill("503 unavailable"));
    assert.match(idle.lines.join(), logged);

    await end(redis);
    await eventually(async () => (await statuses()).every((status) => status === "200 ok"));
    await eventually(async () => (await (await fetch(`${busy.url}/ropekit/health`)).json()).rooms);
    await exchange(host, await crowd.add(idle.url, host.code));
  });
}

redisTest("a new Redis user is unhealthy until it has the rights that the docs give", async () => {
  const docs = await Deno.readTextFile(new URL("../../../docs/deploying.md", import.meta.url));
  await using redis = await startRedis();
  await redis.command("ACL SETUSER ropekit on >word ~* +@all");
  const address = `redis://ropekit:word@127.0.0.1:${redis.port}`;
  await using server = await serve({ redis: address, limits: { rooms: 1 } });
  assert.equal(await healthOf(server.url), "unavailable");
  assert.match(server.lines.join(), /NOPERM.*channel/);

  await redis.command("ACL SETUSER ropekit resetkeys -@all");
  await redis.command(docs.match(/ACL SETUSER [^`\n]*/)[0]);
  assert.equal(await healthOf(server.url), "ok");

  // A probe takes up no room, and a full server is still a healthy one.
  using crowd = new Crowd();
  await crowd.party(server.url, server.url);
  assert.equal(await healthOf(server.url), "ok");
});

redisTest("a server does not wait for ever for a frozen Redis at start", async () => {
  await using redis = await startRedis();
  redis.signal("SIGSTOP");

  await assert.rejects(createSignallingServer(redis.options), {
    code: "unavailable",
    message: /no answer/,
  });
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
