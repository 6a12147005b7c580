// Poses a figure from a pawn's view. Every joint eases toward its pose, so no change needs a clip.

import type { PawnView } from "ropekit";
import { type Figure, HIP_HEIGHT, type Joint } from "./figure.ts";
import type { Triple } from "./sculpture.ts";
import * as THREE from "./three.ts";

const { clamp, damp } = THREE.MathUtils;

/** Radians about x, y and z for some joints. Positive x swings a limb forward. */
export type Posture = Partial<Record<Joint, Triple>>;

/** Both arms out in front. */
export const CARRYING: Posture = { leftArm: [1.3, 0, 0], rightArm: [1.3, 0, 0] };

/** The modes in which the character is on its own. Any other is a ride, which it hangs from. */
const OWN_MODES = ["walking", "crouching", "falling"];

export const isHanging = ({ mode }: PawnView): boolean => !OWN_MODES.includes(mode);

const JOINTS: Joint[] = ["chest", "head", "leftArm", "rightArm", "leftLeg", "rightLeg"];

/** Radians of the walk cycle in each metre. */
const STRIDE = 2.5;

export class Animation {
  readonly #figure: Figure;
  #phase = 0;
  #time = 0;

  constructor(figure: Figure) {
    this.#figure = figure;
  }

  /** `gesture` overrides the joints that it names. */
  update(view: PawnView, gesture: Posture, seconds: number): void {
    const figure = this.#figure, speed = Math.hypot(view.velocity.x, view.velocity.z);
    this.#time += seconds;
    this.#phase += speed * STRIDE * seconds;

    figure.root.position.copy(view.position);
    figure.root.rotation.y = view.yaw;

    const head: Triple = [clamp(view.pitch, -0.7, 0.7) * 0.7, 0, 0];
    const posture: Posture = { head, ...this.#postureFor(view, speed), ...gesture };
    for (const joint of JOINTS) {
      const { rotation } = figure[joint], [x, y, z] = posture[joint] ?? [0, 0, 0];
      const ease = (from: number, to: number) => damp(from, to, 22, seconds);
      rotation.set(ease(rotation.x, x), ease(rotation.y, y), ease(rotation.z, z));
    }

    // A hanging figure stretches, so that its hands reach the rope.
    const bob = Math.abs(Math.sin(this.#phase)) * Math.min(speed, 5) * 0.014;
    const dip = { walking: bob, crouching: 0.4, falling: 0 }[view.mode] ?? -0.13;
    figure.hips.position.y = damp(figure.hips.position.y, HIP_HEIGHT - dip, 22, seconds);
  }

  #postureFor(view: PawnView, speed: number): Posture {
    const swing = Math.sin(this.#phase) * Math.min(speed / 5, 1.1);
    const sway = Math.sin(this.#time * 2.2);

    if (isHanging(view)) {
      return {
        leftArm: [3.05, 0, 0.32],
        rightArm: [3.05, 0, -0.32],
        leftLeg: [0.55 + sway * 0.2, 0, -0.1],
        rightLeg: [0.3 - sway * 0.2, 0, 0.1],
      };
    }
    if (view.mode === "falling") {
      return {
        leftArm: [0.3, 0, -1.9 + sway * 0.2],
        rightArm: [0.3, 0, 1.9 + sway * 0.2],
        leftLeg: [0.7, 0, -0.1],
        rightLeg: [-0.4, 0, 0.1],
      };
    }

    const bend = view.mode === "crouching" ? 1 : 0;
    return {
      chest: [-speed * 0.025 - bend * 0.8, swing * 0.15, 0],
      leftArm: [bend - swing, 0, -0.14 - sway * 0.025],
      rightArm: [bend + swing, 0, 0.14 + sway * 0.025],
      leftLeg: [bend + swing, 0, 0],
      rightLeg: [bend - swing, 0, 0],
    };
  }
}
