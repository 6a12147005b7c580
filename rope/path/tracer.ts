// Works out one rope's path: as it is laid, as it moves on, and after a change to what holds it.

import { type BodyId, type Pose, vec, type Vec3 } from "../../common/mod.ts";
import type { Bodies, PhysicsWorld } from "../../physics/mod.ts";
import type { Anchors } from "../simulation/anchors.ts";
import type { Strand } from "../simulation/strand.ts";
import { ENDS, LONGEST_GLIDE, moversOf, placeOf, type RopeState } from "../state.ts";
import { type Bend, type Leg, MOST_BENDS } from "./bend.ts";
import { sharesAlong } from "./guides.ts";
import { Obstacles } from "./obstacles.ts";
import { Path } from "./path.ts";
import { clearRoute } from "./routing.ts";
import { moveLeg, slideLeg, tightenRoute, withoutLostEdges } from "./wrapping.ts";

/** A point of a rope as it lay, with the share of the rope that was there. */
export interface Landmark {
  readonly at: number;
  readonly point: Vec3;
  readonly isBend: boolean;
}

const GLIDE = /* @__PURE__ */ vec.of(LONGEST_GLIDE, LONGEST_GLIDE, LONGEST_GLIDE);

export class Tracer {
  /** For each strand: where the bodies near it were when it last moved on, and on what tick. */
  readonly #seen = new WeakMap<Strand, { tick: number; poses: Map<BodyId, Pose> }>();

  constructor(
    private readonly state: RopeState,
    private readonly anchors: Anchors,
    private readonly physics: PhysicsWorld,
    private readonly bodies: Bodies,
  ) {}

  /** Where a rope's ends and stops are, in order, if this peer knows of them all. */
  cornersOf(strand: Strand): Vec3[] | undefined {
    const { id, row } = strand, { anchors } = this;
    const [from, to] = ENDS.map((end) =>
      row[end].kind === "free" ? strand.pointAt(placeOf(end)) : anchors.simulated(id, end, row[end])
    );
    const corners = [from, ...row.stops.map((stop) => anchors.stop(stop)), to];
    return corners.every((corner) => corner !== undefined) ? corners : undefined;
  }

  /** The path of a rope that is laid along these routes, one for each leg. */
  along(strand: Strand, routes: readonly (readonly Vec3[])[]): Path {
    const obstacles = this.#obstaclesOf(strand);
    const legs = routes.map((route, index) =>
      isLooseLeg(strand, index)
        ? { from: route[0], to: route.at(-1)!, bends: [] }
        : tightenRoute(clearRoute(route, obstacles), obstacles, MOST_BENDS)
    );
    return new Path(strand.row, legs, obstacles);
  }

  /**
   * The path of a rope whose ends and stops are at the shares `holds` of it. Each leg goes by the bends
   * that it had, or without any by the particles.
   */
  refit(strand: Strand, holds: readonly number[], bends: readonly Landmark[]): Path | undefined {
    const corners = this.cornersOf(strand);
    return corners && this.along(
      strand,
      holds.slice(1).map((end, leg) => {
        const start = holds[leg], known = bends.filter(({ at }) => at >= start && at <= end);
        const between = known.length > 0
          ? known.map(({ point }) => point)
          : strand.pointsBetween(start, end);
        return [corners[leg], ...between, corners[leg + 1]];
      }),
    );
  }

  /** The way that all of its particles would run, whatever its ends are tied to. */
  fromParticles(strand: Strand): Vec3[] {
    const obstacles = this.#obstaclesOf(strand),
      [from, to] = [0, 1].map((at) => strand.pointAt(at));
    const between = strand.pointsBetween(0, 1);
    if (between.length === 0) return [from, to];

    const route = clearRoute([from, ...between, to], obstacles);
    const { bends } = tightenRoute(route, obstacles, MOST_BENDS);
    return [from, ...bends.map((bend) => obstacles.pointOf(bend)), to];
  }

  /** Each node of a path, with the share of the rope that is there. */
  landmarksOf(strand: Strand, { sections }: Path): Landmark[] {
    const length = this.state.lengthOf(strand.id);
    return sections.flatMap((section, index) => {
      const shares = sharesAlong(strand, section, length);
      return section.nodes
        .map(({ kind, point }, node) => ({ at: shares[node], point, isBend: kind === "bend" }))
        .slice(index === 0 ? 0 : 1);
    });
  }

  /** On the host: one tick on. `isLevelNew` has it look for edges that are gone. */
  moveOn(strand: Strand, path: Path, corners: readonly Vec3[], isLevelNew: boolean): Path {
    const obstacles = this.#obstaclesOf(strand, true);
    const legs = path.legs.map((leg, index) => {
      const from = corners[index], to = corners[index + 1];
      if (isLooseLeg(strand, index)) return { from, to, bends: [] };
      const checked = isLevelNew ? withoutLostEdges(leg, obstacles) : leg;
      return moveLeg(checked, from, to, obstacles, MOST_BENDS);
    });
    return new Path(strand.row, legs, obstacles);
  }

  /** A path with the bends that the host told of, each slid to where this peer has the rope. */
  told(strand: Strand, bends: readonly (readonly Bend[])[], corners: readonly Vec3[]): Path {
    const obstacles = this.#obstaclesOf(strand);
    const legs = corners.slice(1).map((to, index): Leg => {
      const from = corners[index];
      return slideLeg({ from, to, bends: bends.at(index) ?? [] }, from, to, obstacles);
    });
    return new Path(strand.row, legs, obstacles);
  }

  /** Bodies stand where they are, unless the rope `isMoving` on from where it last saw them. */
  #obstaclesOf(strand: Strand, isMoving = false): Obstacles {
    const { physics, bodies } = this, { tick } = this.state.net, { preset, row } = strand;
    const last = this.#seen.get(strand), poses = new Map<BodyId, Pose>();
    if (preset.collidesWithBodies && this.state.net.isHost) this.#seen.set(strand, { tick, poses });

    const movers = preset.collidesWithBodies ? moversOf(row) : [];
    return new Obstacles(physics, preset, {
      within: (min, max) =>
        physics.engine.collidersIn(vec.subtract(min, GLIDE), vec.add(max, GLIDE), {
          statics: false,
        })
          .map(({ body }) => body!),

      of(body) {
        const info = bodies.get(body), now = bodies.seam.present(body);
        if (!info || !now) return undefined;
        poses.set(body, now);
        if (!isMoving) return { info, before: now, now };

        // A rope that was at rest is woken by a body only after that has moved.
        const seen = last && last.tick >= tick - 1 ? last.poses.get(body) : undefined;
        const before = seen ?? bodies.seam.poseAt(body, tick - 2) ?? now;
        const hasJumped = vec.distance(before.position, now.position) > 2 * LONGEST_GLIDE;
        return hasJumped ? undefined : { info, before, now };
      },
    }, (body) => movers.includes(body));
  }
}

/** Whether a leg leads to a free end. Nothing can pull it tight, so it has no bends. */
function isLooseLeg({ row }: Strand, index: number): boolean {
  return index === 0 && row.from.kind === "free" ||
    index === row.stops.length && row.to.kind === "free";
}
