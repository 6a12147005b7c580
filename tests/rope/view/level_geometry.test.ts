import assert from "node:assert/strict";
import * as THREE from "npm:three@0.187.0";
import { ammoPhysics } from "../../../physics/ammo/mod.ts";
import { addLevelGeometry } from "../../../rope/view/mod.ts";

async function emptyWorld() {
  const physics = await ammoPhysics();
  return {
    physics,
    heightAt(x, z) {
      const hit = physics.raycast({ x, y: 50, z }, { x, y: -50, z });
      return hit && Math.round(hit.point.y * 100) / 100 + 0;
    },
    [Symbol.dispose]: () => physics.dispose(),
  };
}

const ground = (cells = 1) => new THREE.PlaneGeometry(2, 2, cells, cells).rotateX(-Math.PI / 2);

Deno.test("nested, scaled, instanced, interleaved, quantised and unindexed meshes are solid", async () => {
  using world = await emptyWorld();
  const nested = new THREE.Mesh(new THREE.BoxGeometry(1, 1, 1).toNonIndexed());
  nested.position.set(1, 1, 0);
  const instanced = new THREE.InstancedMesh(ground(), undefined, 3);
  for (const n of [0, 1, 2]) {
    instanced.setMatrixAt(n, new THREE.Matrix4().makeTranslation(5 + n * 5, n, 0));
  }
  instanced.count = 2;
  const packed = new Int16Array([9, 0, 32767, 0, 9, 0, 32767, 32767, 9, 32767, 32767, 0]);
  const position = new THREE.InterleavedBufferAttribute(
    new THREE.InterleavedBuffer(packed, 4),
    3,
    1,
    true,
  );
  const quantised = new THREE.Mesh(new THREE.BufferGeometry().setAttribute("position", position));
  quantised.position.z = 10;
  const level = new THREE.Group().add(nested, instanced, quantised);
  new THREE.Scene().add(level).scale.setScalar(2);

  const built = await addLevelGeometry(world.physics, level);

  const heights = () =>
    [[2.1, 0], [10.1, 0], [20.1, 0], [30.1, 0], [0.5, 20.5]].map(([x, z]) => world.heightAt(x, z));
  assert.deepEqual(heights(), [3, 0, 2, null, 2]);
  assert.equal(built.triangles, 17);

  built.remove();
  built.remove();
  assert.deepEqual(heights(), [null, null, null, null, null]);
});

Deno.test("a mirrored mesh keeps its faces outward", async () => {
  using world = await emptyWorld();
  const mesh = new THREE.Mesh(ground());
  mesh.scale.x = -1;

  await addLevelGeometry(world.physics, mesh);

  const [{ shape }] = world.physics.engine.collidersIn({ x: -1, y: -1, z: -1 }, mesh.up);
  const corners = [0, 1, 2].map((corner) =>
    new THREE.Vector3().fromArray(shape.positions, shape.indices[corner] * 3)
  );
  assert.equal(new THREE.Triangle(...corners).getNormal(new THREE.Vector3()).y, 1);
});

Deno.test("the filter and draw ranges leave triangles out", async () => {
  using world = await emptyWorld();
  const half = new THREE.Mesh(ground()), grass = new THREE.Mesh(ground().translate(0, 1, 0));
  half.geometry.setDrawRange(3, Infinity);

  await addLevelGeometry(world.physics, new THREE.Group().add(half, grass), {
    filter: (mesh) => mesh !== grass,
  });

  assert.deepEqual([world.heightAt(-0.5, -0.5), world.heightAt(0.5, 0.5)], [null, 0]);
});

Deno.test("a faulty mesh is named, and nothing stays added", async () => {
  using world = await emptyWorld();
  const holed = ground(), overrun = ground();
  holed.attributes.position.setY(2, NaN);
  overrun.index.setX(0, 99);
  const faults = [
    [holed, /"statue" has a position, at vertex 2, that is not finite/],
    [overrun, /"statue" has an index, 99/],
  ];

  for (const [geometry, message] of faults) {
    const statue = Object.assign(new THREE.Mesh(geometry), { name: "statue" });
    const level = new THREE.Group().add(new THREE.Mesh(ground()), statue);
    await assert.rejects(addLevelGeometry(world.physics, level), message);
    assert.equal(world.heightAt(0.1, 0.2), null);
  }
});

Deno.test("an empty mesh adds nothing, and only a level of nothing else is refused", async () => {
  using world = await emptyWorld();
  const undrawn = ground();
  undrawn.setDrawRange(60, 3);
  const empties = [
    new THREE.Mesh(new THREE.BufferGeometry()),
    new THREE.Mesh(ground().scale(0, 0, 0)),
    new THREE.Mesh(undrawn),
    new THREE.InstancedMesh(ground(), undefined, 0),
  ];

  for (const empty of empties) {
    const level = new THREE.Group().add(Object.assign(empty, { name: "statue" }));
    await assert.rejects(addLevelGeometry(world.physics, level), /"statue" has no triangles/);
    level.add(new THREE.Mesh(ground()));
    assert.equal((await addLevelGeometry(world.physics, level)).triangles, 2);
  }
});

Deno.test("a large level lets timers run, and comes out the same though moved meanwhile", async () => {
  using calm = await emptyWorld();
  using busy = await emptyWorld();
  const level = new THREE.Mesh(ground(200).scale(100, 1, 100));
  await addLevelGeometry(calm.physics, level);

  const timer = setInterval(() => {
    level.position.y++;
    level.updateMatrixWorld();
  });
  await addLevelGeometry(busy.physics, level);
  clearInterval(timer);

  assert.ok(level.position.y > 0);
  assert.equal(busy.physics.engine.staticsHash(), calm.physics.engine.staticsHash());
});

Deno.test("aborting takes back what was built", async () => {
  using world = await emptyWorld();
  const empty = world.physics.engine.staticsHash();
  const stop = new AbortController();

  const building = addLevelGeometry(world.physics, new THREE.Mesh(ground(200)), {
    signal: stop.signal,
  });
  assert.notEqual(world.physics.engine.staticsHash(), empty);
  stop.abort();

  await assert.rejects(building, { code: "aborted" });
  assert.equal(world.physics.engine.staticsHash(), empty);
});
