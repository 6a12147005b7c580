import assert from "node:assert/strict";
import { convexHull, quat, seededRandom, vec } from "../../common/mod.ts";
import { bodies } from "../../mod.ts";
import { convexShapeRule } from "../../physics/mod.ts";
import { assertNear, at, scene } from "../scene.ts";

const simplify = (points) => convexShapeRule({ kind: "hull", points }, "shape").points;

function onBall(random) {
  const y = 2 * random() - 1, angle = 2 * Math.PI * random(), across = Math.sqrt(1 - y * y);
  return at(across * Math.cos(angle), y, across * Math.sin(angle));
}

/** Each gives a point of a form that reaches about 1 m from its middle. */
const FORMS = {
  ball: onBall,
  rock: (random) => vec.scale(onBall(random), 0.6 + 0.4 * random()),
  barrel: (random) => {
    const { x, y, z } = onBall(random);
    return { ...vec.normalize(at(x, 0, z)), y: Math.sign(y) };
  },
  slab: (random) => ({ ...onBall(random), y: 0.05 * random() }),
  grid: (random) => at(...[0, 1, 2].map(() => Math.floor(5 * random()) / 2 - 1)),
};

const cloud = (form, count, random) => Array.from({ length: count }, () => form(random));

Deno.test("a hull of many points keeps 64 at most, its bounds, and nearly its form", () => {
  for (const [name, form] of Object.entries(FORMS)) {
    for (const count of [65, 200, 1000, 5000]) {
      const random = seededRandom(count), scale = 0.05 * 1000 ** random();
      const turn = quat.normalize({ ...onBall(random), w: count === 1000 ? 1e9 : random() });
      const points = cloud(form, count, random).map((p) => vec.scale(quat.rotate(turn, p), scale));

      const kept = simplify(points);

      assert.ok(kept.length <= 64);
      assert.deepEqual(simplify(structuredClone(points)), kept);
      assert.deepEqual(simplify(kept), kept);
      const reach = (list, way) => Math.max(...list.map((point) => vec.dot(point, way)));
      for (const way of [at(1), at(-1), at(0, 1), at(0, -1), at(0, 0, 1), at(0, 0, -1)]) {
        assert.equal(reach(kept, way), reach(points, way));
      }
      const lost = Math.max(
        ...convexHull(kept).map(({ normal, offset }) => reach(points, normal) - offset),
      ) / scale;
      assert.ok(lost <= (name === "grid" ? 1e-5 : 0.08), `a ${name} of ${count} loses ${lost}`);
    }
  }
});

Deno.test("a hull of 64 points is left as it is, inner points and all", () => {
  const points = cloud(FORMS.rock, 64, seededRandom(1));
  assert.deepEqual(simplify(points), points);
});

Deno.test("a flat cloud, a bad point and too many points are refused by name", () => {
  const random = seededRandom(2), turn = quat.normalize({ x: 1, y: 2, z: 3, w: 4 });
  const flat = [
    () => quat.rotate(turn, at(random(), 0, random())),
    () => vec.scale(at(1, 2, 3), random()),
    () => at(1, 1, 1),
  ];
  for (const form of flat) {
    assert.throws(() => simplify(cloud(form, 100)), /shape.points lie in one plane/);
  }
  assert.throws(() => simplify([...cloud(onBall, 99, random), at(NaN)]), /shape.points\[99\].x/);
  // Its entries are not even read.
  assert.throws(() => simplify(Array(100_001)), /shape.points must be a list of 4 to 100000/);
  assert.equal(simplify(cloud(onBall, 100_000, random)).length, 64);
});

Deno.test("a model's vertices make one hull for a body on every peer, and for queries", async () => {
  using game = await scene({ features: [bodies()], clients: 1 });
  const { host, clients: [client] } = game;
  const shape = { kind: "hull", points: cloud(FORMS.barrel, 3000, seededRandom(3)) };

  const body = host.bodies.spawn({ shape, position: at(0, 1.2) });
  game.run(4);

  assertNear(client.bodies.pose(body).position.y, 1, 0.02);
  assert.deepEqual(client.bodies.get(body).shape, host.bodies.get(body).shape);

  const drop = (shape) => host.physics.sweep(shape, at(9, 10), at(9, 0)).fraction;
  assert.equal(drop(shape), drop(host.bodies.get(body).shape));
  assertNear(drop(shape), 0.9, 0.001);
  shape.points[7].y = -3;
  assertNear(drop(shape), 0.7, 0.001);
});
