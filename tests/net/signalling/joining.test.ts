import assert from "node:assert/strict";
import { createTestNetwork } from "../../../net/testing/mod.ts";
import { drain, party, play, until } from "./party.ts";

Deno.test("an invite link leads into the room, and to a direct link", () => {
  const { network, host } = party(0);

  const joiner = play(network, `https://example.com/?room=${host.code.toLowerCase()}`);
  network.run(2);

  assert.deepEqual(joiner.heard, ["entered", "link: direct"]);
  assert.deepEqual([joiner.code, joiner.host], [host.code, host.self]);
  assert.deepEqual([...host.links.keys()], [joiner.self]);
});

Deno.test("a wrong code and a malformed one each say so", () => {
  const { network } = party(0);

  const [wrong, malformed] = [play(network, "123456"), play(network, "hello")];
  network.run(1);

  assert.deepEqual([wrong.heard, malformed.heard].flat(), Array(2).fill("failed: no-such-room"));
  assert.equal(wrong.failure, "No room has this code. Check it with the host.");
  assert.equal(malformed.failure, '"hello" is not a room code or an invite link.');
});

Deno.test("a server that refuses, or never answers, is unreachable after 5 virtual seconds", () => {
  const network = createTestNetwork();
  network.server.stop();
  const [refused, ignored] = [play(network), play(network, "123456")];
  ignored.peer.disconnect();

  network.run(4.9);
  assert.deepEqual([refused.heard, ignored.heard], [[], []]);
  network.run(0.2);
  assert.deepEqual([refused.heard, ignored.heard].flat(), [
    "failed: server-unreachable",
    "failed: server-unreachable",
  ]);
});

Deno.test("a server that comes up in time is found", () => {
  const network = createTestNetwork();
  network.server.stop();
  const host = play(network);

  network.run(1);
  network.server.start();
  network.run(3);

  assert.deepEqual(host.heard, ["entered"]);
});

Deno.test("with no direct route, the relay carries both channels both ways", () => {
  const { network, host } = party(0);
  const joiner = play(network, host.code, { direct: false });
  assert.ok(until(network, () => joiner.isLinked) < 7);

  const hostEnd = host.links.get(joiner.self)!;
  joiner.link.send("unreliable", Uint8Array.of(1));
  hostEnd.send("reliable", Uint8Array.of(2));
  hostEnd.close();
  network.run(0.2);

  assert.deepEqual(joiner.heard, ["entered", "link: relay"]);
  assert.deepEqual(drain(joiner.link, "reliable"), [2]);
  assert.equal(joiner.link.closed, true);
});

Deno.test("each side's relay setting is honoured", () => {
  const cases = [
    [{}, { relay: "always" }, 1, "link: relay"],
    [{ relay: "always" }, {}, 1, "link: relay"],
    [{}, { relay: "never", direct: false }, 10, "no-route"],
    [{ relay: "never" }, { relay: "always" }, 1, "no-route"],
    [{ relay: "never", direct: false }, {}, 7, "no-route"],
  ];
  for (const [hostOptions, joinerOptions, seconds, answer] of cases) {
    const { network, host } = party(0, { host: hostOptions });
    const joiner = play(network, host.code, joinerOptions);

    assert.ok(until(network, () => joiner.heard.length === 2) < seconds);
    network.run(20);
    assert.deepEqual(joiner.heard, ["entered", answer]);
  }
});

Deno.test("a peer on the relay links directly to a new host that takes no relay", () => {
  const { network, host } = party(0, { host: { direct: false } });
  const follower = play(network, host.code), heir = play(network, host.code, { relay: "never" });
  until(network, () => follower.isLinked);
  host.session.setMembers([heir.self, follower.self]);
  host.session.resign();
  network.run(3);

  assert.deepEqual(follower.heard, ["entered", "link: relay", "epoch 1", "link: direct"]);
});

Deno.test("dialling again gives one fresh link, and closes the one before", () => {
  const { network, host, members: [member] } = party(1);
  const [before, hostEndBefore] = [member.link, host.links.get(member.self)!];

  member.session.dial();
  network.run(0.5);
  member.session.dial();
  network.run(20);

  assert.deepEqual([member.heard, host.heard], [["link: direct"], ["link: direct"]]);
  assert.deepEqual([before.closed, hostEndBefore.closed, member.link.closed], [true, true, false]);
});

Deno.test("a backed-up relay drops motion, and keeps bulk data", () => {
  const { network, host, members: [member] } = party(1, {
    members: { relay: "always", uplink: 100_000 },
  });

  for (const number of [1, 2, 3]) member.link.send("reliable", new Uint8Array(16_000).fill(number));
  member.link.send("unreliable", Uint8Array.of(4));
  assert.ok(member.link.buffered("unreliable") > 48_000);
  network.run(1);
  member.link.send("unreliable", Uint8Array.of(5));
  network.run(1);

  const hostEnd = host.links.get(member.self)!;
  assert.deepEqual([drain(hostEnd, "reliable"), drain(hostEnd, "unreliable")], [[1, 2, 3], [5]]);
});

Deno.test("the server drops motion for a receiver that cannot keep up", () => {
  const { network, host, members: [member] } = party(1, {
    members: { relay: "always", link: { bandwidth: 20_000 } },
  });

  for (let sent = 0; sent < 200; sent++) {
    host.links.get(member.self)!.send("unreliable", new Uint8Array(1000));
  }
  network.run(15);

  assert.equal(drain(member.link, "unreliable").length, 33);
});

Deno.test("a relay link closes on both sides when either loses its socket", () => {
  const { network, host, members: [member] } = party(1, { members: { relay: "always" } });

  member.peer.disconnect();
  network.run(6);
  member.peer.reconnect();
  network.run(2);

  assert.deepEqual([member.link.closed, host.links.get(member.self)!.closed], [true, true]);
});

Deno.test("closing is harmless twice and at any stage, and a closed session says nothing", () => {
  for (const seconds of [0, 0.1, 0.5, 3]) {
    const { network, host } = party(0);
    const joiner = play(network, host.code);
    network.run(seconds);
    const heard = [...joiner.heard];

    joiner.session.close();
    joiner.session.close();
    joiner.session.dial();
    network.run(20);

    assert.deepEqual(joiner.heard, heard);
    assert.ok([...host.links.values()].every((link) => link.closed));
  }
});
