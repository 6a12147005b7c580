// The room that an object takes up, as one simple shape.

import { clamp, type Pose, pose, quat, vec, type Vec3 } from "../common/mod.ts";
import { type ConvexShape, halfExtent, type PhysicsWorld, type Shape } from "../physics/mod.ts";
import type { Ray } from "../request/mod.ts";

/** Rounds of projecting from the ray to the box and back. Each brings the two points nearer. */
const PROJECTIONS = 4;

/** A convex shape that holds `shape`, with `margin` metres to spare on every side. */
export function bulkOf(shape: Shape, margin: number): ConvexShape {
  switch (shape.kind) {
    case "sphere":
      return { ...shape, radius: shape.radius + margin };
    case "capsule":
    case "cylinder":
      return { ...shape, radius: shape.radius + margin, height: shape.height + 2 * margin };
    default:
      return {
        kind: "box",
        size: vec.scale(vec.add(halfExtent(shape), vec.of(margin, margin, margin)), 2),
      };
  }
}

/** The point of an object's bulk that is nearest to `point`. */
export function nearestPoint(shape: Shape, at: Pose, point: Vec3): Vec3 {
  const local = pose.toLocal(at, point);
  if (shape.kind === "sphere") return pose.toWorld(at, vec.limit(local, shape.radius));

  const { x, y, z } = halfExtent(shape);
  return pose.toWorld(
    at,
    vec.of(clamp(local.x, -x, x), clamp(local.y, -y, y), clamp(local.z, -z, z)),
  );
}

/** Where a ray with a unit direction enters an object's bulk, or else comes nearest to it. */
export function aimedPoint(shape: Shape, at: Pose, { origin, direction }: Ray): Vec3 {
  const entry = entryDistance(halfExtent(shape), {
    origin: pose.toLocal(at, origin),
    direction: quat.rotateBack(at.rotation, direction),
  });
  if (entry !== undefined && shape.kind !== "sphere") {
    return vec.addScaled(origin, direction, entry);
  }

  let point = at.position;
  for (let round = 0; round < PROJECTIONS; round++) {
    const along = Math.max(0, vec.dot(vec.subtract(point, origin), direction));
    point = nearestPoint(shape, at, vec.addScaled(origin, direction, along));
  }
  return point;
}

/** The point of a shape's own surface that is nearest to `point`, and how far outside it that is. */
export function surfacePoint(
  { engine }: PhysicsWorld,
  shape: Shape,
  point: Vec3,
): { point: Vec3; gap: number } {
  // A ball about the point that is sure to meet the shape. Its deepest overlap is the nearest piece.
  const radius = vec.length(point) + vec.length(halfExtent(shape));
  const collider = { ...pose.identity(), body: null, static: null, shape, friction: 0, layer: 1 };
  const [nearest] = engine.among([collider]).overlaps({ kind: "sphere", radius }, point);
  return { point: nearest.point, gap: radius - nearest.depth };
}

/** How far along a ray it enters a box about the origin: the slab test. */
function entryDistance(half: Vec3, { origin, direction }: Ray): number | undefined {
  let entry = 0, exit = Infinity;
  for (const axis of ["x", "y", "z"] as const) {
    const near = (-half[axis] - origin[axis]) / direction[axis];
    const far = (half[axis] - origin[axis]) / direction[axis];
    entry = Math.max(entry, Math.min(near, far));
    exit = Math.min(exit, Math.max(near, far));
  }
  return entry <= exit ? entry : undefined;
}
