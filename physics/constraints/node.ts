import { type BodyId, quat, vec, type Vec3 } from "../../common/mod.ts";
import { addScaled, cross } from "../in_place.ts";
import type { TiedBody } from "./tied_body.ts";

/** A point that a constraint acts at. */
export interface NodeDefinition {
  readonly body: BodyId | null;
  /** In the body's frame, or in the world as the coming tick starts. */
  readonly point: Vec3;
  /** In m/s. A point in the world goes on moving at this until it is set again. */
  readonly velocity?: Vec3;
  /** The coefficient of friction of a rope that turns here. */
  readonly friction?: number;
}

/** A node in a substep. */
export class Node {
  /** In the world. */
  readonly position: Vec3 = vec.of();
  readonly velocity: Vec3 = vec.of();
  /** From a load's centre of mass to the node. */
  readonly arm: Vec3 = vec.of();

  constructor(readonly definition: NodeDefinition, readonly body: TiedBody | null) {
    if (body) return;
    vec.copy(definition.point, this.position);
    vec.copy(definition.velocity ?? vec.ZERO, this.velocity);
  }

  /** Its body, if a pull can move that. */
  get load(): TiedBody | null {
    return this.body?.mode === "dynamic" ? this.body : null;
  }

  /** In m/s: the most by which the engine changed its velocity in the last substep. */
  get pushed(): number {
    const { load } = this;
    return load ? load.pushed + load.spun * vec.length(this.arm) : 0;
  }

  /** Says whether the node is being moved by something other than the solver. */
  startTick(): boolean {
    if (this.body?.mode === "kinematic") {
      this.body.track(this.definition.point, this.position, this.velocity);
      return this.body.hasMoved;
    }
    return !this.body && !vec.equal(this.velocity, vec.ZERO);
  }

  /** Follows a load, once that has been read. */
  locate(): void {
    const { load, arm, position, velocity } = this;
    if (!load) return;

    addScaled(vec.copy(this.definition.point, arm), load.carriage.centreOfMass, -1);
    quat.rotate(load.pose.rotation, arm, arm);
    addScaled(vec.copy(load.pose.position, position), arm, 1);
    cross(load.motion.angular, arm, velocity);
    addScaled(velocity, load.motion.linear, 1);
  }

  /** In m/s²: how a load's turning bends the node's way, along a direction. */
  swerve(direction: Vec3): number {
    const spin = this.load?.motion.angular, { arm } = this;
    if (!spin) return 0;
    return vec.dot(spin, arm) * vec.dot(spin, direction) -
      vec.dot(spin, spin) * vec.dot(arm, direction);
  }

  advance(seconds: number): void {
    if (!this.load) addScaled(this.position, this.velocity, seconds);
  }
}
