// The shortest way out for two cores that intersect, by the expanding polytope method: grow a solid
// inside the set A - B until its face nearest the origin is a face of the set. This is the rare
// case (a capsule must sink by its whole radius to get here), so it allocates freely.

import { vec, type Vec3 } from "../../common/mod.ts";
import type { Convex } from "./convex.ts";

/** In metres. */
const TOLERANCE = 1e-6;
const MAX_ROUNDS = 64;

interface Face {
  corners: [Vec3, Vec3, Vec3];
  normal: Vec3;
  /** From the origin, along `normal`. Negative while the origin is still outside. */
  distance: number;
}

type Support = (direction: Vec3) => Vec3;

/** How far `a`'s core must move to leave `b`'s. `normal` is set to the direction. */
export function corePenetration(a: Convex, b: Convex, normal: Vec3): number {
  const support: Support = (direction) =>
    vec.subtract(a.support(direction, 1, vec.of()), b.support(direction, -1, vec.of()));

  let faces = firstSolid(support, normal);
  let depth = faces.length > 0 ? Infinity : 0;

  for (let round = 0; round < MAX_ROUNDS && faces.length > 0; round++) {
    const nearest = faces.reduce((best, face) => face.distance < best.distance ? face : best);
    const corner = support(nearest.normal);
    const reach = vec.dot(corner, nearest.normal);
    if (reach < depth) {
      depth = reach;
      vec.copy(vec.scale(nearest.normal, -1), normal);
    }
    if (depth - nearest.distance < TOLERANCE) break;
    faces = expand(faces, corner);
  }
  return Math.max(depth, 0);
}

/** A tetrahedron inside the set. A set with no volume gives none, and a direction `across` it. */
function firstSolid(support: Support, across: Vec3): Face[] {
  const corners = [support(vec.UP)];
  const spanned: Vec3[] = [];
  const beyondSpan = (offset: Vec3) =>
    spanned.reduce((rest, axis) => vec.addScaled(rest, axis, -vec.dot(rest, axis)), offset);

  while (corners.length < 4) {
    const directions = [vec.UP, vec.of(1, 0, 0), vec.of(0, 0, 1)].map(beyondSpan)
      .filter((direction) => vec.length(direction) > 0.1);
    const offsetOf = (corner: Vec3) => beyondSpan(vec.subtract(corner, corners[0]));
    const furthest = directions
      .flatMap((direction) => [support(direction), support(vec.scale(direction, -1))])
      .reduce((best, next) =>
        vec.length(offsetOf(next)) > vec.length(offsetOf(best)) ? next : best
      );

    if (vec.length(offsetOf(furthest)) < TOLERANCE) {
      vec.copy(vec.normalize(directions[0]), across);
      return [];
    }
    spanned.push(vec.normalize(offsetOf(furthest)));
    corners.push(furthest);
  }

  const [a, first, second, d] = corners;
  const facesApex = vec.dot(faceOf(a, first, second).normal, vec.subtract(d, a)) > 0;
  const [b, c] = facesApex ? [second, first] : [first, second];
  return [faceOf(a, b, c), faceOf(b, a, d), faceOf(c, b, d), faceOf(a, c, d)];
}

/** Replaces the faces that `corner` can see with a fan from their rim. */
function expand(faces: Face[], corner: Vec3): Face[] {
  const kept: Face[] = [];
  const rim: [Vec3, Vec3][] = [];

  for (const face of faces) {
    if (vec.dot(face.normal, corner) - face.distance < 1e-10) {
      kept.push(face);
      continue;
    }
    face.corners.forEach((from, i) => {
      const to = face.corners[(i + 1) % 3];
      const twin = rim.findIndex((edge) => edge[0] === to && edge[1] === from);
      if (twin >= 0) rim.splice(twin, 1);
      else rim.push([from, to]);
    });
  }

  return kept.concat(rim.map(([from, to]) => faceOf(from, to, corner)));
}

function faceOf(a: Vec3, b: Vec3, c: Vec3): Face {
  const normal = vec.normalize(vec.cross(vec.subtract(b, a), vec.subtract(c, a)));
  // A sliver has no direction, and must never be chosen as the nearest.
  const distance = vec.length(normal) > 0 ? vec.dot(normal, a) : Infinity;
  return { corners: [a, b, c], normal, distance };
}
