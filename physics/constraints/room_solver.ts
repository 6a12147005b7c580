// On the host: the one solver of a room. Ropes and joints both put their rows in it, so that they
// are solved together. Whichever is set up first makes it.

import type { BodyId } from "../../common/mod.ts";
import { type Net, TICK_SECONDS } from "../../net/mod.ts";
import type { Bodies, BodyInfo } from "../bodies/api.ts";
import type { PhysicsWorld } from "../world.ts";
import { type Masses, massesOf } from "./masses.ts";
import { ConstraintSolver } from "./solver.ts";
import { type BodyFacts, type BodyLookup, type Burdens, NO_BURDENS } from "./tied_body.ts";

/** What a solver knows of the things that it moves. */
interface Subjects {
  readonly masses: Masses;
  readonly lookup: BodyLookup;
  readonly burdens: Burdens;
}

const solvers = /* @__PURE__ */ new WeakMap<Bodies, RoomSolver>();

export function roomSolver(net: Net, physics: PhysicsWorld, bodies: Bodies): RoomSolver {
  if (!solvers.has(bodies)) solvers.set(bodies, new RoomSolver(net, physics, bodies));
  return solvers.get(bodies)!;
}

/** There is none in a room without ropes or joints. */
export function findRoomSolver(bodies: Bodies): RoomSolver | undefined {
  return solvers.get(bodies);
}

export class RoomSolver {
  /**
   * For a client that simulates some bodies in a solver of its own: each adds the constraints that
   * the tables put on those bodies.
   */
  readonly tabled: ((solver: ConstraintSolver, bodies: readonly BodyId[]) => void)[] = [];

  #subjects: Subjects;
  #solver: ConstraintSolver | undefined;
  /** Kept for each version of a body's row, since they are asked for on every tick. */
  readonly #facts = new WeakMap<BodyInfo, BodyFacts>();

  constructor(net: Net, private readonly physics: PhysicsWorld, private readonly bodies: Bodies) {
    const lookup = (body: BodyId) => this.factsOf(body);
    this.#subjects = { masses: massesOf(physics), lookup, burdens: NO_BURDENS };

    let substeps = 1;
    bodies.seam.solveWith({
      start: () => void (substeps = this.current.startTick(TICK_SECONDS)),
      wanted: () => substeps,
      before: (seconds) => this.current.solve(seconds),
      after: (seconds) => this.current.endStep(seconds),
    });
    net.hook("resync", () => this.#solver = undefined);
  }

  /** It is an empty one after each `resync`. */
  get current(): ConstraintSolver {
    const { masses, lookup, burdens } = this.#subjects;
    return this.#solver ??= new ConstraintSolver(masses, this.physics.gravity, lookup, burdens);
  }

  /** During set-up: has it know of more than the room's bodies. */
  widen(subjects: Subjects): void {
    this.#subjects = subjects;
  }

  factsOf(body: BodyId): BodyFacts | undefined {
    const info = this.bodies.get(body);
    if (info && !this.#facts.has(info)) {
      const mode = info.suspended ? "absent" : info.kinematic ? "kinematic" : "dynamic";
      this.#facts.set(info, { mass: info.mass, mode });
    }
    return info && this.#facts.get(info);
  }
}
