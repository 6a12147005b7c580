// A relay link that moves to a direct one, seen from both of its ends.

import assert from "node:assert/strict";
import { seededRandom } from "../../../common/mod.ts";
import { party, play, until } from "./party.ts";

/** A host and a member on the relay, for which a direct link has just become possible. */
function relayedPair(seed, random) {
  const { network, host } = party(0, { link: {}, seed });
  const member = play(network, host.code, { link: { roundTrip: 0.75 } });
  until(network, () => member.isLinked);

  member.peer.setLink({ roundTrip: 0.2 * random(), jitter: 0.03, loss: 0.15 * random() });
  const ends = [member.link, host.links.get(member.self)]
    .map((link) => ({ link, sent: 0, received: 0 }));

  function listen() {
    for (const end of ends) {
      for (let bytes; (bytes = end.link.receive("reliable"));) {
        assert.equal(new DataView(bytes.buffer).getUint32(0), end.received++, `seed ${seed}`);
      }
    }
  }
  function chatter() {
    for (const end of ends) {
      const bytes = new Uint8Array(4 + Math.floor(400 * random()));
      new DataView(bytes.buffer).setUint32(0, end.sent++);
      end.link.send("reliable", bytes);
    }
    listen();
  }
  return { network, host, member, ends, listen, chatter };
}

Deno.test("every reliable message arrives once and in order, across the move", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const { network, host, member, ends, listen, chatter } = relayedPair(seed, seededRandom(seed));

    network.run(10, chatter);
    network.run(4, listen);

    assert.deepEqual(ends.map(({ link }) => link.route), ["direct", "direct"]);
    assert.deepEqual(ends.map(({ received }) => received), [600, 600]);
    assert.deepEqual([host.heard, member.heard], [["link: relay"], ["entered", "link: relay"]]);
  }
});

Deno.test("if the server dies as a link moves, the link is whole or both ends close", () => {
  const outcomes = new Set();
  for (let seed = 1; seed <= 80; seed++) {
    const random = seededRandom(seed);
    const { network, member, ends, listen, chatter } = relayedPair(seed, random);

    while (member.link.route === "relay") network.run(1 / 60, chatter);
    network.run(seed % 20 / 60, chatter);
    network.server.stop();
    network.run(2, chatter);
    network.run(6, listen);

    const [near, far] = ends;
    assert.equal(near.link.closed, far.link.closed, `seed ${seed}`);
    if (!near.link.closed) assert.deepEqual([near.received, far.received], [far.sent, near.sent]);
    outcomes.add(near.link.closed);
  }
  assert.equal(outcomes.size, 2);
});
