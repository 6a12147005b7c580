// Bullet finds contacts in 32-bit arithmetic, from a shape's corners. On a floor whose corners are
// hundreds of metres away they come out centimetres wrong, so Bullet is given such a box in tiles.

import { pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { Collider } from "../world.ts";
import type { Contact } from "./query/pair.ts";

/** In metres. Up to here the error does not show. */
const TILE_SIZE = 64;
const MAX_TILES = 4096;

/** A contact this near to a second face, in metres, may truly be with the edge between them. */
const EDGE_WIDTH = 0.1;

const AXES = ["x", "y", "z"] as const;

export function isLargeBox({ shape, body }: Collider): boolean {
  return body === null && shape.kind === "box" && AXES.some((axis) => shape.size[axis] > TILE_SIZE);
}

/** Equal tiles that fill a box. They grow when there would be too many. */
export function tilesOf(box: Vec3, limit = TILE_SIZE): { size: Vec3; centres: Vec3[] } {
  const [columns, layers, rows] = AXES.map((axis) => Math.ceil(box[axis] / limit));
  const count = columns * layers * rows;
  if (count > MAX_TILES) return tilesOf(box, limit * 1.25);

  const size = vec.of(box.x / columns, box.y / layers, box.z / rows);
  const centres = Array.from({ length: count }, (_, i) =>
    vec.of(
      (i % columns + 0.5) * size.x - box.x / 2,
      (Math.floor(i / columns) % layers + 0.5) * size.y - box.y / 2,
      (Math.floor(i / columns / layers) + 0.5) * size.z - box.z / 2,
    ));
  return { size, centres };
}

/**
 * The plane of the face that `point` lies on, which hides the seams between tiles. Null when the
 * point is near one of the whole box's edges. `centre` is that of the body that touches it.
 */
export function faceOfBox(box: Collider, point: Vec3, centre: Vec3): Contact | null {
  const { shape } = box;
  if (shape.kind !== "box") return null;

  const local = pose.toLocal(box, point);
  const near = AXES.filter((axis) => shape.size[axis] / 2 - Math.abs(local[axis]) < EDGE_WIDTH);
  if (near.length !== 1) return null;

  const [axis] = near;
  const outward = vec.of();
  outward[axis] = pose.toLocal(box, centre)[axis] < 0 ? -1 : 1;
  return {
    point: pose.toWorld(box, vec.scale(outward, shape.size[axis] / 2)),
    normal: quat.rotate(box.rotation, outward),
  };
}
