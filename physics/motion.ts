import { type Pose, quat, vec, type Vec3 } from "../common/mod.ts";
import type { Motion } from "./world.ts";

export function stillness(): Motion {
  return { linear: vec.of(), angular: vec.of() };
}

/** The steady motion that leads from one pose to another in so many seconds. */
export function motionBetween(from: Pose, to: Pose, seconds: number): Motion {
  const turn = quat.multiply(to.rotation, quat.invert(from.rotation));
  const angle = 2 * Math.atan2(vec.length(turn), Math.abs(turn.w));
  return {
    linear: vec.scale(vec.subtract(to.position, from.position), 1 / seconds),
    angular: vec.scale(vec.normalize(turn), (turn.w < 0 ? -angle : angle) / seconds),
  };
}

/** A vector with each component multiplied by that of `factors`. */
export function masked({ x, y, z }: Vec3, factors: Vec3): Vec3 {
  return vec.of(x * factors.x, y * factors.y, z * factors.z);
}
