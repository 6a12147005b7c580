import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import { openSession } from "../../../net/signalling/client/session.ts";
import { nonsense } from "./nonsense.ts";
import { drain, Player } from "./party.ts";

const [SELF, OTHER] = ["A".repeat(16), "B".repeat(16)];

/** A session that has entered a room, on a socket that the test writes to. */
function seated(host: string) {
  const inbox = [
    { type: "welcome", code: "123456", self: SELF, secret: "s".repeat(24) },
    { type: "room", epoch: 0, host },
  ].map((message) => JSON.stringify(message));
  const socket = {
    state: "open",
    buffered: 0,
    send() {},
    close() {},
    receive: () => inbox.shift(),
  };

  let attempts = 0;
  const begin = () => {
    attempts++;
    return { outcome: undefined, takeSignal() {}, giveSignal() {}, cancel: () => attempts-- };
  };
  const parts = { connect: () => socket, clock: { now: () => 0 }, linker: { begin } };
  const player = new Player(openSession(parts, { kind: "host" }));
  player.poll();
  return { player, inbox, attempts: () => attempts };
}

Deno.test("whatever a server sends, a session enters once, and epochs only rise", () => {
  const frames = fc.array(nonsense([SELF, OTHER], "654321"), { maxLength: 40, size: "max" });
  fc.assert(
    fc.property(fc.constantFrom(SELF, OTHER), frames, (host, frames) => {
      const { player, inbox, attempts } = seated(host);
      for (const frame of frames) {
        inbox.push(frame);
        player.poll();
      }
      player.session.close();

      const epochs = player.heard.filter((line) => line.startsWith("epoch"));
      assert.deepEqual(epochs, [...new Set(epochs)].sort());
      assert.equal(player.heard.lastIndexOf("entered"), 0);
      assert.equal(attempts(), 0);
    }),
    { seed: 5, numRuns: 400 },
  );
});

Deno.test("a flood of dials costs a host one attempt a peer, and 256 in all", () => {
  const { player, inbox, attempts } = seated(SELF);
  const dial = (peer, link) => {
    inbox.push(JSON.stringify({ type: "dial", peer, link, route: "direct" }));
    player.poll();
  };

  for (let link = 0; link < 1000; link++) dial(OTHER, link);
  assert.equal(attempts(), 1);

  for (let peer = 0; peer < 1000; peer++) dial(String(peer).padStart(16, "0"), 0);
  assert.equal(attempts(), 256);
});

Deno.test("a flood of relayed messages is bounded: motion is dropped, bulk closes the link", () => {
  const { player, inbox } = seated(SELF);
  const flood = (channel) => {
    const frame = Uint8Array.of(channel, 0, 0, 0, 0, ...new TextEncoder().encode(OTHER), 7);
    inbox.push(...Array(5000).fill(frame));
    player.poll();
  };
  inbox.push(JSON.stringify({ type: "dial", peer: OTHER, link: 0, route: "relay" }));

  flood(0);
  const link = player.links.get(OTHER)!;
  assert.deepEqual([drain(link, "unreliable").length, link.closed], [256, false]);

  flood(1);
  assert.deepEqual([drain(link, "reliable").length, link.closed], [1024, true]);
});
