import assert from "node:assert/strict";
import { contacts, pawns, triggers } from "../../mod.ts";
import { assertNear, at, box, FAR, record, scene, testBothSides } from "../scene.ts";

const STAYS = ["triggers.entered", "triggers.left"];

testBothSides("every peer hears a pawn enter and leave a trigger", async (pick) => {
  using game = await scene({ features: [triggers()], link: FAR });
  const walker = pick(game), heard = game.rooms.map((room) => record(room, STAYS));
  const trigger = game.host.triggers.spawn({
    shape: box(10, 1, 4),
    position: at(0, 1.5, -5),
    kind: "gate",
  });

  walker.pawns.input({ move: { forward: 1 } });
  game.run(1.4);
  assert.deepEqual(walker.triggers.occupants(trigger), [
    { trigger, kind: "gate", pawn: walker.pawns.own, body: null },
  ]);
  game.run(2);

  assert.deepEqual(heard, [["entered", "left"], ["entered", "left"]]);
});

Deno.test("a crouching pawn passes under a trigger", async () => {
  using game = await scene({ features: [triggers()] });
  const heard = record(game.host, STAYS);
  game.host.triggers.spawn({ shape: box(10, 0.1, 0.1), position: at(0, 1.5, -2) });
  game.host.pawns.input({ move: { forward: 1 }, crouch: true });
  game.run(2);
  assert.deepEqual(heard, []);
});

Deno.test("leaving is heard before the removal of the occupant or of the trigger", async () => {
  using game = await scene({ features: [triggers()], link: FAR });
  const { host } = game;
  const heard = game.rooms.map((room) =>
    record(room, [...STAYS, "triggers.removed", "bodies.removed"])
  );
  const trigger = host.triggers.spawn({ shape: box(8), position: at(20, 0, 0), mask: 1 });
  const [crate] = [1, 1, 2].map((layer, index) =>
    host.bodies.spawn({ shape: box(1), position: at(18 + 2 * index, 0.5, 0), layer })
  );
  game.run(1);
  host.bodies.remove(crate);
  host.triggers.remove(trigger);
  game.run(1);

  const expected = ["entered", "entered", "left", "removed", "left", "removed"];
  assert.deepEqual(heard, [expected, expected]);
  assert.equal(host.triggers.occupants(trigger), undefined);
  assert.throws(() => host.triggers.remove(trigger), { code: "stale-id" });
  assert.throws(() => game.clients[0].triggers.spawn({}), { code: "host-only" });
});

Deno.test("a stay pairs for a late joiner, and across a change of host", async () => {
  using game = await scene({ features: [triggers()], link: FAR });
  const [heir] = game.clients;
  game.host.triggers.spawn({ shape: { kind: "sphere", radius: 0.5 }, position: at(2, 1, 0) });
  const early = record(heir, STAYS);
  game.run(1);
  const late = record(await game.join(), STAYS);
  game.run(1);

  game.crash(game.host);
  game.run(8);
  heir.pawns.input({ move: { forward: 1 } });
  game.run(1);

  assert.deepEqual([early, late], [["entered", "left"], ["entered", "left"]]);
});

Deno.test("a hard landing is one contact on every peer, and a soft one is none", async () => {
  using game = await scene({ features: [contacts({ minImpulse: 30 })], link: FAR });
  const heard = game.rooms.map(() => []);
  game.rooms.forEach((room, index) =>
    room.contacts.on("contact", (contact) => heard[index].push(contact))
  );
  const hard = game.host.bodies.spawn({ shape: box(1), mass: 10, position: at(0, 2.5, 0) });
  game.host.bodies.spawn({ shape: box(1), mass: 10, position: at(5, 0.6, 0) });
  game.run(3);

  assert.deepEqual(heard[1], heard[0]);
  assert.deepEqual(heard[0].map(({ body, other, normal }) => [body, other, normal]), [[
    hard,
    null,
    at(0, 1, 0),
  ]]);
  // 10 kg at the 6.3 m/s of a 2 m fall.
  assertNear(heard[0][0].impulse, 63, 8);
});

testBothSides("rays, sweeps and overlaps find pawns", async (pick) => {
  using game = await scene({ features: [pawns()] });
  const room = pick(game),
    [first, second] = room.pawns.ids(),
    ball = { kind: "sphere", radius: 0.5 };

  const hit = room.pawns.queries().raycast(at(-5, 1, 0), at(5, 1, 0));
  assert.equal(hit.pawn, first);
  assertNear(hit.point, at(-0.35, 1, 0), 0.01);

  const others = room.pawns.queries((pawn) => pawn !== first);
  assertNear(others.sweep(ball, at(-5, 1, 0), at(5, 1, 0)).fraction, 0.615, 0.001);
  assert.deepEqual(others.overlaps(box(9), at()).map(({ pawn }) => pawn), [second]);
  assert.equal(others.raycast(at(-5, 2, 0), at(5, 2, 0)), null);
});

testBothSides("a pawn that falls out of the world is told of once for each fall", async (pick) => {
  using game = await scene({ features: [pawns()], link: FAR });
  const pawn = pick(game).pawns.own,
    heard = game.rooms.map((room) => record(room, ["pawns.fell-out"]));

  for (const _ of [1, 2]) {
    game.host.pawns.teleport(pawn, at(0, -195, 0));
    game.run(3);
  }
  assert.deepEqual(heard, [["fell-out", "fell-out"], ["fell-out", "fell-out"]]);
});

Deno.test("a blow is heard though the engine's 32-bit normal is a little too long", async () => {
  using game = await scene({ features: [contacts()] });
  const { bodies, physics: { engine } } = game.host, impacts = engine.impacts.bind(engine);
  engine.impacts = (least) =>
    impacts(least).map((impact) => ({ ...impact, normal: at(0, 1 + 2 ** -23, 0) }));

  const normals = [];
  game.clients[0].contacts.on("contact", ({ normal }) => normals.push(normal));
  bodies.spawn({ shape: box(1), mass: 20, position: at(20, 2, 0) });
  game.run(1.5);

  assert.deepEqual(normals[0], at(0, 1, 0));
});
