// What a joint bears, as the mean over a tick. A substep's own force would make a blow count for
// more, the shorter the substeps happened to be.

import { vec } from "../../../common/mod.ts";
import { addScaled } from "../../in_place.ts";
import type { JointInfo } from "../api.ts";
import type { Part } from "./part.ts";

/** In seconds awake: long enough to close the gaps that rounded poses leave. */
const EXCUSE_SECONDS = 0.5;

export class Load {
  /** In N and N·m. */
  force = 0;
  torque = 0;
  /** What has broken it. */
  overload: "force" | "torque" | undefined;

  #breakForce = Infinity;
  #breakTorque = Infinity;
  #excusedFor = 0;
  #tick = 1;
  /** The impulse and the angular impulse since the tick began. */
  readonly #linear = vec.of();
  readonly #angular = vec.of();

  define({ breakForce, breakTorque }: JointInfo): void {
    this.#breakForce = breakForce ?? Infinity;
    this.#breakTorque = breakTorque ?? Infinity;
  }

  /** Its bodies have been put in place only roughly. The jerk that closes it must not break it. */
  excuse(): void {
    this.#excusedFor = EXCUSE_SECONDS;
  }

  startTick(seconds: number): void {
    this.#tick = seconds;
    vec.copy(vec.ZERO, this.#linear);
    vec.copy(vec.ZERO, this.#angular);
  }

  /** The most impulse that one row may give. So what breaks a joint is not stopped by it first. */
  strength(isTurn: boolean): number {
    if (this.overload) return 0;
    if (this.#excusedFor > 0) return Infinity;
    return (isTurn ? this.#breakTorque : this.#breakForce) * this.#tick;
  }

  /** Takes in a substep's answer. */
  add(parts: readonly Part[], seconds: number): void {
    for (const { row, coordinate: { isTurn, direction } } of parts) {
      addScaled(isTurn ? this.#angular : this.#linear, direction, row.impulse);
    }
    this.force = vec.length(this.#linear) / this.#tick;
    this.torque = vec.length(this.#angular) / this.#tick;

    // A row that is held at its strength must count, however the sum was rounded.
    const share = 1 - 1e-9;
    if (this.#excusedFor > 0) this.#excusedFor -= seconds;
    else if (this.force >= share * this.#breakForce) this.overload ??= "force";
    else if (this.torque >= share * this.#breakTorque) this.overload ??= "torque";
  }
}
