// Whether a blade touches a pawn. Pawns are not in the physics world, so this is worked out here.

import { clamp, vec, type Vec3 } from "../common/mod.ts";
import type { ConvexShape } from "../physics/mod.ts";

/** An upright capsule. */
export interface Hitbox {
  readonly centre: Vec3;
  readonly radius: number;
  /** From the centre to the centre of either cap. */
  readonly halfSpine: number;
}

/** The upright capsule that is as wide and as tall as a shape. */
export function hitboxOf(shape: ConvexShape, centre: Vec3): Hitbox {
  const { radius, height } = extentOf(shape);
  return { centre, radius, halfSpine: Math.max(0, height / 2 - radius) };
}

/** The point of a blade that is deepest in a hitbox, if it comes within `margin` of it. */
export function touchPoint(hilt: Vec3, tip: Vec3, box: Hitbox, margin: number): Vec3 | undefined {
  const { centre, radius, halfSpine } = box, along = vec.subtract(tip, hilt);
  const onSpine = ({ y }: Vec3) => ({
    ...centre,
    y: clamp(y, centre.y - halfSpine, centre.y + halfSpine),
  });
  const onBlade = (point: Vec3) => {
    const share = vec.dot(vec.subtract(point, hilt), along) / vec.dot(along, along);
    return vec.addScaled(hilt, along, clamp(share, 0, 1));
  };

  // Start from the blade's nearest point to the spine's endless line. Clamping to the spine and
  // projecting back then gives the nearest pair of the two segments.
  const level = along.x ** 2 + along.z ** 2;
  const share = ((centre.x - hilt.x) * along.x + (centre.z - hilt.z) * along.z) / (level || 1);
  const point = onBlade(onSpine(vec.addScaled(hilt, along, clamp(share, 0, 1))));
  return vec.distance(point, onSpine(point)) <= radius + margin ? point : undefined;
}

function extentOf(shape: ConvexShape): { radius: number; height: number } {
  switch (shape.kind) {
    case "sphere":
      return { radius: shape.radius, height: 0 };
    case "box":
      return { radius: Math.max(shape.size.x, shape.size.z) / 2, height: shape.size.y };
    case "hull":
      return {
        radius: Math.max(...shape.points.map(({ x, z }) => Math.hypot(x, z))),
        height: 2 * Math.max(...shape.points.map(({ y }) => Math.abs(y))),
      };
    default:
      return shape;
  }
}
