import assert from "node:assert/strict";
import { drain, party, play, until } from "./party.ts";

Deno.test("a game on direct links goes on through an outage, and is joinable after it", () => {
  const { network, host, members } = party(2);

  network.server.stop();
  network.run(60);
  members[0].link.send("reliable", Uint8Array.of(1));
  network.run(1);
  assert.deepEqual(drain(host.links.get(members[0].self)!, "reliable"), [1]);

  network.server.start();
  network.run(3.5);
  const joiner = play(network, host.code);
  network.run(2);

  assert.deepEqual(joiner.heard, ["entered", "link: direct"]);
  assert.deepEqual([members[0].heard, members[1].heard], [[], []]);
});

Deno.test("a room that has not changed for hours still outlives a restart", () => {
  const { network, host } = party(0);
  network.run(2 * 3600);

  network.server.stop();
  network.server.start();
  network.run(2);
  const joiner = play(network, host.code);
  network.run(2);

  assert.deepEqual(joiner.heard, ["entered", "link: direct"]);
});

Deno.test("members rebuild the room and replace a host that died during the outage", () => {
  const { network, host, members: [heir, other] } = party(2);

  network.server.stop();
  host.peer.crash();
  for (const member of [heir, other]) member.session.reportHost(true);
  network.run(10);
  network.server.start();
  network.run(5);

  assert.deepEqual([other.host, other.heard], [heir.self, ["epoch 1", "link: direct"]]);
});

Deno.test("a resignation made during an outage takes effect after it", () => {
  const { network, host, members: [heir] } = party(1);

  network.server.stop();
  network.run(1);
  host.session.resign();
  network.server.start();
  network.run(4);

  assert.equal(host.host, heir.self);
});

for (const size of [1, 3]) {
  Deno.test(`the first of ${size} back cannot take the room from those still on their way`, () => {
    const { network, host, members: [eager, ...slow] } = party(size);

    network.server.stop();
    for (const player of [host, ...slow]) player.peer.stall(6);
    eager.session.reportHost(true);
    network.server.start();
    network.run(7.5);

    assert.deepEqual([host.epoch, eager.epoch], [0, 0]);
  });
}

for (const ending of ["stays", "closes"]) {
  Deno.test(`an old host that is first back after a restart, and ${ending}, is overruled`, () => {
    const { network, host, members: [heir, other] } = party(2);
    host.peer.disconnect();
    for (const member of [heir, other]) member.session.reportHost(true);
    network.run(6);

    network.server.stop();
    for (const member of [heir, other]) member.peer.stall(7);
    network.server.start();
    host.peer.reconnect();
    network.run(6);
    if (ending === "closes") host.session.close();
    network.run(6);
    const joiner = play(network, heir.code);
    network.run(2);

    assert.deepEqual([joiner.host, joiner.epoch, joiner.isLinked], [heir.self, 1, true]);
    assert.deepEqual(other.heard, ["epoch 1", "link: direct"]);
    assert.equal(host.epoch, ending === "stays" ? 1 : 0);
  });
}

Deno.test("a dial that a restart interrupts still ends in a direct link", () => {
  const { network, host } = party(0);
  const joiner = play(network, host.code);
  until(network, () => joiner.self !== "");

  network.server.stop();
  network.server.start();
  network.run(6);

  assert.deepEqual(joiner.heard, ["entered", "link: direct"]);
});
