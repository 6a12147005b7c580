import assert from "node:assert/strict";
import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { hostRoom } from "../../mod.ts";
import { at, FAR, scene, testBothSides } from "../scene.ts";
import { bells, follow, outcomes } from "./bells.ts";

const belfry = (options) => scene({ features: [bells()], link: FAR, ...options });
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

testBothSides("a request is pending from its call until its one result", async (side) => {
  using game = await belfry();
  const room = side(game), heard = follow(room);

  const ticket = room.bells.ring({ note: 7 });
  assert.deepEqual(heard, []);
  assert.deepEqual(room.requests.pending(), [
    { serial: 1, verb: "ring", args: { note: 7, point: null, body: null } },
  ]);

  assert.deepEqual(await game.settle(ticket.result), { serial: 1, verb: "ring", accepted: true });
  game.run(3);
  assert.deepEqual(heard, ["started 1", "ended 1: host-resolved", "result 1: accepted"]);
  assert.deepEqual(room.requests.pending(), []);
  assert.deepEqual(game.host.bells.rung, [7]);
});

Deno.test("in a solo game too, no result comes before the call has returned", async () => {
  const physics = await ammoPhysics(), logger = { warn() {}, error() {} };
  const room = await hostRoom({ game: "solo@1", features: [bells()], physics, logger });
  const heard = follow(room);
  room.pawns.spawn({ player: room.player, position: at() });
  room.update(0);

  room.bells.ring();
  room.bells.ring({ note: 0.5 });
  await Promise.resolve();
  assert.deepEqual(heard, []);

  room.update(20);
  assert.deepEqual(heard.filter((line) => line.startsWith("result")).sort(), [
    "result 1: accepted",
    "result 2: malformed",
  ]);
  room.close();
  physics.dispose();
});

testBothSides("a listener that asks again at each refusal cannot hang the room", async (side) => {
  using game = await belfry();
  const room = side(game);
  let results = 0;
  room.requests.on("result", () => ++results < 1000 && room.bells.ring({ note: NaN }));

  room.bells.ring({ note: NaN });
  game.run(0.1);

  assert.ok(results > 1 && results <= 12, `${results} results came in 6 frames`);
});

testBothSides("what the caller's own machine refuses is not sent", async (side) => {
  using game = await belfry();
  const room = side(game), heard = follow(room), seen = [];
  game.host.requests.veto(({ verb }) => void seen.push(verb));

  room.bells.ring({ point: at(0, 0, -50) });
  game.run(2 / 60);
  assert.deepEqual(heard, ["started 1", "ended 1: local-resolved", "result 1: out-of-reach"]);

  const bad = [{ point: at(NaN) }, { point: at(0, Infinity) }, { point: "here" }, { loud: true }];
  assert.deepEqual(await outcomes(game, ...bad.map(room.bells.ring)), repeat(4, () => "malformed"));
  assert.deepEqual(await outcomes(game, room.bells.ring({ body: 999 })), ["invalid-target"]);
  game.run(1);
  assert.deepEqual([seen, game.host.bells.rung, room.bells.isRinging()], [[], [], false]);
  assert.deepEqual(room.requests.counts(), {
    ring: { "out-of-reach": 1, "malformed": 4, "invalid-target": 1 },
  });
});

testBothSides("a player without a pawn is refused", async (side) => {
  using game = await belfry({ spawn: null });
  assert.equal(side(game).bells.check(), "no-pawn");
  assert.deepEqual(await outcomes(game, side(game).bells.ring()), ["no-pawn"]);
});

Deno.test("a host that does not play has no pawn either", async () => {
  using game = await belfry({ spawn: null, clients: 0, room: { play: false } });
  assert.equal(game.host.bells.check(), "no-pawn");
  assert.deepEqual(await outcomes(game, game.host.bells.ring()), ["no-pawn"]);
});

Deno.test("a request made as the pawn changes hands does not act for it", async () => {
  using game = await belfry();
  const [room] = game.clients, ticket = room.bells.ring();

  game.host.pawns.give(room.pawns.own, null);
  assert.deepEqual(await outcomes(game, ticket), ["no-pawn"]);
  assert.deepEqual(game.host.bells.rung, []);
});

testBothSides("a request can be taken back only until it has left", async (side) => {
  using game = await belfry();
  const room = side(game), heard = follow(room);

  const first = room.bells.ring({ note: 1 }), second = room.bells.ring({ note: 2 });
  assert.deepEqual([first.retract(), first.retract()], [true, false]);
  game.run(1 / 60);
  assert.equal(second.retract(), false);

  assert.deepEqual(await outcomes(game, first, second), ["denied", "accepted"]);
  assert.ok(heard.includes("ended 1: retracted"));
  assert.deepEqual(game.host.bells.rung, [2]);
});

Deno.test("requests run once each and in order, over a link that loses a third", async () => {
  using game = await belfry({ link: { roundTrip: 0.15, jitter: 0.05, loss: 0.3 } });
  const [room] = game.clients, tickets = [];

  for (let note = 0; note < 40; note += 4) {
    tickets.push(...repeat(4, (index) => room.bells.ring({ note: note + index })));
    game.run(0.5);
  }

  assert.deepEqual(await outcomes(game, ...tickets), repeat(40, () => "accepted"));
  assert.deepEqual(game.host.bells.rung, repeat(40, (note) => note));
});

testBothSides("the ninth request in a second is throttled, but letting go is not", async (side) => {
  using game = await belfry();
  const room = side(game);

  const rings = repeat(10, () => room.bells.ring());
  assert.deepEqual(await outcomes(game, ...rings, room.bells.hush(), room.bells.hush()), [
    ...repeat(8, () => "accepted"),
    "throttled",
    "throttled",
    "accepted",
    "not-holding",
  ]);

  game.run(1);
  assert.deepEqual(await outcomes(game, room.bells.ring()), ["accepted"]);
});

testBothSides("the public check knows of the throttle, and uses none of it up", async (side) => {
  using game = await belfry();
  const room = side(game);

  assert.deepEqual(repeat(20, () => room.bells.check()), repeat(20, () => undefined));
  repeat(8, () => room.bells.ring());
  game.run(1 / 60);
  assert.equal(room.bells.check(), "throttled");
  game.run(0.2);
  assert.equal(room.bells.check(), undefined);
});

Deno.test("the host throttles a client whose clock runs fast", async () => {
  using game = await belfry({ link: {} });
  const [room] = game.clients, ended = [];
  room.requests.on("ended", ({ why }) => ended.push(why));
  game.hide(room);

  let start, frame = 0;
  game.run(4, (now) => {
    if (frame++ % 3 === 0) room.bells.ring();
    room.update(now + 2 * (now - (start ??= now)));
  });

  // 4 s at 8 a second, and a burst of 3 s.
  const { throttled } = room.requests.counts().ring;
  assert.ok(game.host.bells.rung.length <= 56 && throttled > 10);
  assert.deepEqual(new Set(ended), new Set(["host-resolved"]));
});

testBothSides("a veto denies a request, and its prediction is undone", async (side) => {
  using game = await belfry();
  const room = side(game), asked = [];
  const lift = game.host.requests.veto(({ player, verb, args }) => {
    asked.push([player, verb, args.note]);
    return args.note === 13;
  });

  assert.deepEqual(await outcomes(game, room.bells.ring({ note: 13 })), ["denied"]);
  game.run(0.3);
  assert.equal(room.bells.isRinging(), false);
  assert.deepEqual(await outcomes(game, room.bells.ring({ note: 1 })), ["accepted"]);
  lift();
  assert.deepEqual(await outcomes(game, room.bells.ring({ note: 13 })), ["accepted"]);

  assert.deepEqual(asked, [[room.player, "ring", 13], [room.player, "ring", 1]]);
  assert.deepEqual(game.host.bells.rung, [1, 13]);
});

testBothSides("a veto or an effect that throws denies, and is reported", async (side) => {
  using game = await belfry({ features: [bells((note) => assert.notEqual(note, 2))] });
  const room = side(game);
  game.host.requests.veto(({ args }) => assert.notEqual(args.note, 1));

  const tickets = [1, 2, 3].map((note) => room.bells.ring({ note }));
  assert.deepEqual(await outcomes(game, ...tickets), ["denied", "denied", "accepted"]);
  assert.equal(game.errors.splice(0).length, 2);
});

Deno.test("a request that never arrives times out after 2 s, and takes no effect later", async () => {
  using game = await belfry();
  const [room] = game.clients, heard = follow(room);

  game.peerOf(room).stall(2.6);
  room.bells.ring();
  game.run(1.9);
  assert.deepEqual([heard, room.bells.isRinging()], [["started 1"], true]);
  game.run(0.2);
  assert.deepEqual(heard, ["started 1", "ended 1: timeout", "result 1: timeout"]);

  game.run(4);
  assert.deepEqual([heard.length, game.host.bells.rung, room.bells.isRinging()], [3, [], false]);
  assert.deepEqual(await outcomes(game, room.bells.ring()), ["accepted"]);
});

Deno.test("a player is told when a request that timed out was accepted after all", async () => {
  using game = await belfry({ features: [bells(() => game.peerOf(game.clients[0]).stall(2.5))] });
  const [room] = game.clients, heard = follow(room);

  room.bells.ring({ note: 5 });
  game.run(6);

  assert.deepEqual(heard, [
    "started 1",
    "ended 1: timeout",
    "result 1: timeout",
    "accepted-late 1",
  ]);
  assert.deepEqual([game.host.bells.rung, room.bells.isRinging()], [[5], true]);
});

testBothSides("closing the room ends what is pending, and what is asked later", async (side) => {
  using game = await belfry();
  const room = side(game), heard = follow(room);

  const before = room.bells.ring();
  room.close();
  const after = room.bells.ring();
  assert.equal(heard.length, 3);

  assert.equal((await before.result).reason, "owner-lost");
  assert.equal((await after.result).reason, "owner-lost");
  assert.deepEqual(heard.slice(0, 3), ["started 1", "ended 1: owner-lost", "result 1: owner-lost"]);
});

Deno.test("a request in flight as the host leaves has one result, and one effect", async () => {
  for (const wait of [0, 0.05, 0.1, 0.15]) {
    using game = await belfry({ clients: 2 });
    const heard = game.clients.map(follow);
    game.clients.forEach((room, note) => room.bells.ring({ note }));

    game.run(wait);
    game.host.close();
    game.run(4);

    for (const lines of heard) {
      assert.deepEqual(lines, ["started 1", "ended 1: host-resolved", "result 1: accepted"]);
    }
    assert.deepEqual(game.rooms.flatMap(({ bells }) => bells.rung).sort(), [0, 1]);
  }
});
