// Two sides of a real link in one process, with their signals carried by hand.

import assert from "node:assert/strict";
import type { LinkAttempt } from "../../../net/transport/linker.ts";
import type { Channel, Link } from "../../../net/transport/transport.ts";
import { webrtcLinker } from "../../../net/webrtc/linker.ts";
import { TEST_ADDRESS } from "../../e2e/harness/network.ts";
import "../../e2e/harness/own_addon.ts";
import { until } from "../../e2e/harness/until.ts";

function begin(side: "caller" | "answerer"): LinkAttempt {
  const settings = {
    iceServers: [],
    iceTransportPolicy: "all",
    bindAddress: TEST_ADDRESS,
  } as const;
  return webrtcLinker(settings, assert.ifError).begin(side, []);
}

async function linkedPair() {
  const [caller, answerer] = [begin("caller"), begin("answerer")];
  await until("the link", () => {
    for (let signal; (signal = caller.takeSignal());) answerer.giveSignal(signal);
    for (let signal; (signal = answerer.takeSignal());) caller.giveSignal(signal);
    return caller.outcome && answerer.outcome;
  });

  const [near, far] = [caller.outcome, answerer.outcome];
  assert.ok(typeof near === "object" && typeof far === "object", "the attempt failed");
  return {
    near,
    far,
    async [Symbol.asyncDispose]() {
      near.close();
      await until("the far side to close", () => far.closed);
    },
  };
}

function numbered(number: number, size = 4): Uint8Array {
  const bytes = new Uint8Array(size);
  new DataView(bytes.buffer).setUint32(0, number);
  return bytes;
}

function drain(link: Link, channel: Channel): number[] {
  const numbers = [];
  for (let bytes; (bytes = link.receive(channel));) {
    numbers.push(new DataView(bytes.buffer, bytes.byteOffset).getUint32(0));
  }
  return numbers;
}

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

Deno.test("all that was sent reliably just before closing arrives, in order", async () => {
  await using pair = await linkedPair();

  for (const number of upTo(40)) pair.near.send("reliable", numbered(number, 16_384));
  pair.near.close();
  await until("the far side to close", () => pair.far.closed);

  assert.deepEqual(drain(pair.far, "reliable"), upTo(40));
});

Deno.test("a view into a larger buffer sends only its own bytes", async () => {
  await using pair = await linkedPair();

  pair.far.send("unreliable", Uint8Array.of(1, 2, 3, 4, 5).subarray(1, 3));

  const received = await until("the packet", () => pair.near.receive("unreliable"));
  assert.deepEqual(received, Uint8Array.of(2, 3));
});

Deno.test("a side that stops receiving keeps only the newest unreliable packets", async () => {
  await using pair = await linkedPair();

  for (const number of upTo(600)) pair.near.send("unreliable", numbered(number));
  pair.near.close();
  await until("the far side to close", () => pair.far.closed);

  const kept = drain(pair.far, "unreliable");
  assert.equal(kept.length, 256);
  assert.ok(!kept.includes(0));
});

Deno.test("a flood on the reliable channel closes the link, and leaves no gap", async () => {
  await using pair = await linkedPair();

  for (const number of upTo(1100)) pair.near.send("reliable", numbered(number));
  await until("both sides to close", () => pair.far.closed && pair.near.closed);

  assert.deepEqual(drain(pair.far, "reliable"), upTo(1024));
});

Deno.test("an oversized message throws, and a closed link ignores every call", async () => {
  await using pair = await linkedPair();

  assert.throws(() => pair.near.send("unreliable", new Uint8Array(1101)), /1100/);
  pair.near.close();
  pair.near.close();
  pair.near.send("reliable", numbered(1));
  await until("the far side to close", () => pair.far.closed);

  assert.equal(pair.near.buffered("reliable"), 0);
  assert.deepEqual(drain(pair.far, "reliable"), []);
});

Deno.test("a garbage signal fails the attempt, and throws nothing", async () => {
  const garbage = [
    "",
    "{",
    "null",
    "[]",
    "x".repeat(100_000),
    '{"type":"offer"}',
    '{"type":"offer","sdp":7}',
    '{"type":"offer","sdp":"m=application nonsense"}',
    '{"type":"offer","sdp":"v=0\\r\\nm=video 9 UDP/TLS/RTP/SAVPF 96\\r\\n"}',
    '{"type":"answer","sdp":"m=application 9"}',
    '{"type":"renegotiate","renegotiate":true}',
    '{"type":"candidate","candidate":null}',
    '{"type":"candidate","candidate":{"candidate":"candidate:1"}}',
  ];

  for (const signal of garbage) {
    const attempt = begin("answerer");
    attempt.giveSignal(signal);

    assert.equal(await until(`${signal.slice(0, 60)} to fail`, () => attempt.outcome), "failed");
    attempt.giveSignal(signal);
  }
});

Deno.test("a second offer fails an attempt that is under way", async () => {
  const [caller, answerer] = [begin("caller"), begin("answerer")];
  const offer = await until("the offer", () => {
    const signal = caller.takeSignal();
    return signal?.includes('"offer"') && signal;
  });
  caller.cancel();

  answerer.giveSignal(offer);
  await until("the answer", () => answerer.takeSignal());
  assert.equal(answerer.outcome, undefined);
  answerer.giveSignal(offer);

  assert.deepEqual([caller.outcome, answerer.outcome], ["failed", "failed"]);
});
