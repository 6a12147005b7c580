// The planes that bound a cloud of points.

import { convexHull, invalid, vec, type Vec3 } from "../../../common/mod.ts";

/** For each face: its outward normal's x, y, z, and its distance from the origin. */
export function hullPlanes(points: readonly Vec3[]): number[] {
  const faces = convexHull(points);
  if (faces.length === 0) {
    throw invalid("collider.shape.points", "points that do not lie in one plane", points);
  }

  return faces
    .filter((face, index) =>
      faces.findIndex((other) => vec.dot(other.normal, face.normal) > 1 - 1e-10) === index
    )
    .flatMap(({ normal, offset }) => [normal.x, normal.y, normal.z, offset]);
}
