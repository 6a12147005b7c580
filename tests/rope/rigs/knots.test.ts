import assert from "node:assert/strict";
import { assertNear, at, box, distance, FAR, record } from "../../scene.ts";
import { assertBelow, assertSameEverywhere, drawn, ropeBytes } from "../rope_scene.ts";
import { forSeeds, G, hostOf, placeOf, rigScene, winch } from "./rig.ts";

const LIGHT = { massPerMetre: 0.005 };

/** A lamp on a 1 m rope from a cable that is strung 20 m up, between x = 0 and `gap`. */
function hangLamp({ bodies, ropes }, { gap = 8, length = 10, share = 0.5, mass = 20 } = {}) {
  const cable = ropes.spawn({ from: at(0, 20, 0), to: at(gap, 20, 0), length });
  const { x, y } = ropes.pointAt(cable, share * length);
  const lamp = bodies.spawn({ shape: box(0.3), mass, position: at(x, y - 1, 0) });
  return {
    cable,
    lamp,
    cord: ropes.spawn({ from: { rope: cable, at: share }, to: { body: lamp } }),
  };
}

Deno.test("a load tied to a cable draws it into the triangle of statics, and all of it sleeps", () =>
  forSeeds(5, async ({ between, spread }) => {
    using game = await rigScene([], LIGHT, { clients: 1, link: FAR });
    const gap = between(3, 20), length = gap * between(1.03, 1.2), share = between(0.3, 0.7);
    const mass = spread(10, 1000),
      { cable, lamp, cord } = hangLamp(game.host, { gap, length, share, mass });
    game.run(40);

    const [left, right] = [share * length, (1 - share) * length];
    const x = (gap * gap + left * left - right * right) / (2 * gap),
      sag = Math.sqrt(left * left - x * x);
    const across = mass * G * x * (gap - x) / (gap * sag);
    const tension = across * Math.max(left / x, right / (gap - x));
    for (const room of game.rooms) {
      assertNear(placeOf(room, lamp), at(x, 19 - sag, 0), 0.03);
      assertNear(room.ropes.tension(cable), tension, 0.03 * tension);
      assertNear(drawn(room, cord)[0], at(x, 20 - sag, 0), 0.03);
      assert.ok(room.ropes.isResting(cable) && room.ropes.isResting(cord));
    }
    const [client] = game.clients, bytes = ropeBytes(client);
    game.run(2);
    assert.equal(ropeBytes(client), bytes);
    assertSameEverywhere(game.rooms, cable);
  }));

Deno.test("a load stays on the piece of a cut cable that holds its knot, and falls with the last", async () => {
  using game = await rigScene([], {}, { clients: 1, link: FAR });
  const { host, clients: [client] } = game, { cable, lamp, cord } = hangLamp(host);
  const heard = record(client, ["ropes.anchor-lost"]);
  game.run(2);

  const [near] = host.ropes.host.cut(cable, { at: 0.8 });
  game.run(40);
  assertNear(placeOf(client, lamp), at(0, 14, 0), 0.3);
  assert.deepEqual(client.ropes.get(cord).from, { kind: "rope", rope: near, at: 0.625 });

  host.ropes.remove(near);
  game.run(3);
  assertNear(placeOf(client, lamp).y, 0.15, 0.05);
  assert.deepEqual(heard, ["anchor-lost: rope-removed"]);
});

Deno.test("a cable that is nearly straight takes a dropped load, and is no longer afterwards", () =>
  forSeeds(4, async ({ between, spread }) => {
    using game = await rigScene([], LIGHT);
    const gap = between(5, 15), length = Math.round(gap * between(1001, 1005)) / 1000;
    const { lamp } = hangLamp(game.host, { gap, length, mass: spread(10, 500) });
    game.host.bodies.setMotion(lamp, { linear: at(0, -8, 0) });
    game.run(10);
    assertNear(placeOf(game.host, lamp).y, 19 - Math.sqrt(length ** 2 - gap ** 2) / 2, 0.04);
  }));

Deno.test("the leg that is left when the other has torn tears too", async () => {
  using game = await rigScene([], {}, { presets: { twine: { breakingTension: 2000 } } });
  const { bodies, ropes } = game.host, heard = record(game.host, ["ropes.cut"]);
  const load = bodies.spawn({ shape: box(0.4), mass: 20, position: at(0, 3, 0) });
  const rope = ropes.spawn({
    preset: "twine",
    from: at(-0.1, 8, 0),
    via: [at(0, 5, 0)],
    to: at(0.1, 8, 0),
  });
  ropes.spawn({ from: { rope, at: 0.5 }, to: { body: load }, length: 2 });
  game.run(3);

  let mass = 20;
  game.run(2, () => bodies.setMass(load, mass += 8));
  game.run(3);
  assert.deepEqual(heard, ["cut", "cut"]);
});

Deno.test("a cable whose load is cut down hangs as it did without it", async () => {
  using game = await rigScene([], {});
  const { ropes } = game.host, { cable, cord } = hangLamp(game.host);
  const bare = ropes.spawn({ from: at(0, 20, 5), to: at(8, 20, 5), length: 10 });
  game.run(2);
  assert.deepEqual(ropes.get(cable).heldAt, [0.5]);

  ropes.remove(cord);
  game.run(15);
  assert.equal(ropes.get(cable).heldAt, undefined);
  assertNear(ropes.pointAt(cable, 5).y, ropes.pointAt(bare, 5).y, 0.03);
});

Deno.test("a pin holds a place on a rope, and each side bears its own load", () =>
  forSeeds(4, async ({ between }) => {
    using game = await rigScene([], LIGHT);
    const { bodies, ropes } = game.host, share = between(0.3, 0.7);
    const [left, right] = [[-10 * share, 10], [10 * (1 - share), 200]].map(([x, mass]) =>
      bodies.spawn({ shape: box(0.2), mass, mask: 0, position: at(x, 20, 0) })
    );
    const rope = ropes.spawn({ from: { body: left }, to: { body: right } });
    ropes.pin(rope, at(0, 20, 0), { at: share });
    game.run(50);
    assertNear(placeOf(game.host, left), at(0, 20 - 10 * share, 0), 0.1);
    assertNear(placeOf(game.host, right), at(0, 10 + 10 * share, 0), 0.1);

    const [kept] = ropes.host.cut(rope, { at: (1 + share) / 2 });
    game.run(4);
    assertNear(placeOf(game.host, left).y, 20 - 10 * share, 0.02);
    assertBelow(placeOf(game.host, right).y, 0);

    ropes.unpin(kept, { at: ropes.get(kept).heldAt[0] });
    game.run(3);
    assertBelow(placeOf(game.host, left).y, 0);
  }));

Deno.test("a ring of ropes that are tied to each other bears a load", async () => {
  using game = await rigScene([], {});
  const { bodies, ropes } = game.host;
  const corners = [at(3, 10, 0), at(-1.5, 10, 2.6), at(-1.5, 10, -2.6)];
  const ring = corners.map((from) => ropes.spawn({ from, to: { free: at(0, 10, 0) }, length: 4 }));
  ring.forEach((rope, index) => ropes.tie(rope, "to", { rope: ring[(index + 1) % 3], at: 0.75 }));

  const crate = bodies.spawn({ shape: box(0.3), mass: 100, position: at(0, 7, 0) });
  ropes.spawn({ from: { rope: ring[0], at: 0.75 }, to: { body: crate }, length: 2 });
  game.run(40);

  assert.ok(placeOf(game.host, crate).y > 5 && bodies.isResting(crate));
  ring.forEach((rope, index) => {
    assertNear(ropes.pointAt(rope, 4), ropes.pointAt(ring[(index + 1) % 3], 3), 0.02);
    assertBelow(distance(ropes.pointAt(rope, 3), corners[index]), 3.01);
  });
});

Deno.test("a cut tackle runs out through its pulleys, and one whose block is removed goes slack", async () => {
  using game = await rigScene([], {});
  const { bodies, ropes } = game.host;
  const [cut, emptied] = [0, 5].map((z) => {
    const block = bodies.spawn({ shape: box(0.4), mass: 100, position: at(0, 9, z) });
    const through = [{ body: block, point: at(0, 0.2, 0) }, at(0.1, 12, z)];
    return { block, rope: ropes.spawn({ from: at(-0.1, 12, z), through, to: at(2, 10, z) }) };
  });
  game.run(2);

  ropes.host.cut(cut.rope, { at: 0.9 });
  bodies.remove(emptied.block);
  game.run(5);
  assertNear(placeOf(game.host, cut.block).y, 0.2, 0.05);
  assert.deepEqual(ropes.get(emptied.rope).through, [{ kind: "world", point: at(0.1, 12, 5) }]);
  assertBelow(ropes.tension(emptied.rope), 20);
});

Deno.test("a late joiner draws a resting tackle as the host does", async () => {
  using game = await rigScene([], {}, { link: FAR });
  const block = game.host.bodies.spawn({
    shape: box(1.1, 0.7, 0.8),
    mass: 200,
    position: at(0, 0.35, 0),
  });
  const [from, ...through] = [-3, -3, -1, -1, 1, 1, 3, 3, 5].map((step, index) =>
    index % 4 === 1 || index % 4 === 2
      ? { body: block, point: at(0.16 * step, 0.65, 0) }
      : at(0.16 * step, 3.85, 0)
  );
  const rope = game.host.ropes.spawn({ from, through, to: { free: at(0.8, 0.05, 3) } });
  game.run(20);
  await game.join();
  game.run(5);
  assertSameEverywhere(game.rooms, rope);
});

Deno.test("knots, pins and pulleys survive a late join and a change of host from far away", async () => {
  const far = { shape: box(10, 1, 10), position: at(900, -0.5, 0) };
  using game = await rigScene([far], {}, { link: FAR, spawn: () => at(900, 0, 0) });
  const { bodies, ropes } = game.host, { cable, lamp } = hangLamp(game.host);
  const block = bodies.spawn({ shape: box(0.4), mass: 100, position: at(0, 3, 9) });
  const through = [{ body: block }, at(0.1, 12, 9)];
  const tackle = ropes.spawn({ from: at(-0.1, 12, 9), through, to: at(2, 1, 9) });
  ropes.pin(cable, ropes.pointAt(cable, 1), { at: 0.1 });
  game.run(30);
  const lampAt = placeOf(game.host, lamp);
  bodies.applyImpulse(lamp, at(0, 0, 40));

  await game.join();
  game.run(2);
  game.crash(game.host);
  game.run(8);
  const host = hostOf(game);
  winch(game, tackle, 2, 1, undefined, host);
  game.run(40);
  assertNear(placeOf(host, lamp), lampAt, 0.05);
  assertNear(placeOf(host, block).y, 4, 0.02);
});

Deno.test("a bad pulley, anchor or place is named, and changes nothing", async () => {
  using game = await rigScene([], {});
  const { bodies, ropes } = game.host, from = at(0, 5, 0), to = at(4, 5, 0);
  const gone = bodies.spawn({ shape: box(1), position: to });
  bodies.remove(gone);
  const full = ropes.spawn({ from, to, through: Array(64).fill(at(2, 5, 0)) });
  const cable = ropes.spawn({ from, to }), before = [full, cable].map(ropes.get);
  const onCable = { rope: cable, at: 0.5 };

  for (
    const [call, code, message] of [
      [
        () => ropes.spawn({ from: onCable, to, through: [to, { body: gone }] }),
        "stale-id",
        /through\[1\].*body/,
      ],
      [
        () => ropes.spawn({ from, to, through: Array(65).fill(to) }),
        "invalid-value",
        /through.*64/,
      ],
      [() => ropes.spawn({ from, to, through: [{ pawn: 1 }] }), "invalid-value", /through\[0\]/],
      [() => ropes.spawn({ from: { hook: 3 }, to }), "invalid-value", /from must be a point.*hook/],
      [() => ropes.spawn({ from: onCable, to: { rope: 999, at: 0 } }), "stale-id", /no rope 999/],
      [() => ropes.spawn({ from: onCable, to: { rope: full, at: 0.2 } }), "limit", /64 pulleys/],
      [() => ropes.tie(cable, "to", { rope: full, at: 2 }), "invalid-value", /at/],
      [() => ropes.pin(cable, { body: gone }, { at: 0.5 }), "stale-id", /no body/],
      [() => ropes.pin(full, onCable, { at: 0.5 }), "limit", /64 pulleys/],
    ]
  ) assert.throws(call, { code, message });

  assert.deepEqual([...ropes.ids()].map(ropes.get), before);
});
