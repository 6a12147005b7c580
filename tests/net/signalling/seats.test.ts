import assert from "node:assert/strict";
import { act, enter, renew } from "../../../net/signalling/server/room_rules.ts";

Deno.test("the seats of an instance that died lapse after 15 s, and are passed over", () => {
  const at = { now: 0, hasSpace: true, seatLimit: 64 };
  let room = enter(
    undefined,
    { peer: "host", connection: "east 1" },
    { type: "open", key: "" },
    at,
  );
  room = enter(room, { peer: "stranded", connection: "west 1" }, { type: "join" }, at);
  room = enter(room, { peer: "heir", connection: "east 2" }, { type: "join" }, at);
  room = act(room, "east 1", { type: "members", epoch: 0, members: ["stranded", "heir"] }, 0);

  room = renew(room, new Set(["east 1", "east 2"]), 14_000);
  assert.equal(room.seats.length, 3);

  room = act(room, "east 1", { type: "resign", epoch: 0 }, 15_000);
  assert.deepEqual([room.host, room.members, room.seats.length], ["heir", ["stranded"], 2]);
});

Deno.test("strangers who sit idle in every seat cannot keep a newcomer out", () => {
  const at = (now: number) => ({ now, hasSpace: true, seatLimit: 4 });
  const join = (room, peer, now) =>
    enter(room, { peer, connection: peer }, { type: "join" }, at(now));
  let room = enter(
    undefined,
    { peer: "host", connection: "host" },
    { type: "open", key: "" },
    at(0),
  );
  for (const idler of [1, 2, 3]) room = join(room, `idler ${idler}`, idler);

  assert.equal(join(room, "newcomer", 4000).cause, "room-full");
  assert.deepEqual(
    join(room, "newcomer", 6000).seats.map(({ peer }) => peer),
    ["host", "idler 1", "idler 3", "newcomer"],
  );
});
