// On the host: has ropes bear bodies. Each section of a path that a pull can move something by is
// one length constraint.

import type { Pawns } from "../../bridge/mod.ts";
import { type BodyId, type RopeId, rule, vec } from "../../common/mod.ts";
import { TICK_RATE, TICK_SECONDS } from "../../net/mod.ts";
import { type Bodies, type BodyFacts, type BodyInfo, ConstraintSolver } from "../../physics/mod.ts";
import type { LengthDefinition, NodeDefinition, PhysicsWorld } from "../../physics/mod.ts";
import { type Path, type PathNode, ropeIn, type Section } from "../path/path.ts";
import type { RopeEnd } from "../places.ts";
import type { Haul, LoadLinks } from "../seam.ts";
import type { Simulation } from "../simulation/simulation.ts";
import type { Strand } from "../simulation/strand.ts";
import { ENDS, isStill, LONGEST_GLIDE, placeOf, type RopeState } from "../state.ts";
import { KnotLoads } from "./knot_loads.ts";
import type { Knots } from "./knots.ts";
import { readLink } from "./links.ts";
import { RopeWeight } from "./rope_weight.ts";
import { spanTension } from "./span_tension.ts";

/** What a load's swing decays by, for each unit of its rope's `damping` and `drag`. */
const LOAD_DRAG = 0.2;
/** Of a cord's stretching, as a share of critical damping. */
const CORD_DAMPING = 0.1;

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
  #solver: ConstraintSolver;
  #substeps = 1;

  readonly #bearings = new Map<RopeId, Bearing>();
  /** What hands do to ropes in the coming tick. */
  readonly #hauls = new Map<RopeId, Partial<Record<RopeEnd, Haul>>>();
  /** The tensions of the ropes that a feature bears. */
  readonly #takenOver = new Map<RopeId, number>();
  /** Kept for each version of a body's row, since they are asked for on every tick. */
  readonly #facts = new WeakMap<BodyInfo, BodyFacts>();
  readonly #riders = new Map<BodyId, number>();
  #ridersTick = -1;

  constructor(
    private readonly state: RopeState,
    private readonly simulation: Simulation,
    private readonly knots: Knots,
    private readonly physics: PhysicsWorld,
    private readonly bodies: Bodies,
    private readonly pawns: Pawns,
  ) {
    this.#weight = new RopeWeight(state, simulation.world, physics, bodies);
    this.#knotLoads = new KnotLoads(state, simulation, knots, physics, bodies);
    this.#solver = this.#newSolver();

    state.rows.mirror((rope, row) => {
      if (row) return;
      this.#unlink(rope);
      this.#takenOver.delete(rope);
      this.#weight.forget(rope);
    });
    state.net.hook("resync", () => {
      this.#solver = this.#newSolver();
      this.#bearings.clear();
      this.#takenOver.clear();
      this.#weight.clear();
    });
  }

  readonly links: LoadLinks = {
    set: (key, options) => {
      this.state.net.requireHost("ropes.seam.links.set()");
      const checked = rule.text({ max: 200 })(key, "ropes.seam.links.set(key)");
      this.#solver.setLength(`link ${checked}`, readLink(options));
    },
    remove: (key) => this.#solver.remove(`link ${key}`),
    tension: (key) => this.#solver.tension(`link ${key}`),
  };

  /** How many substeps the tick that has been started needs. */
  get substeps(): number {
    return this.#substeps;
  }

  /** Sets the constraints from the paths. */
  startTick(): void {
    this.#weight.startTick();
    for (const strand of this.simulation.busy) this.#bear(strand);
    if (this.#hauls.size > 0) this.#hauls.clear();
    this.#knotLoads.update(this.#solver);
    this.#substeps = this.#solver.startTick(TICK_SECONDS);
  }

  /** Before each of the engine's steps. */
  solve(seconds: number): void {
    this.#weight.lean(seconds);
    this.knots.lean(seconds);
    this.#solver.solve(seconds);
  }

  /** After each. */
  endStep(seconds: number): void {
    this.knots.step(seconds);
    this.#solver.endStep(seconds);
  }

  haul(rope: RopeId, end: RopeEnd, haul: Haul): void {
    this.#hauls.set(rope, { ...this.#hauls.get(rope), [end]: haul });
    this.simulation.rouse(this.simulation.strands.get(rope));
  }

  /** Whether a constraint or a feature bears a strand's load. */
  bears({ id }: Strand): boolean {
    return this.#keysOf(id).length > 0 || this.#takenOver.has(id);
  }

  /** The body or the knot that a pull at a node moves, if it moves any. */
  loadAt({ kind, body, isBorne }: PathNode): BodyId | undefined {
    const isLoad = body !== null && (kind !== "bend" || isBorne);
    return isLoad && this.#factsOf(body)?.mode === "dynamic" ? body : undefined;
  }

  /** In kg. */
  massOf(load: BodyId): number {
    return this.#factsOf(load)?.mass ?? 0;
  }

  /** The metres by which a strand's load has outrun it, and is being reeled in. */
  overreach({ id }: Strand): number {
    return Math.max(0, ...this.#keysOf(id).map((key) => this.#solver.overreach(key)));
  }

  /** In N: what the constraint on one of a rope's sections pulled with over the last tick. */
  pull(rope: RopeId, section: number): number {
    return this.#solver.tension(`${rope} ${section}`);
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

  #newSolver(): ConstraintSolver {
    return new ConstraintSolver(this.knots, this.physics.gravity, (body) => this.#factsOf(body), {
      riders: (body) => this.#ridersOn(body),
      ropes: (body) => this.#weight.massOn(body),
    });
  }

  #keysOf(rope: RopeId): readonly string[] {
    return this.#bearings.get(rope)?.keys ?? [];
  }

  #factsOf(body: BodyId): BodyFacts | undefined {
    const info = this.bodies.get(body), knot = info ? undefined : this.knots.all.get(body);
    if (info && !this.#facts.has(info)) {
      const mode = info.suspended ? "absent" : info.kinematic ? "kinematic" : "dynamic";
      this.#facts.set(info, { mass: info.mass, mode });
    }
    return info ? this.#facts.get(info) : knot && { mass: knot.mass, mode: "dynamic" };
  }

  /** The kg of pawns that stand on a body. */
  #ridersOn(body: BodyId): number {
    const { tick } = this.state.net, riders = this.#riders;
    if (this.#ridersTick !== tick) {
      this.#ridersTick = tick;
      riders.clear();
      for (const pawn of this.pawns.ids()) {
        const ground = this.pawns.seam.read(pawn)?.motion.footing?.body;
        if (ground === undefined) continue;
        riders.set(ground, (riders.get(ground) ?? 0) + this.pawns.get(pawn)!.mass);
      }
    }
    return riders.get(body) ?? 0;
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
      const definition = this.#define(strand, section, length);
      if (!definition) return;
      keys.push(`${id} ${index}`);
      this.#solver.setLength(`${id} ${index}`, definition);
    });
    for (const key of last?.keys ?? []) if (!keys.includes(key)) this.#solver.remove(key);
    this.#bearings.set(id, { path, length, keys, isHauled });
  }

  #define(strand: Strand, section: Section, whole: number): LengthDefinition | undefined {
    const { id, row, preset } = strand;
    const isMovable = ({ kind, body, isBorne }: PathNode) =>
      body !== null && (kind !== "bend" || isBorne);
    if (section.isLoose || !section.nodes.some(isMovable)) return undefined;

    const ends = ENDS.filter((end) => section.nodes.at(-placeOf(end))!.kind === "end");
    const held = ends.find((end) => this.#hauls.get(id)?.[end]),
      haul = held && this.#hauls.get(id)![held];
    if (!haul && ends.some((end) => row[end].kind === "pawn")) return undefined;

    const nodes = section.nodes.map((node) => this.#nodeOf(strand, node));
    const isLoad = (index: number) => this.loadAt(section.nodes.at(index)!) !== undefined;
    // The motor is in the hands, or else at an end that no pull moves.
    if (held ? held === "to" : isLoad(0) && !isLoad(-1)) nodes.reverse();

    const length = ropeIn(section, whole);
    return {
      nodes,
      length: length + (haul?.give ?? 0),
      compliance: haul ? 0 : length / (preset.stretchStiffness ?? Infinity),
      damping: CORD_DAMPING,
      drag: LOAD_DRAG * (preset.damping + preset.drag),
      maxForce: haul?.hold ?? Infinity,
      drive: haul && { speed: haul.speed, force: haul.pull },
    };
  }

  #nodeOf({ id, row }: Strand, node: PathNode): NodeDefinition {
    const { kind, body, local, point, friction, isBorne } = node;
    if (kind !== "end") {
      // What is carried, or is wrapped but not borne, holds the rope where it stands.
      const mode = body === null ? "absent" : this.#factsOf(body)?.mode ?? "dynamic";
      const follows = mode === "kinematic" || mode === "dynamic" && (kind !== "bend" || isBorne);
      return follows ? { body, point: local, friction } : { body: null, point, friction };
    }
    if (body !== null) return { body, point: local };

    const end = node.at === 0 ? "from" : "to", { movingEnds, net: { tick } } = this.state;
    const hand = this.#hauls.get(id)?.[end]?.hand;
    if (hand || row[end].kind !== "moving") return { body, point: hand ?? point };

    const next = movingEnds[end].at(id, tick)!, last = movingEnds[end].at(id, tick - 1)!;
    if (vec.distance(last, next) > LONGEST_GLIDE) return { body, point: next };
    return { body, point: last, velocity: vec.scale(vec.subtract(next, last), TICK_RATE) };
  }

  #unlink(rope: RopeId): void {
    for (const key of this.#keysOf(rope)) this.#solver.remove(key);
    this.#bearings.delete(rope);
  }
}
