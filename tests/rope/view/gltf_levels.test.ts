// Levels from glTF files, which are written here and read by three.js's own loader.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { GLTFLoader } from "npm:three@0.187.0/examples/jsm/loaders/GLTFLoader.js";
import { addLevelGeometry } from "../../../rope/view/mod.ts";
import { ammoPhysics } from "../../../physics/ammo/mod.ts";

const ONE = 0, TWO = 1, SKIN = 2;

/**
 * Loads a file with these nodes. Each of its meshes is made of level triangles: ONE covers the
 * origin, TWO has a second material 3 m along Z, and SKIN is bound to the first joint.
 */
async function load(nodes, more = {}) {
  const triangle = (z) => new Float32Array([-1, 0, z - 1, 0, 0, z + 1, 1, 0, z - 1]);
  const arrays = [
    [triangle(0), { type: "VEC3", min: [-1, 0, -1], max: [1, 0, 1] }],
    [triangle(3), { type: "VEC3", min: [-1, 0, 2], max: [1, 0, 4] }],
    [new Uint16Array(12), { type: "VEC4", componentType: 5123 }],
    [new Float32Array(12).map((_, i) => Number(i % 4 === 0)), { type: "VEC4" }],
    [new Float32Array([0, 0, 0, 0, 0, 10, 0, 0, 20]), { type: "VEC3" }],
    [new Float32Array([1, 1, 1, 0, 0, 0, 1, 1, 1]), { type: "VEC3" }],
  ];
  const bytes = Buffer.concat(arrays.map(([array]) => new Uint8Array(array.buffer)));
  let end = 0;
  const children = nodes.flatMap((node) => node.children ?? []);
  const part = (POSITION, material) => ({ attributes: { POSITION }, material });

  const file = JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [...nodes.keys()].filter((index) => !children.includes(index)) }],
    nodes,
    materials: [{ name: "stem" }, { name: "leaf" }],
    cameras: [{ type: "perspective", perspective: { yfov: 1, znear: 0.1 } }],
    meshes: [
      { name: "Cube", primitives: [part(0, 0)] },
      { name: "Plane", primitives: [part(0, 0), part(1, 1)] },
      { name: "Body", primitives: [{ attributes: { POSITION: 0, JOINTS_0: 2, WEIGHTS_0: 3 } }] },
    ],
    accessors: arrays.map(([, accessor], bufferView) => (
      { bufferView, componentType: 5126, count: 3, ...accessor }
    )),
    bufferViews: arrays.map(([{ byteLength }]) => (
      { buffer: 0, byteOffset: (end += byteLength) - byteLength, byteLength }
    )),
    buffers: [{ byteLength: end, uri: `data:;base64,${bytes.toString("base64")}` }],
    ...more,
  });
  return (await new GLTFLoader().parseAsync(file, "")).scene;
}

/** Which of the places, each an x and a z, are solid once the scene is built. */
async function solidAt(scene, options, places) {
  const physics = await ammoPhysics();
  await addLevelGeometry(physics, scene, options);
  const solid = places.filter(([x, z]) => physics.raycast({ x, y: 9, z }, { x, y: -9, z }));
  physics.dispose();
  return solid;
}

const INSTANCED = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 4, SCALE: 5 } } };

Deno.test("a filter finds a node by its name or properties, however the loader builds it", async () => {
  const forms = [
    [{ mesh: ONE }],
    [{ mesh: TWO }],
    [{ mesh: ONE, camera: 0 }],
    [{ mesh: TWO, camera: 0 }],
    [{ mesh: TWO, extensions: INSTANCED }],
    // As an optimiser leaves it: the mesh is on a child that has no name.
    [{ children: [2] }, { mesh: TWO }],
  ];
  const isGrass = [(mesh) => mesh.name.startsWith("grass"), (mesh) => mesh.userData.soft];
  const rock = [[10, 0], [10, 3]], places = [[0, 0], [0, 3], ...rock];

  for (const [form, ...rest] of forms) {
    const scene = await load([
      { name: "rock", mesh: TWO, translation: [10, 0, 0] },
      { name: "grass.001", extras: { soft: true }, ...form },
      ...rest,
    ], { extensionsUsed: Object.keys(INSTANCED) });
    const before = JSON.stringify(scene);
    const grass = (await solidAt(scene, {}, places)).filter(([x]) => x === 0);
    assert.ok(grass.length > 0);

    for (const test of isGrass) {
      assert.deepEqual(await solidAt(scene, { filter: (mesh) => !test(mesh) }, places), rock);
      assert.deepEqual(await solidAt(scene, { filter: test }, places), grass);
    }
    assert.equal(JSON.stringify(scene), before);
  }
});

Deno.test("a filter can still pick one material of a node", async () => {
  const scene = await load([{ name: "tree", mesh: TWO }]);
  const [stem, leaf] = scene.getObjectByName("tree").children;
  const names = { stem: stem.name, leaf: leaf.name };
  const table = { [names.stem]: { solid: true }, [names.leaf]: { solid: false } };
  const filters = [
    (mesh) => mesh.material.name !== "leaf",
    (mesh) => mesh.name !== names.leaf,
    (mesh) => mesh.name === names.stem,
    (mesh) => mesh === stem,
    (mesh) => table[mesh.name].solid,
  ];

  for (const filter of filters) {
    assert.deepEqual(await solidAt(scene, { filter }, [[0, 0], [0, 3]]), [[0, 0]]);
  }
});

Deno.test("what is at scale 0 adds nothing, and the rest of the level is solid", async () => {
  const scene = await load([
    { name: "hidden", mesh: TWO, scale: [0, 0, 0] },
    { name: "hidden parent", translation: [10, 0, 0], scale: [0, 0, 0], children: [2] },
    { name: "child", mesh: ONE },
    { name: "on edge", mesh: ONE, translation: [20, 0, 0], scale: [0, 1, 1] },
    { name: "flattened", mesh: ONE, translation: [30, 0, 0], scale: [1, 0, 1] },
    { name: "copies", mesh: ONE, translation: [40, 0, 0], extensions: INSTANCED },
  ], { extensionsUsed: Object.keys(INSTANCED) });

  const solid = [[30, 0], [40, 0], [40, 20]];
  assert.deepEqual(await solidAt(scene, {}, [[0, 0], [10, 0], [20, 0], [40, 10], ...solid]), solid);
});

Deno.test("a character and what it wears are left out with a warning, or are solid as posed", async () => {
  const scene = await load([
    { name: "ground", mesh: ONE, translation: [30, 0, 0] },
    { name: "guard", mesh: SKIN, skin: 0 },
    { name: "hips", translation: [10, 0, 0], children: [3] },
    { name: "shield", mesh: TWO, translation: [10, 0, 0] },
  ], { skins: [{ joints: [2] }] });
  const places = [[0, 0], [10, 0], [20, 0], [30, 0]], warnings = [];
  const logger = { warn: (message) => warnings.push(message), error: assert.fail };

  assert.deepEqual(await solidAt(scene, { logger, skinned: true }, places), places.slice(1));
  assert.deepEqual(await solidAt(scene, { logger, skinned: false }, places), [[30, 0]]);
  assert.deepEqual(warnings, []);

  for (const filter of [undefined, (mesh) => !mesh.name.startsWith("grass")]) {
    assert.deepEqual(await solidAt(scene, { logger, filter }, places), [[30, 0]]);
    assert.match(
      warnings.splice(0).join(),
      /^ropekit: .* left out the mesh "guard" and 2 more/,
    );
  }
});
