import { type BodyId, type Pose, pose, quat, vec, type Vec3 } from "../../../common/mod.ts";
import type { Node } from "../../constraints/node.ts";
import { motionBetween } from "../../motion.ts";

/** Where a body that no joint can move is as a tick starts, and as it ends. */
export interface Course {
  readonly from: Pose;
  readonly to: Pose;
}

/**
 * One side of a joint in a substep. It is on a load, or it is *driven*: on the world, or on a body
 * whose course is known. A driven mount moves its own node.
 */
export class Mount {
  /** Of the joint's frame, in the world. */
  rotation = quat.IDENTITY;
  /** In rad/s. */
  spin: Vec3 = vec.ZERO;

  #course: Course | undefined;
  #tick = 1;
  #elapsed = 0;

  constructor(readonly node: Node, private readonly body: BodyId | null, private frame: Pose) {
    this.rotation = frame.rotation;
  }

  /** Says whether it is being driven anywhere. */
  startTick(seconds: number, courseOf: (body: BodyId) => Course): boolean {
    if (this.body === null || this.node.body) return false;
    const course = this.#course = courseOf(this.body),
      isMoving = !pose.equal(course.from, course.to);
    this.#tick = seconds;
    this.#elapsed = 0;
    this.spin = isMoving ? motionBetween(course.from, course.to, seconds).angular : vec.ZERO;
    return isMoving;
  }

  /** As a substep of `seconds` starts. */
  locate(seconds: number): void {
    const { node, frame } = this, { load } = node;
    if (load) {
      node.locate();
      this.rotation = quat.multiply(load.pose.rotation, frame.rotation);
      this.spin = load.motion.angular;
    } else if (this.#course) {
      const { from, to } = this.#course, now = pose.lerp(from, to, this.#elapsed / this.#tick);
      const next = pose.lerp(from, to, (this.#elapsed + seconds) / this.#tick);
      vec.copy(pose.toWorld(now, frame.position), node.position);
      const chord = vec.subtract(pose.toWorld(next, frame.position), node.position);
      vec.copy(vec.scale(chord, 1 / seconds), node.velocity);
      this.rotation = quat.multiply(now.rotation, frame.rotation);
    }
  }

  advance(seconds: number): void {
    this.#elapsed += seconds;
  }

  /**
   * The share of its spin, squared, that it already had in the last substep. The rest came from a
   * blow, which the coming solve may well undo, so no path is bent for it.
   */
  get steadiness(): number {
    const last = this.node.load?.expected.angular;
    return last ? Math.min(1, vec.dot(last, last) / (vec.dot(this.spin, this.spin) || 1)) : 1;
  }

  /** Tells a load of the N and N·m on it, which resist its turning as a taut rope does. */
  brace(force: number, torque: number): void {
    const { load, arm } = this.node;
    if (load) load.turnStiffness += force * vec.length(arm) + torque;
  }

  /** Whether so many N would swing a load past their own line within a substep. */
  isJolted(force: number, seconds: number): boolean {
    const { load, arm } = this.node;
    return !!load &&
      seconds * seconds * force * vec.length(arm) * load.greatestInverseInertia > 1.5;
  }
}
