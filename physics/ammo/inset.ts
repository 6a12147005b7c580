import { vec, type Vec3 } from "../../common/mod.ts";
import type { ConvexShape } from "../shapes/shape.ts";

/** A shape's least extent along its own axes, in metres. */
export function thickness(shape: ConvexShape): number {
  switch (shape.kind) {
    case "sphere":
    case "capsule":
      return 2 * shape.radius;
    case "cylinder":
      return Math.min(2 * shape.radius, shape.height);
    default: {
      const size = shape.kind === "box" ? shape.size : extentOf(shape.points).size;
      return Math.min(size.x, size.y, size.z);
    }
  }
}

/** The same shape, `depth` smaller on every side. A hull is scaled to fit its bounds so reduced. */
export function inset<T extends ConvexShape>(shape: T, depth: number): T {
  switch (shape.kind) {
    case "box":
      return { ...shape, size: vec.addScaled(shape.size, vec.of(2, 2, 2), -depth) };
    case "sphere":
      return { ...shape, radius: shape.radius - depth };
    case "capsule":
    case "cylinder":
      return { ...shape, radius: shape.radius - depth, height: shape.height - 2 * depth };
    case "hull": {
      const { centre, size } = extentOf(shape.points);
      const points = shape.points.map(({ x, y, z }) =>
        vec.of(
          x - (x - centre.x) * 2 * depth / size.x,
          y - (y - centre.y) * 2 * depth / size.y,
          z - (z - centre.z) * 2 * depth / size.z,
        )
      );
      return { ...shape, points };
    }
  }
}

/** The box around some points. */
export function extentOf(points: readonly Vec3[]): { centre: Vec3; size: Vec3 } {
  const centre = vec.of(), size = vec.of();
  for (const axis of ["x", "y", "z"] as const) {
    const along = points.map((point) => point[axis]);
    size[axis] = Math.max(...along) - Math.min(...along);
    centre[axis] = Math.min(...along) + size[axis] / 2;
  }
  return { centre, size };
}
