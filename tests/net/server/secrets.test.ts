import assert from "node:assert/strict";
import { bareSocket, eventually, seatedSocket, SECRET, serve } from "./loopback.ts";

const GUESS = "g".repeat(24);

async function resume(url: string, claim: object) {
  const bare = await bareSocket(url);
  bare.say({ type: "resume", version: 1, ...claim });
  await eventually(() => !bare.isOpen() || bare.messages.some(({ type }) => type === "room"));
  return { ...bare, room: bare.messages.find(({ type }) => type === "room") };
}

/** A room with a host and a member, and the member's ticket. */
async function room(url: string) {
  const host = await seatedSocket(url);
  const member = await seatedSocket(url, host.code);
  assert.equal((await member.heard("room")).ticket, undefined);

  host.say({ type: "members", epoch: 0, members: [member.self] });
  await eventually(async () => (await member.heard("room")).ticket);
  return { host, member, code: host.code, ticket: (await member.heard("room")).ticket };
}

Deno.test("only a peer's own secret gives its seat", async () => {
  await using server = await serve({ secret: SECRET });
  const { host, code } = await room(server.url);

  using stranger = await resume(server.url, { code, secret: GUESS, self: host.self });
  assert.notEqual((await stranger.heard("welcome")).self, host.self);
  assert.deepEqual([stranger.room.ticket, host.isOpen()], [undefined, true]);

  using again = await resume(server.url, { code, secret: host.secret });
  assert.equal((await again.heard("welcome")).self, host.self);
  await host.closed();
});

Deno.test("a peer that was not admitted cannot name members, resign or end the room", async () => {
  await using server = await serve({ secret: SECRET });
  const { host, member, code } = await room(server.url);
  using stranger = await seatedSocket(server.url, code);

  stranger.say({ type: "members", epoch: 0, members: [stranger.self] });
  stranger.say({ type: "resign", epoch: 0 });
  stranger.say({ type: "leave" });
  await host.heard("away");

  const { epoch, ticket } = await host.heard("room");
  assert.deepEqual([epoch, ticket.members, host.isOpen()], [0, [member.self], true]);
});

Deno.test("after a restart, nothing but a genuine ticket brings a code back", async () => {
  await using first = await serve({ secret: SECRET });
  const { host, member, code, ticket } = await room(first.url);
  const ownRoom = await room(first.url);
  await first.close();
  await using second = await serve({ secret: SECRET });

  const forgeries = [
    undefined,
    ownRoom.ticket,
    { ...ticket, key: GUESS },
    { ...ticket, seal: GUESS },
    { ...ticket, host: member.self },
    { ...ticket, epoch: 9 },
    { ...ticket, members: [] },
    { ...ticket, issuedAt: ticket.issuedAt + 1 },
  ];
  for (const ticket of forgeries) {
    using attempt = await resume(second.url, { code, secret: member.secret, ticket });
    assert.deepEqual(attempt.messages, []);
  }

  using honest = await resume(second.url, { code, secret: member.secret, ticket });
  assert.deepEqual([honest.room.host, honest.room.ticket.members], [host.self, [member.self]]);
});

Deno.test("a ticket is worth nothing to a server with another secret", async () => {
  await using first = await serve({ secret: SECRET });
  await using second = await serve({ secret: SECRET.toUpperCase() });
  const { member, code, ticket } = await room(first.url);

  using attempt = await resume(second.url, { code, secret: member.secret, ticket });

  assert.deepEqual(attempt.messages, []);
});

Deno.test("signals cannot cross into another room, or name another sender", async () => {
  await using server = await serve();
  const [ours, theirs] = [await room(server.url), await room(server.url)];

  ours.member.say({ type: "dial", peer: theirs.host.self, link: 1, route: "relay" });
  ours.member.say({ type: "signal", peer: ours.host.self, link: 1, signal: "", from: "other" });

  assert.equal((await ours.member.heard("away")).peer, theirs.host.self);
  const signal = { type: "signal", peer: ours.member.self, link: 1, signal: "" };
  assert.deepEqual(await ours.host.heard("signal"), signal);
  assert.ok(theirs.host.messages.every(({ type }) => type !== "dial"));
});
