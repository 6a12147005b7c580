import assert from "node:assert/strict";
import { assertNear } from "../scene.ts";
import { chainOf, feetOf, gather } from "./party.ts";

Deno.test("a climb goes on from its flag, with the rope and the clock waiting for a partner", async () => {
  using party = await gather(2);
  const [host, partner] = party.rooms, saves = [];
  host.climb.onMilestone(() => saves.push({ restore: host.save(), ...host.climb.progress() }));
  party.readyUp();
  await party.enter("ridge");
  for (let dab = 1; saves.length === 0; dab++) party.follow(dab, dab);
  const [{ restore, seconds }] = saves, pawn = partner.pawns.own;

  using later = await gather(1, { restore });
  const [room] = later.rooms;
  await later.loaded("ridge");
  const feet = { ...feetOf(room, pawn) };
  later.game.run(5);
  assert.deepEqual(room.climb.awaited(), [partner.player]);
  assert.deepEqual([room.climb.progress().camp, room.climb.progress().falls], [1, 0]);
  assertNear(room.climb.progress().seconds, seconds, 0.05);
  assertNear(feetOf(room, pawn), feet, 0.01);

  const back = await later.join();
  await later.enter("ridge");
  assert.equal(back.pawns.own, pawn);
  assert.deepEqual(chainOf(back), ["0-1: 3 m"]);
  assert.ok(room.climb.progress().seconds > seconds + 0.2);
  assert.deepEqual([...party.complaints, ...later.complaints], []);
});
