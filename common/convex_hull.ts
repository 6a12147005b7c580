import * as vec from "./vector.ts";
import type { Vec3 } from "./vector.ts";

/** A triangle of a convex hull. */
export interface HullFace {
  /** The indices of its three points. */
  readonly corners: number[];
  /** Unit length, pointing out. */
  readonly normal: Vec3;
  /** The distance of its plane from the origin. */
  readonly offset: number;
}

/** The triangles that bound a cloud of points, or none if the points lie in one plane. */
export function convexHull(points: readonly Vec3[]): HullFace[] {
  const farthest = (measure: (point: Vec3) => number) =>
    points.reduce((best, point, index) => measure(point) > measure(points[best]) ? index : best, 0);
  const fromFirst = (point: Vec3) => vec.subtract(point, points[0]);

  // Start from the roomiest tetrahedron that is easy to find.
  const second = farthest((point) => vec.length(fromFirst(point)));
  const line = fromFirst(points[second]);
  const third = farthest((point) => vec.length(vec.cross(line, fromFirst(point))));
  const normal = vec.normalize(vec.cross(line, fromFirst(points[third])));
  const height = (point: Vec3) => Math.abs(vec.dot(normal, fromFirst(point)));
  const fourth = farthest(height);

  const tolerance = vec.length(line) * 1e-7;
  if (height(points[fourth]) <= tolerance) return [];

  const seed = [0, second, third, fourth];
  const inside = seed.reduce((sum, index) => vec.addScaled(sum, points[index], 0.25), vec.of());
  const faceOf = (corners: number[]): HullFace => {
    const [a, b, c] = corners.map((index) => points[index]);
    let normal = vec.normalize(vec.cross(vec.subtract(b, a), vec.subtract(c, a)));
    if (vec.dot(normal, vec.subtract(a, inside)) < 0) normal = vec.scale(normal, -1);
    return { corners: corners.sort((a, b) => a - b), normal, offset: vec.dot(normal, a) };
  };
  let faces = seed.map((left) => faceOf(seed.filter((index) => index !== left)));

  // Each point replaces the faces that it can see with a fan to their outline.
  points.forEach((point, index) => {
    const outline = new Set<number>();
    faces = faces.filter(({ corners: [a, b, c], normal, offset }) => {
      if (vec.dot(normal, point) - offset <= tolerance) return true;
      for (const edge of [a << 16 | b, a << 16 | c, b << 16 | c]) {
        if (!outline.delete(edge)) outline.add(edge);
      }
      return false;
    });
    for (const edge of outline) faces.push(faceOf([edge >> 16, edge & 0xffff, index]));
  });

  return faces;
}
