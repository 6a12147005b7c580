// The way that a rope would run if it were pulled tight. The solver's contacts alone do not say: a
// slack rope touches the floor, and is not wrapped round it.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";
import type { PhysicsWorld } from "../../physics/mod.ts";
import type { TautPath } from "../seam.ts";
import type { RopeWorld } from "../solver/mod.ts";
import type { Strand } from "../simulation/strand.ts";

/** In m: how much of each end of a rope is not looked along, since anchors lie on surfaces. */
const MARGIN = 0.03;
/** In m: a contact that shifts by less keeps its place, so that a hanging body can sleep. */
const JITTER = 0.01;
/** In m: how far, beyond a segment, the solver's contact may lie from a corner and still be it. */
const CORNER_WIDTH = 0.6;
/** In m: how far back along a swept line its chords start. */
const CHORDS = [0.15, 0.6];

export type Wrap = Pick<TautPath, "vias" | "wrapped">;

const STRAIGHT: Wrap = { vias: null, wrapped: 0 };

export class TautPaths {
  readonly #world: RopeWorld;
  readonly #physics: PhysicsWorld;
  readonly #known = new WeakMap<Strand, { wrap: Wrap; revision: number }>();

  constructor(world: RopeWorld, physics: PhysicsWorld) {
    this.#world = world;
    this.#physics = physics;
  }

  of(strand: Strand): TautPath {
    const from = strand.pointAt(0), to = strand.pointAt(1), { vias, wrapped } = this.wrapOf(strand);
    const length = vias
      ? vec.distance(from, vias[0]) + wrapped + vec.distance(vias[1], to)
      : vec.distance(from, to);
    return { from, to, vias, wrapped, length };
  }

  wrapOf(strand: Strand): Wrap {
    const known = this.#known.get(strand), { revision } = strand;
    if (known?.revision === revision) return known.wrap;

    const found = this.#find(
      strand,
      known && revision - known.revision <= 2 ? known.wrap : undefined,
    );
    const wrap = known && isAlike(known.wrap, found) ? known.wrap : found;
    this.#known.set(strand, { wrap, revision });
    return wrap;
  }

  /** `before` is the last tick's answer, if there was one. */
  #find(strand: Strand, before: Wrap | undefined): Wrap {
    const world = this.#world, { handle, segments, length } = strand;
    const first = world.firstContact(handle, "from"), last = world.firstContact(handle, "to");
    // A rope cannot wrap without touching. But one that hops off its beam still goes round it.
    if (!first && before === STRAIGHT) return STRAIGHT;

    const corners = this.#corners(strand);
    if (corners.length === 0) return STRAIGHT;

    // The solver's contacts are exact where they are these corners, as they are under a load.
    const width = length / segments + CORNER_WIDTH;
    const isAt = (metres: number, corner: number) => Math.abs(metres - corner * length) < width;
    if (first && last && isAt(first.at, corners[0]) && isAt(last.at, corners[corners.length - 1])) {
      const spans = vec.distance(strand.pointAt(0), first.point) +
        vec.distance(last.point, strand.pointAt(1));
      const wrapped = Math.max(0, world.tautLength(handle) - spans);
      return { vias: [first.point, last.point], wrapped };
    }

    const points = corners.map((at) => strand.pointAt(at));
    // Particles place a corner only to a segment, which would jerk a load. The last contacts are nearer.
    const isNear = (via: Vec3, index: number) => vec.distance(via, points.at(-index)!) < width;
    if (!first && before?.vias?.every(isNear)) return before;

    const wrapped = points.slice(1).reduce(
      (sum, point, index) => sum + vec.distance(points[index], point),
      0,
    );
    return { vias: [points[0], points[points.length - 1]], wrapped };
  }

  /** The places at which a line along the rope must turn to stay clear of the level. */
  #corners(strand: Strand): number[] {
    const { segments, preset } = strand, corners: number[] = [];
    const filter = { bodies: false, mask: preset.collisionMask };
    const isClear = (from: Vec3, to: Vec3) => !this.#physics.raycast(from, to, filter);
    const margin = Math.min(MARGIN / strand.length, 0.25);
    const pointAt = (index: number) => strand.pointAt(clamp(index / segments, margin, 1 - margin));

    // One stride of the line's far end can pass right over a beam. Chords of what it swept find that.
    const isSweptClear = (start: Vec3, from: Vec3, to: Vec3) =>
      isClear(start, to) &&
      CHORDS.every((back) =>
        isClear(vec.add(from, vec.limit(vec.subtract(start, from), back)), to)
      );

    // The line is swept along the rope, since a rope may go right round a pole and see its end.
    const stride = Math.ceil(segments / 32);
    let start = pointAt(0), reached = 0;
    while (reached < segments) {
      const next = Math.min(reached + stride, segments);
      const from = pointAt(reached), to = pointAt(next);
      if (reached > 0 && !isSweptClear(start, from, to)) {
        corners.push(reached / segments);
        start = from;
      }
      reached = next;
    }
    return corners;
  }
}

function isAlike(a: Wrap, b: Wrap): boolean {
  if (!a.vias || !b.vias) return a.vias === b.vias;
  return Math.abs(a.wrapped - b.wrapped) < JITTER && vec.distance(a.vias[0], b.vias[0]) < JITTER &&
    vec.distance(a.vias[1], b.vias[1]) < JITTER;
}
