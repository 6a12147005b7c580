// A speed, as far as a force can keep it:
//
//   Ċ = speed + lag / 2h,  |λ| ≤ force · h
//
// The lag is what the engine's contacts have taken from the speed since the motor last stalled.
// Without it a braked wheel would creep: the ground turns it a little after every solve.

import { clamp } from "../../../common/mod.ts";
import { Part, type PartStep } from "./part.ts";

/** In m/s or rad/s: a motor that gets on more slowly has stalled, and lets its bodies sleep. */
const LEAST_PROGRESS = 0.005;

export class JointMotor extends Part {
  speed = 0;
  force = 0;
  /** Whether the last substep moved it the way that it drives. */
  isRunning = false;

  /** In metres or radians: what the lag would be if the coordinate had not moved since. */
  #owed = 0;
  #lag = 0;
  #seconds = 0;

  form(step: PartStep): void {
    const { row, rate } = this, { seconds } = step;
    this.#lag = this.#owed - (this.lastRate ?? 0) * this.#seconds;
    row.most = this.force * seconds;
    row.least = -row.most;
    row.softness = this.softnessFor(step);
    row.demand = this.speed + this.#lag / (2 * seconds) - rate;
  }

  override commit(seconds: number): void {
    const { speed, row: { shortfall } } = this, lag = this.#lag;
    const progress = Math.sign(speed) * (this.lastRate ?? speed);
    this.isRunning = progress > Math.min(Math.abs(speed) / 2, LEAST_PROGRESS);

    // It forgets the lag that it had not the force to ask for, so a stall stores nothing.
    const kept = clamp(lag - 2 * seconds * shortfall, Math.min(lag, 0), Math.max(lag, 0));
    const unmet = shortfall - (lag - kept) / (2 * seconds);
    this.#owed = kept + (speed - unmet) * seconds;
    this.#seconds = seconds;
    super.commit(seconds);
  }
}
