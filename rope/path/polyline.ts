// Routes: lines that run straight from each of a list of points to the next.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";

/** The most points that a rope may be led through. */
export const MOST_VIAS = 64;

/** In m. */
export function lengthOfRoute(route: readonly Vec3[]): number {
  let length = 0;
  for (let leg = 1; leg < route.length; leg++) length += vec.distance(route[leg - 1], route[leg]);
  return length;
}

export function distanceToSpan(point: Vec3, from: Vec3, to: Vec3): number {
  const line = vec.subtract(to, from), offset = vec.subtract(point, from);
  const share = clamp(vec.dot(offset, line) / (vec.dot(line, line) || 1), 0, 1);
  return vec.length(vec.addScaled(offset, line, -share));
}

/** x, y, z of each of a rope's points, evenly spaced along a route. */
export function pointsAlong(route: readonly Vec3[], segments: number): Float64Array {
  const points = new Float64Array((segments + 1) * 3), spacing = lengthOfRoute(route) / segments;
  const lengthOf = (leg: number) => vec.distance(route[leg], route[leg + 1]);

  for (let index = 0, leg = 0, along = 0; index <= segments; index++, along += spacing) {
    while (leg < route.length - 2 && along > lengthOf(leg)) along -= lengthOf(leg++);
    const { x, y, z } = vec.lerp(route[leg], route[leg + 1], along / (lengthOf(leg) || 1));
    points.set([x, y, z], index * 3);
  }
  return points;
}
