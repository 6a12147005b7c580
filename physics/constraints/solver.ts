import { type BodyId, clamp, type Vec3 } from "../../common/mod.ts";
import { Cargo } from "./cargo.ts";
import type { Constraint } from "./constraint.ts";
import { findIslands, type Island, loadsOf } from "./island.ts";
import type { Masses } from "./masses.ts";
import { Node, type NodeDefinition } from "./node.ts";
import { Settling } from "./settling.ts";
import { type BodyLookup, type Burdens, NO_BURDENS, TiedBody } from "./tied_body.ts";

const MOST_SUBSTEPS = 16;

/**
 * Keeps constraints between bodies. Those that share bodies are solved together, and exactly. In
 * each tick: set what changed, call `startTick` once, then call `solve` before each step of the
 * engine and `endStep` after it.
 */
export class ConstraintSolver {
  readonly #masses: Masses;
  readonly #gravity: Vec3;
  readonly #lookup: BodyLookup;
  readonly #burdens: Burdens;
  readonly #settling: Settling;
  readonly #cargo: Cargo;
  readonly #constraints = new Map<string, Constraint>();
  readonly #bodies = new Map<BodyId, TiedBody>();

  #islands: Island[] = [];
  #islandsAreStale = false;

  /** `lookup` is asked about each body once a tick. A constraint on an absent body does nothing. */
  constructor(masses: Masses, gravity: Vec3, lookup: BodyLookup, burdens: Burdens = NO_BURDENS) {
    this.#masses = masses;
    this.#gravity = gravity;
    this.#lookup = lookup;
    this.#burdens = burdens;
    this.#settling = new Settling(masses, lookup);
    this.#cargo = new Cargo(masses, lookup, burdens);
  }

  get islands(): readonly Island[] {
    if (this.#islandsAreStale) this.#regroup();
    return this.#islands;
  }

  get(key: string): Constraint | undefined {
    return this.#constraints.get(key);
  }

  /** Adds or changes a constraint. `define` must give it the nodes that are made for `places`. */
  set(
    key: string,
    constraint: Constraint,
    places: readonly NodeDefinition[],
    define: (nodes: Node[]) => void,
  ): void {
    const { rows } = constraint, before = bodiesOf(constraint);
    this.#constraints.set(key, constraint);
    define(places.map((place) => new Node(place, this.#tie(place.body))));

    const now = bodiesOf(constraint), freed = before.filter((body) => !now.includes(body));
    for (const body of freed) body.disturbed = true;
    this.#islandsAreStale ||= rows !== constraint.rows || now.length !== before.length ||
      freed.length > 0;
  }

  /** Removes a constraint, if there is one. Its bodies wake as the next tick starts. */
  remove(key: string): void {
    const constraint = this.#constraints.get(key);
    if (!constraint) return;
    this.#constraints.delete(key);
    this.#release(constraint);
    this.#islandsAreStale = true;
  }

  /** Starts a tick of `seconds`, and says how many equal substeps it should be taken in. */
  startTick(seconds: number): number {
    if (this.#bodies.size === 0 && !this.#islandsAreStale) {
      this.#settling.tick(this.#islands, seconds);
      return 1;
    }

    for (const body of this.#bodies.values()) {
      if (body.refresh(this.#lookup)) this.#islandsAreStale = true;
      if (body.mode === "kinematic") body.follow(seconds);
    }
    if (this.#islandsAreStale) this.#regroup();

    let rate = 0;
    for (const island of this.#islands) {
      for (const constraint of island.constraints) constraint.startTick(seconds);
      if (!island.rouse(this.#masses)) continue;
      const mayTremble = island.isJointed && island.isTouching;
      for (const body of island.bodies) {
        body.watchForRest(seconds, mayTremble);
        body.riders = this.#burdens.riders(body.id);
      }
      if (island.isLabouring) this.#cargo.weigh(island, seconds);
      rate = Math.max(rate, island.rateWanted(seconds, this.#masses));
    }
    this.#settling.tick(this.#islands, seconds);

    return clamp(Math.ceil(seconds * rate - 1e-6), 1, MOST_SUBSTEPS);
  }

  /** Gives bodies the motion that keeps their constraints through an engine step of `seconds`. */
  solve(seconds: number): void {
    if (this.islands.length === 0) return;
    for (const island of this.#islands) {
      if (island.rouse(this.#masses)) island.solve(this.#gravity, seconds);
    }
  }

  endStep(seconds: number): void {
    if (this.#islands.length === 0) return;
    for (const island of this.#islands) island.endStep(seconds);
  }

  #tie(id: BodyId | null): TiedBody | null {
    if (id === null) return null;
    if (!this.#bodies.has(id)) this.#bodies.set(id, new TiedBody(id, this.#masses));
    return this.#bodies.get(id)!;
  }

  #release(constraint: Constraint): void {
    constraint.release();
    for (const body of loadsOf(constraint)) body.disturbed = true;
  }

  #regroup(): void {
    this.#islandsAreStale = false;
    for (const body of this.#bodies.values()) body.refresh(this.#lookup);

    const live: Constraint[] = [], tied = new Set<TiedBody>();
    for (const constraint of this.#constraints.values()) {
      const bodies = bodiesOf(constraint), modes = bodies.map(({ mode }) => mode);
      for (const body of bodies) tied.add(body);
      if (modes.includes("dynamic") && !modes.includes("absent")) live.push(constraint);
      else if (constraint.force > 0 || !constraint.isDisturbed) this.#release(constraint);
    }

    for (const body of this.#bodies.values()) {
      if (body.disturbed && body.mode === "dynamic") this.#masses.setAwake(body.id, true);
      if (!tied.has(body)) this.#bodies.delete(body.id);
    }

    this.#islands = findIslands(live);
  }
}

function bodiesOf({ nodes }: Constraint): TiedBody[] {
  return [...new Set(nodes.flatMap(({ body }) => body ?? []))];
}
