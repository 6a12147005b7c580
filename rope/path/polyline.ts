// The way that a new rope is laid: straight from each of a list of points to the next.

import { vec, type Vec3 } from "../../common/mod.ts";

/** The most points that a rope may be led through. */
export const MOST_VIAS = 64;

/** In m. */
export function lengthOfRoute(route: readonly Vec3[]): number {
  return route.slice(1).reduce((sum, point, leg) => sum + vec.distance(route[leg], point), 0);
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
