// Bullet finds contacts in 32-bit arithmetic, from a shape's corners. On a floor whose corners are
// hundreds of metres away they come out centimetres wrong, so Bullet is given such a box in tiles.

import { pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { Collider } from "../world.ts";
import type { Contact } from "../collision/pair.ts";

/** In metres. Up to here the error does not show. */
const TILE_SIZE = 64;
const MAX_TILES = 4096;

/** A contact this near to a second face, in metres, may truly be with the edge between them. */
const EDGE_WIDTH = 0.1;

const AXES = ["x", "y", "z"] as const;

const faces = /* @__PURE__ */ new WeakMap<Collider, readonly Contact[]>();
const local = /* @__PURE__ */ vec.of();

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

  const { size } = shape;
  pose.toLocal(box, point, local);
  const x = nearness(local.x, size.x), y = nearness(local.y, size.y), z = nearness(local.z, size.z);
  if (x + y + z !== 1) return null;

  pose.toLocal(box, centre, local);
  const side = x * local.x + y * local.y + z * local.z < 0 ? 1 : 0;
  return facesOf(box, size)[2 * (y + 2 * z) + side];
}

/** The planes across +x, -x, +y, -y, +z and -z. Level geometry never moves, so they are kept. */
function facesOf(box: Collider, size: Vec3): readonly Contact[] {
  let planes = faces.get(box);
  if (!planes) {
    planes = AXES.flatMap((axis) =>
      [1, -1].map((sign) => {
        const outward = vec.of();
        outward[axis] = sign;
        return {
          point: pose.toWorld(box, vec.scale(outward, size[axis] / 2)),
          normal: quat.rotate(box.rotation, outward),
        };
      })
    );
    faces.set(box, planes);
  }
  return planes;
}

/** 1 if a coordinate is near either of a box's faces across that axis, and else 0. */
function nearness(coordinate: number, size: number): number {
  return size / 2 - Math.abs(coordinate) < EDGE_WIDTH ? 1 : 0;
}
