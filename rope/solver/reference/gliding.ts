// A whole step in two solves, for a rope that bears and touches nothing.
//
// A substep is a backward Euler step, which loses energy in proportion to its length. Gliding is a
// two-stage Runge-Kutta method (SDIRK2) whose stages are such steps: one for `STAGE` of the time,
// then a coast at the rates that it found, then another that ends the step. Their first-order
// errors cancel, so the only loss is what `GLIDE_LEAD` asks for. The coast would turn an impact
// into a bounce, so a rope glides only while every segment is lightly taut.

import { clamp } from "../../../common/mod.ts";
import * as at from "../kernel/layout.ts";
import { double, float, setFloat } from "../kernel/memory.ts";
import * as tuning from "../kernel/tuning.ts";
import { Vector } from "./algebra.ts";
import { type Chain, type Particle, predictEdges } from "./particle.ts";

/** How long the coast lasts from the start of the step, in stages. */
const COAST = (1 - tuning.STAGE) / tuning.STAGE;

const gain = /* @__PURE__ */ new Vector(), scratch = /* @__PURE__ */ new Vector();

/** Steps the rope, or returns false and leaves its memory as it was. */
export function glideRope(rope: number, chain: Chain, segments: number): boolean {
  const h = double(at.STEP_SECONDS) * tuning.STAGE, drag = float(rope + at.DRAG);
  const kept = 1 / (1 + h * (float(rope + at.DAMPING) + drag));
  const perImpulse = 1 / (h * h * kept);
  gain.load(at.GRAVITY).add(scratch.load(at.WIND), drag);

  for (let index = 0; index <= segments; index++) {
    chain[index].coasted.set(0, 0, 0);
    predict(chain[index], h, kept);
  }
  if (!solveStage(rope, chain, segments, perImpulse, tuning.STAGE)) return false;

  for (let index = 0; index <= segments; index++) {
    const here = chain[index], { coasted, move, velocity } = here;
    coasted.copy(move, COAST);
    velocity.copy(velocity, 1 - COAST).add(coasted, 1 / h);
    here.coastedImpulse = here.impulse * COAST;
    predict(here, h, kept);
  }
  if (!solveStage(rope, chain, segments, perImpulse, 1)) return false;

  const weakest = -tuning.GLIDE_PUSH * float(rope + at.SEGMENT_MASS);
  for (let index = 0; index < segments; index++) {
    const { coastedImpulse, impulse, rest } = chain[index];
    if (coastedImpulse + impulse < weakest * rest) return false;
  }
  finish(rope, chain, segments, h, perImpulse);
  return true;
}

/** A move counts from the start of the step. Damping is implicit, like the rest of a stage. */
function predict(
  { move, velocity, coasted, inverseMass }: Particle,
  h: number,
  kept: number,
): void {
  move.copy(velocity, h);
  if (inverseMass > 0) move.add(gain, h * h).copy(move, kept);
  move.add(coasted);
}

/**
 * Gives each segment the length that it should have `share` of the way through the step. This is
 * the system of tension.ts without contacts. Returns false if a segment is slack, or if an impulse
 * is too strong to be applied as a plain force.
 */
function solveStage(
  rope: number,
  chain: Chain,
  segments: number,
  perImpulse: number,
  share: number,
): boolean {
  const limit = tuning.MEND_SPEED * double(at.STEP_SECONDS) / segments;
  const lead = tuning.GLIDE_LEAD / (share * double(at.STEP_SECONDS));
  predictEdges(chain, segments);

  let pivot = 1, partial = 0;
  for (let index = 0; index < segments; index++) {
    const here = chain[index], next = chain[index + 1], { edge, rest } = here;
    const stretchiness = stretchinessOf(rope, rest);
    const before = scratch.copy(next.position).add(here.position, -1).length();
    if (before < rest * (1 - tuning.SQUEEZED)) return false;
    const stretch = stretchiness * float(here.row + at.PULL) * before;
    const mended = clamp((before - rest - stretch) * tuning.GLIDE_MEND_SHARE, -limit, limit);
    const length = edge.length(), give = stretchiness * perImpulse;

    const scale = 1 / (length + 1e-12), turn = scratch.copy(next.move).add(here.move, -1);
    // The first stage holds the rate of growth, and only the second the length. An Euler step cuts
    // a turning segment short, and undoing that halfway would slow every turn.
    const growth = share < 1 ? edge.dot(turn) * scale : length - before;
    edge.add(turn, lead).copy(edge, scale);

    const shared = index > 0 ? here.inverseMass * edge.dot(chain[index - 1].edge) : 0;
    if (index > 0) chain[index - 1].carry = shared / pivot;
    pivot = give + next.inverseMass + Math.max(here.inverseMass - shared * shared / pivot, 0);
    partial = here.partial = (growth + stretch + mended * share + shared * partial) / pivot;
  }

  const strongest = tuning.PLAIN_SPRING * float(rope + at.SEGMENT_MASS);
  for (let index = segments - 1, impulse = 0; index >= 0; index--) {
    const here = chain[index], next = chain[index + 1];
    impulse = here.impulse = here.partial + here.carry * impulse;
    if (!(Math.abs(impulse) <= strongest * here.rest)) return false;
    here.move.add(here.edge, impulse * here.inverseMass);
    next.move.add(here.edge, -impulse * next.inverseMass);
  }
  return true;
}

/** In m/N. */
function stretchinessOf(rope: number, rest: number): number {
  return rest * float(rope + at.COMPLIANCE) + float(rope + at.SOFTNESS) * tuning.SOFT_STRETCH;
}

function finish(rope: number, chain: Chain, segments: number, h: number, perImpulse: number): void {
  for (let index = 0; index <= segments; index++) {
    const { row, position, velocity, move, coasted, rest, impulse, coastedImpulse } = chain[index];
    position.store(row + at.PREVIOUS);
    position.add(move).store(row + at.POSITION);
    velocity.copy(move, 1 / h).add(coasted, -1 / h).store(row + at.VELOCITY);
    setFloat(row + at.TOUCH, 0);
    if (index === segments) break;

    const tension = impulse * perImpulse;
    setFloat(row + at.PULL, tension / (rest + tension * stretchinessOf(rope, rest)));
    setFloat(row + at.TENSION, (coastedImpulse + impulse) * tuning.STAGE * perImpulse);
  }
}
