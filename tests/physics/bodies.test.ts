import assert from "node:assert/strict";
import { bodies } from "../../mod.ts";
import { assertNear, at, box, FAR, record, scene } from "../scene.ts";

const features = [bodies()];
const corners = [-0.5, 0.5].flatMap((x) =>
  [-0.5, 0.5].flatMap((y) => [at(x, y, -0.5), at(x, y, 0.5)])
);

const SHAPES = [
  box(1),
  { kind: "sphere", radius: 0.5 },
  { kind: "capsule", radius: 0.5, height: 1.1 },
  { kind: "cylinder", radius: 0.5, height: 1 },
  { kind: "hull", points: corners },
  { kind: "compound", children: [-1, 1].map((x) => ({ shape: box(1), position: at(x) })) },
];

Deno.test("every shape falls and rests, and its resting pose reaches all despite heavy loss", async () => {
  using game = await scene({ features, clients: 2, link: FAR });
  game.peerOf(game.host).setLink({ loss: 0.3 });
  const ids = SHAPES.map((shape, n) =>
    game.host.bodies.spawn({ shape, kind: shape.kind, position: at(5 * n, 2) })
  );
  game.run(8);
  game.peerOf(game.host).setLink({});
  await game.join();

  for (const room of game.rooms) {
    ids.forEach((body, n) => {
      assert.deepEqual([room.bodies.get(body).kind, room.bodies.isResting(body)], [
        SHAPES[n].kind,
        true,
      ]);
      assertNear(room.bodies.pose(body).position, game.host.bodies.pose(body).position, 0.004);
      assertNear(room.bodies.pose(body).position.y, 0.55, 0.55);
    });
  }
});

Deno.test("a body at rest sends nothing", async () => {
  using game = await scene({ features, link: FAR });
  const body = game.host.bodies.spawn({ shape: box(1), position: at(0, 1) });
  const sent = () => game.host.stats().clients[0].bytesByFeature.bodies;
  game.run(4);

  const before = sent();
  game.run(5);
  assert.equal(sent(), before);

  game.host.bodies.applyImpulse(body, at(30));
  game.run(4);
  assert.ok(sent() > before);
  assertNear(
    game.clients[0].bodies.pose(body).position,
    game.host.bodies.pose(body).position,
    0.004,
  );
});

Deno.test("a fast body does not pass through a thin wall", async () => {
  const level = (physics) => physics.addStatic({ shape: box(0.02, 20, 20), position: at(10, 10) });
  using game = await scene({ features, level });
  const ball = game.host.bodies.spawn({
    shape: { kind: "sphere", radius: 0.1 },
    position: at(0, 2),
    velocity: at(200),
  });

  game.run(2, () => {
    for (const room of game.rooms) assert.ok(!(room.bodies.pose(ball)?.position.x > 10));
  });
  assert.ok(game.clients[0].bodies.pose(ball).position.x > 5);
});

Deno.test("a body that falls out of the world is removed, with an event on every peer", async () => {
  using game = await scene({ features: [bodies({ fallLimit: -5 })], floor: false, link: FAR });
  const heard = game.rooms.map((room) =>
    record(room, ["bodies.spawned", "bodies.fell-out", "bodies.removed"])
  );
  const body = game.host.bodies.spawn({ shape: box(1), position: at() });
  game.run(2);

  assert.deepEqual(heard, Array(2).fill(["spawned", "fell-out", "removed"]));
  assert.equal(game.clients[0].bodies.pose(body), undefined);
  assert.throws(() => game.host.bodies.remove(body), { code: "stale-id" });
});

Deno.test("a lift carries a crate up, on every peer", async () => {
  using game = await scene({ features, link: FAR });
  const { bodies } = game.host;
  const lift = bodies.spawn({ shape: box(3, 0.2, 3), position: at(0, 1), kinematic: true });
  const crate = bodies.spawn({ shape: box(1), position: at(0, 1.6) });
  game.run(3);

  let height = 1;
  game.run(2, () => bodies.move(lift, { position: at(0, height += 1 / 60) }));
  game.run(3);

  for (const room of game.rooms) assertNear(room.bodies.pose(crate).position, at(0, 3.6), 0.03);
  assert.equal(game.clients[0].bodies.isResting(lift), true);
});

Deno.test("no peer sees a teleported body glide", async () => {
  using game = await scene({ features, link: FAR });
  const body = game.host.bodies.spawn({ shape: box(1), position: at(0, 50) });
  game.run(1);

  game.host.bodies.teleport(body, { position: at(40, 50) });
  const seen = new Set();
  game.run(1, () => game.rooms.forEach((room) => seen.add(room.bodies.pose(body).position.x)));
  assert.deepEqual([...seen], [0, 40]);
});

Deno.test("a client judges a body's motion, and its queries find the body where it is shown", async () => {
  using game = await scene({ features, link: FAR });
  const body = game.host.bodies.spawn({
    shape: box(1),
    position: at(0, 0.5),
    friction: 0,
    velocity: at(2),
  });
  game.run(2);

  const { bodies, physics } = game.clients[0], { x } = bodies.pose(body).position;
  assertNear(bodies.motion(body).linear, game.host.bodies.motion(body).linear, 0.1);
  assert.equal(physics.raycast(at(x, 5), at(x, -1)).body, body);
});

Deno.test("bad calls name their cause, and change nothing", async () => {
  using game = await scene({ features });
  const { bodies } = game.host, good = { shape: box(1), position: at() };

  assert.throws(
    () => bodies.spawn({ ...good, mass: 0 }),
    /bodies\.spawn\.mass must be a number from 0\.01/,
  );
  assert.throws(() => bodies.spawn({ ...good, position: at(NaN) }), /bodies\.spawn\.position\.x/);
  assert.throws(() => game.clients[0].bodies.spawn(good), { code: "host-only" });
  assert.deepEqual([...bodies.ids()], []);
  assert.throws(() => bodies.move(bodies.spawn(good), { position: at() }), /kinematic: true/);
});

Deno.test("a joiner can read every packet, whichever tick welcomes it", async () => {
  const link = { roundTrip: 0.15, loss: 0.3 };
  using game = await scene({ features: [bodies()], clients: 0, link });
  const shape = { kind: "sphere", radius: 0.5 };
  game.host.bodies.spawn({ shape, position: at(0, 20_000, 0) });

  const dropped = [];
  for (let wait = 0; wait < 12; wait++) {
    game.run(wait / 60);
    const room = await game.join();
    game.run(1);
    dropped.push(room.stats().link.malformed);
  }
  assert.deepEqual(dropped, Array(12).fill(0));
});

Deno.test("a body in a far corner of the world has not fallen out of it", async () => {
  using game = await scene({ features: [bodies()], clients: 0 });
  const far = game.host.bodies.spawn({ shape: box(1), position: at(990_000, 0, -990_000) });
  game.run(0.5);
  assert.ok(game.host.bodies.get(far));
});
