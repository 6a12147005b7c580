import assert from "node:assert/strict";
import * as THREE from "npm:three@0.187.0";
import { seededRandom } from "../../../common/mod.ts";
import { createRopeView } from "../../../rope/view/mod.ts";
import { at } from "../../scene.ts";
import { ropeScene } from "../rope_scene.ts";

/** A ring of ropes that flap in the wind, 20 m from the origin. */
async function ring(seed) {
  const game = await ropeScene({ seed }), random = seededRandom(seed), { ropes } = game.host;
  const all = Array.from({ length: 8 }, (_, index) => {
    const angle = (index + random() / 2) * Math.PI / 4;
    const x = 20 * Math.sin(angle), z = 20 * Math.cos(angle);
    return ropes.spawn({ from: at(x, 6, z), to: { free: at(x + 2, 6, z + 2 * random()) } });
  });
  ropes.setWind(at(3, 0, 1));
  game.run(0.5);
  return { game, all, random };
}

/** The middles of the rings that a view draws, which do not depend on how a tube is rolled. */
function tips(view) {
  return view.object.children.flatMap(({ geometry: { index, attributes, drawRange } }) => {
    const found = [],
      read = (at) => new THREE.Vector3().fromBufferAttribute(attributes.position, at);
    for (const vertex of new Set(index.array.subarray(0, drawRange.count))) {
      // Only a cap has all of its vertices in one place.
      if (vertex > 0 && read(vertex).equals(read(vertex + 1))) found.push(read(vertex));
    }
    return found;
  });
}

function frustumOf(camera) {
  const matrix = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
  return new THREE.Frustum().setFromProjectionMatrix(matrix);
}

const LIGHTS = {
  directional() {
    const light = new THREE.DirectionalLight();
    light.position.set(0, 50, 20);
    light.target.position.set(0, 0, 20);
    Object.assign(light.shadow.camera, { left: -12, right: 12 });
    return light;
  },
  spot() {
    const light = new THREE.SpotLight(0xffffff, 1, 0, 0.6);
    light.position.set(0, 25, 20);
    light.target.position.set(0, 0, 20);
    return light;
  },
  point: () => new THREE.PointLight(0xffffff, 1, 14).translateZ(20),
};

Object.entries(LIGHTS).forEach(([kind, makeLight], seed) => {
  Deno.test(`a culling view shows what a plain one does to two cameras and a ${kind} light`, async () => {
    const { game, random } = await ring(seed + 1);
    using _ = game;
    const { ropes } = game.rooms[seed % 2], light = makeLight();
    const plain = createRopeView(ropes), culling = createRopeView(ropes, { cull: true });
    const cameras = [new THREE.PerspectiveCamera(40), new THREE.OrthographicCamera(-4, 4, 9, 0)];
    light.castShadow = true;
    new THREE.Scene().add(culling.object, light);

    let drawn = 0, built = 0, lit = 0;
    game.run(1, () => {
      for (const camera of cameras) camera.rotation.y = 7 * random();
      for (const view of [plain, culling]) view.update(cameras);

      const isLit = (point) => Math.hypot(point.x / 2, point.z - 20) < 5;
      const frusta = cameras.map(frustumOf);
      const shows = (point) => isLit(point) || frusta.some((one) => one.containsPoint(point));
      const [wanted, got] = [plain, culling].map(tips);
      const names = (points) => [...new Set(points.filter(shows).map((p) => `${[...p]}`))].sort();
      assert.deepEqual(names(got), names(wanted));
      drawn += wanted.length;
      built += got.length;
      lit += wanted.filter(isLit).length;
    });
    assert.ok(lit > 0 && built < drawn * 0.6, `${lit} lit, and ${built} of ${drawn} built`);
  });
});

Deno.test("ropes out of view upload nothing, and a client steps them again once they show", async () => {
  const { game, all } = await ring(4);
  using _ = game;
  const [{ ropes }] = game.clients, view = createRopeView(ropes, { throttle: true });
  const camera = new THREE.PerspectiveCamera(60), update = () => view.update(camera);
  const throttled = () => all.filter((rope) => ropes.statsOf(rope).state === "throttled");

  camera.rotation.x = Math.PI / 2;
  game.run(1.5, update);
  assert.deepEqual([throttled(), view.object.children], [all, []]);

  camera.rotation.x = 0;
  view.hide(all[0]);
  update();
  assert.ok(tips(view).length > 0);
  assert.ok(!throttled().includes(all[4]) && !throttled().includes(all[0]));
  assert.ok(throttled().includes(all[1]));

  view.dispose();
  assert.deepEqual(throttled(), []);
});
