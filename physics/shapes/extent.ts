import { type Quat, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { StaticShape } from "./shape.ts";

/** Half the size of a box about the shape's origin that holds it. */
export function halfExtent(shape: StaticShape): Vec3 {
  switch (shape.kind) {
    case "box":
      return vec.scale(shape.size, 0.5);
    case "sphere":
      return vec.of(shape.radius, shape.radius, shape.radius);
    case "capsule":
    case "cylinder":
      return vec.of(shape.radius, shape.height / 2, shape.radius);
    case "hull":
      return shape.points.map(absolute).reduce(greatest);
    case "compound":
      return shape.children.map(({ shape, position = vec.ZERO, rotation = quat.IDENTITY }) =>
        vec.add(absolute(position), turnedExtent(halfExtent(shape), rotation))
      ).reduce(greatest);
    case "mesh":
      return vec.ZERO;
  }
}

/** The same for such a box once it is turned. */
export function turnedExtent({ x, y, z }: Vec3, rotation: Quat): Vec3 {
  return [vec.of(x, 0, 0), vec.of(0, y, 0), vec.of(0, 0, z)]
    .map((edge) => absolute(quat.rotate(rotation, edge)))
    .reduce(vec.add);
}

function absolute({ x, y, z }: Vec3): Vec3 {
  return vec.of(Math.abs(x), Math.abs(y), Math.abs(z));
}

function greatest(a: Vec3, b: Vec3): Vec3 {
  return vec.of(Math.max(a.x, b.x), Math.max(a.y, b.y), Math.max(a.z, b.z));
}
