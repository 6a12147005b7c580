import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { assertNear, at, box, FAR, record, testBothSides } from "../scene.ts";
import {
  migrate,
  outcome,
  RIDE_EVENTS,
  runUntil,
  TOP,
  tower,
  viewOf,
  ziplineScene,
} from "./scene.ts";

const ENDINGS = [
  ["a cut", "rope-cut", ({ ropes }, _, line) => ropes.host.cut(line, { at: 0.8 })],
  ["removing the rope", "anchor-lost", ({ ropes }, _, line) => ropes.remove(line)],
  ["untying an end", "anchor-lost", ({ ropes }, _, line) => ropes.untie(line, "to")],
  ["removing the pawn", "owner-lost", ({ pawns }, pawn) => pawns.remove(pawn)],
  ["a change of hands", "owner-lost", ({ pawns }, pawn) => pawns.give(pawn, null)],
  ["losing the bridge", "bridge-lost", ({ pawns }, pawn) => pawns.setBridge(pawn, null)],
  ["a teleport", "teleported", ({ pawns }, pawn) => pawns.teleport(pawn, at(9, 0, 9))],
];

for (const [cause, reason, act] of ENDINGS) {
  testBothSides(`${cause} ends a ride ${reason} at once, and all converge`, async (side) => {
    for (const bridge of ["character", "default", "own"]) {
      using game = await ziplineScene({ link: FAR, clients: 2, bridge });
      const rider = side(game), pawn = rider.pawns.own;
      const heard = game.rooms.map((room) => record(room, RIDE_EVENTS));

      rider.ziplines.mount(game.line);
      game.run(1);
      act(game.host, pawn, game.line);
      assert.equal(game.host.ziplines.rideOf(pawn), undefined);
      game.run(bridge === "default" ? 12 : 3);

      for (const events of heard) assert.deepEqual(events, ["mounted", `dismounted: ${reason}`]);
      if (!game.host.pawns.get(pawn)) continue;
      assertNear(viewOf(rider, pawn).position, viewOf(game.host, pawn).position, 0.01);
    }
  });
}

testBothSides("removing the body that a line is tied to ends its ride", async (side) => {
  using game = await ziplineScene({ link: FAR });
  const rider = side(game), heard = record(rider, RIDE_EVENTS), { bodies, ropes } = game.host;
  const post = bodies.spawn({ shape: box(0.3), position: at(40, 8, 0), kinematic: true });
  ropes.tie(game.line, "to", { body: post });
  game.run(0.5);

  rider.ziplines.mount(game.line);
  game.run(1);
  bodies.remove(post);
  game.run(1);
  assert.deepEqual(heard, ["mounted", "dismounted: anchor-lost"]);
});

testBothSides("a rider hears of a cut first, and can mount again at once", async (side) => {
  using game = await ziplineScene({ link: FAR, clients: 2 });
  const rider = side(game), pawn = rider.pawns.own;
  const spare = game.host.ropes.spawn({ preset: "zipline", from: TOP, to: at(40, 6, 0) });
  const [own, watched] = [rider, game.clients[1]].map((room) => record(room, RIDE_EVENTS));
  const order = record(game.clients[1], ["ziplines.dismounted", "ropes.cut"]);

  rider.ziplines.mount(game.line);
  game.run(1);
  const pieces = game.host.ropes.host.cut(game.line, { at: 0.8 });
  runUntil(game, () => rider.ziplines.check.mount(spare) === undefined);
  assert.equal(await outcome(game, rider.ziplines.mount(spare)), "accepted");
  game.run(0.5);

  assert.deepEqual(order, ["dismounted: rope-cut", "cut"]);
  assert.deepEqual(own, ["mounted", "dismounted: rope-cut", "mounted"]);
  assert.deepEqual(watched, own);
  assert.deepEqual(pieces.flatMap((piece) => rider.ziplines.riders(piece)), []);
  assert.equal(rider.ziplines.rideOf(pawn).rope, spare);
});

testBothSides("a wall, or a bridge that ignores the ride, ends it stuck", async (side) => {
  for (const [bridge, seconds] of [["character", 4], ["default", 4], ["deaf", 3]]) {
    using game = await ziplineScene({
      bridge,
      level(physics) {
        tower(physics);
        physics.addStatic({ shape: box(1, 30, 30), position: at(10.8, 15, 0) });
      },
    });
    const rider = side(game), heard = record(rider, RIDE_EVENTS);

    rider.ziplines.mount(game.line);
    assertNear(runUntil(game, () => heard.length === 2), seconds, 0.1);
    game.run(1);

    assert.deepEqual(heard, ["mounted", "dismounted: stuck"]);
    assert.equal(game.warnings.length, 1);
    assert.match(game.warnings[0], new RegExp(`Pawn ${rider.pawns.own} .* rope ${game.line} `));
  }
});

testBothSides("a slanting wall does not lead a rider away from the line", async (side) => {
  using game = await ziplineScene({
    level(physics) {
      const rotation = { x: 0, y: Math.sin(0.4), z: 0, w: Math.cos(0.4) };
      tower(physics);
      physics.addStatic({ shape: box(1, 40, 60), position: at(16, 15, 0), rotation });
    },
  });
  const rider = side(game), heard = record(rider, RIDE_EVENTS);

  rider.ziplines.mount(game.line);
  game.run(4, () => assert.ok(viewOf(rider).position.z < 1.01));
  game.run(2);
  assert.deepEqual(heard, ["mounted", "dismounted: stuck"]);
});

Deno.test("a stalled link never takes a rider past the exit, or ends its ride twice", async () => {
  for (const [after, seconds] of [[1, 0.3], [1, 2], [4, 0.4], [3.5, 2]]) {
    using game = await ziplineScene({ link: FAR, bridge: "default", preset: { exitScale: 0 } });
    const [rider] = game.clients, pawn = rider.pawns.own;
    const heard = game.rooms.map((room) => record(room, RIDE_EVENTS));

    rider.ziplines.mount(game.line);
    game.run(after);
    game.peerOf(rider).stall(seconds);
    game.run(6, () => {
      for (const room of game.rooms) {
        assert.ok(room.pawns.seam.read(pawn).motion.position.x < 39.02);
      }
    });

    for (const events of heard) assert.deepEqual(events, ["mounted", "dismounted: reached-end"]);
    assertNear(viewOf(rider).position, at(39, 6.06, 0), 0.02);
  }
});

testBothSides("a ride within one tick, and a hop, are heard in order everywhere", async (side) => {
  using game = await ziplineScene({ link: FAR, clients: 2 });
  const rider = side(game), { ziplines } = rider, first = game.line;
  const second = game.host.ropes.spawn({ preset: "zipline", from: TOP, to: at(40, 8, 2) });
  const heard = game.rooms.map((room) => {
    const lines = [];
    room.ziplines.on("mounted", ({ rope }) => lines.push(["on", rope]));
    room.ziplines.on("dismounted", ({ rope, reason }) => lines.push([reason, rope]));
    return lines;
  });
  game.run(0.5);

  ziplines.mount(first);
  ziplines.dismount();
  ziplines.mount(first);
  game.run(0.1);
  ziplines.dismount();
  ziplines.mount(second);
  game.run(6);

  const visit = [["on", first], ["requested", first]];
  for (const lines of heard) {
    assert.deepEqual(lines, [...visit, ...visit, ["on", second], ["reached-end", second]]);
  }
  assert.equal(rider.pawns.stats().corrections, 0);
});

Deno.test("of two who mount at once, one is undone and put back", async () => {
  using game = await ziplineScene({ link: FAR, clients: 2 });
  const heard = game.clients.map((room) => {
    const own = [];
    room.ziplines.on("mounted", ({ pawn }) => pawn === room.pawns.own && own.push("mounted"));
    room.ziplines.on(
      "dismounted",
      ({ pawn, reason }) => pawn === room.pawns.own && own.push(reason),
    );
    return own;
  });

  const tickets = game.clients.map((room) => room.ziplines.mount(game.line));
  const outcomes = [await outcome(game, tickets[0]), await outcome(game, tickets[1])];
  game.run(1);

  const loser = outcomes.indexOf("already-riding");
  assert.deepEqual(outcomes.toSorted(), ["accepted", "already-riding"]);
  assert.deepEqual([heard[loser], heard[1 - loser]], [["mounted", "undone"], ["mounted"]]);
  assertNear(viewOf(game.clients[loser]).position, at(2, 9.5, 0), 0.02);
});

testBothSides("a mount by the host is heard once, and ridden to its end", async (side) => {
  using game = await ziplineScene({ link: FAR, clients: 2, feet: at(5, 0, 5) });
  const rider = side(game), heard = game.rooms.map((room) => record(room, RIDE_EVENTS));
  const fresh = game.host.ropes.spawn({ preset: "zipline", from: TOP, to: at(40, 8, 3) });

  assert.equal(game.host.ziplines.host.mount(rider.pawns.own, fresh), undefined);
  game.run(8);

  for (const events of heard) assert.deepEqual(events, ["mounted", "dismounted: reached-end"]);
  assertNear(viewOf(rider).position, viewOf(game.host, rider.pawns.own).position, 0.01);
});

Deno.test("a pawn that nobody controls rides too", async () => {
  using game = await ziplineScene({ link: FAR });
  const heard = game.rooms.map((room) => record(room, RIDE_EVENTS));
  const guard = game.host.pawns.spawn({ position: at(2, 9.5, 1) });

  assert.equal(game.host.ziplines.host.mount(guard, game.line), undefined);
  game.run(6);

  for (const events of heard) assert.deepEqual(events, ["mounted", "dismounted: reached-end"]);
  assert.ok(viewOf(game.clients[0], guard).position.x > 39);
});

Deno.test("a late joiner hears of the ride in progress, and not of an earlier one", async () => {
  using game = await ziplineScene({ link: FAR, preset: { speed: 4 } });
  const [rider] = game.clients;
  game.host.ziplines.mount(game.line);
  game.host.ziplines.dismount();
  game.run(0.5);
  rider.ziplines.mount(game.line);
  game.run(1);

  const late = await game.join(), heard = record(late, RIDE_EVENTS);
  game.run(0.5);
  assert.deepEqual(heard, ["mounted"]);
  const [seen, truth] = [late, game.host].map((room) => room.ziplines.rideOf(rider.pawns.own));
  assert.equal(seen.mountTick, truth.mountTick);
  assertNear(seen.progress, truth.progress, 0.04);

  game.run(9);
  assert.deepEqual(heard, ["mounted", "dismounted: reached-end"]);
});

Deno.test("a new host takes rides up where they were, and ends the old host's", async () => {
  using game = await ziplineScene({ link: FAR, clients: 3, preset: { speed: 2, maxRiders: 4 } });
  const heard = game.clients.map((room) => record(room, RIDE_EVENTS));
  for (const room of game.rooms) {
    room.ziplines.mount(game.line);
    game.run(1.7);
  }
  const before = game.clients.map((room) => viewOf(game.host, room.pawns.own).position.x);

  game.crash(game.host);
  runUntil(game, () => game.clients.some((room) => room.isHost));
  const heir = game.clients.find((room) => room.isHost);
  game.clients.forEach((room, index) => {
    assertNear(heir.pawns.seam.read(room.pawns.own).motion.position.x, before[index], 0.4);
  });
  game.run(22);

  for (const events of heard) {
    assert.deepEqual(events, [
      ...Array(4).fill("mounted"),
      "dismounted: owner-lost",
      ...Array(3).fill("dismounted: reached-end"),
    ]);
  }
});

for (const [rider, index] of [["the next host", 0], ["a standby", 1], ["another player", 2]]) {
  Deno.test(`a ride that ${rider} finished while the host was gone stays finished`, async () => {
    using game = await ziplineScene({ link: FAR, clients: 3 });
    const heard = game.clients.map((room) => record(room, RIDE_EVENTS));
    const owner = game.clients[index];

    owner.ziplines.mount(game.line);
    game.run(3.5);
    const heir = migrate(game);
    game.run(6);

    assert.equal(heir, game.clients[0]);
    assert.deepEqual(heard, Array(3).fill(["mounted", "dismounted: reached-end"]));
    assertNear(viewOf(owner).position, viewOf(heir, owner.pawns.own).position, 0.01);
  });
}

Deno.test("a rider who reloads is let go, and comes back to no ride", async () => {
  using game = await ziplineScene({ link: FAR, preset: { speed: 2 } });
  const [rider] = game.clients, pawn = rider.pawns.own, heard = record(game.host, RIDE_EVENTS);
  rider.ziplines.mount(game.line);
  game.run(1);

  const again = await game.reload(rider), own = record(again, RIDE_EVENTS);
  game.run(20);

  assert.equal(again.pawns.own, pawn);
  assert.deepEqual([heard, own], [["mounted", "dismounted: owner-lost"], []]);
  assertNear(viewOf(again).position, viewOf(game.host, pawn).position, 0.01);
});

Deno.test("starts and ends pair on every peer under random play on a bad link", async () => {
  for (let seed = 1; seed <= 8; seed++) {
    const link = { ...FAR, jitter: 0.05, loss: 0.1 }, random = seededRandom(seed);
    using game = await ziplineScene({ link, seed, clients: 3, preset: { speed: 20 } });
    const { ropes, pawns, ziplines } = game.host, lines = [game.line];
    const pick = (list) => list[Math.floor(random() * list.length)];
    const anyPawn = () => pick([...pawns.ids()]);

    const stories = game.rooms.map((room) => {
      const riding = new Map(), story = [];
      room.ziplines.on("mounted", ({ pawn, rope }) => {
        assert.equal(riding.get(pawn), undefined);
        riding.set(pawn, rope);
      });
      room.ziplines.on("dismounted", ({ pawn, rope, reason }) => {
        assert.equal(riding.get(pawn), rope);
        riding.delete(pawn);
        story.push({ pawn, rope, reason });
      });
      return { room, riding, story };
    });

    const spawn = () => ropes.spawn({ preset: "zipline", from: TOP, to: at(20, 9, random()) });
    const replace = (destroy) => {
      const [line] = lines.splice(0, 1);
      destroy(line);
      lines.push(spawn());
    };
    lines.push(spawn(), spawn());
    const moves = [
      ...Array(6).fill(() => pick(game.rooms).ziplines.mount(pick(lines))),
      ...Array(2).fill(() => pick(game.rooms).ziplines.dismount()),
      ...Array(2).fill(() => pawns.teleport(anyPawn(), at(2, 9.5, 0))),
      () => ziplines.host.mount(anyPawn(), pick(lines)),
      () => ziplines.host.dismount(anyPawn()),
      () => replace(pick([ropes.remove, (line) => ropes.host.cut(line, { at: 0.5 })])),
    ];
    game.run(12, () => random() < 0.2 && pick(moves)());
    game.run(6);

    const truth = stories[0].story;
    assert.ok(truth.length > 10);
    for (const { room, riding, story } of stories) {
      const others = ({ pawn }) => pawn !== room.pawns.own;
      assert.equal(riding.size, 0);
      assert.deepEqual(story.filter(others), truth.filter(others));
      assertNear(viewOf(room).position, viewOf(game.host, room.pawns.own).position, 0.01);
    }
  }
});
