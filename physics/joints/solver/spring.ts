// All that resists a free coordinate softly: a spring k, a damper c, and the bearing's friction f.
// With x = C − rest, and Ċ its rate after the solve:
//
//   λ = −h·k·(x + s·h·Ċ) − h·(c + f / |Ċ|)·Ċ = −h·k·x − γ·Ċ
//
// which is a row of softness 1/γ. At s = 0 a spring keeps its energy, and at s = 1 it is stable at
// any stiffness. So s = h²kw / (1 + h²kw), where w is the row's mobility.

import { Part, type PartStep } from "./part.ts";

/** In m/s or rad/s. Below this friction fades, so that it needs no bounds. */
const CREEP = 0.01;
/** As a share of the row's own inertia: the least γ, which keeps its softness finite. */
const LEAST_RESISTANCE = 1e-9;

export class Spring extends Part {
  stiffness = 0;
  damping = 0;
  rest = 0;

  /** The Ċ that the last solve left it with. */
  #solvedRate = 0;

  form({ seconds, friction }: PartStep): void {
    const { row, rate, stiffness, damping, lastRate } = this, mobility = row.coupling(row) || 1;
    const stiff = seconds * seconds * stiffness,
      implicit = stiff * mobility / (1 + stiff * mobility);
    const viscous = damping + friction / (Math.abs(lastRate ?? rate) + CREEP);
    const resistance = implicit * stiff + seconds * viscous + LEAST_RESISTANCE / mobility;

    // The engine will take back about what it took last time, and that is no motion to be damped.
    const takenBack = lastRate === undefined ? 0 : this.#solvedRate - lastRate;
    const pull = seconds * stiffness * (this.rest - this.coordinate.value);
    row.least = -Infinity;
    row.most = Infinity;
    row.softness = 1 / resistance;
    row.demand = pull / resistance + takenBack - rate;
  }

  override commit(seconds: number): void {
    const { demand, softness, impulse, shortfall } = this.row;
    this.#solvedRate = this.rate + demand - softness * impulse - shortfall;
    super.commit(seconds);
  }
}
