// Picks the points that best stand for a large cloud's hull. It is Quickhull (Barber, Dobkin and
// Huhdanpaa, 1996) stopped early: each round keeps the point that lies farthest outside so far.

import { convexHull, vec, type Vec3 } from "../../common/mod.ts";

/** In m: a cloud that is no thicker than this lies in one plane. */
const THINNEST = 0.001;

/** As a share of the cloud's size: a point that is no farther out than this adds nothing. */
const NEGLIGIBLE = 1e-6;

/**
 * At most `most` of the points, or `null` if they lie in one plane. The extremes along each axis
 * are among them, so the bounds do not change, and a flat base stays at its height.
 */
export function simplifyHull(points: readonly Vec3[], most: number): Vec3[] | null {
  const tetrahedron = roomyTetrahedron(points);
  if (!tetrahedron) return null;

  const extremes = (["x", "y", "z"] as const).flatMap((axis) =>
    [-1, 1].map((side) => farthest(points, (point) => side * point[axis]))
  );
  const kept = [...new Set([...tetrahedron, ...extremes])];
  const negligible = NEGLIGIBLE * vec.distance(tetrahedron[0], tetrahedron[1]);

  // Each point that is still outside remembers the face that it is highest above.
  let outside = points.map((point) => ({ point, face: -1, height: 0 }));
  let known = new Set<number>();

  while (kept.length < most) {
    const faces = convexHull(kept).map(({ corners: [a, b, c], normal, offset }) => (
      { key: (a * most + b) * most + c, normal, offset }
    ));
    if (faces.length === 0) return null;
    const added = faces.filter(({ key }) => !known.has(key));
    known = new Set(faces.map(({ key }) => key));

    outside = outside.filter((entry) => {
      const stands = known.has(entry.face);
      if (!stands) entry.height = 0;
      for (const { key, normal, offset } of stands ? added : faces) {
        const height = vec.dot(normal, entry.point) - offset;
        if (height <= entry.height) continue;
        entry.height = height;
        entry.face = key;
      }
      return entry.height > negligible;
    });
    if (outside.length === 0) break;
    kept.push(farthest(outside, ({ height }) => height).point);
  }
  return kept;
}

/** Four corners of the hull that span it well, the first two far apart. */
function roomyTetrahedron(points: readonly Vec3[]): Vec3[] | null {
  const first = farthest(points, (point) => vec.distance(point, points[0]));
  const offset = (point: Vec3) => vec.subtract(point, first);

  const second = farthest(points, (point) => vec.distance(point, first));
  const line = offset(second);
  const third = farthest(points, (point) => vec.length(vec.cross(line, offset(point))));
  const normal = vec.normalize(vec.cross(line, offset(third)));
  const height = (point: Vec3) => Math.abs(vec.dot(normal, offset(point)));
  const fourth = farthest(points, height);

  return height(fourth) > THINNEST ? [first, second, third, fourth] : null;
}

/** The first item whose measure is greatest. */
function farthest<T>(items: readonly T[], measure: (item: T) => number): T {
  let best = items[0], greatest = -Infinity;
  for (const item of items) {
    const value = measure(item);
    if (value <= greatest) continue;
    best = item;
    greatest = value;
  }
  return best;
}
