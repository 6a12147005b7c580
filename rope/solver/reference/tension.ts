// The heart of a substep: find every segment's tension at once, then apply it implicitly.

import { clamp } from "../../../common/mod.ts";
import * as at from "../kernel/layout.ts";
import { float, setFloat } from "../kernel/memory.ts";
import * as tuning from "../kernel/tuning.ts";
import { Matrix, Vector } from "./algebra.ts";
import { type Chain, type Particle, predictEdges } from "./particle.ts";

const scratch = /* @__PURE__ */ new Vector(),
  moved = /* @__PURE__ */ new Vector(),
  mobility = /* @__PURE__ */ new Matrix();
/** The directions in which a segment, and its prop, act on its two particles. */
const near = /* @__PURE__ */ new Vector(),
  far = /* @__PURE__ */ new Vector(),
  nearProp = /* @__PURE__ */ new Vector(),
  farProp = /* @__PURE__ */ new Vector();
/** How a unit impulse in the segment before, and in its prop, moves the particle that they share. */
const dragged = /* @__PURE__ */ new Vector(), lifted = /* @__PURE__ */ new Vector();

/**
 * Solves (J·W·Jᵀ + give)·λ = length − target for the impulses λ that would give each segment its
 * length. J holds the segments' directions and W the particles' mobilities. Only neighbours share
 * a particle, so the system is tridiagonal, and the Thomas algorithm solves it exactly. A
 * contact in mid-segment joins the same two particles, so it is one more row in the same sweep.
 */
export function findTensions(
  rope: number,
  chain: Chain,
  segments: number,
  h: number,
  share: number,
): void {
  predictEdges(chain, segments);

  // The pivots and results are those of the segment before, until they are overwritten.
  dragged.set(0, 0, 0);
  lifted.set(0, 0, 0);
  let pivot = 1, partial = 0, propPivot = 1, propPartial = 0;

  for (let index = 0; index < segments; index++) {
    const here = chain[index], next = chain[index + 1], { prop } = here;
    const length = here.edge.length();
    near.copy(here.edge, 1 / (length + 1e-12));
    far.copy(near);
    chooseTarget(rope, here, next, length, segments, h);

    // The mobility that the segments before leave this particle, and how far they move it.
    mobility.copy(here.mobility).addOuter(dragged, -1 / pivot).addOuter(lifted, -1 / propPivot);
    moved.copy(lifted, propPartial).add(dragged, -partial);
    nearProp.copy(prop.normal, 1 - prop.share);
    farProp.copy(prop.normal, prop.share);

    // The prop's row comes first. It leaves the segment pulling in a direction that it cannot feel.
    const propGive = prop.stiffness > 0 ? 1 / prop.stiffness : 1;
    prop.depth = prop.goal - nearProp.dot(here.move) - farProp.dot(next.move);
    const nextPropPivot = Math.max(mobility.form(nearProp, nearProp), 0) +
      next.mobility.form(farProp, farProp) + propGive;
    const lean = (mobility.form(nearProp, near) - next.mobility.form(farProp, far)) / nextPropPivot;
    near.add(nearProp, -lean);
    far.add(farProp, lean);

    if (index > 0) {
      const before = chain[index - 1];
      before.carry = dragged.dot(near) / pivot;
      before.farCarry = dragged.dot(nearProp) / pivot;
      before.propCarry = lifted.dot(near) / propPivot;
      before.propFarCarry = lifted.dot(nearProp) / propPivot;
    }

    next.mobility.times(far, dragged);
    next.mobility.times(farProp, lifted);
    propPivot = nextPropPivot;
    propPartial = here.propPartial = (prop.depth - nearProp.dot(moved)) / propPivot;
    pivot = here.give + lean * lean * propGive + Math.max(mobility.form(near, near), 0) +
      dragged.dot(far);
    partial = here.partial = (length - here.target - lean * prop.depth - near.dot(moved)) / pivot;
  }

  const pushLimit = -tuning.PUSH_LIMIT * float(rope + at.SEGMENT_MASS);
  let impulse = 0, propImpulse = 0;
  for (let index = segments - 1; index >= 0; index--) {
    const here = chain[index], beyond = impulse;
    impulse = here.partial + here.carry * beyond + here.farCarry * propImpulse;
    propImpulse = here.propPartial - here.propCarry * beyond - here.propFarCarry * propImpulse;
    impulse = Math.max(impulse, pushLimit * here.rest);

    const length = impulse < 0 ? here.edge.length() : here.target + here.give * impulse;
    here.spring = impulse / Math.max(length, here.rest * 0.05);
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

  // Left stiff, a slack segment would push, and hide the stretch of its neighbours. A rope
  // that resists bending must push, to stand in an arch.
  const isSlack = float(here.row + at.PULL) <= 0 && float(rope + at.BENDING) === 0;
  if (isSlack && here.target - length > tuning.SQUEEZED * here.rest) {
    here.give += tuning.SLACK_GIVE / float(rope + at.SEGMENT_MASS);
  }
}

/**
 * Applies each impulse as a spring of no length: (M + L)·shift = −L·x̃, where L is the chain's
 * Laplacian, weighted by the springs. The pull then follows the segments as they turn, which is
 * what keeps a light rope under a heavy load from zigzagging. A spring can only draw particles
 * together, so no tension, however wrong, can throw the rope apart.
 */
export function applyTensions(rope: number, chain: Chain, segments: number): void {
  const plain = float(rope + at.SEGMENT_MASS) * tuning.PLAIN_SPRING;
  for (let index = 0; index <= segments; index++) chain[index].shift.set(0, 0, 0);
  for (let index = 0; index < segments; index++) {
    const here = chain[index], next = chain[index + 1];

    const buckle = Math.min(here.spring, 0) * here.rest * tuning.BUCKLE *
      (index % 2 === 0 ? 1 : -1);
    scratch.set(buckle, 0, buckle).add(here.edge, here.spring);

    // A weak pull is a plain force. So is a push, which as a spring would be unstable.
    const spring = Math.max(here.spring - plain, 0);
    here.shift.add(scratch);
    next.shift.add(scratch, -1);
    here.inertia.addDiagonal(spring);
    next.inertia.addDiagonal(spring);
    here.link.addDiagonal(spring);

    const { normal, share: b, stiffness, depth } = here.prop, a = 1 - b;
    here.shift.add(normal, stiffness * a * depth);
    next.shift.add(normal, stiffness * b * depth);
    here.inertia.addOuter(normal, stiffness * a * a);
    next.inertia.addOuter(normal, stiffness * b * b);
    here.link.addOuter(normal, -stiffness * a * b);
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
