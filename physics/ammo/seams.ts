import { vec, type Vec3 } from "../../common/mod.ts";
import { emptyBounds, SweptBounds } from "../collision/bounds.ts";
import type { Contact } from "../collision/pair.ts";
import type { Scene } from "../collision/scene.ts";
import { emptyTriangle } from "../collision/triangles.ts";

/** How near a triangle must pass to a contact to count as meeting there, in metres. */
const REACH = 0.002;
/** The slope above a contact's plane at which a triangle proves the contact false. */
const MIN_RISE = 0.002;

/** A contact whose normal has this much along a face's shows which side the body is on. */
const CLEAR_SIDE = 0.5;

const LEVEL_ONLY = { bodies: false };

const bounds = /* @__PURE__ */ emptyBounds();
const path = /* @__PURE__ */ new SweptBounds();
const triangle = /* @__PURE__ */ emptyTriangle();

/**
 * Bullet tests each triangle alone, so a body strikes edges that lie flat in the surface. Such a
 * contact gives itself away: a triangle that meets it rises above its plane. This returns the plane
 * of that triangle, facing the body at `centre`, or null for a true contact.
 *
 * Looking by place needs no table of neighbours, and works across T-junctions and separate meshes.
 */
export function surfaceBehindSeam(
  scene: Scene,
  point: Vec3,
  normal: Vec3,
  centre: Vec3,
): Contact | null {
  bounds[0] = point.x - REACH;
  bounds[1] = point.y - REACH;
  bounds[2] = point.z - REACH;
  bounds[3] = point.x + REACH;
  bounds[4] = point.y + REACH;
  bounds[5] = point.z + REACH;
  path.set(bounds, vec.ZERO);

  let surface: Contact | null = null;
  let bestAgreement = -Infinity;
  const consider = () => {
    if (!triangle.some((corner) => rises(corner, point, normal))) return;

    const [a, b, c] = triangle;
    const face = vec.normalize(vec.cross(vec.subtract(b, a), vec.subtract(c, a)));
    if (!passesThrough(point, face)) return;

    // A long body's centre can be under the plane of a triangle that its end rests beside.
    const toward = Math.abs(vec.dot(normal, face)) > CLEAR_SIDE ? normal : vec.subtract(centre, a);
    const outward = vec.dot(toward, face) < 0 ? vec.scale(face, -1) : face;
    if (vec.dot(outward, normal) <= bestAgreement) return;
    bestAgreement = vec.dot(outward, normal);
    surface = { point: vec.copy(a), normal: outward };
  };

  for (const solid of scene.near(bounds, vec.ZERO, LEVEL_ONLY)) {
    solid.triangles?.search(path, triangle, consider);
  }
  return surface;
}

function rises(corner: Vec3, point: Vec3, normal: Vec3): boolean {
  const offset = vec.subtract(corner, point);
  return vec.dot(offset, normal) > MIN_RISE * vec.length(offset) + REACH / 10;
}

function passesThrough(point: Vec3, face: Vec3): boolean {
  if (Math.abs(vec.dot(vec.subtract(point, triangle[0]), face)) > REACH) return false;
  return triangle.every((from, i) => {
    const inward = vec.cross(face, vec.subtract(triangle[(i + 1) % 3], from));
    return vec.dot(vec.subtract(point, from), inward) >= -REACH * vec.length(inward);
  });
}
