// Which meshes of a scene belong to the level.

import type { Mesh, Object3D } from "./three.ts";

/** The meshes in and under `object` that pass the filter, with their world matrices up to date. */
export function findMeshes(object: Object3D, filter?: (mesh: Mesh) => boolean): Mesh[] {
  const meshes: Mesh[] = [];
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(true);
  object.traverse((node) => {
    if (!isMesh(node) || node.userData.isRopeView) return;
    if (!filter || passes(node, filter)) meshes.push(node);
  });
  return meshes;
}

/** Whether a skeleton moves it: it is skinned, or hangs from a bone as a hat does. */
export function followsSkeleton(mesh: Mesh): boolean {
  return "isSkinnedMesh" in mesh || nearest(mesh, (node) => "isBone" in node) !== null;
}

/**
 * GLTFLoader gives a node's name and custom properties to its mesh, unless the node has several
 * materials, a light or a camera: then they go to a group above. So the filter is also shown such a
 * mesh under its node's label. If the answers differ, one label means something to the filter, and
 * that is the one whose answer differs from a blank label's. This serves a filter that lists what
 * is solid as well as one that lists what is not.
 */
function passes(mesh: Mesh, filter: (mesh: Mesh) => boolean): boolean {
  const own = Boolean(filter(mesh));
  // The loader keeps the name from the file on each node, and on nothing else.
  const node = nearest(mesh, ({ userData }) => typeof userData.name === "string");
  if (!node || node === mesh) return own;

  const { name, userData } = mesh;
  const passesAs = (label: Pick<Mesh, "name" | "userData">) =>
    Boolean(filter(Object.assign(mesh, label)));
  try {
    const asNode = passesAs({ name: node.name, userData: { ...userData, ...node.userData } });
    return asNode === own ? own : !passesAs({ name: "", userData: {} });
  } catch {
    // A filter that looks meshes up by their own names may not know another.
    return own;
  } finally {
    Object.assign(mesh, { name, userData });
  }
}

/** The first of an object and its ancestors that fits. */
function nearest(object: Object3D | null, fits: (node: Object3D) => boolean): Object3D | null {
  while (object && !fits(object)) object = object.parent;
  return object;
}

function isMesh(node: Object3D): node is Mesh {
  return "isMesh" in node;
}
