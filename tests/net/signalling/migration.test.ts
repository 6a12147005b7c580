import assert from "node:assert/strict";
import { drain, type NetworkPlayer, party, play, until } from "./party.ts";

function report(players: NetworkPlayer[], lost = true): void {
  for (const player of players) player.session.reportHost(lost);
}

function follow(players: NetworkPlayer[], host: NetworkPlayer): boolean {
  return players.every((player) => player.host === host.self && player.isLinked);
}

Deno.test("after a resignation, eight players are linked again within 2 virtual seconds", () => {
  const { network, host, members: [heir, ...rest] } = party(7);

  host.session.resign();
  host.session.close();

  assert.ok(until(network, () => follow(rest, heir)) < 1.6);
  assert.deepEqual(rest[0].heard, ["epoch 1", "link: direct"]);
});

Deno.test("after a crash, eight players on a lossy link are linked again within 6", () => {
  for (let seed = 1; seed <= 10; seed++) {
    const link = { roundTrip: 0.15, jitter: 0.02, loss: 0.05 };
    const { network, host, members: [heir, ...rest] } = party(7, { link, seed });

    host.peer.crash();
    network.run(3);
    report([heir, ...rest]);

    assert.ok(3 + until(network, () => follow(rest, heir)) < 5.5);
  }
});

Deno.test("the only member of a crashed host takes over without waiting", () => {
  const { network, host, members: [heir] } = party(1);

  host.peer.crash();
  network.run(3);
  report([heir]);
  network.run(0.2);

  assert.equal(heir.host, heir.self);
});

Deno.test("most members unseat a host whose socket is open, and it hears so", () => {
  const { network, host, members } = party(3);

  report(members.slice(1));
  network.run(2);

  assert.deepEqual(host.heard, ["epoch 1", "link: direct"]);
  assert.equal(host.host, members[0].self);
});

Deno.test("half of the members are not enough, and a report can be withdrawn", () => {
  const { network, host, members: [a, b, c] } = party(4);

  report([a, b]);
  network.run(10);
  report([a], false);
  network.run(1);
  report([c]);
  network.run(10);

  assert.equal(host.epoch, 0);
});

Deno.test("a lone client does not take the room, even while the others cannot vote", () => {
  const { network, host, members: [loner, ...others] } = party(3);

  for (const other of others) other.peer.disconnect();
  report([loner]);
  network.run(12);

  assert.deepEqual([host.epoch, loner.epoch], [0, 0]);
});

Deno.test("the only member gets time to mend its link before it unseats a live host", () => {
  const { network, host, members: [member] } = party(1);

  report([member]);
  network.run(2);
  assert.equal(host.epoch, 0);

  network.run(2);
  assert.equal(host.host, member.self);
});

Deno.test("a host that loses the server stays host while nobody reports it", () => {
  const { network, host, members } = party(2);

  host.peer.disconnect();
  network.run(40);
  host.peer.reconnect();
  network.run(8);

  assert.deepEqual([host, ...members].map((player) => player.epoch), [0, 0, 0]);
});

Deno.test("peers that were never admitted can neither vote, resign, nor name members", () => {
  const { network, host, members: [member] } = party(1);
  const strangers = [play(network, host.code), play(network, host.code)];
  network.run(2);

  report(strangers);
  strangers[0].session.setMembers([strangers[1].self]);
  strangers[0].session.resign();
  network.run(10);
  assert.equal(host.epoch, 0);

  host.session.resign();
  network.run(1);
  assert.equal(strangers[0].host, member.self);
});

Deno.test("the successor is the first member in the host's order that is connected", () => {
  const { network, host, members: [a, b, c] } = party(3);

  host.session.setMembers([c.self, b.self, a.self]);
  c.peer.crash();
  network.run(3);
  host.session.resign();
  network.run(1);

  assert.equal(a.host, b.self);
});

Deno.test("two migrations in a row", () => {
  const { network, host, members: [first, second, last] } = party(3);

  host.session.resign();
  until(network, () => follow([host, second, last], first));
  first.session.setMembers([second.self, last.self, host.self]);
  first.session.resign();
  until(network, () => follow([host, first, last], second));

  assert.deepEqual(last.heard, ["epoch 1", "link: direct", "epoch 2", "link: direct"]);
});

Deno.test("when the successor dies in mid-migration, fresh reports bring in the next", () => {
  const { network, host, members: [doomed, heir, last] } = party(3);

  host.peer.crash();
  network.run(3);
  report([doomed, heir, last]);
  until(network, () => last.epoch === 1);
  doomed.peer.crash();
  network.run(3);
  assert.equal(last.epoch, 1);

  report([heir, last]);
  until(network, () => follow([last], heir));
  assert.deepEqual(last.heard.slice(-2), ["epoch 2", "link: direct"]);
});

Deno.test("an old host that comes back hears who took over, and cannot end the room", () => {
  const { network, host, members: [heir, other] } = party(2);

  host.peer.disconnect();
  network.run(3);
  report([heir, other]);
  network.run(8);
  host.peer.reconnect();
  until(network, () => follow([host], heir));
  host.session.close();
  network.run(1);

  assert.deepEqual(host.heard, ["epoch 1", "link: direct"]);
  assert.deepEqual(other.heard, ["epoch 1", "link: direct"]);
});

Deno.test("a joiner that arrives during a migration follows the new host", () => {
  const { network, host, members } = party(2);

  host.peer.crash();
  const joiner = play(network, host.code);
  network.run(3);
  report(members);
  network.run(2);

  assert.deepEqual(joiner.heard, ["entered", "epoch 1", "link: direct"]);
});

Deno.test("a host that reloads its page hands over on the way out", () => {
  const { network, host, members: [heir, other] } = party(2);

  host.peer.reload();
  until(network, () => follow([other], heir));

  assert.equal(other.epoch, 1);
});

Deno.test("a host that closes ends the room, after its last words", () => {
  const { network, host, members: [member, absent] } = party(2);

  absent.peer.disconnect();
  network.run(6);
  host.links.get(member.self)!.send("reliable", Uint8Array.of(9));
  host.session.close();
  network.run(1);
  absent.peer.reconnect();
  const latecomer = play(network, host.code);
  network.run(8);

  assert.deepEqual(drain(member.link, "reliable"), [9]);
  for (const player of [member, absent, latecomer]) {
    assert.deepEqual(player.heard, ["failed: no-such-room"]);
  }
});

Deno.test("a host that resigns with no members ends the room", () => {
  const { network, host } = party(0);

  host.session.resign();
  network.run(1);

  assert.deepEqual(host.heard, ["failed: no-such-room"]);
});

Deno.test("32 players migrate, on direct links and on the relay", () => {
  for (const relay of ["never", "always"] as const) {
    const { network, host, members: [heir, ...rest] } = party(31, { members: { relay } });

    host.session.resign();
    host.session.close();

    assert.ok(until(network, () => follow(rest, heir) && heir.links.size === 31) < 1.6);
  }
});
