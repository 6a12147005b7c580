// Where a body touches the level. The level is many convex pieces: triangles, boxes and the like.
// Each one alone would show the body edges that lie flat in the surface, and trip it on them. So the
// pieces are judged together, by one rule:
//
//   What lies behind the plane of a nearer contact is no obstacle of its own.
//
// The body is wholly in front of that plane, so it can meet what is behind only through the plane.
// A piece that is all behind it takes the plane's normal. An edge that is behind a real face is
// left out. The rule needs no table of neighbours, so it holds from one mesh or box to the next.

import { vec, type Vec3 } from "../../../common/mod.ts";
import { addScaled } from "../../in_place.ts";
import type { Collider } from "../../world.ts";
import { emptyBounds, grown, SweptBounds } from "../bounds.ts";
import { Convex } from "../convex.ts";
import { coreDistance } from "../distance.ts";
import { type Contact, faceToward, separation } from "../pair.ts";
import type { Scene } from "../scene.ts";
import type { SkinnedPart } from "../skinned_part.ts";
import { emptyTriangle } from "../triangles.ts";
import { findManifold, hasFace } from "./manifold.ts";
import { type ContactPoint, reduce } from "./reduction.ts";

/** In metres: what rises less than this above a plane is flush with it. */
const FLUSH = 0.001;

/** Normals that agree this well, about one degree, are the same. */
const SAME_NORMAL = 0.9998;

export interface LevelContact extends ContactPoint {
  readonly collider: Collider;
  /** The convex piece of it. A triangle is valid until the next search. */
  readonly piece: Convex;
  /** Whether the normal is that piece's own, and not that of a nearer one. */
  readonly isOwn: boolean;
}

/** The plane that parts a piece of the level from the body. */
interface Plane extends Contact {
  readonly owner: Piece;
  /** `normal · p` on the plane. */
  readonly level: number;
  /** In metres: how far the body is in front of it, and how far its core is from the piece. */
  readonly gap: number;
  readonly distance: number;
  /** Whether it is a face of the piece, and not only tangent to an edge or a corner. */
  readonly isFace: boolean;
}

interface Piece {
  readonly convex: Convex;
  readonly collider: Collider;
  /** If it is an obstacle of its own. */
  plane: Plane | undefined;
}

const bounds = /* @__PURE__ */ emptyBounds(), path = /* @__PURE__ */ new SweptBounds();
/** Copies of the triangles near the body. */
const triangles: Convex[] = [];

/** The points at which a part is within `reach` metres of the level's layers in `mask`. */
export function findLevelContacts(
  scene: Scene,
  part: SkinnedPart,
  mask: number,
  reach: number,
): LevelContact[] {
  return reduce(findAllLevelContacts(scene, part, mask, reach));
}

/** The same, with those that lie between others. */
export function findAllLevelContacts(
  scene: Scene,
  part: SkinnedPart,
  mask: number,
  reach: number,
): LevelContact[] {
  const pieces = piecesNear(scene, part.surface, mask, reach), contacts: LevelContact[] = [];
  if (pieces.length === 0) return contacts;
  const planes = findPlanes(part, pieces, reach);
  for (const plane of planes) plane.owner.plane = plane;

  for (const { convex, collider, plane: own } of pieces) {
    const plane = own ?? planes.find((near) => hides(near, convex));
    if (!plane) continue;

    const { normal } = plane, before = contacts.length;
    const add = (point: Vec3, gap: number) =>
      contacts.push({ collider, piece: convex, isOwn: own !== undefined, point, normal, gap });
    findManifold(part.surface, convex, normal, (point, gap) => {
      if (gap <= reach) add(point, Math.max(gap, plane.gap));
    });
    // Two edges or corners may face each other without overlapping.
    if (own && !own.isFace && contacts.length === before) add(own.point, own.gap);
  }
  return contacts;
}

function piecesNear(scene: Scene, body: Convex, mask: number, reach: number): Piece[] {
  path.set(grown(body.bounds(bounds), reach, bounds), vec.ZERO);

  const pieces: Piece[] = [];
  for (const solid of scene.near(bounds, vec.ZERO, { mask, bodies: false })) {
    solid.search(path, (piece) => {
      const convex = solid.triangles ? keep(piece, pieces.length) : piece;
      pieces.push({ convex, collider: solid.collider, plane: undefined });
    });
  }
  return pieces;
}

function keep({ points }: Convex, slot: number): Convex {
  const copy = triangles[slot] ??= new Convex().setShape({ kind: "hull", points: emptyTriangle() });
  for (let corner = 0; corner < 3; corner++) vec.copy(points[corner], copy.points[corner]);
  return copy;
}

/** The planes of the pieces that are obstacles of their own, the nearest first. */
function findPlanes(part: SkinnedPart, pieces: Piece[], reach: number): Plane[] {
  const candidates: Plane[] = [], faces: Plane[] = [];
  for (const piece of pieces) {
    // On a flat mesh the first face spares the work for all the others.
    if (faces.some((face) => hides(face, piece.convex))) continue;
    const plane = planeBetween(part, piece);
    if (plane.gap > reach) continue;
    candidates.push(plane);
    if (plane.isFace) faces.push(plane);
  }

  if (candidates.length < 2) return candidates;

  const planes: Plane[] = [];
  for (const plane of candidates.sort((a, b) => a.distance - b.distance)) {
    if (!planes.some((near) => hides(near, plane.owner.convex) || buries(near, plane))) {
      planes.push(plane);
    }
  }
  return planes;
}

function hides({ normal, level }: Plane, piece: Convex): boolean {
  return piece.reach(normal) <= level + FLUSH;
}

function buries(face: Plane, edge: Plane): boolean {
  return face.isFace && !edge.isFace && vec.dot(face.normal, edge.normal) < SAME_NORMAL &&
    vec.dot(face.normal, edge.point) <= face.level + FLUSH;
}

function planeBetween(part: SkinnedPart, owner: Piece): Plane {
  const piece = owner.convex;
  const contact = { point: vec.of(), normal: vec.of() }, { point, normal } = contact;
  const { core, surface, middle } = part;

  let distance = coreDistance(core, piece, normal, point);
  if (distance > 0) {
    distance -= core.radius + piece.radius;
    addScaled(point, normal, piece.radius);
  } else {
    distance = piece.points.length === 3 && depthOfPiercing(core, middle, piece, normal) ||
      separation(core, piece, contact);
  }

  const level = piece.reach(normal), gap = -surface.reach(vec.scale(normal, -1)) - level;
  return { owner, point, normal, level, gap, distance, isFace: hasFace(piece, normal) };
}

/**
 * For a core with one end through a triangle: the way back out through its face, as a negative
 * distance. The shortest way is often sideways, into the next triangle. It gives 0 if the triangle's
 * plane runs nearer to the middle than to the end, which means that the triangle is in the body.
 */
function depthOfPiercing(core: Convex, middle: Vec3, triangle: Convex, normal: Vec3): number {
  const level = triangle.reach(faceToward(triangle, middle, normal));
  const depth = level + core.reach(vec.scale(normal, -1));
  return depth < vec.dot(middle, normal) - level ? -depth : 0;
}
