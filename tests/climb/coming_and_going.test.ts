import assert from "node:assert/strict";
import { apart, chainOf, feetOf, gather, markerOf, readLevel } from "./party.ts";

Deno.test("the lobby has no pawns, and waits until two or more are all ready", async () => {
  using party = await gather(1);
  const [host] = party.rooms;
  party.readyUp();
  party.game.run(1);
  const guest = await party.join();
  party.game.run(1);
  assert.deepEqual([guest.levels.key, guest.climb.isReady(host.player)], [null, true]);
  assert.deepEqual([...guest.pawns.ids()], []);

  guest.climb.setReady(true);
  await party.enter("ridge");
  assert.deepEqual(chainOf(guest), ["0-1: 3 m"]);
  assert.equal((await party.game.settle(guest.climb.setReady(false).result)).reason, "under-way");

  guest.climb.abandon();
  party.game.run(1);
  assert.deepEqual([guest.levels.key, guest.climb.progress().isFinished], [null, false]);
  assert.deepEqual([...guest.pawns.ids()], []);
});

Deno.test("a latecomer ties on at the end, and the chain closes when one leaves its middle", async () => {
  using party = await gather(2);
  const [host, middle] = party.rooms;
  party.readyUp();
  await party.enter("ridge");
  party.follow(1, 3);

  const late = await party.join();
  await party.enter("ridge");
  assert.deepEqual(chainOf(late), ["0-1: 3 m", "1-2: 3 m"]);

  party.follow(4, 4);
  for (const [room, yaw] of [[host, Math.PI / 2], [late, -Math.PI / 2]]) {
    room.pawns.input({ move: { forward: 1 }, look: { yaw, pitch: 0 } });
  }
  party.until("the ends to part", () => apart(feetOf(host), feetOf(late)) > 4.2);
  for (const room of party.rooms) room.pawns.input({ move: {} });

  party.drop(middle);
  party.game.run(5);
  assert.deepEqual(chainOf(late), ["0-2: 3 m"]);
  assert.ok(apart(feetOf(host), feetOf(late)) < 3.3);
  assert.deepEqual(party.complaints, []);
});

Deno.test("wherever the team stands, a latecomer is put on firm ground beside it", async () => {
  using party = await gather(2);
  const [host, last] = party.rooms;
  party.readyUp();
  await party.enter("ridge");

  // The trail's last dab would end the level.
  for (let dab = 1; markerOf(host, `trail-${dab + 1}`); dab++) {
    party.follow(dab, dab);
    const late = await party.join();
    await party.enter("ridge");

    const feet = feetOf(late), where = `at dab ${dab}: ${JSON.stringify(feet)}`;
    for (const room of [host, last]) assert.ok(apart(feet, feetOf(room)) > 0.7, where);
    assert.ok(apart(feet, feetOf(last)) < 2, where);
    assert.equal(late.pawns.view(late.pawns.own).mode, "walking", where);

    party.drop(late);
    party.game.run(1);
  }
  assert.deepEqual([host.climb.progress().falls, party.complaints], [0, []]);
});

Deno.test("a host that leaves in mid-climb hands on the checkpoint and the clock", async () => {
  using party = await gather(3);
  const [host, ...others] = party.rooms;
  party.readyUp();
  await party.enter("ridge");
  party.follow(1, 5);
  const { seconds } = host.climb.progress();

  party.drop(host);
  party.game.run(4);
  for (const room of others) {
    assert.deepEqual([chainOf(room), room.climb.progress().camp], [["1-2: 3 m"], 1]);
    assert.ok(
      room.climb.progress().seconds > seconds && room.climb.progress().seconds < seconds + 5,
    );
  }

  party.follow(6);
  await party.enter("canyon");
});

Deno.test("the others set out when a level fails for one, who can try again", async () => {
  let isBroken = true;
  const read = (name, peer) => peer === 2 && isBroken ? new ArrayBuffer(40) : readLevel(name);
  using party = await gather(3, { read });
  const [host, client, unlucky] = party.rooms;
  party.readyUp();
  await party.loaded("ridge");
  await party.enter("ridge", [host, client]);
  assert.deepEqual([client.levels.statusOf(unlucky.player), unlucky.pawns.own], ["failed", null]);
  assert.deepEqual(chainOf(host), ["0-1: 3 m"]);

  isBroken = false;
  unlucky.levels.retry();
  await party.enter("ridge");
  assert.deepEqual(chainOf(host), ["0-1: 3 m", "1-2: 3 m"]);
});

Deno.test("when the level fails for the host, the team sets out once it has gone", async () => {
  const read = (name, peer) => peer === 0 ? Promise.reject(new Error("offline")) : readLevel(name);
  using party = await gather(3, { read });
  const [host, client] = party.rooms;
  party.readyUp();
  await party.loaded("ridge");
  party.game.run(2);
  assert.deepEqual([client.levels.statusOf(host.player), client.pawns.own], ["failed", null]);

  party.drop(host);
  await party.enter("ridge");
  assert.deepEqual(chainOf(client), ["1-2: 3 m"]);
});

Deno.test("a player who reloads is tied on again, while the host's tab is hidden", async () => {
  using party = await gather(2);
  const [host, client] = party.rooms;
  party.readyUp();
  await party.enter("ridge");
  party.follow(1, 2);
  party.game.hide(host);

  const back = party.rooms[1] = await party.game.reload(client);
  await party.enter("ridge");
  assert.deepEqual([back.player, chainOf(back)], [client.player, ["0-1: 3 m"]]);
  assert.ok(apart(feetOf(back), feetOf(host)) < 3);

  back.climb.retreat();
  party.game.run(1);
  assert.deepEqual([back.climb.progress().falls, Math.round(feetOf(back).z)], [1, -1]);
});
