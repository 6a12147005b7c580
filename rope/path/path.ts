// The way that a rope would run if it were pulled tight: its ends and stops, and the bends between.

import { type BodyId, quat, vec, type Vec3 } from "../../common/mod.ts";
import { knotOf, type RopeRow } from "../state.ts";
import { type Leg, localPoint } from "./bend.ts";
import type { Obstacles } from "./obstacles.ts";
import { lengthOfRoute } from "./polyline.ts";

/** In m. Two places that hold a rope are never nearer, so that the rope between has a direction. */
export const SHORTEST_SECTION = 0.01;

export interface PathNode {
  readonly kind: "end" | "bend" | "pulley" | "pin" | "knot";
  /** In the world. */
  readonly point: Vec3;
  /** The body or the knot that it moves with, and where it is on that. */
  readonly body: BodyId | null;
  readonly local: Vec3;
  /** The share of the rope that is held here, unless rope can run past. */
  readonly at?: number;
  /** For a bend: its edge's direction in the world, and what the edge is part of. */
  readonly axis?: Vec3;
  readonly friction?: number;
  readonly isBorne?: boolean;
}

/** From one node that holds the rope to the next. It has a length, and a tension, of its own. */
export interface Section {
  readonly nodes: readonly PathNode[];
  /** As shares of the rope. */
  readonly start: number;
  readonly end: number;
  /** In m: all of its spans. */
  readonly distance: number;
  /** Whether one of its ends is tied to nothing. */
  readonly isLoose: boolean;
}

/** A particle's place at a node. */
export interface Guide {
  /** As a share of the rope. */
  readonly at: number;
  readonly position: Vec3;
  /** The body or the knot that it is drawn with. */
  readonly body: BodyId | null;
  /** How far `position` is still short of the node. Snatched there, the rope would crack like a whip. */
  readonly lag: Vec3;
}

export class Path {
  readonly nodes: readonly PathNode[];
  readonly sections: readonly Section[];

  /** There is a leg from each end or stop to the next. */
  constructor(readonly row: RopeRow, readonly legs: readonly Leg[], obstacles: Obstacles) {
    const nodes = [endNode(row, "from", legs[0].from)];
    legs.forEach(({ bends, to: point }, index) => {
      for (const bend of bends) {
        const { now, friction, isBorne } = obstacles.get(bend.body)!;
        const axis = quat.rotate(now.rotation, vec.normalize(vec.subtract(bend.b, bend.a)));
        const place = { point: obstacles.pointOf(bend), body: bend.body, local: localPoint(bend) };
        nodes.push({ kind: "bend", ...place, axis, friction, isBorne });
      }

      const stop = row.stops.at(index);
      if (!stop) nodes.push(endNode(row, "to", point));
      else if (stop.kind === "knot") {
        nodes.push({ ...stop, point, body: stop.knot, local: vec.ZERO });
      } else nodes.push({ ...stop, point, local: stop.point });
    });
    this.nodes = nodes;

    const holds = nodes.flatMap(({ at }, index) => at === undefined ? [] : [index]);
    this.sections = holds.slice(1).map((last, index) => {
      const own = nodes.slice(holds[index], last + 1);
      return {
        nodes: own,
        start: own[0].at!,
        end: nodes[last].at!,
        distance: lengthOfRoute(own.map(({ point }) => point)),
        isLoose: index === 0 && row.from.kind === "free" ||
          last === nodes.length - 1 && row.to.kind === "free",
      };
    });
  }

  get hasBends(): boolean {
    return this.nodes.length > this.legs.length + 1;
  }
}

/** The metres of a rope of this length that are in a section. */
export function ropeIn({ start, end }: Section, length: number): number {
  return Math.max((end - start) * length, SHORTEST_SECTION);
}

function endNode(row: RopeRow, end: "from" | "to", point: Vec3): PathNode {
  const anchor = row[end], at = end === "from" ? 0 : 1;
  return anchor.kind === "body"
    ? { kind: "end", point, at, body: anchor.body, local: anchor.point }
    : { kind: "end", point, at, body: knotOf(anchor) ?? null, local: vec.ZERO };
}
