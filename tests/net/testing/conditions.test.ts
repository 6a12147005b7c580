import assert from "node:assert/strict";
import { withConditions } from "../../../net/testing/mod.ts";
import { drain, party, Player, until } from "../signalling/party.ts";

/** Sends numbered messages from a client, one a step, and notes how each reaches the host. */
function survey(link, channel, { count = 3000, seed = 1, members = {} } = {}) {
  const { network, host, members: [client] } = party(1, { link, seed, members });
  const hostEnd = host.links.get(client.self)!;
  const arrivals = [];
  let sent = 0;

  network.run(count / 60 + 5, (now) => {
    host.poll();
    for (let bytes; (bytes = hostEnd.receive(channel));) {
      const [number, sentAt] = new Float64Array(bytes.buffer);
      arrivals.push({ number, delay: Math.round(now - sentAt) });
    }
    if (sent < count) {
      client.link.send(channel, new Uint8Array(Float64Array.of(sent++, now).buffer));
    }
  });
  return { numbers: arrivals.map((each) => each.number), delays: arrivals.map((e) => e.delay) };
}

function assertNear(actual: number, expected: number, tolerance: number): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}

Deno.test("a message takes half the round trip, give or take the jitter", () => {
  assert.deepEqual(new Set(survey({ roundTrip: 0.2 }, "unreliable").delays), new Set([100]));

  const { delays } = survey({ roundTrip: 0.2, jitter: 0.05 }, "unreliable");
  assert.deepEqual([Math.min(...delays), Math.max(...delays)], [67, 150]);
});

Deno.test("the relay has the same round trip as a direct link", () => {
  const { delays } = survey({ roundTrip: 0.2 }, "unreliable", { members: { relay: "always" } });
  assert.deepEqual(new Set(delays), new Set([100]));
});

Deno.test("loss applies once each way, singly or in bursts", () => {
  for (const [burst, meanRun] of [[1, 1.11], [5, 5]]) {
    const { numbers } = survey({ loss: 0.1, burst }, "unreliable", { count: 20_000 });
    const runs = numbers.filter((number, at) => at > 0 && number > numbers[at - 1] + 1).length;

    assertNear(numbers.length, 18_000, 350);
    assertNear((20_000 - numbers.length) / runs, meanRun, meanRun / 8);
  }
});

Deno.test("unreliable messages are duplicated and reordered as often as asked", () => {
  assertNear(survey({ duplicate: 0.2 }, "unreliable").numbers.length, 3600, 70);

  const { numbers } = survey({ reorder: 0.1 }, "unreliable");
  assert.equal(numbers.length, 3000);
  assertNear(numbers.filter((number, at) => number < numbers[at - 1]).length, 300, 50);
});

Deno.test("reliable messages all arrive, once and in order, later when lost", () => {
  const link = { roundTrip: 0.1, jitter: 0.02, loss: 0.1, duplicate: 0.2, reorder: 0.2 };
  const { numbers, delays } = survey(link, "reliable");

  assert.deepEqual(numbers, Array.from({ length: 3000 }, (_, number) => number));
  assert.ok(Math.min(...delays) <= 50 && Math.max(...delays) >= 400);
});

Deno.test("the same seed gives the same run, and another seed another", () => {
  const run = (seed) => survey({ roundTrip: 0.1, jitter: 0.03, loss: 0.1 }, "unreliable", { seed });

  assert.deepEqual(run(7), run(7));
  assert.notDeepEqual(run(7), run(8));
});

Deno.test("a bandwidth cap queues, and shows in buffered", () => {
  const { network, host, members: [client] } = party(1, { link: { bandwidth: 10_000 } });
  network.run(0.1);

  for (let sent = 0; sent < 10; sent++) client.link.send("unreliable", new Uint8Array(1000));
  assert.deepEqual([client.link.buffered("unreliable"), client.link.buffered("reliable")], [
    1e4,
    0,
  ]);
  network.run(0.55);

  assert.equal(client.link.buffered("unreliable"), 5000);
  assert.equal(drain(host.links.get(client.self)!, "unreliable").length, 5);
});

Deno.test("an uplink is shared by all of a peer's links", () => {
  const { network, host, members } = party(2, { link: {}, host: { uplink: 10_000 } });

  for (let sent = 0; sent < 10; sent++) {
    for (const link of host.links.values()) link.send("reliable", new Uint8Array(1000));
  }
  network.run(1.05);

  assert.deepEqual(members.map((member) => drain(member.link, "reliable").length), [5, 5]);
});

Deno.test("an oversized message throws, on every kind of link", () => {
  for (const relay of ["never", "always"]) {
    const { link } = party(1, { members: { relay } }).members[0];

    link.send("unreliable", new Uint8Array(1100));
    link.send("reliable", new Uint8Array(16_384));
    assert.throws(() => link.send("unreliable", new Uint8Array(1101)), { code: "limit" });
    assert.throws(() => link.send("reliable", new Uint8Array(16_385)), { code: "limit" });
  }
});

Deno.test("making a link takes nine round trips", () => {
  const { network, members: [client] } = party(1, { link: { roundTrip: 0.2 } });

  client.session.dial();

  assertNear(until(network, () => client.heard.length > 0), 1.8, 0.02);
});

Deno.test("conditions wrap another transport's links both ways, and change while live", () => {
  const { network, host } = party(0, { link: {} });
  const transport = withConditions(network.peer(), { roundTrip: 1 });
  const client = new Player(transport.join(host.code));
  transport.clock.start({ pulse: () => client.poll(), suspend() {} });
  until(network, () => client.isLinked && host.links.size === 1);
  const hostEnd = host.links.get(client.self)!;

  const echo = (channel, number) => {
    client.link.send(channel, Uint8Array.of(number));
    return until(network, () => {
      const bytes = hostEnd.receive(channel);
      if (bytes) hostEnd.send(channel, bytes);
      return client.link.receive(channel)?.[0] === number;
    });
  };
  assertNear(echo("unreliable", 1), 1, 0.05);

  transport.setLink({});
  assertNear(echo("unreliable", 2), 0, 0.05);

  transport.stall(2);
  assertNear(echo("reliable", 3), 2, 0.05);

  transport.setLink({ loss: 1 });
  client.link.send("unreliable", Uint8Array.of(4));
  client.link.send("reliable", Uint8Array.of(5));
  client.session.close();
  network.run(1);
  assert.deepEqual([drain(hostEnd, "unreliable"), drain(hostEnd, "reliable")], [[], [5]]);
});
