// Questions about where this peer's ropes are.

import type { PawnStep } from "../../bridge/mod.ts";
import {
  clamp,
  invalid,
  readOptions,
  type RopeId,
  rule,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import type { Ray, Targets } from "../../request/mod.ts";
import type { NearestRope, RopePlace } from "../places.ts";
import { periodOf } from "../replication/schedule.ts";
import type { BladeSweep, RopeSeam } from "../seam.ts";
import { pointOf } from "../replication/shape.ts";
import type { Simulation } from "./simulation.ts";
import type { NearestPoint } from "../solver/mod.ts";
import { ENDS, type RopeState } from "../state.ts";
import type { Strand } from "./strand.ts";

/** In m: reach is measured from the pawn's whole height, so a ray from its eyes goes this further. */
const STATURE = 2;
/** The most places that a blade is looked at in one sweep. */
const MOST_BLADE_STEPS = 256;

function filterRules() {
  return {
    within: rule.number({ min: 0, max: Infinity, unit: "m", default: Infinity }),
    only: rule.callback<(rope: RopeId) => boolean>(() => true),
  };
}

export class Queries {
  readonly #state: RopeState;
  readonly #simulation: Simulation;
  readonly #targets: Targets;

  constructor(state: RopeState, simulation: Simulation, targets: Targets) {
    this.#state = state;
    this.#simulation = simulation;
    this.#targets = targets;
  }

  nearestToPoint(given: Vec3, filter: unknown): NearestRope | undefined {
    const point = rule.vector({ unit: "m" })(given, "ropes.nearestToPoint(point)");
    const { within, only } = readOptions("ropes.nearestToPoint", filterRules(), filter);
    const { world } = this.#simulation;
    return this.#nearest(
      within,
      only,
      point,
      0,
      ({ handle }) => world.nearestToPoint(handle, point),
    );
  }

  nearestToRay(ray: Ray, filter: unknown): NearestRope | undefined {
    const origin = rule.vector({ unit: "m" })(ray?.origin, "ropes.nearestToRay(ray).origin");
    const direction = rule.vector()(ray.direction, "ropes.nearestToRay(ray).direction");
    if (vec.length(direction) < 1e-9) {
      throw invalid("ropes.nearestToRay(ray).direction", "a vector that is not zero", direction);
    }
    const rules = filterRules();
    const { within, only, reach } = readOptions(
      "ropes.nearestToRay",
      { ...rules, reach: rules.within },
      filter,
    );

    const { world } = this.#simulation;
    const find = ({ handle }: Strand) => world.nearestToRay(handle, origin, direction, reach);
    return this.#nearest(within, only, origin, reach, find);
  }

  candidates({ origin, direction }: Ray): NearestRope[] {
    const { strands, world } = this.#simulation, found: NearestRope[] = [];
    for (const strand of strands.values()) {
      const reach = strand.preset.reach + STATURE;
      if (strand.distanceToBounds([origin]) > reach) continue;
      found.push(placeOn(strand, world.nearestToRay(strand.handle, origin, direction, reach)));
    }
    return found;
  }

  reaches(
    step: PawnStep,
    rope: RopeId,
    at: number,
    reach?: number,
  ): ReturnType<RopeSeam["reaches"]> {
    const place = this.#state.trace(rope, at);
    const strand = place && this.#simulation.strands.get(place.rope);
    if (!strand) return "invalid-target";

    const { seam } = this.#targets, { row, preset } = strand;
    const tied = ENDS.flatMap((end) => row[end].kind === "body" ? [row[end].body] : []);
    const check = (point: Vec3) => seam.reaches(step, point, reach ?? preset.reach, tied);

    const refusal = check(strand.pointAt(place.at));
    if (!refusal || step.role !== "host") return refusal;
    return check(this.#pointThen(strand, place.at, seam.seenTick(step))) && refusal;
  }

  crossings({ from, to, margin = 0.05 }: BladeSweep): RopePlace[] {
    const point = rule.vector({ unit: "m" });
    for (const corner of [...from, ...to]) point(corner, "A corner of ropes.seam.crossings(sweep)");
    rule.number({ min: 0, max: 10, unit: "m" })(margin, "ropes.seam.crossings(sweep).margin");

    const { strands, world } = this.#simulation;
    const travel = Math.max(vec.distance(from[0], to[0]), vec.distance(from[1], to[1]));
    const extent = travel + vec.distance(from[0], from[1]) + margin;
    const found: { place: RopePlace; when: number }[] = [];

    for (const strand of strands.values()) {
      if (strand.distanceToBounds([from[0]]) > extent) continue;

      // No point of the blade moves further than the rope is from it, so it cannot skip the rope.
      const near = margin + strand.preset.radius;
      for (let when = 0;;) {
        const hilt = vec.lerp(from[0], to[0], when);
        const edge = vec.subtract(vec.lerp(from[1], to[1], when), hilt), length = vec.length(edge);
        const nearest = length > 1e-9
          ? world.nearestToRay(strand.handle, hilt, edge, length)
          : world.nearestToPoint(strand.handle, hilt);

        if (nearest.distance <= near) {
          const { rope, at, point } = placeOn(strand, nearest);
          found.push({ place: { rope, at, point }, when });
        }
        if (nearest.distance <= near || when === 1) break;
        when = Math.min(1, when + Math.max(nearest.distance / travel, 1 / MOST_BLADE_STEPS));
      }
    }
    return found.sort((a, b) => a.when - b.when).map(({ place }) => place);
  }

  /** On the host: where a place was on a recent tick, between the shapes that it has told. */
  #pointThen(strand: Strand, at: number, tick: number): Vec3 {
    const { shapes, net } = this.#state, before = shapes.sample(strand.id, tick);
    if (!before) return strand.pointAt(at);
    if (before.resting) return pointOf(before.value, at);

    const after = shapes.sample(strand.id, before.tick + periodOf(strand))!;
    const [next, nextTick] = after.tick > tick
      ? [pointOf(after.value, at), after.tick]
      : [strand.pointAt(at), net.tick];
    const share = (tick - before.tick) / Math.max(nextTick - before.tick, 1);
    return vec.lerp(pointOf(before.value, at), next, clamp(share, 0, 1));
  }

  /** `find` looks no further than `extent` from `origin`, which lets far ropes be skipped. */
  #nearest(
    within: number,
    only: (rope: RopeId) => boolean,
    origin: Vec3,
    extent: number,
    find: (strand: Strand) => NearestPoint,
  ): NearestRope | undefined {
    let best: NearestRope | undefined;
    for (const strand of this.#simulation.strands.values()) {
      const limit = best?.distance ?? within;
      if (strand.distanceToBounds([origin]) > limit + extent || !only(strand.id)) continue;

      const found = find(strand);
      if (found.distance <= limit) best = placeOn(strand, found);
    }
    return best;
  }
}

function placeOn({ id, length }: Strand, { at, point, distance }: NearestPoint): NearestRope {
  return { rope: id, at: clamp(at / length, 0, 1), point, distance };
}
