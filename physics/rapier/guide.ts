// Rapier solves a contact's friction along both tangents at once, by inverting a 2×2 matrix. If locks
// leave the contact no way to move along one of them, that matrix is singular, and there is no
// friction along the other either. So such a body's position is held by a joint, which the matrix
// knows nothing of.

import { vec, type Vec3 } from "../../common/mod.ts";
import { masked } from "../motion.ts";
import type { Motion } from "../world.ts";
import type { Rapier } from "./load.ts";
import type { Stepper } from "./stepper.ts";

/** In metres. Less than this is left to the joint, since Rapier wakes a body that is moved. */
const MOST_DRIFT = 1e-4;

/** A push that has less than this share along what is free cannot move a body. */
const LEAST_SHARE = 1e-3;

/**
 * Whether locks let a body yield to a push along `normal`, at `arm` from its centre. A contact that
 * nothing can yield to is kept from the solver: it would push ever harder against the joint, and its
 * friction would clamp the body.
 */
export function canYield({ linear, angular }: Motion, normal: Vec3, arm: Vec3): boolean {
  return vec.length(masked(normal, linear)) > LEAST_SHARE ||
    vec.length(masked(vec.cross(arm, normal), angular)) > LEAST_SHARE * vec.length(arm);
}

/** Keeps a body to a plane or a line. */
export class Guide {
  readonly #anchor: Rapier.RigidBody;
  /** 1 for each axis that it holds, and 0 for the others. */
  readonly #held: Vec3;

  /** A body that is pinned, or that can only slide along a line, has no use for that friction. */
  static isNeededFor({ linear, angular }: Motion): boolean {
    const slides = linear.x + linear.y + linear.z, turns = angular.x + angular.y + angular.z;
    return slides > 0 && slides < 3 && turns < 3 && slides + turns > 1;
  }

  constructor(
    private readonly stepper: Stepper,
    private readonly raw: Rapier.RigidBody,
    private readonly freedom: Vec3,
  ) {
    const { rapier: { JointAxesMask: axes, JointData, RigidBodyDesc }, world } = stepper;
    const held = this.#held = vec.subtract(vec.of(1, 1, 1), freedom);
    const mask = held.x * axes.LinX | held.y * axes.LinY | held.z * axes.LinZ;
    const joint = JointData.generic(vec.ZERO, vec.ZERO, vec.of(1, 0, 0), mask);
    this.#anchor = world.createRigidBody(RigidBodyDesc.fixed());
    world.createImpulseJoint(joint, this.#anchor, raw, false);
  }

  /** The body has been put here. */
  place(position: Vec3): void {
    this.#anchor.setTranslation(position, false);
  }

  /** Takes back what the joint let through. */
  endStep(): void {
    const { raw } = this, position = raw.translation();
    const back = masked(vec.subtract(this.#anchor.translation(), position), this.#held);
    if (vec.length(back) > MOST_DRIFT) raw.setTranslation(vec.add(position, back), false);
    raw.setLinvel(masked(raw.linvel(), this.freedom), false);
  }

  destroy(): void {
    this.stepper.discard(this.#anchor);
  }
}
