import assert from "node:assert/strict";
import { pose, quat, seededRandom, vec } from "../../common/mod.ts";
import type { ConvexShape, StaticOptions } from "../../physics/mod.ts";
import { addBody, assertNear, box, physicsScene, positionOf, terrain, tilt } from "./scene.ts";

const BALL = { kind: "sphere", radius: 0.5 } as const;
const CAPSULE = { kind: "capsule", radius: 0.35, height: 1.8 } as const;

function randomShapes(seed: number) {
  const random = seededRandom(seed);
  const size = () => 0.1 + 1.5 * random();
  const point = (reach: number) =>
    vec.scale(vec.of(random() - 0.5, random() - 0.5, random() - 0.5), 2 * reach);
  const kinds: (() => ConvexShape)[] = [
    () => box(size(), size(), size()),
    () => ({ kind: "sphere", radius: size() / 2 }),
    () => ({ kind: "capsule", radius: size() / 4, height: 1 + size() }),
    () => ({ kind: "cylinder", radius: size() / 2, height: size() }),
    () => ({ kind: "hull", points: Array.from({ length: 12 }, () => point(1)) }),
  ];
  return {
    point,
    shape: () => kinds[Math.floor(random() * kinds.length)](),
    rotation: () => random() < 0.3 ? quat.IDENTITY : tilt(360 * random(), vec.normalize(point(1))),
  };
}

Deno.test("queries are good to a micrometre on huge, tilted floors", async () => {
  const { point } = randomShapes(1);
  const rotation = tilt(20, vec.normalize(vec.of(1, 2, 3)));
  const up = quat.rotate(rotation, vec.UP);

  for (const size of [60, 1000, 10_000]) {
    for (const shape of [box(size, 2, size), terrain(2, size / 2, () => 1)]) {
      using world = await physicsScene(0);
      world.addStatic({ shape, rotation });

      for (let i = 0; i < 100; i++) {
        const spot = quat.rotate(rotation, { ...point(i === 0 ? 0 : size * 0.45), y: 1 });
        const at = (height: number) => vec.addScaled(spot, up, height);
        const casts = [
          [world.raycast(at(2), at(-2)), 2],
          [world.sweep(BALL, at(2), at(-2)), 1.5],
          [world.sweep(CAPSULE, at(2), at(-2), { rotation }), 1.1],
          [world.sweep(box(1), at(2), at(-2), { rotation }), 1.5],
        ] as const;

        for (const [hit, distance] of casts) {
          assertNear(
            hit!.fraction * 4,
            distance,
            1e-6,
            `the distance on a ${size} m ${shape.kind}`,
          );
          assertNear(vec.distance(hit!.normal, up), 0, 1e-5, "the normal's error");
        }
        assertNear(world.overlaps(BALL, at(0.4))[0].depth, 0.1, 1e-6);
        assertNear(world.overlaps(box(1), at(0.4), { rotation })[0].depth, 0.1, 1e-5);
      }
    }
  }
});

Deno.test("sweeps and overlaps agree, for every pair of shapes", async () => {
  const random = randomShapes(2);
  using world = await physicsScene(0);
  let hits = 0, overlaps = 0;

  for (let i = 0; i < 1500; i++) {
    const piece = world.addStatic({ shape: random.shape(), rotation: random.rotation() });
    const shape = random.shape(), turned = { rotation: random.rotation() };
    const from = vec.scale(vec.normalize(random.point(1)), 5), to = random.point(i % 10 ? 1.2 : 0);

    const hit = world.sweep(shape, from, to, turned);
    if (hit) {
      hits++;
      const stop = vec.lerp(from, to, hit.fraction);
      assert.deepEqual(world.overlaps(shape, vec.addScaled(stop, hit.normal, 1e-4), turned), []);
      assert.equal(
        world.overlaps(shape, vec.addScaled(stop, hit.normal, -1e-3), turned).length,
        1,
        `pair ${i}`,
      );
    }

    const [overlap] = world.overlaps(shape, to, turned);
    if (overlap) {
      overlaps++;
      assert.ok(hit, `pair ${i}`);
      const moved = (by: number) =>
        world.overlaps(shape, vec.addScaled(to, overlap.normal, by), turned);
      assert.deepEqual(moved(overlap.depth + 1e-4), []);
      assert.equal(moved(overlap.depth * 0.9).length, 1, `pair ${i}`);
    }
    world.removeStatic(piece);
  }
  assert.ok(hits > 500 && overlaps > 300);
});

Deno.test("a sweep that starts in contact may slide or leave, but not go deeper", async () => {
  using world = await physicsScene();
  for (const height of [0.5, 0.4]) {
    const from = vec.of(0, height, 0);
    assert.equal(world.sweep(BALL, from, vec.of(3, height, 1)), null);
    assert.equal(world.sweep(BALL, from, vec.of(0, 2, 0)), null);
    assert.equal(world.sweep(BALL, from, vec.of(1, 0, 0))?.fraction, 0);
  }
  assert.equal(world.raycast(vec.of(0, -0.2, 0), vec.of(0, -5, 0)), null);
});

Deno.test("a ray finds a mesh on its seams and corners, from both sides", async () => {
  using world = await physicsScene(0);
  world.addStatic({ shape: terrain(4, 1) });
  for (const [x, z] of [[0, 0], [0.5, 0.5], [1, 0.3]]) {
    for (const side of [1, -1]) {
      for (const lean of [0, 0.5]) {
        const hit = world.raycast(vec.of(x + lean, side, z), vec.of(x - lean, -side, z));
        assertNear(hit!.fraction, 0.5, 1e-6);
        assertNear(hit!.normal.y, side, 1e-9);
      }
    }
  }
});

Deno.test("answers and the level's hash do not depend on the order of adding", async () => {
  const random = randomShapes(3);
  const pieces: StaticOptions[] = [{ shape: terrain(10, 1) }, {
    shape: box(10, 1, 10),
    position: vec.of(0, -0.5, 0),
  }];
  for (let i = 0; i < 40; i++) {
    pieces.push({ shape: random.shape(), position: random.point(4), rotation: random.rotation() });
  }

  using host = await physicsScene(0);
  using client = await physicsScene(0);
  for (const piece of pieces) host.addStatic(piece);
  for (const piece of pieces.toReversed()) client.addStatic(piece);

  for (let i = 0; i < 300; i++) {
    const from = random.point(5), to = random.point(5), shape = random.shape();
    const [first, second] = [host, client].map((world) =>
      [world.raycast(from, to), world.sweep(shape, from, to), ...world.overlaps(shape, from)]
        .map((found) => ({ ...found, static: null }))
    );
    assert.deepEqual(first, second);
  }

  assert.equal(host.engine.staticsHash(), client.engine.staticsHash());
  host.addStatic({ shape: box(1) });
  client.addStatic({ shape: box(1), position: vec.of(0.01, 0, 0) });
  assert.notEqual(host.engine.staticsHash(), client.engine.staticsHash());
});

Deno.test("a filter chooses by layer, by kind and by body, and may itself query", async () => {
  using world = await physicsScene();
  const upper = addBody(world, box(1), vec.of(0, 5, 0), { layer: 2 });
  const lower = addBody(world, box(1), vec.of(0, 3, 0), { layer: 4 });
  addBody(world, box(1), vec.of(0, 7, 0), { mode: "absent" });
  const down = (filter = {}) => world.raycast(vec.of(0, 10, 0), vec.of(0, -10, 0), filter);

  assert.equal(down()?.body, upper);
  assert.equal(down({ mask: 5 })?.body, lower);
  assert.equal(down({ bodies: false })?.point.y, 0);
  assert.equal(down({ mask: 1, statics: false }), null);
  assert.equal(
    down({
      bodies: (id: number) => world.overlaps(BALL, vec.of(9, 9, 9)).length === 0 && id !== upper,
    })?.body,
    lower,
  );
  assert.deepEqual(
    world.engine.collidersIn(vec.of(-1, 2, -1), vec.of(1, 4, 1)).map(({ body }) => body),
    [lower],
  );
});

Deno.test("withPoses shows a body elsewhere, and puts it back even after an error", async () => {
  using world = await physicsScene();
  const crate = addBody(world, box(1), vec.of(0, 0.5, 0));
  const elsewhere = new Map([[crate, { ...pose.identity(), position: vec.of(5, 0.5, 0) }]]);
  const under = (x: number) => world.raycast(vec.of(x, 3, 0), vec.of(x, -1, 0))?.body;

  assert.deepEqual(world.engine.withPoses(elsewhere, () => [under(0), under(5)]), [null, crate]);
  assert.throws(() => world.engine.withPoses(elsewhere, () => assert.fail("inside")), /inside/);
  assert.deepEqual([under(0), under(5), positionOf(world, crate)], [
    crate,
    null,
    vec.of(0, 0.5, 0),
  ]);
});

Deno.test("bad arguments get an error that names them, and change nothing", async () => {
  using world = await physicsScene();
  const mesh = (positions: number[], indices?: number[]) => () =>
    world.addStatic({ name: "cliff", shape: { kind: "mesh", positions, indices } });
  const corners = [0, 0, 0, 1, 0, 0, 0, 0, 1];
  const cases: [() => unknown, RegExp][] = [
    [mesh([]), /"cliff".* no triangles/],
    [mesh(corners.with(4, NaN)), /"cliff".*positions\[4\] must be a finite number/],
    [mesh(corners, [0, 1, 3]), /"cliff".*indices\[2\] must be a whole number from 0 to 2/],
    [mesh(corners, [0, 1]), /indices.length must be a multiple of 3/],
    [mesh(corners.slice(3)), /positions.length must be a multiple of 9/],
    [
      () => world.addStatic({ shape: box(1, 0, 1) }),
      /size.y must be a number from 0.01 to 10000 m/,
    ],
    [
      () => world.addStatic({ shape: { kind: "hull", points: Array(3).fill(vec.UP) } }),
      /4 to 1000/,
    ],
    [
      () =>
        world.addStatic({ shape: { kind: "compound", children: Array(17).fill({ shape: BALL }) } }),
      /1 to 16/,
    ],
    [() => world.raycast(vec.of(NaN), vec.of()), /raycast.from.x/],
    [() => world.raycast(vec.of(), null!), /raycast.to must be a vector/],
    [() => world.raycast(vec.of(), vec.UP, { layer: 1 } as object), /no key "layer"/],
    [() => world.sweep({ ...CAPSULE, height: 0.5 }, vec.of(), vec.UP), /twice the radius/],
    [() => world.overlaps(terrain(1, 1) as never, vec.of()), /overlaps.shape.kind/],
  ];

  for (const [call, message] of cases) assert.throws(call, { code: "invalid-value", message });
  assert.equal(world.engine.staticsVersion, 1);
});
