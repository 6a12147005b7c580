import { vec, type Vec3 } from "../../../common/mod.ts";

/** A place at which two things touch, or nearly do. */
export interface ContactPoint {
  /** On the surface of the lower one. */
  readonly point: Vec3;
  /** Unit length, out of that surface. */
  readonly normal: Vec3;
  /** In metres, and negative inside. */
  readonly gap: number;
}

/** Points whose normals agree this well are one patch. */
const SAME_PATCH = 0.97;

/** A patch keeps this many as they are. */
const FEW = 4;

/** In radians: the body is thought of as tipped by these, to see what it would rest on. */
const SLIGHT_TILT = 0.003, STEEP_TILT = 0.3;

/** In metres: a point that is no deeper than this below the patch's corners adds nothing to them. */
const FLAT = 0.0005;

/**
 * Leaves at most nine points of each patch: the deepest, and those that would be the deepest if the
 * body tipped a little or a lot to each side. The rest lie between these, and bear nothing more.
 */
export function reduce<Point extends ContactPoint>(points: Point[]): Point[] {
  if (points.length <= FEW) return points;

  const patches: Point[][] = [];
  for (const point of points) {
    const patch = patches.find(([first]) => vec.dot(first.normal, point.normal) > SAME_PATCH);
    if (patch) patch.push(point);
    else patches.push([point]);
  }
  return patches.flatMap((patch) => patch.length <= FEW ? patch : outline(patch));
}

function outline<Point extends ContactPoint>(patch: Point[]): Point[] {
  const least = (measure: (point: Point) => number) =>
    patch.reduce((best, next) => measure(next) < measure(best) ? next : best);

  // The sides are taken along the patch's longest line, so that a narrow one keeps all its corners.
  const end = least(({ point }) => -vec.distance(point, patch[0].point));
  const otherEnd = least(({ point }) => -vec.distance(point, end.point));
  const along = vec.normalize(vec.subtract(end.point, otherEnd.point));
  const across = vec.cross(end.normal, along);

  const sides = [along, across].flatMap((axis) => [axis, vec.scale(axis, -1)]);
  const lowestAt = (tilt: number, side: Vec3) =>
    least(({ point, gap }) => gap + tilt * vec.dot(point, side));

  const corners = sides.map((side) => lowestAt(STEEP_TILT, side));
  const flat = Math.max(...corners.map(({ gap }) => gap)) - FLAT;
  const within = [least(({ gap }) => gap), ...sides.map((side) => lowestAt(SLIGHT_TILT, side))];
  return [...new Set([...corners, ...within.filter(({ gap }) => gap < flat)])];
}
