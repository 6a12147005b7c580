import assert from "node:assert/strict";
import { assertNear, at, box, record, testBothSides } from "../scene.ts";
import { apart, assertBelow, drawn, hangCrate, ropeScene } from "./rope_scene.ts";

const EVENTS = ["ropes.cut", "ropes.spawned", "ropes.removed", "ropes.anchor-lost"];

/** A level line of 4 m at chest height, in front of both players. */
const line = (host, preset) =>
  host.ropes.spawn({ preset, from: at(-1, 1.4, -1), to: at(3, 1.4, -1) });

testBothSides("a hanging crate is cut down", async (side) => {
  using game = await ropeScene();
  const { crate, rope } = hangCrate(game.host), cutter = side(game), cuts = [];
  game.run(1);
  const heard = game.rooms.map((room) => record(room, EVENTS));
  game.clients[0].ropes.on("cut", (cut) => cuts.push(cut));

  const result = await game.settle(cutter.ropes.cut(rope, { at: 0.8 }).result);
  game.run(2);

  assert.equal(result.accepted, true);
  const [{ pieces, point, ...cut }] = cuts;
  assert.deepEqual(cut, { rope, at: 0.8, by: cutter.pawns.own, torn: false });
  assertNear(point, at(1, 2, -1), 0.01);
  game.rooms.forEach((room, index) => {
    assert.deepEqual(heard[index], ["cut", "spawned", "spawned", "removed: cut"]);
    assert.deepEqual(room.ropes.cutOf(rope), { pieces, at: 0.8 });
    assert.equal(room.ropes.get(rope), undefined);
    assert.deepEqual(
      pieces.map(room.ropes.get).map(({ length, from, to }) => [length, from.kind, to.kind]),
      [[3, "world", "free"], [0.75, "free", "body"]],
    );
    assertNear(room.bodies.pose(crate).position.y, 0.25, 0.01);
    assert.equal(room.ropes.stats().cuts, 1);
  });
});

Deno.test("pieces keep a swinging rope's shape and motion, and no frame has both or neither", async () => {
  using game = await ropeScene();
  const { ropes } = game.host;
  const rope = ropes.spawn({ from: at(0, 12, 9), to: { free: at(8, 12, 9) } });
  game.run(0.7);
  const pieces = ropes.host.cut(rope, { at: 0.5 }), [client] = game.clients;

  let last = drawn(client, rope), frames = 0;
  game.run(0.4, () => {
    const ids = [...client.ropes.ids()];
    assert.deepEqual(ids, ids.length === 1 ? [rope] : pieces);
    const now = ids.flatMap((id, index) => drawn(client, id).slice(index));
    assertBelow(apart(now, last), 0.25);
    if (ids.length === 2 && frames++ < 3) assert.ok(last.at(-1).y - now.at(-1).y > 0.07);
    last = now;
  });
  assert.ok(frames > 3);
});

Deno.test("the cutter sees a gap from the next frame until the pieces come", async () => {
  using game = await ropeScene();
  const rope = line(game.host), [cutter] = game.clients;
  game.run(3);
  const revision = cutter.ropes.revision(rope);
  assert.equal(cutter.ropes.revision(rope), revision);

  cutter.ropes.cut(rope, { at: 0.53 });
  game.run(1 / 60);
  assert.notEqual(cutter.ropes.revision(rope), revision);
  assert.equal(drawn(cutter, rope).length, 19);
  assert.equal(cutter.ropes.check.cut(rope, { at: 0.55 }), "already-cut");

  game.run(1, () => {
    const gaps = [...cutter.ropes.ids()].map((id) => cutter.ropes.gaps(id));
    assert.deepEqual(gaps, gaps.length === 1 ? [[9]] : [[], []]);
  });
  assert.equal(cutter.ropes.stats().ropes, 2);
});

Deno.test("a refused cut closes again", async () => {
  using game = await ropeScene();
  const rope = line(game.host), [cutter] = game.clients;
  game.host.requests.veto(() => true);
  game.run(1);

  const ticket = cutter.ropes.cut(rope, { at: 0.5 });
  game.run(1 / 60);
  assert.equal(cutter.ropes.gaps(rope).length, 1);
  assert.equal((await game.settle(ticket.result)).reason, "denied");
  game.run(0.3);
  assert.deepEqual(cutter.ropes.gaps(rope), []);
});

Deno.test("of two cuts that cross, the second lands on a piece or is already cut", async () => {
  using game = await ropeScene();
  const { host } = game, [client] = game.clients;

  for (
    const [place, reason, lengths] of [[0.75, undefined, [1, 1, 2]], [0.51, "already-cut", [2, 2]]]
  ) {
    const rope = line(host);
    game.run(1);
    const ticket = client.ropes.cut(rope, { at: place });
    host.ropes.host.cut(rope, { at: 0.5 });

    assert.equal((await game.settle(ticket.result)).reason, reason);
    game.run(0.5);
    assert.deepEqual(
      [...client.ropes.ids()].map((id) => client.ropes.get(id).length).sort(),
      lengths,
    );
    for (const id of [...host.ropes.ids()]) host.ropes.remove(id);
  }
});

testBothSides("a cut is refused with its reason", async (side) => {
  const level = (physics) => physics.addStatic({ shape: box(9, 3, 0.2), position: at(1, 1.5, 1) });
  using game = await ropeScene({ level, presets: { chain: { cuttable: false } } });
  const { ropes } = game.host, { check } = side(game).ropes;
  const far = ropes.spawn({ from: at(0, 1, -9), to: at(2, 1, -9) });
  const hidden = ropes.spawn({ from: at(0, 1, 2), to: at(2, 1, 2) });
  const short = ropes.spawn({ from: at(1, 1, -1), to: at(1.4, 1, -1) });
  const chain = line(game.host, "chain");
  game.run(1);

  assert.deepEqual(
    [far, hidden, short, chain, 9999].map((rope) => check.cut(rope, { at: 0.5 })),
    ["out-of-reach", "no-line-of-sight", "not-cuttable", "not-cuttable", "invalid-target"],
  );
  assert.equal(check.cut(far, { at: NaN }), "malformed");
});

Deno.test("the rope in view is a target, and acting on it cuts it", async () => {
  using game = await ropeScene();
  const rope = line(game.host), [client] = game.clients;
  game.run(1);

  const target = client.targets.find({ ray: { origin: at(2, 1.4, 0), direction: at(0, 0, -1) } });
  assert.deepEqual([target.kind, target.id, target.verbs], ["rope", rope, ["cut"]]);
  await game.settle(target.act().result);
  assertNear(game.host.ropes.cutOf(rope).at, 0.75, 0.01);
});

Deno.test("a piece with no anchor goes after 2 s, and the first id still answers", async () => {
  using game = await ropeScene();
  const { ropes } = game.host, [client] = game.clients, rope = line(game.host);
  game.run(1);
  const [, second] = ropes.host.cut(rope, { at: 0 });
  const [middle] = ropes.host.cut(second, { at: 0.5 });
  game.run(1);
  const heard = record(client, EVENTS);

  game.run(0.9);
  assert.ok(ropes.get(middle));
  game.run(0.6);
  assert.deepEqual(heard, ["removed: loose"]);
  assert.deepEqual([...client.ropes.ids()].map((id) => client.ropes.get(id).length), [0.25, 1.875]);

  for (let count = 0; count < 300; count++) {
    for (const piece of ropes.host.cut(line(game.host), { at: 0.5 })) ropes.remove(piece);
  }
  game.run(1);
  assert.equal(client.ropes.cutOf(rope).pieces[1], second);
});

Deno.test("hooks run round a cut, and one that removes the rope removes its pieces", async () => {
  using game = await ropeScene();
  const { ropes } = game.host, rope = line(game.host), calls = [];
  for (const name of ["before-cut", "after-cut", "before-remove"]) {
    ropes.seam.hook(name, (id) => {
      calls.push(`${name} ${ropes.get(id) ? "present" : "gone"}`);
      if (name !== "after-cut") ropes.remove(id);
    });
  }

  ropes.host.cut(rope, { at: 0.5 });
  game.run(1);
  assert.deepEqual(calls, [
    "before-cut present",
    "after-cut gone",
    "before-remove present",
    "before-remove present",
  ]);
  assert.equal(game.clients[0].ropes.stats().ropes, 0);
});

Deno.test("a blade that is held still crosses only what it touches", async () => {
  using game = await ropeScene();
  const { ropes } = game.host;
  const [touched] = [6.06, 6.09].map((x) => ropes.spawn({ from: at(x, 5, 0), to: at(x, 1, 0) }));
  game.run(1);

  const blade = [at(6, 2, -1), at(6, 2, 1)];
  const crossings = ropes.seam.crossings({ from: blade, to: blade });
  assert.deepEqual(crossings.map(({ rope }) => rope), [touched]);
});

Deno.test("a fast blade finds the ropes that it crosses, in order, and cuts for a pawn", async () => {
  using game = await ropeScene();
  const { ropes, pawns } = game.host;
  const [near, far] = [6, 7, 12].map((x) => ropes.spawn({ from: at(x, 5, 0), to: at(x, 1, 0) }));
  game.run(1);

  const sweep = { from: [at(8, 2, -1), at(8, 2, 1)], to: [at(5, 2, -1), at(5, 2, 1)] };
  const crossings = game.clients[0].ropes.seam.crossings(sweep);
  assert.deepEqual(crossings.map(({ rope }) => rope), [far, near]);
  assertNear(crossings[0].at, 0.75, 0.01);

  assert.equal(pawns.seam.edit(pawns.own, (step) => ropes.seam.cutFor(step, far, 0.75)), undefined);
  assert.equal(ropes.cutOf(far).at, 0.75);
});

Deno.test("a cut near an end leaves the shortest piece, which shows no gap when paid out", async () => {
  using game = await ropeScene();
  const rope = line(game.host), [cutter] = game.clients;
  game.run(1);
  await game.settle(cutter.ropes.cut(rope, { at: 0.97 }).result);
  const [, stub] = game.host.ropes.cutOf(rope).pieces;
  assert.equal(game.host.ropes.get(stub).length, 0.25);

  game.host.ropes.setLength(stub, 3);
  game.run(1);
  assert.deepEqual(cutter.ropes.gaps(stub), []);
});

Deno.test("the host accepts a cut where the player saw a swinging rope", async () => {
  using game = await ropeScene();
  const { host } = game, [cutter] = game.clients;
  const ball = host.bodies.spawn({ shape: box(0.2), mass: 50, position: at(-6, 9, -2) });
  const rope = host.ropes.spawn({ from: at(2, 9, -2), to: { body: ball } });

  // It sweeps past at 12 m/s, and is out of reach on the host by the time that the request lands.
  while (!cutter.ropes.get(rope) || cutter.ropes.pointAt(rope, 7.6).x < 3) game.run(1 / 60);
  const result = await game.settle(cutter.ropes.cut(rope, { at: 0.95 }).result);
  assert.deepEqual([result.accepted, result.reason], [true, undefined]);
  assert.ok(host.bodies.pose(ball).position.x > 5.5);
});
