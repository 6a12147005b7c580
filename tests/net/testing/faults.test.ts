import assert from "node:assert/strict";
import { createTestNetwork } from "../../../net/testing/mod.ts";
import { drain, party } from "../signalling/party.ts";

function pair() {
  const { network, host, members: [client] } = party(1);
  const hostEnd = host.links.get(client.self)!;
  return {
    network,
    host,
    client,
    hostEnd,
    sendBoth(number: number) {
      client.link.send("unreliable", Uint8Array.of(number));
      client.link.send("reliable", Uint8Array.of(number));
    },
    arrived: () => [drain(hostEnd, "unreliable"), drain(hostEnd, "reliable")],
  };
}

Deno.test("a stall holds every packet, and then lets them all through", () => {
  const { network, client, sendBoth, arrived } = pair();

  client.peer.stall(2);
  sendBoth(1);
  network.run(1.9);
  assert.deepEqual(arrived(), [[], []]);

  network.run(0.2);
  assert.deepEqual(arrived(), [[1], [1]]);
});

for (const outage of ["disconnect", "total loss"]) {
  Deno.test(`after a short ${outage}, only the reliable messages arrive`, () => {
    const { network, client: { peer }, sendBoth, arrived } = pair();

    if (outage === "disconnect") peer.disconnect();
    else peer.setLink({ loss: 1 });
    sendBoth(1);
    sendBoth(2);
    network.run(3);
    assert.deepEqual(arrived(), [[], []]);

    peer.reconnect();
    peer.setLink({});
    network.run(0.5);
    assert.deepEqual(arrived(), [[], [1, 2]]);
  });
}

Deno.test("a crashed peer has no pulses and sends nothing, and its link closes after 15 s", () => {
  const { network, client, hostEnd, sendBoth, arrived } = pair();
  client.peer.clock.start({ pulse: assert.fail, suspend: assert.fail });

  client.peer.crash();
  client.peer.reconnect();
  sendBoth(1);
  client.session.close();
  network.run(14);
  assert.deepEqual([arrived(), hostEnd.closed], [[[], []], false]);

  network.run(2);
  assert.equal(hostEnd.closed, true);
});

Deno.test("a reload suspends the old page, closes its links, and keeps its memory", () => {
  const { network, client, hostEnd, sendBoth, arrived } = pair();
  client.peer.memory.set("secret", "kept");
  client.peer.clock.start({ pulse: assert.fail, suspend: () => sendBoth(1) });

  const fresh = client.peer.reload();
  network.run(1);

  assert.deepEqual([arrived()[1], hostEnd.closed], [[1], true]);
  assert.equal(fresh.memory.get("secret"), "kept");
  assert.equal(network.peer().memory.get("secret"), undefined);
});

Deno.test("bytes can be injected and corrupted, and all are counted", () => {
  const { network, host, client, sendBoth, arrived } = pair();

  client.peer.inject("reliable", Uint8Array.of(9, 9, 9));
  client.peer.corrupt((bytes, channel) => channel === "reliable" ? bytes.fill(7) : undefined);
  sendBoth(1);
  client.peer.corrupt();
  sendBoth(2);
  network.run(1);

  assert.deepEqual(arrived(), [[2], [9, 7, 2]]);
  const traffic = { unreliable: { bytes: 1, packets: 1 }, reliable: { bytes: 5, packets: 3 } };
  assert.deepEqual([client.peer.sent, host.peer.received], [traffic, traffic]);
});

Deno.test("each step calls the frame and then the pulse, until the clock is stopped", () => {
  const network = createTestNetwork();
  const calls = [];
  const stop = network.peer().clock.start({ pulse: () => calls.push("pulse"), suspend() {} });

  network.run(2 / 60, (now) => calls.push(Math.round(now)));
  stop();
  network.run(1 / 60, (now) => calls.push(Math.round(now)));

  assert.deepEqual(calls, [17, "pulse", 33, "pulse", 50]);
});

Deno.test("settle passes on a result or a rejection, and gives up on a promise that hangs", async () => {
  const network = createTestNetwork();
  const { promise, resolve } = Promise.withResolvers();

  assert.equal(await network.settle(promise, (now) => now >= 500 && resolve("done")), "done");
  assert.equal(network.now, 500);
  await assert.rejects(network.settle(Promise.reject(new Error("no"))), { message: "no" });
  await assert.rejects(network.settle(new Promise(() => {})), { code: "limit" });
});

Deno.test("a wrong setting names its key, unit and range", () => {
  const network = createTestNetwork();

  assert.throws(() => createTestNetwork({ link: { roundTrip: 150 } }), {
    message: "createTestNetwork.link.roundTrip must be a number from 0 to 10 seconds; got 150.",
  });
  assert.throws(() => network.peer({ link: { lag: 1 } }), /peer\.link has no key "lag"/);
  assert.throws(() => network.peer().setLink({ loss: 5 }), /setLink\.loss must be/);
  assert.throws(() => network.run(NaN), { code: "invalid-value" });
});
