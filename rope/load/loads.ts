// On the host: has each rope bear the bodies that are tied to it, through one link in `load/`.

import type { Pawns } from "../../bridge/mod.ts";
import { type BodyId, type RopeId, rule, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_RATE, TICK_SECONDS } from "../../net/mod.ts";
import type { Bodies, BodyInfo, PhysicsWorld } from "../../physics/mod.ts";
import type { Anchor } from "../api.ts";
import type { RopeEnd } from "../places.ts";
import { RopeWeight } from "./rope_weight.ts";
import { type BodyFacts, type LinkEnd, type LinkOptions, LoadSolver } from "./mod.ts";
import type { LoadLinks } from "../seam.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { spanTension } from "./span_tension.ts";
import { isStill, LONGEST_GLIDE, type RopeRow, type RopeState } from "../state.ts";
import type { Strand } from "../simulation/strand.ts";
import type { TautPaths, Wrap } from "../path/taut_path.ts";

/** As a share of its length: how far apart a rope's ends must be for it to count as straight. */
const NEARLY_TAUT = 0.995;

/** What a rope's link was last made from. While none of it changes, the link is not set again. */
interface Recipe {
  readonly row: RopeRow;
  readonly length: number;
  readonly wrap: Wrap;
}

export class Loads {
  readonly bearers: ((rope: RopeId) => number | undefined)[] = [];

  readonly #state: RopeState;
  readonly #simulation: Simulation;
  readonly #paths: TautPaths;
  readonly #physics: PhysicsWorld;
  readonly #bodies: Bodies;
  readonly #pawns: Pawns;
  readonly #weight: RopeWeight;

  #solver: LoadSolver<RopeId | string>;
  readonly #recipes = new Map<RopeId, Recipe>();
  /** The tensions of the ropes that a feature bears. */
  readonly #takenOver = new Map<RopeId, number>();
  /** Kept for each version of a body's row, since they are asked for on every tick. */
  readonly #facts = new WeakMap<BodyInfo, BodyFacts>();
  readonly #riders = new Map<BodyId, number>();
  #ridersTick = -1;

  constructor(
    state: RopeState,
    simulation: Simulation,
    paths: TautPaths,
    physics: PhysicsWorld,
    bodies: Bodies,
    pawns: Pawns,
  ) {
    this.#state = state;
    this.#simulation = simulation;
    this.#paths = paths;
    this.#physics = physics;
    this.#bodies = bodies;
    this.#pawns = pawns;
    this.#weight = new RopeWeight(state, simulation.world, physics, bodies);
    this.#solver = this.#newSolver();

    bodies.seam.substep({
      wanted: () => {
        this.#update();
        return this.#solver.substepsWanted(TICK_SECONDS);
      },
      before: (seconds) => {
        this.#weight.lean(seconds);
        this.#solver.solve(seconds);
      },
    });
    state.rows.mirror((rope, row) => {
      if (row) return;
      this.#unlink(rope);
      this.#weight.forget(rope);
    });
    state.net.hook("resync", () => {
      this.#solver = this.#newSolver();
      this.#recipes.clear();
      this.#takenOver.clear();
      this.#weight.clear();
    });
  }

  readonly links: LoadLinks = {
    set: (key, options) => {
      this.#state.net.requireHost("ropes.seam.links.set()");
      this.#solver.set(rule.text({ max: 200 })(key, "ropes.seam.links.set(key)"), options);
    },
    remove: (key) => this.#solver.remove(key),
    tension: (key) => this.#solver.has(key) ? this.#solver.tension(key) : 0,
  };

  /** Whether a link or a feature bears a strand's load. */
  bears({ id }: Strand): boolean {
    return this.#recipes.has(id) || this.#takenOver.has(id);
  }

  /** The metres by which a strand's load has outrun it, and is being reeled in. */
  overreach({ id }: Strand): number {
    return this.#solver.has(id) ? this.#solver.overreach(id) : 0;
  }

  /** The greatest tension along a strand, in N. */
  tension(strand: Strand): number {
    const { id, handle, preset, length, row } = strand;
    const own = this.#simulation.world.peakTension(handle).value;
    const acceleration = this.#weight.accelerationOf(strand);
    if (!this.bears(strand) && row.from.kind !== "body" && row.to.kind !== "body") {
      return spanTension(strand, own, acceleration);
    }

    // The particles are strung between ends that the load has placed, so what they feel beyond the
    // rope's own weight is an echo of the load.
    const load = this.#takenOver.get(id) ?? (this.#solver.has(id) ? this.#solver.tension(id) : 0);
    const weight = preset.massPerMetre * length * vec.length(acceleration);
    if (load === 0 || this.#takenOver.has(id)) return load + Math.min(own, weight);

    // The link has already borne the share of that weight that rests on the load.
    return load + Math.max(0, weight - this.#weight.onLoad(strand));
  }

  #newSolver(): LoadSolver<RopeId | string> {
    return new LoadSolver(this.#physics, (body) => this.#factsOf(body), {
      riders: (body) => this.#ridersOn(body),
      ropes: (body) => this.#weight.massOn(body),
    });
  }

  #factsOf(body: BodyId): BodyFacts | undefined {
    const info = this.#bodies.get(body);
    if (info && !this.#facts.has(info)) {
      const mode = info.suspended ? "absent" : info.kinematic ? "kinematic" : "dynamic";
      this.#facts.set(info, { mass: info.mass, mode });
    }
    return info && this.#facts.get(info);
  }

  /** The kg of pawns that stand on a body. */
  #ridersOn(body: BodyId): number {
    const { tick } = this.#state.net, riders = this.#riders;
    if (this.#ridersTick !== tick) {
      this.#ridersTick = tick;
      riders.clear();
      for (const pawn of this.#pawns.ids()) {
        const ground = this.#pawns.seam.read(pawn)?.motion.footing?.body;
        if (ground === undefined) continue;
        riders.set(ground, (riders.get(ground) ?? 0) + this.#pawns.get(pawn)!.mass);
      }
    }
    return riders.get(body) ?? 0;
  }

  #update(): void {
    this.#weight.startTick();
    for (const strand of this.#simulation.busy) {
      const { id, row } = strand, { from, to } = row;
      const taken = isStill(from) && isStill(to) ? undefined : this.#askBearers(id);
      const isLinked = taken === undefined && holds(from) && holds(to) &&
        (from.kind === "body" || to.kind === "body");

      if (isLinked) this.#link(strand);
      else if (this.bears(strand)) this.#unlink(id);

      if (taken === undefined) {
        this.#weight.weigh(strand, isLinked ? this.#tautWrap(strand) : undefined);
      } else {
        this.#takenOver.set(id, taken);
        this.#weight.forget(id);
        strand.busyUntil = Math.max(strand.busyUntil, this.#state.net.tick + 1);
      }
    }
  }

  /** How a linked strand runs, unless it is slack. */
  #tautWrap(strand: Strand): Wrap | undefined {
    const { wrap } = this.#recipes.get(strand.id)!;
    if (this.#solver.tension(strand.id) > 0) return wrap;
    return this.#paths.of(strand).length > strand.length * NEARLY_TAUT ? wrap : undefined;
  }

  #askBearers(rope: RopeId): number | undefined {
    for (const bearer of this.bearers) {
      const tension = this.#state.net.log.guard("A bearer of ropes", () => bearer(rope));
      if (tension !== undefined) return Number.isFinite(tension) ? Math.max(tension, 0) : 0;
    }
  }

  #link(strand: Strand): void {
    const { id, row, preset } = strand, last = this.#recipes.get(id);
    const length = this.#state.lengthOf(id), wrap = this.#paths.wrapOf(strand);
    const mayMove = row.from.kind === "moving" || row.to.kind === "moving";
    if (!mayMove && last?.row === row && last.length === length && last.wrap === wrap) return;

    const link: LinkOptions = {
      from: this.#end(strand, "from", wrap.vias?.[0]),
      to: this.#end(strand, "to", wrap.vias?.[1]),
      length,
      wrapped: Math.min(wrap.wrapped, 10_000),
      compliance: length / (preset.stretchStiffness ?? Infinity),
    };
    this.#takenOver.delete(id);
    this.#recipes.set(id, { row, length, wrap });
    this.#solver.set(id, link);
  }

  #end({ id, row }: Strand, end: RopeEnd, via: Vec3 | undefined): LinkEnd {
    const anchor = row[end];
    if (anchor.kind === "body") return { body: anchor.body, point: anchor.point, via };
    if (anchor.kind === "world") return { point: anchor.point, via };

    const { movingEnds, net: { tick } } = this.#state;
    const next = movingEnds[end].at(id, tick)!, last = movingEnds[end].at(id, tick - 1)!;
    if (vec.distance(last, next) > LONGEST_GLIDE) return { point: next, via };
    return { point: last, velocity: vec.scale(vec.subtract(next, last), TICK_RATE), via };
  }

  #unlink(rope: RopeId): void {
    this.#solver.remove(rope);
    this.#recipes.delete(rope);
    this.#takenOver.delete(rope);
  }
}

/** Whether a link can pull against it. */
function holds({ kind }: Anchor): boolean {
  return kind !== "free" && kind !== "pawn";
}
