import { type BodyId, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { Constraint, Substep } from "./constraint.ts";
import { LEAST_STRETCH } from "./length.ts";
import type { Node } from "./node.ts";
import { Row } from "./row.ts";
import type { ConstraintSolver } from "./solver.ts";

/** In m/s: the fastest that a point which has got inside is pushed out. */
const PUSHING_OUT = 1;

/**
 * The share of a rope's give that a point in the world has. Give and `PUSHING_OUT` together limit a
 * contact's force, and such a point must outdo a motor.
 */
const FIXED_GIVE = 0.001;

/** A point mass, which the engine does not know of, against a body's surface. */
export interface ContactDefinition {
  /** Or a point in the world that nothing moves from its course. */
  readonly mass: BodyId | { readonly point: Vec3; readonly velocity: Vec3 };
  readonly body: BodyId;
  /** The plane that the mass stays out of, in the body's frame. */
  readonly point: Vec3;
  readonly normal: Vec3;
}

/** Adds or moves a contact. */
export function setContact(
  solver: ConstraintSolver,
  key: string,
  definition: ContactDefinition,
): void {
  const known = solver.get(key), { mass, body, point } = definition;
  const contact = known instanceof Contact ? known : new Contact();
  const held = typeof mass === "object" ? { body: null, ...mass } : { body: mass, point: vec.ZERO };
  const places = [held, { body, point }];
  solver.set(key, contact, places, (nodes) => contact.define(definition, nodes));
}

/** C = n · (x − p) ≥ 0, without friction. */
class Contact implements Constraint {
  nodes: readonly Node[] = [];
  readonly rows = [new Row()];
  readonly isDisturbed = false;
  readonly isJoint = false;
  readonly isReeling = false;
  readonly isOutrun = false;
  readonly sag = 0;
  force = 0;

  #normal = vec.UP;
  #gap = 0;

  /** `nodes` are the mass, and the point on the body. */
  define({ normal }: ContactDefinition, nodes: readonly Node[]): void {
    this.#normal = normal;
    this.nodes = nodes;
  }

  startTick(): void {
    for (const node of this.nodes) node.startTick();
  }

  mayActWithin(): boolean {
    return true;
  }

  shortenSubsteps(): void {}

  measure(): void {
    const [mass, surface] = this.nodes, [row] = this.rows;
    mass.locate();
    surface.locate();
    const normal = quat.rotate(surface.body!.pose.rotation, this.#normal);
    this.#gap = vec.dot(vec.subtract(mass.position, surface.position), normal);

    row.clear();
    row.add(mass, normal, 1);
    row.add(surface, normal, -1);
  }

  formRows({ seconds, mass }: Substep): void {
    const [row] = this.rows, gap = this.#gap;
    row.weigh();
    const give = this.nodes[0].body ? LEAST_STRETCH : LEAST_STRETCH * FIXED_GIVE;
    row.softness = give / mass / (2 * seconds * seconds);
    row.demand = Math.min(-gap / (gap > 0 ? seconds : 2 * seconds), PUSHING_OUT) - row.approach();
  }

  reviseBounds(): boolean {
    return false;
  }

  takeForce(seconds: number): boolean {
    this.force = this.rows[0].impulse / seconds;
    return false;
  }

  apply(seconds: number): void {
    this.rows[0].apply();
    for (const node of this.nodes) node.advance(seconds);
  }

  release(): void {
    this.force = this.rows[0].impulse = 0;
  }
}
