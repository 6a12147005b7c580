import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import * as THREE from "npm:three@0.187.0";
import { createRopeView } from "../../../rope/view/mod.ts";

/** Ropes that lie where the test puts them, and a view of them. */
function stage(options = {}) {
  const ropes = new Map();
  let revision = 0;
  const view = createRopeView({
    ids: () => ropes.keys(),
    get: (id) => ropes.get(id),
    revision: (id) => ropes.get(id).revision,
    gaps: (id) => ropes.get(id).gaps,
    points(id, out) {
      out.set(ropes.get(id).points.flat());
      return ropes.get(id).points.length;
    },
  }, options);
  const camera = new THREE.PerspectiveCamera();

  return {
    ropes,
    view,
    camera,
    lay(id, points, more = {}) {
      const rope = { preset: "rope", radius: 0.05, length: 8, segments: 8, gaps: [] };
      ropes.set(id, { ...rope, points, revision: ++revision, ...more });
    },

    /** Updates, and returns the triangles that have area, in the world. */
    draw() {
      view.update(camera);
      return view.object.children.flatMap(({ geometry, position }) => {
        const triangles = [];
        for (let at = 0; at < geometry.drawRange.count; at += 3) {
          const corners = [0, 1, 2].map((corner) => geometry.index.getX(at + corner));
          const read = (name, vertex) =>
            new THREE.Vector3().fromBufferAttribute(geometry.attributes[name], vertex);
          const triangle = new THREE.Triangle(
            ...corners.map((vertex) => read("position", vertex).add(position)),
          );
          triangle.shading = read("normal", corners[0]);
          if (triangle.getArea() !== 0) triangles.push(triangle);
        }
        return triangles;
      });
    },
  };
}

const line = (y = 0, x = 0, count = 9) =>
  Array.from({ length: count }, (_, index) => [x + index * 8 / (count - 1), y, 0]);
const cornersOf = (triangles) => triangles.flatMap(({ a, b, c }) => [a, b, c]);

Deno.test("a rope is a closed tube of its radius that faces outward, also 10 km away", () => {
  for (const x of [0, 10_000.123]) {
    const { lay, draw, camera } = stage();
    camera.position.x = x;
    lay(1, line(0, x));

    const triangles = draw();

    const outward = new THREE.Vector3();
    for (const triangle of triangles) {
      const normal = triangle.getNormal(new THREE.Vector3());
      assert.ok(normal.dot(triangle.shading) > 0);
      outward.addScaledVector(normal, triangle.getArea());
    }
    assert.ok(outward.length() < 1e-6, "the faces of a closed surface cancel out");
    const { min, max } = new THREE.Box3().setFromPoints(cornersOf(triangles));
    assert.deepEqual([min.x - x, max.x - x, max.y].map((n) => +n.toFixed(5)), [-0.02, 8.02, 0.05]);
  }
});

Deno.test("many ropes take one draw call for each look, and only a moved one is uploaded", () => {
  const { lay, view, camera } = stage();
  for (let id = 0; id < 100; id++) lay(id, line(id / 10), { preset: id % 2 ? "zipline" : "rope" });
  view.update(camera);
  const buffers = view.object.children.map((mesh) => mesh.geometry.attributes.position.data);
  const versions = buffers.map((buffer) => buffer.version);
  for (const buffer of buffers) buffer.clearUpdateRanges();

  view.update(camera);
  assert.deepEqual(buffers.map((buffer) => buffer.version), versions);

  for (const height of [1, 2, 3]) {
    lay(4, line(height));
    view.update(camera);
  }
  assert.deepEqual(buffers.map((buffer) => buffer.updateRanges.length), [1, 0]);
});

Deno.test("two distances lower the detail and a third hides it, without flicker at the edge", () => {
  const { lay, draw, camera } = stage({ distances: { medium: 10, low: 20, hidden: 30 } });
  lay(1, line());

  const counts = [5, 11, 9.9, 21, 31, 29.9, 25, 5].map((distance) => {
    camera.position.z = distance;
    return draw().length;
  });

  assert.deepEqual(counts, [272, 90, 90, 30, 0, 0, 30, 272]);
});

Deno.test("nothing is drawn across a gap", () => {
  const { lay, draw } = stage();
  lay(1, line(), { gaps: [3] });

  const middles = draw().map((triangle) => triangle.getMidpoint(new THREE.Vector3()).x);

  assert.deepEqual(middles.filter((x) => x > 3.03 && x < 3.97), []);
  assert.equal(middles.length, 256);
});

Deno.test("a rope that swings full circle never spins about itself", () => {
  const { lay, view, camera } = stage();
  let before;
  for (let angle = 0; angle < 7; angle += 0.02) {
    lay(1, [0, 1, 2].map((far) => [far * Math.cos(angle), far * Math.sin(angle), 0]));
    view.update(camera);
    const { normal } = view.object.children[0].geometry.attributes;
    const seam = new THREE.Vector3().fromBufferAttribute(normal, 27);
    assert.ok(seam.angleTo(before ?? seam) < 0.021);
    before = seam;
  }
});

Deno.test("a rope's own style beats its preset's, and it can be hidden and shown", () => {
  const material = new THREE.MeshBasicMaterial();
  const { lay, draw, view } = stage({ presets: { rope: { thickness: 2, color: "red" } } });
  const radius = () => +Math.max(...cornersOf(draw()).map(({ y }) => y)).toFixed(4);
  lay(1, line());
  assert.equal(radius(), 0.1);

  view.setStyle(1, { thickness: 4, material });
  assert.equal(radius(), 0.2);
  assert.deepEqual(view.object.children.map((mesh) => mesh.material), [material]);
  const { color } = view.object.children[0].geometry.attributes;
  assert.deepEqual([color.getX(0), color.getY(0)], [1, 0]);

  view.hide(1);
  assert.equal(draw().length, 0);
  view.show(1);
  assert.equal(radius(), 0.2);
});

Deno.test("however ropes come, go and change, the view shows what a new one would", () => {
  const change = fc.record({ id: fc.nat(12), count: fc.constantFrom(0, 2, 9, 10, 60, 200) });
  fc.assert(
    fc.property(fc.array(change, { minLength: 30, maxLength: 60 }), (changes) => {
      const used = stage(), fresh = stage();
      for (const { id, count } of changes) {
        for (const { ropes, lay } of [used, fresh]) {
          if (count === 0) ropes.delete(id);
          else lay(id, line(id, 0, count));
        }
        used.view.update(used.camera);
      }
      const summary = (triangles) => triangles.map(({ a }) => Math.round(a.y) * 100 + a.x).sort();
      assert.deepEqual(summary(used.draw()), summary(fresh.draw()));
    }),
    { seed: 1, numRuns: 8 },
  );
});

Deno.test("folded, collapsed and broken ropes leave every vertex finite", () => {
  const { lay, draw } = stage();
  lay(1, [[0, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 0], [1, 0, 0]]);
  lay(2, [[1, 1, 1], [1, 1, 1]]);
  lay(3, [[0, 0, 0], [Infinity, 0, 0]]);
  lay(4, line(0, 0, 1024), { gaps: Array.from({ length: 512 }, (_, index) => index * 2 + 1) });

  const corners = cornersOf(draw());

  assert.ok(corners.length > 0 && corners.every((corner) => corner.length() < 9));
});

Deno.test("bad input is named, and disposing frees what the view made", () => {
  assert.throws(() => stage({ style: { thickness: 0 } }), /style\.thickness must be a number/);
  assert.throws(() => stage({ distances: { low: 9, hidden: 5 } }), /hidden must be 9 m or more/);
  const { lay, draw, view } = stage();
  assert.throws(() => view.hide(5), { code: "stale-id" });
  assert.throws(() => view.update(), /a three\.js camera/);

  lay(1, line());
  draw();
  const { geometry, material } = view.object.children[0];
  let freed = 0;
  for (const thing of [geometry, material, material.map, material.normalMap]) {
    thing.addEventListener("dispose", () => freed++);
  }
  view.dispose();
  view.dispose();

  assert.equal(freed, 4);
  assert.throws(draw, { code: "wrong-state" });
});

Deno.test("a camera from another copy of three.js is warned of once", () => {
  const warnings = [];
  const { draw } = stage({
    three: { ...THREE, Object3D: class {} },
    logger: { warn: (message) => warnings.push(message), error() {} },
  });

  draw();
  draw();

  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /three: THREE/);
});
