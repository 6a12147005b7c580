import assert from "node:assert/strict";
import * as THREE from "npm:three@0.187.0";
import { clamp, seededRandom } from "../../../common/mod.ts";
import { createRopeView } from "../../../rope/view/mod.ts";
import { assertNear, at, box } from "../../scene.ts";
import { assertBelow, ropeScene } from "../rope_scene.ts";

const geometry = new THREE.TorusGeometry(0.05, 0.01), material = new THREE.MeshBasicMaterial();

/** A view of a room with links, and a function that updates it and gives each link's pose. */
function chainView(room, spacing) {
  const view = createRopeView(room.ropes, { style: { links: { geometry, material, spacing } } });
  const camera = new THREE.PerspectiveCamera();
  function links() {
    view.update(camera);
    return view.object.children.filter((mesh) => mesh.isInstancedMesh).flatMap((mesh) =>
      Array.from({ length: mesh.count }, (_, index) => {
        const matrix = new THREE.Matrix4();
        mesh.getMatrixAt(index, matrix);
        assertNear(matrix.determinant(), 1, 1e-4);
        const [axis, face, place] = [1, 2, 3].map((column) =>
          new THREE.Vector3().setFromMatrixColumn(matrix, column)
        );
        return { axis, face, place: place.add(mesh.position) };
      })
    );
  }
  return { view, camera, links };
}

/** How far a link is turned about its axis from another, leaving out the bend between them. */
function twist(from, to) {
  const bend = new THREE.Quaternion().setFromUnitVectors(from.axis, to.axis);
  return from.face.clone().applyQuaternion(bend).angleTo(to.face);
}

const nearest = (links, { place }) =>
  links.reduce((a, b) => a.place.distanceTo(place) < b.place.distanceTo(place) ? a : b);

for (const seed of [1, 2, 3]) {
  Deno.test(`a swinging chain's links alternate, and neither slide nor spin (seed ${seed})`, async () => {
    using game = await ropeScene({ seed });
    const random = seededRandom(seed), spacing = 0.08 + 0.1 * random(), length = 3 + 2 * random();
    const { links } = chainView(game.rooms[seed % 2], spacing), { ropes } = game.host;
    const rope = ropes.spawn({
      from: at(0, 8, 0),
      to: { free: at(length * 0.6, 8 - length * 0.8, 0) },
    });
    ropes.applyImpulse(rope, at(0, 0, 0.1), { at: 0.7 });
    game.run(0.6);

    let before = links();
    game.run(3, () => {
      const now = links();
      assert.equal(now.length, Math.round(ropes.get(rope).length / spacing));
      assertNear(
        now[0].place.distanceTo(at(0, 8, 0)),
        before[0].place.distanceTo(at(0, 8, 0)),
        0.002,
      );
      now.forEach((link, index) => {
        assertBelow(twist(before[index], link), 0.05);
        if (index === 0) return;
        assertNear(twist(now[index - 1], link), Math.PI / 2, 0.06);
        assertNear(link.place.distanceTo(now[index - 1].place), spacing, spacing * 0.1);
      });
      before = now;
    });
  });

  Deno.test(`links go with a winched load, and stay in place through cuts (seed ${seed})`, async () => {
    using game = await ropeScene({ seed });
    const random = seededRandom(seed), spacing = 0.15 + 0.1 * random();
    const room = game.rooms[seed % 2], { links } = chainView(room, spacing);
    const { ropes, bodies } = game.host;
    const body = bodies.spawn({ shape: box(0.3), mass: 20, position: at(1, 1, -1) });
    const [from, to] = seed > 2 ? [{ body }, at(1, 8, -1)] : [at(1, 8, -1), { body }];
    const rope = ropes.spawn({ from, to });
    game.run(2);

    const lowest = () => links().sort((a, b) => a.place.y - b.place.y).slice(0, 10);
    const first = lowest();
    for (const length of [5.2 + random(), 6.8]) {
      game.run(3.5, () => {
        const now = ropes.get(rope).length;
        ropes.setLength(rope, now + clamp(length - now, -0.01, 0.01));
        const load = room.bodies.pose(body).position.y;
        lowest().forEach((link, index) => {
          assertNear(link.place.y - load, (index + 0.5) * spacing, 0.03);
          assertBelow(twist(first[index], link), 0.05);
        });
      });
      assertNear(links().length, length / spacing, 1);
    }
    game.run(1);

    let before = links();
    const [piece] = ropes.host.cut(rope, { at: 0.5 + 0.2 * random() });
    ropes.host.cut(piece, { at: 0.3 + 0.4 * random() });
    for (let frames = 0; frames < 2;) {
      game.run(1 / 60);
      const now = links();
      assert.equal(now.length, before.length);
      for (const link of now) {
        assertBelow(link.place.distanceTo(nearest(before, link).place), 0.03);
        assertBelow(twist(nearest(before, link), link), 0.05);
      }
      before = now;
      if (!room.ropes.get(rope)) frames++;
    }
  });
}

Deno.test("chains share a draw call, upload nothing at rest, and free only what the view made", async () => {
  using game = await ropeScene({ clients: 0 });
  const { ropes } = game.host, { view, camera, links } = chainView(game.host, 0.1);
  const hang = (x) => ropes.spawn({ from: at(x, 5, 0), to: { free: at(x, 1, 0) } });
  const freed = [], all = [hang(0)];
  const note = (thing) => thing.addEventListener("dispose", () => freed.push(thing));
  assert.equal(links().length, 40);
  [geometry, material, ...view.object.children].forEach(note);

  for (let x = 1; x < 10; x++) all.push(hang(x));
  game.run(3);
  assert.equal(links().length, 400);
  const [mesh, ...others] = view.object.children, { version } = mesh.instanceMatrix;
  game.run(0.2, links);
  assert.deepEqual([others, mesh.instanceMatrix.version, freed.length], [[], version, 1]);

  ropes.remove(all[0]);
  view.hide(all[1]);
  view.setStyle(all[2], { links: null });
  const columns = () => [...new Set(links().map(({ place }) => Math.round(place.x)))].sort();
  assert.deepEqual(columns(), [3, 4, 5, 6, 7, 8, 9]);

  camera.position.z = 80;
  assert.deepEqual([columns(), view.object.children.length], [[], 1]);
  camera.position.z = 0;
  assert.equal(links().length, 280);

  const wrong = { links: { geometry, material, spacing: 0 } };
  assert.throws(() => view.setStyle(all[3], wrong), /style\.links\.spacing/);
  freed.length = 0;
  const last = view.object.children.find((child) => child.isInstancedMesh);
  note(last);
  view.dispose();
  assert.deepEqual(freed, [last]);
});
