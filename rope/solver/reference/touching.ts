// Contacts. One that is pressed on makes its particles very heavy along its normal, and friction
// makes them heavy across it. The tension solve then sees both, so a rope can bear a load over a
// beam with no iteration between the two.

import { lerp } from "../../../common/mod.ts";
import { contactsOf, endOf } from "../kernel/contacts.ts";
import * as at from "../kernel/layout.ts";
import { float, setFloat } from "../kernel/memory.ts";
import * as tuning from "../kernel/tuning.ts";
import { Vector } from "./algebra.ts";
import type { Chain, Particle } from "./particle.ts";

const normal = /* @__PURE__ */ new Vector(), surface = /* @__PURE__ */ new Vector();
const relative = /* @__PURE__ */ new Vector(), scratch = /* @__PURE__ */ new Vector();

/** Sets each particle's inertia and mobility, and brings its move to its contacts' planes. */
export function pressContacts(rope: number, chain: Chain, segments: number, h: number): void {
  for (let index = 0; index <= segments + 1; index++) {
    const here = chain[index];
    here.inertia.setDiagonal(here.mass);
    here.link.setDiagonal(0);
    here.load.set(0, 0, 0);
    here.tug.set(0, 0, 0);
    here.tautness = 0;
  }

  for (let index = 0; index < segments; index++) {
    const here = chain[index], next = chain[index + 1];
    const spring = Math.max(float(here.row + at.PULL), 0) * h * h;
    scratch.copy(next.position, spring).add(here.position, -spring);
    here.tug.add(scratch, here.inverseMass);
    next.tug.add(scratch, -next.inverseMass);
    here.tautness += spring;
    next.tautness += spring;
  }

  for (let index = 0; index <= segments; index++) {
    const list = contactsOf(rope, index);
    for (let contact = list + at.FIRST_CONTACT; contact < endOf(list); contact += at.CONTACT) {
      press(rope, contact, chain[index], chain[index + 1], chain[0].rest, h);
    }
  }

  for (let index = 0; index <= segments; index++) {
    const { mobility, inertia, load, move } = chain[index];
    move.add(mobility.invert(inertia).times(load, scratch));
  }
}

function press(
  rope: number,
  contact: number,
  here: Particle,
  next: Particle,
  rest: number,
  h: number,
): void {
  const b = float(contact + at.SHARE), a = 1 - b, gap = float(contact + at.GAP);
  normal.load(contact + at.NORMAL);
  surface.load(contact + at.SURFACE);
  const leaving = relative.blend(here.move, next.move, b).add(surface, -h).dot(normal);

  // How far the predicted move falls short of the plane, or of a bounce off it.
  let depth = Math.min(-gap, tuning.ESCAPE_SPEED * h + tuning.ESCAPE_SHARE * rest) - leaving;
  const rebound = -leaving * float(rope + at.RESTITUTION);
  if (leaving < -tuning.BOUNCE_SPEED * h && depth > 0 && rebound > 0) {
    depth = Math.max(depth, rebound - leaving);
  }

  // The last substep's tensions say whether the rope presses here, and how hard.
  const mass = 1 / (a * a * here.inverseMass + b * b * next.inverseMass + 1e-12);
  const tautness = lerp(here.tautness, next.tautness, b);
  const tug = scratch.blend(here.tug, next.tug, b).dot(normal);
  const pressure = (depth - tug) * mass - tautness * Math.max(gap, 0);
  if (pressure <= 0) return;

  // Coulomb friction as a drag that gives μ·pressure at the present sliding speed. It can slow the
  // rope but never turn it back, and it stiffens as the rope stops.
  scratch.blend(here.velocity, next.velocity, b).add(surface, -1);
  const slip = Math.max(scratch.add(normal, -scratch.dot(normal)).length(), tuning.CREEP_SPEED) * h;
  const stiffness = (mass + tautness) * tuning.CONTACT_STIFFNESS;
  const wanted = float(contact + at.GRIP) * pressure / slip;
  const friction = Math.min(wanted, stiffness * tuning.FRICTION_LIMIT);

  relative.add(normal, -leaving);
  burden(here, stiffness * a * a, friction * a, a * here.inverseMass * mass * depth);
  burden(next, stiffness * b * b, friction * b, b * next.inverseMass * mass * depth);
  here.link.addOuter(normal, -stiffness * a * b);
}

/** Gives a particle its part of a contact: it is to rise by `lift`, and to stop sliding. */
function burden(particle: Particle, stiffness: number, friction: number, lift: number): void {
  particle.inertia.addDiagonal(friction).addOuter(normal, stiffness - friction);
  particle.load.add(normal, stiffness * lift).add(relative, -friction);
}

/** Stops what the sweeps did not foresee from sinking in, and keeps the gaps current. */
export function keepOut(rope: number, chain: Chain, segments: number, h: number): void {
  const sink = float(rope + at.RADIUS) * tuning.SINK;

  for (let index = 0; index <= segments; index++) {
    const here = chain[index], next = chain[index + 1], list = contactsOf(rope, index);
    for (let contact = list + at.FIRST_CONTACT; contact < endOf(list); contact += at.CONTACT) {
      const share = float(contact + at.SHARE), gap = float(contact + at.GAP);
      relative.blend(here.move, next.move, share).add(surface.load(contact + at.SURFACE), -h);
      const nextGap = gap + relative.dot(normal.load(contact + at.NORMAL));
      const depth = Math.max(Math.min(gap, -sink) - nextGap, 0);
      setFloat(contact + at.GAP, nextGap + depth);

      const a = here.inverseMass > 0 ? 1 - share : 0, b = next.inverseMass > 0 ? share : 0;
      const push = depth / Math.max(a * a + b * b, 0.1);
      here.move.add(normal, a * push);
      next.move.add(normal, b * push);
    }
  }
}
