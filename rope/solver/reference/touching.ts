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
    here.prop.normal.set(0, 0, 0);
    here.prop.pressure =
      here.prop.share =
      here.prop.goal =
      here.prop.stiffness =
        0;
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
  const escape = tuning.ESCAPE_SPEED * h +
    tuning.ESCAPE_SHARE * Math.min(rest, tuning.ESCAPE_SEGMENT);
  let depth = (gap > 0 ? -gap : Math.min(-gap * tuning.CONTACT_MEND, escape)) - leaving;
  const rebound = -leaving * float(rope + at.RESTITUTION);
  if (leaving < -tuning.BOUNCE_SPEED * h && depth > 0 && rebound > 0) {
    depth = Math.max(depth, rebound - leaving);
  }

  // The last substep's tensions say whether the rope presses here, and how hard. They may not
  // close a gap on their own word, because another contact may be bearing them.
  const mass = 1 / (a * a * here.inverseMass + b * b * next.inverseMass + 1e-12);
  const tautness = lerp(here.tautness, next.tautness, b);
  const tug = scratch.blend(here.tug, next.tug, b).dot(normal);
  const pressure = (depth - tug) * mass;
  if (pressure <= 0 || (depth <= 0 && gap > 0)) return;

  // Coulomb friction as a drag that gives μ·pressure at the present sliding speed. It can slow the
  // rope but never turn it back, and it stiffens as the rope stops.
  scratch.blend(here.velocity, next.velocity, b).add(surface, -1);
  const sliding = scratch.add(normal, -scratch.dot(normal)).length();
  const hauled = float(rope + at.HAUL) * tuning.HAUL_SHARE * tautness / (mass + tautness);
  const slip = Math.max(sliding, hauled, tuning.CREEP_SPEED) * h;
  const stiffness = (mass + tautness) * tuning.CONTACT_STIFFNESS;
  const wanted = float(contact + at.GRIP) * pressure / slip;
  const friction = Math.min(wanted, stiffness * tuning.FRICTION_LIMIT);

  relative.add(normal, -leaving);
  rub(here, friction * a);
  rub(next, friction * b);

  if (b === 0) {
    here.inertia.addOuter(normal, stiffness);
    here.load.add(normal, stiffness * depth);
  } else {
    const { prop } = here;
    const weight = pressure / (prop.pressure += pressure);
    prop.normal.blend(prop.normal, normal, weight);
    prop.share = lerp(prop.share, b, weight);
    prop.goal = lerp(prop.goal, depth + leaving + surface.dot(normal) * h, weight);
    prop.stiffness = lerp(prop.stiffness, stiffness, weight);
  }
}

function rub(particle: Particle, friction: number): void {
  particle.inertia.addDiagonal(friction).addOuter(normal, -friction);
  particle.load.add(relative, -friction);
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
