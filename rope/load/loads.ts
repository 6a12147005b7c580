// On the host: has ropes bear bodies. Each section of a path that a pull can move something by is
// one length constraint.

import { type RopeId, rule, vec } from "../../common/mod.ts";
import {
  type Bodies,
  type ConstraintSolver,
  lengthAt,
  type PhysicsWorld,
  type RoomSolver,
  setLength,
} from "../../physics/mod.ts";
import type { Path, Section } from "../path/path.ts";
import type { RopeEnd } from "../places.ts";
import type { Haul, LoadLinks } from "../seam.ts";
import type { Simulation } from "../simulation/simulation.ts";
import type { Strand } from "../simulation/strand.ts";
import { isStill, type RopeState } from "../state.ts";
import type { LoadFacts } from "./load_facts.ts";
import { constraintOf, type Hauls } from "./section_constraint.ts";
import { KnotLoads } from "./knot_loads.ts";
import type { Knots } from "./knots.ts";
import { readLink } from "./links.ts";
import { RopeWeight } from "./rope_weight.ts";
import { spanTension } from "./span_tension.ts";

/** A rope's constraints, and what they were made from. While that stays, they are not set again. */
interface Bearing {
  readonly path: Path;
  readonly length: number;
  readonly keys: readonly string[];
  readonly isHauled: boolean;
}

export class Loads {
  readonly bearers: ((rope: RopeId) => number | undefined)[] = [];

  readonly #weight: RopeWeight;
  readonly #knotLoads: KnotLoads;

  readonly #bearings = new Map<RopeId, Bearing>();
  /** What hands do to ropes in the coming tick. */
  readonly #hauls = new Map<RopeId, Hauls>();
  /** The tensions of the ropes that a feature bears. */
  readonly #takenOver = new Map<RopeId, number>();
  /** Whether the coming tick is the first since a change of host or a restore. */
  #isInheriting = false;

  constructor(
    private readonly state: RopeState,
    private readonly simulation: Simulation,
    private readonly knots: Knots,
    readonly facts: LoadFacts,
    private readonly shared: RoomSolver,
    physics: PhysicsWorld,
    bodies: Bodies,
  ) {
    this.#weight = new RopeWeight(state, simulation.world, physics, bodies);
    this.#knotLoads = new KnotLoads(state, simulation, knots, physics, bodies);
    shared.widen({
      masses: knots,
      lookup: (body) => facts.of(body),
      burdens: {
        riders: (body) => facts.ridersOn(body),
        ropes: (body) => this.#weight.massOn(body),
      },
    });

    state.rows.mirror((rope, row) => {
      if (row) return;
      this.#unlink(rope);
      this.#takenOver.delete(rope);
      this.#weight.forget(rope);
    });
    state.net.hook("resync", () => {
      this.#isInheriting = true;
      this.#bearings.clear();
      this.#takenOver.clear();
      this.#weight.clear();
    });
  }

  readonly links: LoadLinks = {
    set: (key, options) => {
      this.state.net.requireHost("ropes.seam.links.set()");
      const checked = rule.text({ max: 200 })(key, "ropes.seam.links.set(key)");
      setLength(this.#solver, `link ${checked}`, readLink(options));
    },
    remove: (key) => this.#solver.remove(`link ${key}`),
    tension: (key) => lengthAt(this.#solver, `link ${key}`)?.tension ?? 0,
  };

  /** Sets the constraints from the paths. */
  startTick(): void {
    this.#weight.startTick();
    this.simulation.busy.forEach(this.#bear, this);
    this.#isInheriting = false;
    if (this.#hauls.size > 0) this.#hauls.clear();
    this.#knotLoads.update(this.#solver);
  }

  /** Before each of the engine's steps, and before the constraints are solved for it. */
  lean(seconds: number): void {
    this.#weight.lean(seconds);
    this.knots.lean(seconds);
  }

  /** After each. */
  endStep(seconds: number): void {
    this.knots.step(seconds);
  }

  haul(rope: RopeId, end: RopeEnd, haul: Haul): void {
    this.#hauls.set(rope, { ...this.#hauls.get(rope), [end]: haul });
    this.simulation.rouse(this.simulation.strands.get(rope));
  }

  /** Whether a constraint or a feature bears a strand's load. */
  bears({ id }: Strand): boolean {
    return this.#keysOf(id).length > 0 || this.#takenOver.has(id);
  }

  /** The same, but for a constraint that has nothing to move, as between kinematic bodies. */
  isLoaded(strand: Strand): boolean {
    if (this.#takenOver.has(strand.id)) return true;
    return strand.path?.nodes.some((node) => this.facts.loadAt(node) !== undefined) === true &&
      this.bears(strand);
  }

  /** The metres by which a strand's load has outrun it, and is being reeled in. */
  overreach({ id }: Strand): number {
    return Math.max(
      0,
      ...this.#keysOf(id).map((key) => lengthAt(this.#solver, key)?.overreach ?? 0),
    );
  }

  /** In N: what the constraint on one of a rope's sections pulled with over the last tick. */
  pull(rope: RopeId, section: number): number {
    return lengthAt(this.#solver, `${rope} ${section}`)?.tension ?? 0;
  }

  /** The greatest tension along a strand in N, and the section that has it, if a load gives it. */
  peak(strand: Strand): { tension: number; section?: Section } {
    const { id, handle, preset, length, row, path } = strand;
    const own = this.simulation.world.peakTension(handle).value;
    const acceleration = this.#weight.accelerationOf(strand);
    const spanned = (section?: Section) => spanTension(strand, section, own, acceleration);
    if (!this.bears(strand) && row.from.kind !== "body" && row.to.kind !== "body") {
      return { tension: path ? Math.max(...path.sections.map(spanned)) : spanned() };
    }

    // The particles are strung between nodes that the load has placed, so what they feel beyond the
    // rope's own weight is an echo of the load.
    const pulls = path?.sections.map((_, index) => this.pull(id, index)) ?? [];
    const taken = this.#takenOver.get(id), load = Math.max(taken ?? 0, ...pulls);
    const weight = preset.massPerMetre * length * vec.length(acceleration);
    if (load === 0 || taken !== undefined) return { tension: load + Math.min(own, weight) };

    const section = path!.sections[pulls.indexOf(load)];
    return { tension: load + this.#weight.aboveLoad(strand, section), section };
  }

  tension(strand: Strand): number {
    return this.peak(strand).tension;
  }

  get #solver(): ConstraintSolver {
    return this.shared.current;
  }

  #keysOf(rope: RopeId): readonly string[] {
    return this.#bearings.get(rope)?.keys ?? [];
  }

  #bear(strand: Strand): void {
    const { id, path, row: { from, to } } = strand;
    const taken = isStill(from) && isStill(to) ? undefined : this.#askBearers(id);

    // A section that ends on a pawn has a constraint only while it is hauled, so none is taken away.
    if (path && (taken === undefined || from.kind === "pawn" || to.kind === "pawn")) {
      this.#link(strand, path);
    } else this.#unlink(id);

    if (taken === undefined) {
      this.#takenOver.delete(id);
      this.#weight.weigh(strand, (section) => this.#isPulling(strand, section));
    } else {
      this.#takenOver.set(id, taken);
      this.#weight.forget(id);
      strand.busyUntil = Math.max(strand.busyUntil, this.state.net.tick + 1);
    }
  }

  /** Whether a section is pulled straight, or `undefined` if no constraint is on it. */
  #isPulling({ id }: Strand, section: number): boolean | undefined {
    return this.#keysOf(id).includes(`${id} ${section}`) ? this.pull(id, section) > 0 : undefined;
  }

  #askBearers(rope: RopeId): number | undefined {
    for (const bearer of this.bearers) {
      const tension = this.state.net.log.guard("A bearer of ropes", () => bearer(rope));
      if (tension !== undefined) return Number.isFinite(tension) ? Math.max(tension, 0) : 0;
    }
  }

  #link(strand: Strand, path: Path): void {
    const { id, row } = strand, last = this.#bearings.get(id), length = this.state.exactLength(id);
    const isHauled = this.#hauls.has(id);
    const mayMove = row.from.kind === "moving" || row.to.kind === "moving";
    if (!mayMove && !isHauled && last?.path === path && last.length === length && !last.isHauled) {
      return;
    }

    const keys: string[] = [];
    path.sections.forEach((section, index) => {
      const definition = constraintOf(
        strand,
        section,
        this.#hauls.get(id) ?? {},
        this.state,
        this.facts,
      );
      if (!definition) return;
      keys.push(`${id} ${index}`);
      setLength(this.#solver, `${id} ${index}`, definition, this.#isInheriting);
    });
    for (const key of last?.keys ?? []) if (!keys.includes(key)) this.#solver.remove(key);
    this.#bearings.set(id, { path, length, keys, isHauled });
  }

  #unlink(rope: RopeId): void {
    for (const key of this.#keysOf(rope)) this.#solver.remove(key);
    this.#bearings.delete(rope);
  }
}
