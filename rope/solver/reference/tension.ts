// The heart of a substep: find every segment's tension at once, then apply it implicitly.

import { clamp } from "../../../common/mod.ts";
import * as at from "../kernel/layout.ts";
import { float, setFloat } from "../kernel/memory.ts";
import * as tuning from "../kernel/tuning.ts";
import { Vector } from "./algebra.ts";
import { type Chain, type Particle, predictEdges } from "./particle.ts";

const scratch = /* @__PURE__ */ new Vector();

/**
 * Solves (J·W·Jᵀ + give)·λ = length − target for the impulses λ that would give each segment its
 * length. J holds the segments' directions and W the particles' mobilities. Only neighbours share
 * a particle, so the system is tridiagonal, and the Thomas algorithm solves it exactly.
 */
export function findTensions(
  rope: number,
  chain: Chain,
  segments: number,
  h: number,
  share: number,
): void {
  predictEdges(chain, segments);

  let pivot = 1, partial = 0;
  for (let index = 0; index < segments; index++) {
    const here = chain[index], next = chain[index + 1];
    const length = here.edge.length();
    const direction = here.direction.copy(here.edge, 1 / (length + 1e-12));
    chooseTarget(rope, here, next, length, segments, h);

    const yielded = here.mobility.times(direction, scratch);
    const shared = index > 0 ? yielded.dot(chain[index - 1].direction) : 0;
    const own = Math.max(yielded.dot(direction) - shared * shared / pivot, 0);
    if (index > 0) chain[index - 1].carry = shared / pivot;

    pivot = here.give + own + next.mobility.times(direction, scratch).dot(direction);
    partial = here.partial = (length - here.target + shared * partial) / pivot;
    here.carry = 0;
  }

  const pushLimit = -tuning.PUSH_LIMIT * float(rope + at.SEGMENT_MASS);
  let impulse = 0;
  for (let index = segments - 1; index >= 0; index--) {
    const here = chain[index];
    impulse = here.partial + here.carry * impulse;

    const length = Math.max(here.target + here.give * impulse, here.rest * 0.05);
    here.spring = Math.max(impulse / length, pushLimit);
    setFloat(here.row + at.PULL, here.spring / (h * h));
    setFloat(here.row + at.TENSION, float(here.row + at.TENSION) + impulse * share / (h * h));
  }
}

/**
 * Whatever a substep adds to a segment's length is undone in full. An error that it had before is
 * mended only in part, because every correction becomes velocity.
 */
function chooseTarget(
  rope: number,
  here: Particle,
  next: Particle,
  length: number,
  segments: number,
  h: number,
): void {
  const stretchiness = here.rest * float(rope + at.COMPLIANCE);
  const before = scratch.copy(next.position).add(here.position, -1).length();
  const fault = before - here.rest - stretchiness * float(here.row + at.PULL) * before;

  const limit = tuning.MEND_SPEED * h / segments + tuning.MEND_FLOOR * Math.abs(fault);
  const mended = clamp(fault * tuning.MEND_SHARE, -limit, limit);
  // A short segment is free to grow back to its length.
  here.target = Math.max(here.rest + fault - mended, Math.min(length, here.rest));
  here.give = float(rope + at.SOFTNESS) + stretchiness / (h * h);
}

/**
 * Applies each impulse as a spring of no length: (M + L)·shift = −L·x̃, where L is the chain's
 * Laplacian, weighted by the springs. The pull then follows the segments as they turn, which is
 * what keeps a light rope under a heavy load from zigzagging. In free air each new position is a
 * weighted mean of the predicted ones, so no tension, however wrong, can throw the rope apart.
 */
export function applyTensions(chain: Chain, segments: number): void {
  for (let index = 0; index <= segments; index++) chain[index].shift.set(0, 0, 0);
  for (let index = 0; index < segments; index++) {
    const here = chain[index], next = chain[index + 1], { spring } = here;
    const buckle = Math.min(spring, 0) * here.rest * tuning.BUCKLE * (index % 2 === 0 ? 1 : -1);
    scratch.set(buckle, 0, buckle).add(here.edge, spring);

    here.shift.add(scratch);
    next.shift.add(scratch, -1);
    here.inertia.addDiagonal(spring);
    next.inertia.addDiagonal(spring);
    here.link.addDiagonal(spring);
  }

  // The Thomas algorithm again, over 3×3 blocks.
  for (let index = segments; index >= 0; index--) {
    const { pivot, inertia, shift } = chain[index];
    pivot.invert(inertia).times(shift, shift);
    if (index === 0) break;

    const before = chain[index - 1], { link } = before;
    before.shift.add(link.times(shift, scratch));
    before.inertia.x.add(link.times(pivot.times(link.x, scratch), scratch), -1);
    before.inertia.y.add(link.times(pivot.times(link.y, scratch), scratch), -1);
    before.inertia.z.add(link.times(pivot.times(link.z, scratch), scratch), -1);
  }
  for (let index = 0; index <= segments; index++) {
    const { pivot, shift, move } = chain[index];
    if (index > 0) {
      const before = chain[index - 1];
      shift.add(pivot.times(before.link.times(before.shift, scratch), scratch));
    }
    move.add(shift);
  }
}
