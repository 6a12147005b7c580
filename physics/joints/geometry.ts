// How a joint's two frames stand to each other. Each has the joint's axis as its X.

import { type Pose, pose, type Quat, quat, vec, type Vec3, wrapAngle } from "../../common/mod.ts";
import type { JointInfo } from "./api.ts";

/** A pose that is given in the frame of `outer`, in the world. */
export function compose(outer: Pose, inner: Pose): Pose {
  return {
    position: pose.toWorld(outer, inner.position),
    rotation: quat.multiply(outer.rotation, inner.rotation),
  };
}

/** A pose that is given in the world, in the frame of `outer`. */
export function within(outer: Pose, inner: Pose): Pose {
  return {
    position: pose.toLocal(outer, inner.position),
    rotation: quat.normalize(quat.multiply(quat.invert(outer.rotation), inner.rotation)),
  };
}

/** A frame whose X is the unit vector `axis`. */
export function frameAt(position: Vec3, { x, y, z }: Vec3): Pose {
  const isOpposite = y === 0 && z === 0 && x < 0;
  // 1 + x, without its cancelling near −1.
  const w = x < 0 ? (y * y + z * z) / (1 - x) : 1 + x;
  const size = Math.hypot(y, z, w);
  const rotation = isOpposite
    ? { x: 0, y: 1, z: 0, w: 0 }
    : { x: 0, y: -z / size, z: y / size, w: w / size };
  return { position, rotation };
}

/** The frame on `body` as the frame on `to` sees it, for these poses of the two. */
export function offsetOf({ bodyFrame, toFrame }: JointInfo, body: Pose, to: Pose | null): Pose {
  return within(to ? compose(to, toFrame) : toFrame, compose(body, bodyFrame));
}

/** In radians, within ±π. A rotation is a twist about X, and then a tilt of X. */
export function twistOf({ x, w }: Quat): number {
  return wrapAngle(2 * Math.atan2(x, w));
}

/** In radians, from 0 to π. */
export function tiltOf({ x, y, z, w }: Quat): number {
  return 2 * Math.atan2(Math.sqrt(y * y + z * z), Math.sqrt(x * x + w * w));
}

/** The angle that is whole turns from `angle`, and nearest to `near`. */
export function unwrap(angle: number, near: number): number {
  return near + wrapAngle(angle - near);
}

/** In metres: how far an offset is from any that the joint allows. */
export function gapOf({ kind }: JointInfo, { position }: Pose): number {
  return kind === "slider" ? Math.hypot(position.y, position.z) : vec.length(position);
}
