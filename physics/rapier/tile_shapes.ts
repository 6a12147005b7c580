// The small convex shape that stands for the level around one contact.

import { clamp, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { ContactPoint } from "../collision/contacts/reduction.ts";
import { facesOf } from "../shapes/hull_faces.ts";
import type { Part } from "../shapes/parts.ts";
import type { ConvexShape } from "../shapes/shape.ts";

/** In metres. Rapier's 32-bit contacts go wrong for a small barrel on anything much larger. */
const TILE_SIZE = 8;

/**
 * In metres: a face is widened by this on every side. A body that has only just slid onto it is then
 * pushed out through the face, and not back through its edge. Widening cannot strike the body, which
 * is wholly in front of the face's plane.
 */
const MARGIN = 0.01;

/** A sharp corner moves out by no more than this many margins. */
const MITRE_LIMIT = 4;

/** A normal that agrees this well with a face's, about one degree, is that face's. */
const SAME_NORMAL = 0.9998;

/** In metres: a point this near to a face's plane is on it. */
const ON_FACE = 1e-4;

const AXES = ["x", "y", "z"] as const;

export interface TileShape extends Pose {
  /** The same for the same tile of one piece of the level. */
  readonly key: string;
  readonly shape: ConvexShape | { kind: "triangle"; corners: readonly Vec3[]; isFace: boolean };
}

/** Whether a contact's normal is that of a triangle's face, on either side. */
export function isOnFace([a, b, c]: readonly Vec3[], normal: Vec3): boolean {
  const face = vec.normalize(vec.cross(vec.subtract(b, a), vec.subtract(c, a)));
  return Math.abs(vec.dot(face, normal)) > SAME_NORMAL;
}

export function tileOfTriangle(
  triangle: readonly Vec3[],
  { point, normal }: ContactPoint,
): TileShape {
  const isFace = isOnFace(triangle, normal), near = bisectToward(triangle, point);
  const position = vec.scale(near.reduce(vec.add), 1 / 3);
  const corners = (isFace ? widen(near) : near).map((corner) => vec.subtract(corner, position));
  return {
    key: `${position.x} ${position.y} ${position.z} ${corners[0].x} ${isFace}`,
    shape: { kind: "triangle", corners, isFace },
    position,
    rotation: quat.IDENTITY,
  };
}

/** `part` is in the world's frame, and `index` tells it from the other parts of its piece. */
export function tileOfPart(part: Part, index: number, contact: ContactPoint): TileShape {
  const { shape } = part, facing = quat.rotateBack(part.rotation, contact.normal);
  const local = pose.toLocal(part, contact.point);

  // A body that is deep in a hull needs all of it, to be pushed out.
  const face = shape.kind === "hull" && contact.gap > -MARGIN &&
    facesOf(shape.points).find(({ normal, corners }) =>
      vec.dot(normal, facing) > SAME_NORMAL &&
      Math.abs(vec.dot(normal, vec.subtract(local, corners[0]))) < ON_FACE
    );
  if (face) {
    const triangle = triangleAt(face.corners, local).map((corner) => pose.toWorld(part, corner));
    return tileOfTriangle(triangle, contact);
  }
  if (shape.kind !== "box") return { ...part, key: `${index}` };

  const faceAxis = AXES.find((axis) => Math.abs(facing[axis]) > SAME_NORMAL);
  const size = vec.of(), centre = vec.of();
  let key = `${index} ${faceAxis}`;
  for (const axis of AXES) {
    const whole = shape.size[axis], count = Math.ceil(whole / TILE_SIZE), width = whole / count;
    const place = clamp(Math.floor((local[axis] + whole / 2) / width), 0, count - 1);
    const end = whole / 2 + (faceAxis && faceAxis !== axis ? MARGIN : 0);

    // Tiles overlap, so that no contact is near an edge that the box does not have.
    const low = Math.max(-end, place * width - whole / 2 - TILE_SIZE / 16);
    const high = Math.min(end, (place + 1) * width - whole / 2 + TILE_SIZE / 16);
    size[axis] = high - low;
    centre[axis] = (low + high) / 2;
    key += ` ${place}`;
  }
  const position = pose.toWorld(part, centre);
  return { key, shape: { kind: "box", size }, position, rotation: part.rotation };
}

/** The triangle, of a convex polygon's fan, that a point lies in. */
function triangleAt(corners: readonly Vec3[], point: Vec3): Vec3[] {
  const [hub] = corners;
  let next = 2;
  while (next < corners.length - 1 && !isBeside(corners[1], point, hub, corners[next])) next++;
  return [hub, corners[next - 1], corners[next]];
}

/** Whether two points in a plane are on the same side of the line from `start` to `end`. */
function isBeside(first: Vec3, second: Vec3, start: Vec3, end: Vec3): boolean {
  const side = (point: Vec3) => vec.cross(vec.subtract(end, start), vec.subtract(point, start));
  return vec.dot(side(first), side(second)) >= 0;
}

/** Halves a triangle across its longest side, keeping the half with the point, until it is small. */
function bisectToward([a, b, c]: readonly Vec3[], point: Vec3): Vec3[] {
  for (;;) {
    const ab = vec.distance(a, b), bc = vec.distance(b, c), ca = vec.distance(c, a);
    if (Math.max(ab, bc, ca) <= TILE_SIZE) return [a, b, c];
    if (bc > ab && bc >= ca) [a, b, c] = [b, c, a];
    else if (ca > ab) [a, b, c] = [c, a, b];

    const middle = vec.lerp(a, b, 0.5);
    if (isBeside(a, point, c, middle)) b = middle;
    else a = middle;
  }
}

function widen(corners: readonly Vec3[]): Vec3[] {
  return corners.map((corner, i) => {
    const [first, second] = [1, 2].map((step) =>
      vec.normalize(vec.subtract(corner, corners[(i + step) % 3]))
    );
    const mitre = vec.scale(vec.add(first, second), 1 / vec.length(vec.cross(first, second)));
    return vec.addScaled(corner, vec.limit(mitre, MITRE_LIMIT), MARGIN);
  });
}
