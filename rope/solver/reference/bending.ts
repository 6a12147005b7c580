// Bending. Its energy is E·I / (2·l³) · Σ |x[i−1] − 2·x[i] + x[i+1]|², whose Hessian B is constant
// and has five bands. One backward Euler step is (M + h²·B)·shift = −h²·B·x̃, solved as L·D·Lᵀ.

import * as at from "../kernel/layout.ts";
import { float } from "../kernel/memory.ts";
import { BEND_LIMIT } from "../kernel/tuning.ts";
import { Vector } from "./algebra.ts";
import { type Chain, predictEdges } from "./particle.ts";

const turn = /* @__PURE__ */ new Vector();

export function bend(rope: number, chain: Chain, segments: number, h: number): void {
  const limit = float(rope + at.SEGMENT_MASS) * BEND_LIMIT;
  const stiffness = Math.min(float(rope + at.BENDING) * h * h, limit);

  predictEdges(chain, segments);
  for (let index = 0; index <= segments + 2; index++) chain[index].shift.set(0, 0, 0);
  for (let index = 1; index < segments; index++) {
    turn.copy(chain[index].edge, stiffness).add(chain[index - 1].edge, -stiffness);
    chain[index - 1].shift.add(turn, -1);
    chain[index].shift.add(turn, 2);
    chain[index + 1].shift.add(turn, -1);
  }

  // `near` and `far` are L's entries one and two rows below the diagonal.
  let before = 0, joint = 0;
  let near = 0, far = 0, pivot = 0, farBefore = 0, pivotBefore = 0;
  for (let index = 0; index <= segments; index++) {
    const here = chain[index], after = index + 1 < segments ? stiffness : 0;
    const diagonal = here.mass + before + 4 * joint + after;
    const next = diagonal - near * near * pivot - farBefore * farBefore * pivotBefore;

    near = here.carry = (-2 * (joint + after) - far * near * pivot) / next;
    farBefore = far;
    far = here.farCarry = after / next;
    pivotBefore = pivot;
    pivot = next;
    before = joint;
    joint = after;

    chain[index + 1].shift.add(here.shift, -near);
    chain[index + 2].shift.add(here.shift, -far);
    here.shift.copy(here.shift, 1 / pivot);
  }

  for (let index = segments; index >= 0; index--) {
    const { shift, carry, farCarry, move } = chain[index];
    move.add(shift.add(chain[index + 1].shift, -carry).add(chain[index + 2].shift, -farCarry));
  }
}
