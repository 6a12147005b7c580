// A motor, a winch or a hand acts after any impulse that a pawn gives, and would undo it. So a
// pawn with nowhere to go is also a row in the constraint solver, which comes last: a stop.

import { type BodyId, type PawnId, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import {
  type ConstraintSolver,
  type Masses,
  massesOf,
  type PhysicsWorld,
  setContact,
} from "../../physics/mod.ts";
import type { Meeting } from "./meetings.ts";

const keyOf = (pawn: PawnId, body: BodyId) => `pawn ${pawn} stops ${body}`;

/** The stops in one solver. Each lasts only as long as it is set on every tick. */
export class Stops {
  /** The bodies that hands will pull in this tick. */
  pulled: readonly BodyId[] = [];

  #last = new Set<string>();
  #next = new Set<string>();

  constructor(private readonly solver: ConstraintSolver, private readonly masses: Masses) {}

  has(pawn: PawnId, body: BodyId): boolean {
    return this.#last.has(keyOf(pawn, body));
  }

  /** Whether a joint, a rope or a hand acts on a body, or on one beside it. */
  isDriven(body: BodyId): boolean {
    if (this.solver.islands.length + this.pulled.length === 0) return false;
    const isActedOn = (id: BodyId) => this.pulled.includes(id) || this.#isTied(id);
    return isActedOn(body) || this.masses.neighbours(body).some(isActedOn);
  }

  #isTied(body: BodyId): boolean {
    const { solver } = this;
    const island = solver.islands.find(({ bodies }) => bodies.some(({ id }) => id === body));
    if (!island) return false;
    const own = [...this.#last, ...this.#next].map((key) => solver.get(key));
    return island.constraints.some((constraint) => !own.includes(constraint));
  }

  /** Lets a body come `gap` nearer to a pawn at `velocity`. Gives the N that it last pressed with. */
  set(pawn: PawnId, body: BodyId, { point, normal, gap }: Meeting, velocity: Vec3): number {
    const key = keyOf(pawn, body), at = this.masses.pose(body, pose.identity());
    this.#next.add(key);
    setContact(this.solver, key, {
      mass: { point: vec.addScaled(point, normal, gap), velocity },
      body,
      point: pose.toLocal(at, point),
      normal: quat.rotateBack(at.rotation, normal),
    });
    return this.solver.get(key)!.force;
  }

  /** Once every pawn has met the bodies. A body that loses its stop wakes. */
  removeStale(): void {
    if (this.#last.size + this.#next.size === 0) return;
    for (const key of this.#last) if (!this.#next.has(key)) this.solver.remove(key);
    this.#last = this.#next;
    this.#next = new Set();
  }
}

const kept = /* @__PURE__ */ new WeakMap<ConstraintSolver, Stops>();

export function stopsIn(solver: ConstraintSolver, physics: PhysicsWorld): Stops {
  if (!kept.has(solver)) kept.set(solver, new Stops(solver, massesOf(physics)));
  return kept.get(solver)!;
}
