import { quat, vec, type Vec3 } from "../../common/mod.ts";
import type { ConvexShape, Shape } from "./shape.ts";
import { partsOf } from "./parts.ts";

/** The diagonal of the inertia tensor of 1 kg spread evenly through a shape, about its origin. */
export function inertiaPerKilogram(shape: Shape): Vec3 {
  let total = 0;
  // The integrals of x², y² and z² over the whole shape.
  let moments = vec.of();

  for (const { shape: piece, position, rotation } of partsOf(shape)) {
    const { volume, centre, spread } = measure(piece);
    const reaches = [
      vec.add(position, quat.rotate(rotation, centre)),
      quat.rotate(rotation, vec.of(Math.sqrt(spread.x), 0, 0)),
      quat.rotate(rotation, vec.of(0, Math.sqrt(spread.y), 0)),
      quat.rotate(rotation, vec.of(0, 0, Math.sqrt(spread.z))),
    ];
    for (const reach of reaches) moments = vec.addScaled(moments, squared(reach), volume);
    total += volume;
  }

  const { x, y, z } = vec.scale(moments, 1 / total);
  return vec.of(y + z, x + z, x + y);
}

/** `spread` is the mean of x², y² and z² about the centre. A hull is taken for its bounds. */
function measure(shape: ConvexShape): { volume: number; centre: Vec3; spread: Vec3 } {
  if (shape.kind === "box" || shape.kind === "hull") {
    const { centre, size } = shape.kind === "box"
      ? { centre: vec.ZERO, size: shape.size }
      : extentOf(shape.points);
    return { volume: size.x * size.y * size.z, centre, spread: vec.scale(squared(size), 1 / 12) };
  }

  // A tube, with half a ball on each end.
  const { radius } = shape;
  const length = shape.kind === "sphere"
    ? 0
    : shape.height - (shape.kind === "capsule" ? 2 * radius : 0);
  const tube = Math.PI * radius ** 2 * length;
  const ball = shape.kind === "cylinder" ? 0 : 4 / 3 * Math.PI * radius ** 3;

  const volume = tube + ball;
  const across = (tube / 4 + ball / 5) * radius ** 2 / volume;
  const capsAlong = radius ** 2 / 5 + 3 / 8 * radius * length + length ** 2 / 4;
  const along = (tube * length ** 2 / 12 + ball * capsAlong) / volume;
  return { volume, centre: vec.ZERO, spread: vec.of(across, along, across) };
}

function squared({ x, y, z }: Vec3): Vec3 {
  return vec.of(x * x, y * y, z * z);
}

/** The box around some points. */
function extentOf(points: readonly Vec3[]): { centre: Vec3; size: Vec3 } {
  const centre = vec.of(), size = vec.of();
  for (const axis of ["x", "y", "z"] as const) {
    const along = points.map((point) => point[axis]);
    size[axis] = Math.max(...along) - Math.min(...along);
    centre[axis] = Math.min(...along) + size[axis] / 2;
  }
  return { centre, size };
}
