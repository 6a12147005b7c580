import { type Pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { ConvexShape, Shape } from "./shape.ts";

/** One convex piece of a shape, in the shape's own frame. */
export interface Part extends Pose {
  shape: ConvexShape;
}

export function partsOf(shape: Shape): Part[] {
  const children = shape.kind === "compound" ? shape.children : [{ shape }];
  return children.map((child) => ({ position: vec.ZERO, rotation: quat.IDENTITY, ...child }));
}

/** The same shape, in a frame whose origin is at `origin`. */
export function centredOn(shape: Shape, origin: Vec3): Shape {
  if (vec.equal(origin, vec.ZERO)) return shape;
  const children = partsOf(shape)
    .map((part) => ({ ...part, position: vec.subtract(part.position, origin) }));
  return { kind: "compound", children };
}

/** A point well inside a convex shape, in its own frame. */
export function middleOf(shape: ConvexShape): Vec3 {
  if (shape.kind !== "hull") return vec.ZERO;
  return vec.scale(shape.points.reduce(vec.add), 1 / shape.points.length);
}
