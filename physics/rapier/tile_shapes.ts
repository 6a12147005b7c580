// The small convex shape that stands for the level around one contact.

import { clamp, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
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

const AXES = ["x", "y", "z"] as const;

export interface TileShape extends Pose {
  /** The same for the same tile of one piece of the level. */
  readonly key: string;
  readonly shape: ConvexShape | { kind: "triangle"; corners: readonly Vec3[] };
}

/** Whether a contact's normal is that of a triangle's face, on either side. */
export function isOnFace([a, b, c]: readonly Vec3[], normal: Vec3): boolean {
  const face = vec.normalize(vec.cross(vec.subtract(b, a), vec.subtract(c, a)));
  return Math.abs(vec.dot(face, normal)) > SAME_NORMAL;
}

export function tileOfTriangle(triangle: readonly Vec3[], point: Vec3, normal: Vec3): TileShape {
  const isFace = isOnFace(triangle, normal), near = bisectToward(triangle, point);
  const position = vec.scale(near.reduce(vec.add), 1 / 3);
  const corners = (isFace ? widen(near) : near).map((corner) => vec.subtract(corner, position));
  return {
    key: `${position.x} ${position.y} ${position.z} ${corners[0].x} ${isFace}`,
    shape: { kind: "triangle", corners },
    position,
    rotation: quat.IDENTITY,
  };
}

/** `part` is in the world's frame, and `index` tells it from the other parts of its piece. */
export function tileOfPart(part: Part, index: number, point: Vec3, normal: Vec3): TileShape {
  const { shape } = part, facing = quat.rotateBack(part.rotation, normal);
  if (shape.kind !== "box") return { ...part, key: `${index}` };

  const faceAxis = AXES.find((axis) => Math.abs(facing[axis]) > SAME_NORMAL);
  const local = pose.toLocal(part, point), size = vec.of(), centre = vec.of();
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

/** Halves a triangle across its longest side, keeping the half with the point, until it is small. */
function bisectToward([a, b, c]: readonly Vec3[], point: Vec3): Vec3[] {
  for (;;) {
    const ab = vec.distance(a, b), bc = vec.distance(b, c), ca = vec.distance(c, a);
    if (Math.max(ab, bc, ca) <= TILE_SIZE) return [a, b, c];
    if (bc > ab && bc >= ca) [a, b, c] = [b, c, a];
    else if (ca > ab) [a, b, c] = [c, a, b];

    const middle = vec.lerp(a, b, 0.5), cut = vec.subtract(middle, c);
    const side = (of: Vec3) => vec.cross(cut, vec.subtract(of, c));
    if (vec.dot(side(a), side(point)) >= 0) b = middle;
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
