import * as quat from "./rotation.ts";
import type { Quat } from "./rotation.ts";
import * as vec from "./vector.ts";
import type { Vec3 } from "./vector.ts";

/** Where something is and how it is turned. */
export interface Pose {
  /** In metres. */
  position: Vec3;
  /** Of unit length. */
  rotation: Quat;
}

export function identity(): Pose {
  return { position: vec.of(), rotation: quat.copy(quat.IDENTITY) };
}

export function copy(from: Pose, out: Pose = identity()): Pose {
  vec.copy(from.position, out.position);
  quat.copy(from.rotation, out.rotation);
  return out;
}

/** Takes a point in the pose's own frame to the world. */
export function toWorld(pose: Pose, local: Vec3): Vec3 {
  return vec.add(pose.position, quat.rotate(pose.rotation, local));
}

/** Takes a point in the world to the pose's own frame. */
export function toLocal({ position, rotation }: Pose, world: Vec3, out: Vec3 = vec.of()): Vec3 {
  out.x = world.x - position.x;
  out.y = world.y - position.y;
  out.z = world.z - position.z;
  return quat.rotateBack(rotation, out, out);
}

export function lerp(a: Pose, b: Pose, t: number): Pose {
  return {
    position: vec.lerp(a.position, b.position, t),
    rotation: quat.lerp(a.rotation, b.rotation, t),
  };
}

/** Whether two are exactly the same. */
export function equal(a: Pose, b: Pose): boolean {
  return vec.equal(a.position, b.position) && vec.equal(a.rotation, b.rotation) &&
    a.rotation.w === b.rotation.w;
}
