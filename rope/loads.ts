// On the host: has each rope bear the bodies that are tied to it, through one link in `load/`.

import { type RopeId, rule, vec, type Vec3 } from "../common/mod.ts";
import { TICK_RATE, TICK_SECONDS } from "../net/mod.ts";
import type { Bodies, PhysicsWorld } from "../physics/mod.ts";
import type { Anchor, RopeEnd } from "./api.ts";
import { type LinkEnd, type LinkOptions, LoadSolver } from "./load/mod.ts";
import type { LoadLinks } from "./seam.ts";
import type { Simulation } from "./simulation.ts";
import { isStill, type RopeRow, type RopeState } from "./state.ts";
import type { Strand } from "./strand.ts";
import type { TautPaths } from "./taut_path.ts";

/** In m: a moving anchor that goes further in a tick was put there, and has no speed. */
export const LONGEST_GLIDE = 1.5;

/** What a rope's link was last made from. While none of it changes, the link is not set again. */
interface Recipe {
  readonly row: RopeRow;
  readonly length: number;
  readonly wrap: unknown;
}

export class Loads {
  readonly bearers: ((rope: RopeId) => number | undefined)[] = [];

  readonly #state: RopeState;
  readonly #simulation: Simulation;
  readonly #paths: TautPaths;
  readonly #physics: PhysicsWorld;
  readonly #bodies: Bodies;

  #solver: LoadSolver<RopeId | string>;
  readonly #recipes = new Map<RopeId, Recipe>();
  /** The tensions of the ropes that a feature bears. */
  readonly #takenOver = new Map<RopeId, number>();

  constructor(
    state: RopeState,
    simulation: Simulation,
    paths: TautPaths,
    physics: PhysicsWorld,
    bodies: Bodies,
  ) {
    this.#state = state;
    this.#simulation = simulation;
    this.#paths = paths;
    this.#physics = physics;
    this.#bodies = bodies;
    this.#solver = this.#newSolver();

    bodies.seam.substep({
      wanted: () => {
        this.#update();
        return this.#solver.substepsWanted(TICK_SECONDS);
      },
      before: (seconds) => this.#solver.solve(seconds),
    });
    state.rows.mirror((rope, row) => row || this.#unlink(rope));
    state.net.hook("resync", () => {
      this.#solver = this.#newSolver();
      this.#recipes.clear();
      this.#takenOver.clear();
    });
  }

  readonly links: LoadLinks = {
    set: (key, options) => {
      this.#state.net.requireHost("ropes.seam.links.set()");
      this.#solver.set(rule.text({ max: 200 })(key, "ropes.seam.links.set(key)"), options);
    },
    remove: (key) => this.#solver.remove(key),
    tension: (key) => this.#solver.has(key) ? this.#solver.tension(key) : 0,
    overreach: (key) => this.#solver.has(key) ? this.#solver.overreach(key) : 0,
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
    if (!this.bears(strand) && row.from.kind !== "body" && row.to.kind !== "body") return own;

    // The particles are strung between ends that the load has placed, so what they feel beyond the
    // rope's own weight is an echo of the load.
    const load = this.#takenOver.get(id) ?? (this.#solver.has(id) ? this.#solver.tension(id) : 0);
    return load + Math.min(own, preset.massPerMetre * length * vec.length(this.#physics.gravity));
  }

  #newSolver(): LoadSolver<RopeId | string> {
    return new LoadSolver(this.#physics, (body) => {
      const info = this.#bodies.get(body);
      return info && {
        mass: info.mass,
        mode: info.suspended ? "absent" : info.kinematic ? "kinematic" : "dynamic",
      };
    });
  }

  #update(): void {
    for (const strand of this.#simulation.busy) {
      const { id, row } = strand, { from, to } = row;
      const taken = isStill(from) && isStill(to) ? undefined : this.#askBearers(id);
      const isLinked = taken === undefined && holds(from) && holds(to) &&
        (from.kind === "body" || to.kind === "body");

      if (isLinked) this.#link(strand);
      else if (this.bears(strand)) this.#unlink(id);
      if (taken !== undefined) this.#takenOver.set(id, taken);
    }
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
