import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import { nonsense } from "../signalling/nonsense.ts";
import { bareSocket, Crowd, eventually, exchange, seatedSocket, serve } from "./loopback.ts";

Deno.test("whatever a socket sends, the others play on, and nothing is left behind", async () => {
  await using server = await serve({ limits: { joinsPerMinute: 1_000_000 } });
  using crowd = new Crowd();
  const [host, ...members] = await crowd.party(server.url, server.url, server.url);
  const peers = [host, ...members].map(({ self }) => self);

  const scripts = fc.sample(
    fc.array(nonsense(peers, host.code), { minLength: 8, maxLength: 8 }),
    { seed: 11, numRuns: 900 },
  );
  const ways = [
    () => bareSocket(server.url),
    () => seatedSocket(server.url),
    () => seatedSocket(server.url, host.code),
  ];
  while (scripts.length > 0) {
    await Promise.all(
      scripts.splice(0, 30).map(async (frames, index) => {
        const fuzzer = await ways[index % ways.length]();
        for (const frame of frames) fuzzer.socket.send(frame);
        fuzzer.say({ type: "leave" });
        await fuzzer.closed();
      }),
    );
  }

  for (const member of members) {
    await exchange(host, member);
    assert.deepEqual(member.heard, ["entered", "link: relay"]);
  }
  assert.deepEqual(server.lines.filter((line) => line.includes('"fault"')), []);
  assert.deepEqual(new Set(server.limits()), new Set(["malformed", "out of turn"]));

  const health = await (await fetch(`${server.url}/ropekit/health`)).json();
  assert.deepEqual(health, { status: "ok", rooms: 1, connections: 3 });
  await eventually(() => [...host.links.values()].filter((link) => !link.closed).length === 2);
});
