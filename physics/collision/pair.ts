// Casts and overlaps between two convex shapes.

import { vec, type Vec3 } from "../../common/mod.ts";
import { assign, type Convex } from "./convex.ts";
import { coreDistance } from "./distance.ts";
import { corePenetration } from "./penetration.ts";

/** A cast has arrived once the gap is this small, in metres. */
const ARRIVED = 1e-6;
/** An overlap shallower than this, in metres, is only a touch. */
export const TOUCH_DEPTH = 1e-7;
const MAX_ADVANCES = 32;

/** A point on the second shape's surface, and the direction out of it there. */
export interface Contact {
  point: Vec3;
  normal: Vec3;
}

const start = /* @__PURE__ */ vec.of();

/** How far a point is out from the plane of a contact. */
export function heightOver({ point, normal }: Contact, { x, y, z }: Vec3): number {
  return (x - point.x) * normal.x + (y - point.y) * normal.y + (z - point.z) * normal.z;
}

/** The gap between two shapes, negative when they overlap. */
export function separation(a: Convex, b: Convex, contact: Contact): number {
  return gapGiven(coreDistance(a, b, contact.normal, contact.point), a, b, contact);
}

/** The same, once `coreDistance` has filled the contact. */
function gapGiven(distance: number, a: Convex, b: Convex, { normal, point }: Contact): number {
  if (distance === 0) {
    distance = -corePenetration(a, b, normal);

    // Drawn just apart, the cores have a nearest point.
    const inside = vec.copy(a.position);
    vec.copy(inside, point);
    advance(a.position, inside, normal, 1e-4 - distance);
    coreDistance(a, b, vec.of(), point);
    vec.copy(inside, a.position);
  }

  advance(point, point, normal, b.radius);
  return distance - a.radius - b.radius;
}

/**
 * The share of `travel` after which `a` meets `b`, or `Infinity` if that is beyond `limit`. Shapes
 * that overlap at the start meet at 0, unless `a` is on its way out or `skipOverlap` is set.
 *
 * It is conservative advancement: `a` can safely go as far as the plane that separates the two.
 */
export function cast(
  a: Convex,
  travel: Vec3,
  b: Convex,
  limit: number,
  skipOverlap: boolean,
  contact: Contact,
): number {
  // How deep the cores are in each other is slow to find, and would only be skipped.
  const distance = coreDistance(a, b, contact.normal, contact.point);
  if (skipOverlap && distance === 0) return Infinity;

  let gap = gapGiven(distance, a, b, contact);
  if (skipOverlap && gap < TOUCH_DEPTH) return Infinity;

  const parallel = 1e-9 * vec.length(travel);
  let reached = 0, fraction = Infinity;
  vec.copy(a.position, start);

  for (let round = 0; round < MAX_ADVANCES; round++) {
    const closing = -vec.dot(travel, contact.normal);
    fraction = closing > parallel ? reached + Math.max(gap, 0) / closing : Infinity;
    if (fraction > limit || gap <= ARRIVED) break;

    // Stopping just short keeps the cores apart, so that there is still a normal to find.
    reached += (gap - ARRIVED / 2) / closing;
    advance(a.position, start, travel, reached);
    gap = separation(a, b, contact);
  }

  vec.copy(start, a.position);
  return fraction > limit ? Infinity : fraction;
}

/**
 * How far `a` must move to leave a triangle by the side that its centre is on. For a shape that is
 * run through, the shortest way out is often sideways, which in a mesh leads into the next triangle.
 */
export function depthThroughFace(a: Convex, triangle: Convex, contact: Contact): number {
  const normal = faceToward(triangle, a.position, contact.normal);
  const lowest = a.support(normal, -1, vec.of());
  return a.radius - vec.dot(vec.subtract(lowest, triangle.points[0]), normal);
}

/** A triangle's normal, on the side that `viewer` is on. */
export function faceToward(triangle: Convex, viewer: Vec3, out: Vec3): Vec3 {
  const [first, second, third] = triangle.points;
  const face = vec.normalize(vec.cross(vec.subtract(second, first), vec.subtract(third, first)));
  return vec.copy(vec.scale(face, vec.dot(vec.subtract(viewer, first), face) < 0 ? -1 : 1), out);
}

function advance(out: Vec3, from: Vec3, along: Vec3, by: number): void {
  assign(out, from.x + along.x * by, from.y + along.y * by, from.z + along.z * by);
}
