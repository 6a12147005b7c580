import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { createSignallingServer } from "../../../net/server/mod.ts";
import { bareSocket, Crowd, eventually, exchange, SECRET, serve } from "./loopback.ts";

Deno.test("a mounted server answers its own routes, and leaves the rest to the game", async () => {
  await using server = await serve({ path: "/net/rooms" });
  const get = async (path: string, method = "GET") => {
    const response = await fetch(server.url + path, { method });
    return `${response.status} ${await response.text()}`;
  };

  assert.equal(await get("/net/rooms/health"), '200 {"status":"ok","rooms":0,"connections":0}');
  assert.equal(await get("/net/rooms/socket"), "426 This route takes a WebSocket.");
  assert.equal(await get("/net/rooms/health", "POST"), "405 ");
  assert.equal(await get("/net/rooms/other"), "200 the game");
  assert.equal(await get("/net/roomservice"), "200 the game");

  using crowd = new Crowd();
  assert.deepEqual((await crowd.add(`${server.url}/net/rooms/`)).heard, ["entered"]);
});

Deno.test("32 players meet through the relay alone, and follow a new host", async () => {
  await using server = await serve();
  using crowd = new Crowd();
  const [host, heir, ...rest] = await crowd.party(server.url, ...Array(31).fill(server.url));

  host.session.resign();
  host.session.close();
  await eventually(() => rest.every((player) => player.host === heir.self && player.isLinked));
  await exchange(heir, rest[29]);

  assert.deepEqual(rest[0].heard, ["entered", "link: relay", "epoch 1", "link: relay"]);
  assert.deepEqual(server.limits(), []);
});

for (const secret of [SECRET, undefined]) {
  const how = secret ? "with a secret" : "without a secret";
  Deno.test(`a room outlives a restart ${how}: its code, members and epoch`, async () => {
    await using first = await serve({ secret });
    using crowd = new Crowd();
    const [founder, host, heir] = await crowd.party(first.url, first.url, first.url);
    founder.session.resign();
    await eventually(() => heir.epoch === 1 && heir.isLinked);
    founder.session.close();

    await first.close();
    await using second = await serve({ secret }, first.port);
    await eventually(() => second.lines.filter((line) => line.includes("entered")).length >= 2);
    const joiner = await crowd.add(second.url, host.code);
    await exchange(host, joiner);
    assert.equal(joiner.epoch, 1);

    host.session.resign();
    await eventually(() => joiner.epoch === 2);
    assert.equal(joiner.host, heir.self);
  });
}

Deno.test("only listed origins connect, and a refused one is logged as text", async () => {
  await using server = await serve({ origins: ["https://Game.example/"] });

  using listed = await bareSocket(server.url, { origin: "https://game.example" });
  using bot = await bareSocket(server.url);
  using other = await bareSocket(server.url, { origin: 'https://game.example.org"<b>' });

  assert.deepEqual([listed.isOpen(), bot.isOpen(), other.isOpen()], [true, true, false]);
  assert.ok(server.lines[0].includes(String.raw`"https://game.example.org\"\u003cb\u003e"`));
});

Deno.test("the linker gets STUN servers and a short-lived TURN credential", async () => {
  const turn = { urls: ["turn:127.0.0.1:3478"], secret: "shared", lifetime: 600 };
  await using server = await serve({ stun: ["stun:127.0.0.1:3478"], turn });
  using crowd = new Crowd();

  let given;
  const failing = { outcome: "failed", takeSignal() {}, giveSignal() {}, cancel() {} };
  const linker = { begin: (_side, servers) => (given = servers, failing) };
  const host = await crowd.add(server.url);
  const before = Math.floor(Date.now() / 1000);
  const client = await crowd.add(server.url, host.code, { linker });
  await exchange(host, client);

  const [stun, { urls, username, credential }] = given;
  const [expiry, peer] = username.split(":");
  assert.deepEqual([stun.urls, urls, peer], [["stun:127.0.0.1:3478"], turn.urls, client.self]);
  assert.ok(expiry - 600 >= before && expiry - 600 <= Date.now() / 1000);
  assert.equal(credential, createHmac("sha1", "shared").update(username).digest("base64"));
});

Deno.test("a client of another version is told so", async () => {
  await using server = await serve();
  using client = await bareSocket(server.url);

  client.say({ type: "something new", version: 2 });

  assert.equal((await client.heard("refused")).cause, "version-mismatch");
});

Deno.test("a wrong option names its key, and never repeats a secret", async () => {
  const faults = [
    [{ limit: {} }, /server has no key "limit"/],
    [{ limits: { rooms: 0 } }, /server\.limits\.rooms must be a whole number from 1 to/],
    [{ path: "ropekit/" }, /server\.path must be a path/],
    [{ origins: ["example.com"] }, /server\.origins\[0\] must be an origin/],
    [{ stun: ["turn:example.com"] }, /server\.stun\[0\] must be an address/],
    [{ turn: { urls: ["turn:example.com"] } }, /server\.turn\.secret must be text/],
    [{ secret: "short" }, /server\.secret must be text of 16 to 1024 characters; got "\*{5}"/],
  ];
  for (const [options, message] of faults) {
    await assert.rejects(createSignallingServer(options), { code: "invalid-value", message });
  }
});

Deno.test("a process exits by itself once its server and sessions are closed", async () => {
  // The watchdog does not keep the process alive, so it fires only if something else does.
  const program = `
    import { Crowd, serve } from "${import.meta.resolve("./loopback.ts")}";
    {
      await using server = await serve();
      using crowd = new Crowd();
      await crowd.party(server.url, server.url);
    }
    Deno.unrefTimer(setTimeout(() => Deno.exit(3), 10_000));`;

  const { code } = await new Deno.Command(Deno.execPath(), { args: ["eval", program] }).output();

  assert.equal(code, 0);
});
