import assert from "node:assert/strict";
import { seededRandom, vec } from "../../common/mod.ts";
import { defineFeature } from "../../mod.ts";
import { assertNear, at, box, distance, record } from "../scene.ts";
import { apart, assertBelow, assertSameEverywhere, drawn, hangCrate } from "./rope_scene.ts";
import { ropeBytes, ropeScene } from "./rope_scene.ts";

const beam = (physics) => physics.addStatic({ shape: box(0.2, 0.2, 6), position: at(10, 4, 0) });
const dangle = (host, x = 0, z = 9) =>
  host.ropes.spawn({ from: at(x, 10, z), to: { free: at(x, 2, z) } });

/** The bytes of ropes that a client is sent over a few seconds. */
function bytesOver(game, client, seconds) {
  const before = ropeBytes(client);
  game.run(seconds);
  return ropeBytes(client) - before;
}

/** A packet says nothing of a stream that has nothing new. */
const SILENCE = 0;

Deno.test("twenty kicked ropes stay within 5 cm on 4,000 bytes a second", async () => {
  const clock = defineFeature({ name: "drawTick", version: 1, setup: (net) => () => net.drawTick });
  using game = await ropeScene({ more: [clock] });
  const { host } = game, [client] = game.clients, random = seededRandom(3);
  const kicked = Array.from(
    { length: 20 },
    (_, x) =>
      x % 2
        ? dangle(host, x)
        : host.ropes.spawn({ from: at(x, 6, 9), to: at(x, 6, 15), length: 8 }),
  );
  game.run(3);

  const received = () => client.stats().link.bytesReceived, start = received();
  game.run(2);
  const before = received(), idle = (before - start) / 2;

  const truth = new Map(), errors = [];
  game.run(12, () => {
    truth.set(host.drawTick(), kicked.map((rope) => drawn(host, rope)));
    const whole = Math.floor(client.drawTick()), share = client.drawTick() - whole;
    const [from, to] = [truth.get(whole), truth.get(whole + 1)];

    kicked.forEach((rope, index) => {
      for (const [place, point] of from && to ? drawn(client, rope).entries() : []) {
        errors.push(distance(point, vec.lerp(from[index][place], to[index][place], share)));
      }
      if (random() > 1 / 120) return;
      // 3 m/s for the whole of a 1 kg rope, given at one place.
      const angle = random() * 2 * Math.PI,
        impulse = at(3 * Math.cos(angle), 0, 3 * Math.sin(angle));
      host.ropes.applyImpulse(rope, impulse, { at: 0.2 + 0.6 * random() });
    });
  });

  errors.sort((a, b) => a - b);
  assert.ok(errors.length > 400_000);
  assertBelow(errors[Math.floor(errors.length * 0.95)], 0.05);
  assertBelow((received() - before) / 12 - idle, 4000);
});

Deno.test("a hundred resting ropes cost no bytes, and under 20 KB to a late joiner", async () => {
  using game = await ropeScene();
  const { host } = game, [client] = game.clients;
  const bare = (await game.join()).stats().link.bytesReceived;
  const all = Array.from(
    { length: 100 },
    (_, index) =>
      host.ropes.spawn({ from: at(index / 3, 6, 9), to: at(index / 3 + 2, 5, 15), length: 8 }),
  );
  game.run(10);
  assert.deepEqual(game.rooms.map((room) => room.ropes.stats().awake), [0, 0, 0]);

  const revision = client.ropes.revision(all[0]);
  assertBelow(bytesOver(game, client, 2), SILENCE);
  assert.equal(client.ropes.revision(all[0]), revision);

  const late = await game.join(), heard = record(late, ["ropes.spawned"]);
  assertBelow(late.stats().link.bytesReceived - bare, 20_000);
  game.run(1);
  assert.equal(heard.length, 100);
  assert.equal(late.ropes.stats().awake, 0);
  for (const rope of all) assertSameEverywhere(game.rooms, rope);
});

Deno.test("a rope drapes over a beam, and rests there on every peer", async () => {
  using game = await ropeScene({ level: beam });
  const rope = game.host.ropes.spawn({
    from: { free: at(7.5, 5, 0) },
    to: { free: at(12.5, 5, 0) },
  });
  game.run(20);

  for (const room of game.rooms) {
    assertNear(Math.max(...drawn(room, rope).map(({ y }) => y)), 4.12, 0.12);
    assert.ok(room.ropes.isResting(rope));
  }
  assertSameEverywhere(game.rooms, rope);
});

Deno.test("a client's rope on the wrong side of a beam is put right while it still moves", async () => {
  using game = await ropeScene({ level: beam });
  const { host } = game, [client] = game.clients;
  const rope = host.ropes.spawn({ from: at(7, 5, 0), to: { moving: at(13, 5, 0) }, length: 8 });
  game.run(2);

  // Only the client's copy is led round the beam's end, and let go beneath it.
  const way = [at(10, 5, 0), at(10, 5, 3.4), at(10, 3, 3.4), at(10, 3, 0)];
  let position = null, phase = 0;
  client.ropes.seam.grips(() => position ? [{ rope, at: 0.5, position, predicted: true }] : []);
  const sway = () =>
    host.ropes.moveAnchor(rope, "to", at(13, 5 + 0.05 * Math.sin(phase += 0.1), 0));
  for (const to of way) {
    game.run(0.5, () => {
      sway();
      const from = position ?? to;
      position = at(10, from.y + (to.y - from.y) / 5, from.z + (to.z - from.z) / 5);
    });
  }
  position = null;
  game.run(0.3, sway);
  assertBelow(drawn(client, rope)[16].y, 3.9);

  game.run(2.5, sway);
  assert.ok(!host.ropes.isResting(rope));
  assertBelow(apart(drawn(client, rope), drawn(host, rope)), 0.2);
  assert.ok(client.ropes.stats().corrections > 0);
});

Deno.test("a late joiner catches up with a swinging rope without a jump", async () => {
  using game = await ropeScene();
  const { host } = game, rope = dangle(host);
  host.ropes.setWind(at(6, 0, 0));
  game.run(1);
  const late = await game.join();

  let last = drawn(late, rope);
  game.run(2, () => {
    assertBelow(apart(drawn(late, rope), last), 0.15);
    last = drawn(late, rope);
  });
  assert.deepEqual(late.ropes.wind(), at(6, 0, 0));
  assertBelow(apart(drawn(late, rope), drawn(game.clients[0], rope)), 0.15);
  assert.ok(drawn(late, rope).at(-1).x > 1);
});

Deno.test("a new host goes on bearing, expiring and cutting", async () => {
  using game = await ropeScene({ clients: 2 });
  const { crate, rope } = hangCrate(game.host), loose = dangle(game.host);
  game.host.bodies.applyImpulse(crate, at(0, 0, -40));
  game.run(2);
  game.host.ropes.untie(loose, "from");
  game.run(0.5);

  game.crash(game.host);
  game.run(10);
  const heir = game.clients.find((room) => room.isHost);
  for (const room of game.clients) {
    assert.deepEqual([...room.ropes.ids()], [rope]);
    assertNear(distance(room.bodies.pose(crate).position, at(1, 5, -1)), 4, 0.02);
    assertNear(room.ropes.tension(rope), 397, 25);
  }

  heir.ropes.host.cut(rope, { at: 0.5 });
  game.run(20);
  for (const piece of heir.ropes.ids()) assertSameEverywhere(game.clients, piece);
  for (const room of game.clients) assertNear(room.bodies.pose(crate).position.y, 0.25, 0.01);
});

Deno.test("a rope beyond its relevance is not corrected, and still rests alike", async () => {
  using game = await ropeScene({ clients: 3, presets: { rope: { relevance: 20 } } });
  const { host } = game, far = dangle(host, 0, 60), near = dangle(host);
  const { player } = host.stats().clients.find(({ standby }) => !standby);
  const client = game.clients.find((room) => room.player === player);
  game.run(3);

  const [farBytes, nearBytes] = [far, near].map((rope) => {
    host.ropes.applyImpulse(rope, at(1, 0, 0), { at: 0.5 });
    game.run(0.5);
    return bytesOver(game, client, 2);
  });
  assertBelow(farBytes, SILENCE);
  assert.ok(nearBytes > 100);
  assert.ok(client.ropes.isResting(far) && !host.ropes.isResting(far));

  game.run(15);
  assertSameEverywhere(game.rooms, far);
});

Deno.test("an end whose body is out of range follows the host's shapes", async () => {
  using game = await ropeScene({ clients: 3, room: { relevance: 20 } });
  const { host } = game;
  const { player } = host.stats().clients.find(({ standby }) => !standby);
  const client = game.clients.find((room) => room.player === player);
  const lift = host.bodies.spawn({ shape: box(1), kinematic: true, position: at(0, 20, 50) });
  const rope = host.ropes.spawn({ from: at(0, 20, 5), to: { body: lift }, length: 48 });
  game.run(1);

  let x = 0;
  game.run(4, () => host.bodies.move(lift, { position: at(x += 1 / 60, 20, 50) }));
  assertNear(client.bodies.pose(lift).position.x, 0, 0.01);
  assertNear(drawn(client, rope).at(-1), at(3.7, 20, 50), 0.4);
});
