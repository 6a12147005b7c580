import assert from "node:assert/strict";
import {
  bareSocket,
  Crowd,
  eventually,
  exchange,
  rawSocket,
  seatedSocket,
  serve,
} from "./loopback.ts";

function relayFrame(channel: 0 | 1, to: string, size: number): Uint8Array {
  const frame = new Uint8Array(21 + size);
  frame.set([channel, 0, 0, 0, 0, ...new TextEncoder().encode(to)]);
  return frame;
}

Deno.test("rooms: one too many is refused, until another ends", async () => {
  await using server = await serve({ limits: { rooms: 1 } });
  using crowd = new Crowd();
  const first = await crowd.add(server.url);

  const second = await crowd.add(server.url);
  assert.deepEqual(second.heard, ["failed: refused"]);
  assert.equal(second.failure, "The server has no space for another room.");

  first.session.close();
  await eventually(() => server.lines.some((line) => line.includes('"left"')));
  assert.deepEqual((await crowd.add(server.url)).heard, ["entered"]);
});

Deno.test("peersPerRoom: the room is full", async () => {
  await using server = await serve({ limits: { peersPerRoom: 2 } });
  using crowd = new Crowd();
  const [host] = await crowd.party(server.url, server.url);

  assert.deepEqual((await crowd.add(server.url, host.code)).heard, ["failed: room-full"]);
});

for (const limit of ["connections", "connectionsPerAddress"]) {
  Deno.test(`${limit}: one too many is turned away, until another closes`, async () => {
    await using server = await serve({ limits: { [limit]: 1 } });
    using first = await bareSocket(server.url);
    using second = await bareSocket(server.url);
    assert.deepEqual([first.isOpen(), second.isOpen(), server.limits()], [true, false, [limit]]);

    first.socket.close();
    await eventually(async () => {
      using third = await bareSocket(server.url);
      return third.isOpen();
    });
  });
}

Deno.test("an address is what the trusted proxy saw, and for IPv6 its whole /64", async () => {
  const opens = async (proxies: number, addresses: string[]) => {
    await using server = await serve({ proxies, limits: { connectionsPerAddress: 1 } });
    const sockets = [];
    for (const address of addresses) {
      sockets.push(await bareSocket(server.url, { "x-forwarded-for": address }));
    }
    return sockets.map((socket) => socket.isOpen());
  };

  assert.deepEqual(await opens(0, ["192.0.2.1", "192.0.2.2"]), [true, false]);
  assert.deepEqual(
    await opens(1, ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1", "::ffff:192.0.2.2"]),
    [true, true, false, false],
  );
  assert.deepEqual(
    await opens(1, ["2001:db8::1", "2001:DB8:0:0:1::2", "2001:db8:0:1::1", "[::", "a]/b"]),
    [true, false, true, true, true],
  );
});

Deno.test("joinsPerMinute: guessing codes is soon refused, even with the right one", async () => {
  await using server = await serve({ limits: { joinsPerMinute: 2 } });
  using crowd = new Crowd();
  const host = await crowd.add(server.url);

  assert.deepEqual((await crowd.add(server.url, "000000")).heard, ["failed: no-such-room"]);
  assert.deepEqual((await crowd.add(server.url, host.code)).heard, ["failed: refused"]);
  assert.deepEqual(host.heard, ["entered"]);
});

Deno.test("messageBytes: a larger message closes the socket", async () => {
  await using server = await serve({ limits: { messageBytes: 20_000 } });
  using host = await seatedSocket(server.url);

  host.socket.send('{"type":"ping"}'.padEnd(20_000));
  await host.heard("pong");
  host.socket.send('{"type":"ping"}'.padEnd(20_001));
  await host.closed();

  assert.deepEqual(server.limits(), ["messageBytes"]);
});

Deno.test("messagesPerSecond: a flood closes its own socket, and the room plays on", async () => {
  await using server = await serve({ limits: { messagesPerSecond: 10 } });
  using crowd = new Crowd();
  const [host, member] = await crowd.party(server.url, server.url);
  using flooder = await seatedSocket(server.url, host.code);

  for (let sent = 0; sent < 1000; sent++) flooder.say({ type: "ping" });
  await flooder.closed();

  assert.deepEqual(server.limits(), ["messagesPerSecond"]);
  await exchange(host, member);
});

Deno.test("dials beyond the allowance never reach the host", async () => {
  await using server = await serve();
  using host = await seatedSocket(server.url);
  using caller = await seatedSocket(server.url, host.code);

  for (let link = 0; link < 200; link++) {
    caller.say({ type: "dial", peer: host.self, link, route: "direct" });
  }
  const count = (socket, type) => socket.messages.filter((each) => each.type === type).length;
  await eventually(() => count(host, "dial") + count(caller, "hang-up") === 200);

  assert.ok(count(host, "dial") >= 16 && count(host, "dial") < 100);
});

for (const role of ["client", "host"]) {
  const limit = `${role}BytesPerSecond`;
  Deno.test(`${limit}: motion over it is dropped, and bulk data closes the socket`, async () => {
    await using server = await serve({ limits: { [limit]: 1024 } });
    using host = await seatedSocket(server.url);
    using client = await seatedSocket(server.url, host.code);
    const [from, to] = role === "host" ? [host, client] : [client, host];

    for (let sent = 0; sent < 100; sent++) from.socket.send(relayFrame(0, to.self, 1000));
    from.socket.send(relayFrame(1, to.self, 2000));
    await eventually(() => to.frames.at(-1)?.length === 2021);
    assert.ok(to.frames.length >= 4 && to.frames.length < 30);

    from.socket.send(relayFrame(1, to.self, 16_000));
    await from.closed();
    assert.deepEqual([server.limits(), to.isOpen()], [[limit], true]);
  });
}

Deno.test("backlogBytes: a socket that does not read is dropped", async () => {
  await using server = await serve({
    limits: { backlogBytes: 65_536, hostBytesPerSecond: 2 ** 30 },
  });
  using host = await seatedSocket(server.url);

  using deaf = await rawSocket(server.port);
  const greeting = new TextEncoder().encode(
    JSON.stringify({ type: "join", version: 1, code: host.code }),
  );
  await deaf.write(Uint8Array.of(0x81, 0x80 | greeting.length, 0, 0, 0, 0, ...greeting));
  await eventually(() => server.lines.length === 2);

  const frame = relayFrame(1, JSON.parse(server.lines[1]).peer, 16_000);
  await eventually(() => {
    for (let sent = 0; sent < 20 && host.socket.bufferedAmount < 1e6; sent++) {
      host.socket.send(frame);
    }
    return server.limits().length > 0;
  });

  assert.deepEqual(server.limits(), ["backlogBytes"]);
  await host.heard("away");
});

Deno.test("a socket that never says who it is gets closed", async () => {
  await using server = await serve();
  using idler = await bareSocket(server.url);
  assert.equal(idler.isOpen(), true);

  await eventually(() => (idler.isOpen() && idler.say({ type: "ping" }), !idler.isOpen()));

  assert.deepEqual(server.limits(), []);
});

Deno.test("a socket that ignores being closed still counts against its address", async () => {
  await using server = await serve({ limits: { connectionsPerAddress: 1 } });
  using stubborn = await rawSocket(server.port);

  await stubborn.write(Uint8Array.of(0x81, 0x80, 0, 0, 0, 0));
  await eventually(() => server.limits().includes("malformed"));
  using next = await bareSocket(server.url);

  assert.equal(next.isOpen(), false);
});
