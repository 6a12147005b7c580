// On the host: what each knot weighs, and the bodies that lie on it.

import { type BodyId, pose, quat, vec } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import {
  type Bodies,
  type ConstraintSolver,
  type PhysicsWorld,
  setContact,
} from "../../physics/mod.ts";
import { ropeIn } from "../path/path.ts";
import type { KnotId } from "../path/stops.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { moversOf, type RopeState } from "../state.ts";
import type { Knot, Knots } from "./knots.ts";

/** In kg: a knot is no lighter, and its mass is rounded to this, so that a winch seldom changes it. */
const LEAST_MASS = 0.05;
/** In m: a body this near to a knot may reach it within a tick, and more as either goes faster. */
const NEAR = 0.3;

export class KnotLoads {
  /** The keys of each knot's contacts. */
  readonly #contacts = new Map<KnotId, string[]>();

  constructor(
    private readonly state: RopeState,
    private readonly simulation: Simulation,
    private readonly knots: Knots,
    private readonly physics: PhysicsWorld,
    private readonly bodies: Bodies,
  ) {
    state.net.hook("resync", () => this.#contacts.clear());
  }

  update(solver: ConstraintSolver): void {
    const { state, simulation, knots } = this;
    if (this.#contacts.size + state.knots.size === 0) return;

    for (const [id, keys] of this.#contacts) {
      if (state.knots.has(id)) continue;
      for (const key of keys) solver.remove(key);
      this.#contacts.delete(id);
    }

    for (const id of state.knots.ids()) {
      const strands = [...simulation.tiedTo(id)];
      if (knots.all.has(id) && !strands.some((strand) => simulation.busy.has(strand))) continue;

      // It has half of each section that meets there, or all of one that hangs free.
      let mass = 0;
      for (const { path, preset, id: rope } of strands) {
        for (const section of path?.sections ?? []) {
          const ends = [section.nodes[0], section.nodes.at(-1)!].filter(({ body }) => body === id);
          const share = ends.length * (section.isLoose ? 1 : 0.5);
          mass += share * preset.massPerMetre * ropeIn(section, state.lengthOf(rope));
        }
      }
      const { preset } = strands.find(({ preset }) => preset.bearsBodies) ?? strands.at(0) ?? {};
      if (!preset) continue;
      knots.weigh(id, Math.max(1, Math.round(mass / LEAST_MASS)) * LEAST_MASS, preset);

      const knot = knots.all.get(id), tied = strands.flatMap(({ row }) => moversOf(row));
      if (knot && preset.bearsBodies) this.#touch(solver, id, knot, tied);
    }
  }

  /** A knot could pass into a face without its ropes' crossing any edge, so it is kept out itself. */
  #touch(solver: ConstraintSolver, id: KnotId, knot: Knot, tied: readonly number[]): void {
    const { position, velocity, preset } = knot, keys: string[] = [];
    const radius = preset.radius + NEAR + vec.length(velocity) * TICK_SECONDS;
    const filter = {
      statics: false,
      mask: preset.collisionMask,
      bodies: (body: BodyId) => !tied.includes(body),
    };

    for (const near of this.physics.overlaps({ kind: "sphere", radius }, position, filter)) {
      const body = near.body!, frame = this.bodies.seam.present(body)!, key = `${id} on ${body}`;
      setContact(solver, key, {
        mass: id,
        body,
        point: pose.toLocal(frame, vec.addScaled(near.point, near.normal, preset.radius)),
        normal: quat.rotateBack(frame.rotation, near.normal),
      });
      keys.push(key);
    }
    for (const key of this.#contacts.get(id) ?? []) if (!keys.includes(key)) solver.remove(key);
    this.#contacts.set(id, keys);
  }
}
