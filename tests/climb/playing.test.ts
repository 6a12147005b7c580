import assert from "node:assert/strict";
import { chainOf, feetOf, gather, markerOf, rest } from "./party.ts";

const crateOf = (room) => room.bodies.pose(room.climb.freight().crate).position;

async function reachHoist(party) {
  party.readyUp();
  await party.enter("ridge");
  party.follow(1);
  await party.enter("canyon");
  party.follow(1, 5);
  const { x, y, z } = markerOf(party.rooms[0], "cleat");
  party.walkTo({ x, y, z: z + 0.8 });
}

async function sendCrate(party, [first, second]) {
  for (const room of [first, second]) room.hauling.input({ pull: 1 });
  await party.answer(second, "Hang the crate on the line");
  party.rooms.forEach(rest);
  party.until("the crate across", () => first.climb.freight().stage === "arrived");
}

async function finish(party) {
  const [first] = party.rooms;
  party.follow(6, 10);
  party.walkTo({ x: 0.5, y: 0, z: -62 });
  await party.answer(first, "Set the crate down");
  party.follow(11);
  party.until("the lobby", () => party.rooms.every(({ levels }) => levels.key === null));
}

for (const players of [2, 4]) {
  Deno.test(`${players} players climb from the lobby through both levels, and get their time`, async () => {
    using party = await gather(players);
    const [first, second] = party.rooms.toReversed();
    await reachHoist(party);

    await party.answer(first, "Take the rope");
    first.hauling.input({ pull: 1 });
    party.game.run(3);
    assert.ok(crateOf(first).y < 2.9, "one climber cannot lift it");
    assert.equal(first.hauling.check.hang(first.climb.freight().crate), "out-of-reach");

    await party.answer(second, "Take the rope");
    await sendCrate(party, [first, second]);
    await finish(party);

    const result = first.climb.progress();
    assert.equal(result.isFinished, true);
    assert.ok(result.seconds > 40 && result.seconds < 150, `${result.seconds} s`);
    for (const room of party.rooms) {
      assert.deepEqual(room.climb.progress(), result);
      assert.deepEqual([...room.pawns.ids(), ...room.ropes.ids(), ...room.bodies.ids()], []);
    }
    assert.deepEqual(party.complaints, []);
  });
}

Deno.test("a partner holds a fall, and the faller climbs back", async () => {
  using party = await gather(2);
  const [holder, faller] = party.rooms;
  party.readyUp();
  await party.enter("ridge");
  party.follow(1, 4);
  party.walkTo({ x: 2.5, y: 1.7, z: -23.6 });

  faller.pawns.input({ move: { forward: 1 }, look: { yaw: -Math.PI / 2, pitch: 0 } });
  party.until("the fall", () => feetOf(faller).y < 1);
  rest(faller);
  party.game.run(4);
  assert.equal(holder.hauling.strainOn(faller.pawns.own), "hanging");
  assert.ok(feetOf(holder).y > 1.6);

  faller.hauling.input({ pull: 1 });
  party.until("the faller up", () => faller.pawns.view(faller.pawns.own).mode === "walking");
  assert.ok(feetOf(faller).y > 1.6);
  assert.equal(holder.climb.progress().falls, 0);
});

Deno.test("a team that falls together is put back at its checkpoint, roped afresh", async () => {
  using party = await gather(3);
  const [host, , watcher] = party.rooms;
  party.readyUp();
  await party.enter("ridge");
  party.follow(1, 4);
  const before = [...watcher.ropes.ids()];

  for (const room of party.rooms) {
    room.pawns.input({ move: { forward: 1 }, look: { yaw: -Math.PI / 2, pitch: 0 } });
  }
  party.until("the plunge", () => feetOf(host).y < -5);
  party.rooms.forEach(rest);
  party.game.run(4);

  assert.deepEqual([watcher.climb.progress().camp, watcher.climb.progress().falls], [1, 1]);
  assert.deepEqual(party.rooms.map((room) => Math.round(feetOf(room).z)), [-24, -24, -24]);
  assert.deepEqual(chainOf(watcher), ["0-1: 3 m", "1-2: 3 m"]);
  assert.ok(before.every((rope) => !watcher.ropes.get(rope)));
});

Deno.test("a crate that is let go of is rigged again, and can still be sent", async () => {
  using party = await gather(2);
  const [host, client] = party.rooms;
  await reachHoist(party);

  for (const room of party.rooms) await party.answer(room, "Take the rope");
  for (const room of party.rooms) room.hauling.input({ pull: 1 });
  party.until("the crate to rise", () => crateOf(host).y > 4);
  for (const room of party.rooms) {
    rest(room);
    await party.answer(room, "Let go");
  }
  party.until("a knot", () => client.ropes.get(client.climb.freight().rope)?.to.kind === "world");

  for (const room of party.rooms) await party.answer(room, "Take the rope");
  await sendCrate(party, party.rooms);
});

Deno.test("when the host dies in mid-hoist, the others finish the climb", async () => {
  using party = await gather(3);
  const [host, ...others] = party.rooms;
  await reachHoist(party);

  for (const room of others) await party.answer(room, "Take the rope");
  for (const room of others) room.hauling.input({ pull: 1 });
  party.until("the crate to rise", () => crateOf(host).y > 3.8);
  others.forEach(rest);

  const { seconds } = host.climb.progress(), pawns = others.map((room) => room.pawns.own);
  party.drop(host, () => party.game.crash(host));
  party.until("a new host", () => others.some((room) => room.isHost));
  party.until("a team of two", () => others.every((room) => [...room.pawns.ids()].length === 2));
  assert.deepEqual(others.map((room) => room.pawns.own), pawns);
  assert.deepEqual(chainOf(others[1]), ["1-2: 3 m"]);

  await sendCrate(party, others);
  await finish(party);
  assert.ok(others[0].climb.progress().seconds > seconds + 10);
  assert.equal(others[1].climb.progress().isFinished, true);
});
