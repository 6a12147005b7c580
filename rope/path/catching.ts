// What a rope catches on as it moves. There is one move: a corner of the rope is drawn in to the
// straight line between its neighbours. The edges that pass through that triangle hold it back, and
// the rope comes to lie on their convex hull. No edge is ever crossed, however far or fast it goes.

import { pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { Triangle } from "../../physics/mod.ts";
import { type Bend, SKIN, worldPoint } from "./bend.ts";
import type { Obstacle } from "./obstacles.ts";
import { distanceToSpan } from "./polyline.ts";

/** In m: how far a bend's line runs on past its edge, so that one which slides off is clear of it. */
const OVERHANG = 2 * SKIN;

/** In m, and as a sine: how far inside a face a rope may be tied, and still count as lying on it. */
const SUNK = 0.005, STEEPEST_SUNK = 0.2;

/** In m: a triangle that is thinner has no plane to speak of. */
const THINNEST = 1e-9;

/** A bend, with where it is in the world. */
export interface Caught {
  readonly bend: Bend;
  readonly point: Vec3;
}

/** An edge in the triangle, with its directions in the world. */
interface Snag {
  readonly crossing: Vec3;
  readonly direction: Vec3;
  readonly wings: readonly Vec3[];
  /** The bend that it makes in a rope that turns about `axis`. */
  bend(axis: Vec3): Caught;
}

/** The bends that are left when the middle corner of a triangle is drawn in. */
export function drawIn(triangle: Triangle, obstacles: readonly Obstacle[]): Caught[] {
  const [start, corner, end] = triangle;
  const turn = vec.cross(vec.subtract(corner, start), vec.subtract(end, corner));
  if (vec.length(turn) <= THINNEST * Math.max(vec.distance(start, end), 1)) return [];

  const snags = obstacles.flatMap((obstacle) => snagsOf(obstacle, triangle));
  const axis = vec.normalize(turn), caught: Caught[] = [];

  // Gift wrapping: from each bend, the next is the snag that lies farthest out from the way to the end.
  for (let here = start; snags.length > 0;) {
    const ahead = vec.normalize(vec.subtract(end, here)), outward = vec.cross(ahead, axis);
    let next: Snag | undefined, widest = Infinity, farthest = 0;

    for (const snag of snags) {
      const way = vec.subtract(snag.crossing, here), distance = vec.length(way);
      const nearest = Math.min(distance, vec.distance(snag.crossing, end));
      if (nearest < SKIN / 2 || vec.dot(way, outward) <= 0) continue;

      // The cotangent of its angle, which falls as the angle grows, and is exact for small ones.
      const width = vec.dot(way, ahead) / vec.dot(way, outward);
      const isInLine = Math.abs(width - widest) < 1e-9 * (1 + width * width);
      if (isInLine ? distance <= farthest : width > widest) continue;
      if (!isOutline(snag, way, axis, Math.min(SUNK / nearest, STEEPEST_SUNK))) continue;
      [next, widest, farthest] = [snag, width, distance];
    }
    if (!next) break;

    snags.splice(snags.indexOf(next), 1);
    caught.push(next.bend(axis));
    here = next.crossing;
  }
  return caught;
}

/** The bends that a straight span gains as both of its ends move, and the obstacles with them. */
export function sweep(
  before: readonly [Vec3, Vec3],
  now: readonly [Vec3, Vec3],
  still: readonly Obstacle[],
  moving: readonly Obstacle[],
): Caught[] {
  const travel = Math.max(vec.distance(before[0], now[0]), vec.distance(before[1], now[1]));
  const isNear = ({ radius, before: was, now: { position } }: Obstacle) =>
    distanceToSpan(position, now[0], now[1]) <=
      radius + travel + vec.distance(was.position, position) + SKIN;

  const caught = travel > 0 ? sweepPast(before, now, still.filter(isNear)) : [];
  for (const obstacle of moving.filter(isNear)) {
    // As the obstacle sees it, the span started from where it would be had it been carried along.
    const [from, to] = before.map((end) =>
      pose.toWorld(obstacle.now, pose.toLocal(obstacle.before, end))
    );
    const more = sweepPast([from, to], now, [obstacle]);
    if (more.length === 0) continue;

    const way = vec.subtract(now[1], now[0]), place = vec.dot(more[0].point, way);
    const after = caught.findIndex(({ point }) => vec.dot(point, way) > place);
    caught.splice(after < 0 ? caught.length : after, 0, ...more);
  }
  return caught;
}

/** The rope is led from its new start through both old ends to its new end, and drawn in twice. */
function sweepPast(
  [oldFrom, oldTo]: readonly [Vec3, Vec3],
  [from, to]: readonly [Vec3, Vec3],
  obstacles: readonly Obstacle[],
): Caught[] {
  const first = drawIn([from, oldFrom, oldTo], obstacles);
  return [...first, ...drawIn([first.at(-1)?.point ?? from, oldTo, to], obstacles)];
}

/**
 * Whether a rope that comes along `way` grazes an edge, with both faces on its inner side. It does
 * not when it is tied inside the solid, or was laid right through it, and is on its way out.
 */
function isOutline({ direction, wings }: Snag, way: Vec3, axis: Vec3, tolerance: number): boolean {
  const outward = vec.normalize(vec.cross(way, direction));
  const side = Math.sign(vec.dot(direction, axis));
  return wings.every((wing) => side * vec.dot(wing, outward) <= tolerance);
}

function snagsOf(obstacle: Obstacle, [first, second, third]: Triangle): Snag[] {
  const { body, now } = obstacle, local = (point: Vec3) => pose.toLocal(now, point);
  const edges = obstacle.edgesThrough([local(first), local(second), local(third)]);

  return edges.map(({ a, b, wings, crossing }) => {
    const own = vec.normalize(vec.subtract(b, a)), direction = quat.rotate(now.rotation, own);
    return {
      crossing: pose.toWorld(now, crossing),
      direction,
      wings: wings.map((wing) => quat.rotate(now.rotation, wing)),
      bend(axis) {
        const skin = vec.scale(vec.normalize(wings.reduce(vec.add)), -SKIN);
        const ends = [vec.addScaled(a, own, -OVERHANG), vec.addScaled(b, own, OVERHANG)];
        if (vec.dot(direction, axis) < 0) ends.reverse();

        const along = vec.distance(ends[0], crossing);
        const bend = { body, a: vec.add(ends[0], skin), b: vec.add(ends[1], skin), along };
        return { bend, point: worldPoint(bend, now) };
      },
    };
  });
}
