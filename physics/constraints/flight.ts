// A body that touches nothing needs nothing from the engine, so it can take substeps by itself. The
// engine is then given the steady motion that leads to the same pose in its one long step, and the
// true motion afterwards. Anything that the body meets on the way is met by the engine as usual.

import { type BodyId, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import { motionBetween, stillness } from "../motion.ts";
import type { Motion } from "../world.ts";
import { addScaled, mask, scale } from "../in_place.ts";
import type { Masses } from "./masses.ts";

/** In m/s²: what a steady load gives at most. More since the last step was a blow. */
const STEADY = 100;

/** It stands in for the engine while it is under way. */
export class Flight implements Pick<Masses, "pose" | "motion" | "setMotion"> {
  isUnderWay = false;

  readonly #start = pose.identity();
  readonly #pose = pose.identity();
  readonly #motion = stillness();
  #freedom = vec.ZERO;
  /** What steady loads add in each substep. */
  readonly #load = stillness();
  /** Its true motion at the end, less what the engine was given. */
  #owed: Motion | null = null;

  constructor(private readonly id: BodyId, private readonly masses: Masses) {}

  /** `last` is its motion before the loads of this step, which come as one impulse, were applied. */
  depart(last: Motion, seconds: number, substeps: number): void {
    this.isUnderWay = true;
    this.#freedom = this.masses.carriage(this.id).freedom.linear;
    pose.copy(this.masses.pose(this.id, this.#start), this.#pose);
    this.masses.motion(this.id, this.#motion);

    const isSteady = vec.distance(this.#motion.linear, last.linear) < STEADY * seconds;
    for (const part of ["linear", "angular"] as const) {
      const load = vec.copy(this.#motion[part], this.#load[part]);
      addScaled(load, last[part], -1);
      scale(load, isSteady ? 1 / substeps : 0);
      addScaled(this.#motion[part], load, 1 - substeps);
    }
  }

  /** Does what the engine's step would. */
  step(gravity: Vec3, seconds: number, isLast: boolean): void {
    const { linear, angular } = this.#motion, at = this.#pose;
    addScaled(linear, gravity, seconds);
    mask(linear, this.#freedom);
    addScaled(at.position, linear, seconds);
    const turn = { ...vec.scale(angular, seconds / 2), w: 1 };
    at.rotation = quat.normalize(quat.multiply(turn, at.rotation));

    if (isLast) return;
    addScaled(linear, this.#load.linear, 1);
    addScaled(angular, this.#load.angular, 1);
  }

  /** Hands over to the engine, which is about to take one step of `seconds`. */
  arrive(gravity: Vec3, seconds: number): void {
    const { linear, angular } = motionBetween(this.#start, this.#pose, seconds);
    this.isUnderWay = false;
    this.#owed = {
      linear: vec.subtract(this.#motion.linear, linear),
      angular: vec.subtract(this.#motion.angular, angular),
    };
    this.masses.setMotion(this.id, { linear: vec.addScaled(linear, gravity, -seconds), angular });
  }

  /** After that step: gives it its true motion, with whatever the engine did to it. */
  settle(): void {
    if (!this.#owed) return;
    const motion = this.masses.motion(this.id, this.#motion);
    addScaled(motion.linear, this.#owed.linear, 1);
    addScaled(motion.angular, this.#owed.angular, 1);
    this.masses.setMotion(this.id, motion);
    this.#owed = null;
  }

  pose(_: BodyId, out: Pose): Pose {
    return pose.copy(this.#pose, out);
  }

  motion(_: BodyId, out: Motion): Motion {
    vec.copy(this.#motion.linear, out.linear);
    vec.copy(this.#motion.angular, out.angular);
    return out;
  }

  setMotion(_: BodyId, { linear, angular }: Motion): void {
    vec.copy(linear, this.#motion.linear);
    vec.copy(angular, this.#motion.angular);
  }
}
