// From a rope as it was laid, or as its particles lie, to a route that is outside everything. Both
// are only points, and the lines between them cut corners.

import { vec, type Vec3 } from "../../common/mod.ts";
import type { Hit } from "../../physics/mod.ts";
import type { Obstacles } from "./obstacles.ts";

/** In m: how far from a surface a point is put. */
const CLEARANCE = 0.01;
/** How often a line is halved or led outward, at most. */
const DEPTH = 4;
/** A line that leaves a solid by a face this nearly opposite to the one it came in by goes through. */
const OPPOSITE = -0.995;
/** In m: anything wider that a line goes through is a wall. */
const WIDEST_BEAM = 1;

/** The route, led round the corners that it cuts. Its ends stay. */
export function clearRoute(route: readonly Vec3[], obstacles: Obstacles): Vec3[] {
  const points = route.map((point, index) => {
    const isEnd = index === 0 || index === route.length - 1;
    const overlap = isEnd ? undefined : obstacles.overlaps(point, CLEARANCE, true).at(0);
    return overlap ? vec.addScaled(point, overlap.normal, overlap.depth) : point;
  });
  return points.flatMap((to, index) => {
    if (index === 0) return [to];
    const from = points[index - 1], inside = points[index - 2] ?? points.at(index + 1);
    return [...detour(from, to, inside, obstacles, DEPTH), to];
  });
}

/** `inside` is a point on the inner side of the turn that the line is part of. */
function detour(
  from: Vec3,
  to: Vec3,
  inside: Vec3 | undefined,
  obstacles: Obstacles,
  depth: number,
): Vec3[] {
  const entry = depth > 0 && obstacles.raycast(from, to, true);
  const exit = entry && obstacles.raycast(to, from, true);
  if (!entry || !exit) return [];

  const facing = vec.dot(entry.normal, exit.normal);
  const middle = entry.static !== exit.static || entry.body !== exit.body
    ? vec.lerp(entry.point, exit.point, 0.5)
    : facing < OPPOSITE
    ? inside && besideBeam(entry, exit, inside, obstacles)
    : beyondCorner(entry, exit);
  if (!middle) return [];

  return [
    ...detour(from, middle, inside, obstacles, depth - 1),
    middle,
    ...detour(middle, to, inside, obstacles, depth - 1),
  ];
}

/** Where the planes of two faces meet, and a little beyond. */
function beyondCorner(entry: Hit, exit: Hit): Vec3 {
  const middle = vec.lerp(entry.point, exit.point, 0.5),
    facing = vec.dot(entry.normal, exit.normal);
  const [first, second] = [entry, exit].map(({ point, normal }) =>
    vec.dot(vec.subtract(point, middle), normal) + CLEARANCE
  );
  const share = 1 - facing * facing < 1e-6 ? 0 : (second - facing * first) / (1 - facing * facing);
  return vec.addScaled(
    vec.addScaled(middle, entry.normal, first - facing * share),
    exit.normal,
    share,
  );
}

/** A point on the outer side of a beam that a line goes right through. A wall has none. */
function besideBeam(entry: Hit, exit: Hit, inside: Vec3, obstacles: Obstacles): Vec3 | undefined {
  const along = vec.normalize(vec.subtract(exit.point, entry.point));
  const away = vec.subtract(entry.point, inside), middle = vec.lerp(entry.point, exit.point, 0.5);
  const outward = vec.normalize(vec.addScaled(away, along, -vec.dot(away, along)));
  const side = obstacles.raycast(vec.addScaled(middle, outward, WIDEST_BEAM), middle, true);
  return side ? vec.addScaled(side.point, side.normal, CLEARANCE) : undefined;
}

/** Shares out `vias` among the legs between `corners`, in order, each where it is least out of the way. */
export function routesBetween(corners: readonly Vec3[], vias: readonly Vec3[]): Vec3[][] {
  const routes = corners.slice(0, -1).map((corner) => [corner]);
  let leg = 0;
  for (const via of vias) {
    const costs = routes.map((route, index) => {
      const from = route.at(-1)!, to = corners[index + 1];
      return vec.distance(from, via) + vec.distance(via, to) - vec.distance(from, to);
    });
    leg = costs.indexOf(Math.min(...costs.slice(leg)), leg);
    routes[leg].push(via);
  }
  return routes.map((route, index) => [...route, corners[index + 1]]);
}
