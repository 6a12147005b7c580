import assert from "node:assert/strict";
import { assertNear, at, box, FAR } from "../../scene.ts";
import { assertBelow, ropeBytes } from "../rope_scene.ts";
import { forSeeds, G, hostOf, placeOf, rigScene } from "./rig.ts";

const BEARING = { bearsBodies: true };

/** Two ropes side by side, 6 m up. */
function sling({ ropes }, gap, length) {
  return [-0.3, 0.3].map((z) =>
    ropes.spawn({ from: at(-gap / 2, 6, z), to: at(gap / 2, 6, z), length })
  );
}

/** `count` ropes each way over 4 m, tied where they cross, 5 m up. */
function net({ ropes }, count) {
  const places = Array.from({ length: count }, (_, index) => (index + 1) / (count + 1));
  const [rows, columns] = [(a, b) => at(a, 5, b), (a, b) => at(b, 5, a)].map((point) =>
    places.map((share) =>
      ropes.spawn({ from: point(-2, 4 * share - 2), to: point(2, 4 * share - 2), length: 4.3 })
    )
  );
  rows.forEach((row, i) =>
    columns.forEach((rope, j) => ropes.pin(row, { rope, at: places[i] }, { at: places[j] }))
  );
  return [...rows, ...columns];
}

Deno.test("a crate that lies on two ropes sags them as statics says, and sleeps", () =>
  forSeeds(5, async ({ between, spread }) => {
    using game = await rigScene([], { ...BEARING, massPerMetre: 0.005 }, { clients: 1, link: FAR });
    const { host } = game,
      gap = between(3, 8),
      length = gap * between(1.02, 1.2),
      mass = spread(5, 1000);
    const pair = sling(host, gap, length);
    const crate = host.bodies.spawn({
      shape: box(1, 0.3, 1.2),
      mass,
      position: at(0, between(6.3, 8), 0),
    });
    game.run(30);

    const side = (length - 1) / 2, sag = Math.sqrt(side ** 2 - ((gap - 1) / 2) ** 2);
    assertNear(placeOf(game.clients[0], crate).y, 6.15 - sag, 0.03);
    const total = host.ropes.tension(pair[0]) + host.ropes.tension(pair[1]);
    assertNear(total, mass * G * side / (2 * sag), 0.05 * total);
    assert.ok(host.bodies.isResting(crate) && pair.every(host.ropes.isResting));

    for (const rope of pair) host.ropes.setLength(rope, (length + gap) / 2);
    game.run(5);
    assert.ok(placeOf(host, crate).y > 6.2 - sag);
    host.ropes.host.cut(pair[0], { at: 0.2 });
    host.ropes.host.cut(pair[1], { at: 0.8 });
    game.run(4);
    assertBelow(placeOf(host, crate).y, 1);
  }));

Deno.test("a sling catches a crate that is let go anywhere inside its sag", () =>
  forSeeds(16, async ({ between, spread }) => {
    using game = await rigScene([], BEARING);
    const { host } = game, gap = between(3, 5), length = gap * between(1.1, 1.6);
    const [rope] = sling(host, gap, length);
    game.run(between(2, 6));

    const { y: low } = host.ropes.pointAt(rope, length / 2), width = between(0.4, 0.9);
    const crate = host.bodies.spawn({
      shape: box(width, 0.5, 1.6),
      mass: spread(5, 200),
      position: at(0, between(low + 0.45, 6.2), 0),
    });
    const sag = Math.sqrt((length - width) ** 2 - (gap - width) ** 2) / 2;
    game.run(2.5, () => assertBelow(6 - sag, placeOf(host, crate).y));
  }));

Deno.test("a net catches cargo of any shape, keeps it through a change of host, and sleeps", () =>
  forSeeds(4, async ({ seed, between, spread }) => {
    using game = await rigScene([], BEARING, { clients: 2, link: FAR });
    const ropes = net(game.host, 4 + seed % 2);
    const shape = [
      box(1.1),
      { kind: "sphere", radius: 0.7 },
      { kind: "cylinder", radius: 0.6, height: 1 },
      box(2, 0.2, 1.2),
    ][seed % 4];
    game.run(1);
    const position = at(between(-0.5, 0.5), between(6, 9), between(-0.5, 0.5));
    const cargo = game.host.bodies.spawn({ shape, mass: spread(5, 500), position });
    game.run(4);
    game.host.close();
    // The cargo soon rests, but a slack cord can swing on under it for over a minute.
    game.run(10);
    const host = hostOf(game), client = game.clients.find((room) => room !== host);
    for (let second = 10; second < 120 && !ropes.every(host.ropes.isResting); second++) game.run(1);
    game.run(1);

    assertNear(placeOf(client, cargo).y, 4.6, 0.8);
    assert.ok(host.bodies.isResting(cargo) && ropes.every(host.ropes.isResting));
    const bytes = ropeBytes(client);
    game.run(2);
    assert.equal(ropeBytes(client), bytes);
  }));

Deno.test("a rope stops what runs into it only if its preset bears bodies", () =>
  forSeeds(4, async ({ spread }) => {
    const speed = spread(3, 40), mass = spread(1, 1000);
    for (const preset of [BEARING, { collidesWithBodies: true }]) {
      using game = await rigScene([], preset);
      const { bodies, ropes } = game.host;
      for (const y of [0.3, 0.7]) {
        ropes.spawn({ from: at(0, y, -3), to: at(0, y, 3), length: 6.02 });
      }
      game.run(5);

      const sledge = bodies.spawn({
        shape: box(1),
        mass,
        friction: 0,
        position: at(-2, 0.5, 0),
        velocity: at(speed, 0, 0),
      });
      game.run(3);
      assert.equal(placeOf(game.host, sledge).x < 0.5, preset === BEARING);
    }
  }));

Deno.test("a body that flies over a sagging rope is not caught by it", async () => {
  for (const wind of [0, 0.5]) {
    for (const speed of [14, 17, 20, 23, 40]) {
      using game = await rigScene([], BEARING);
      const { bodies, ropes } = game.host;
      ropes.spawn({ from: at(0, 20, -3), to: at(0, 20, 3), length: 9 });
      game.run(5);
      ropes.setWind(at(wind, 0, 0));

      const crate = bodies.spawn({
        shape: box(0.6),
        position: at(-1, 20, 0),
        velocity: at(speed, 0, 0),
      });
      game.run(1);
      assertNear(placeOf(game.host, crate).x, speed - 1, 0.1);
    }
  }
});

Deno.test("a rope wraps a body that it collides with, and follows it as it moves", async () => {
  using game = await rigScene([], { collidesWithBodies: true });
  const { bodies, ropes } = game.host;
  const jib = bodies.spawn({ shape: box(0.2, 0.2, 4), kinematic: true, position: at(0, 3, 0) });
  const crate = bodies.spawn({ shape: box(0.4), mass: 50, position: at(0.1, 1, 0) });
  const via = [at(-0.11, 3.11, 0), at(0.11, 3.11, 0)];
  ropes.spawn({ from: at(-0.1, 0.1, 0), to: { body: crate }, via });

  let y = 3;
  game.run(1, () => bodies.move(jib, { position: at(0, y += 0.01, 0) }));
  game.run(3);
  assertNear(placeOf(game.host, crate).y, 2.2, 0.06);
});
