import { convexHull, vec, type Vec3 } from "../../common/mod.ts";

/** A flat side of a hull, in the hull's own frame. */
export interface Face {
  /** In order round it. */
  readonly corners: readonly Vec3[];
  /** Unit length, pointing out. */
  readonly normal: Vec3;
}

/** Triangles whose normals agree this well are one face. */
const SAME_FACE = 1 - 1e-7;

const known = /* @__PURE__ */ new WeakMap<readonly Vec3[], readonly Face[]>();

/** The faces of the hull of some points, or none if they lie in one plane. */
export function facesOf(points: readonly Vec3[]): readonly Face[] {
  const faces = known.get(points) ?? findFaces(points);
  known.set(points, faces);
  return faces;
}

function findFaces(points: readonly Vec3[]): Face[] {
  const sides: { normal: Vec3; corners: Set<Vec3> }[] = [];
  for (const { normal, corners } of convexHull(points)) {
    let side = sides.find((other) => vec.dot(other.normal, normal) > SAME_FACE);
    if (!side) sides.push(side = { normal, corners: new Set() });
    for (const index of corners) side.corners.add(points[index]);
  }
  return sides.map(({ normal, corners }) => ({ normal, corners: inOrder([...corners], normal) }));
}

function inOrder(corners: Vec3[], normal: Vec3): Vec3[] {
  const middle = vec.scale(corners.reduce(vec.add), 1 / corners.length);
  const across = vec.subtract(corners[0], middle), along = vec.cross(normal, across);
  const angle = (corner: Vec3) => {
    const offset = vec.subtract(corner, middle);
    return Math.atan2(vec.dot(offset, along), vec.dot(offset, across));
  };
  return corners.sort((a, b) => angle(a) - angle(b));
}
