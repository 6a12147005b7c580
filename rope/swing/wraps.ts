// What the lines that pawns hold are wrapped round. A swinger's bends are part of its ride, which the
// host and the owner both step. The host also tells everyone of them, so that the rope is drawn so.

import { type BodyId, type PawnId, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { Table } from "../../net/mod.ts";
import { type Bodies, halfExtent, type PhysicsWorld } from "../../physics/mod.ts";
import { areSameEdges, type Bend, bendsField, isFixed, type Leg } from "../path/bend.ts";
import { outwardAt, standingOut } from "../path/guides.ts";
import { type BodyPoses, Obstacles } from "../path/obstacles.ts";
import { lengthOfRoute } from "../path/polyline.ts";
import { moveLeg, slideLeg, withoutLostEdges } from "../path/wrapping.ts";
import type { Grip } from "../seam.ts";
import type { RideContext } from "../riding/mod.ts";
import type { SwingPreset } from "./api.ts";

/** The most bends in a line, and the most of them that its rope's particles are held to. */
export const MOST_WRAPS = 32;
const MOST_GRIPS = 5;

/** A line that a pawn holds. */
export interface Line {
  /** The name of its rope's preset. */
  readonly preset: string;
  /** The body that it hangs from, and passes through. */
  readonly body: BodyId | null;
}

export interface WrapContext extends RideContext {
  readonly bodies: Bodies;
  readonly physics: PhysicsWorld;
  /** For every rope preset whose mode is `swing` or `grapple`. */
  readonly presets: ReadonlyMap<string, SwingPreset>;
}

export class Wraps {
  readonly #context: WrapContext;
  readonly #told: Table<PawnId, { readonly bends: readonly Bend[] }>;

  constructor(context: WrapContext) {
    this.#context = context;
    this.#told = context.net.table("wraps", { row: { bends: bendsField(MOST_WRAPS) } });
  }

  /** A line's obstacles, with bodies as they were on a tick, and as they came there from `since`. */
  obstaclesOf({ preset, body }: Line, tick: number, since = tick): Obstacles {
    const { physics, ropes, bodies } = this.#context;
    const poses = posesBetween(bodies, since, tick);
    return new Obstacles(physics, ropes.presets[preset], poses, (other) => other === body);
  }

  /** The bends of a line whose ends have moved on. */
  moveOn(line: Line, leg: Leg, anchor: Vec3, hand: Vec3, obstacles: Obstacles): readonly Bend[] {
    if (!this.#context.presets.get(line.preset)!.wraps) return leg.bends;
    return moveLeg(withoutLostEdges(leg, obstacles), anchor, hand, obstacles, MOST_WRAPS).bends;
  }

  /** On the host. */
  tell(pawn: PawnId, bends: readonly Bend[]): void {
    if (areSameEdges(bends, this.told(pawn))) return;
    if (bends.length > 0) this.#told.set(pawn, { bends });
    else this.#told.remove(pawn);
  }

  told(pawn: PawnId): readonly Bend[] {
    return this.#told.get(pawn)?.bends ?? [];
  }

  /** How a line runs on this peer: its metres, and the grips that hold its rope to its bends. */
  trace(line: Line, leg: Leg, tick: number): { metres: number; bends: Passing[] } {
    if (leg.bends.length === 0) return { metres: vec.distance(leg.from, leg.to), bends: [] };

    const obstacles = this.obstaclesOf(line, tick),
      { radius } = this.#context.ropes.presets[line.preset];
    const nodes = [
      { kind: "end" as const, point: leg.from },
      ...slideLeg(leg, leg.from, leg.to, obstacles).bends.map((bend) => ({
        kind: isFixed(bend) ? "pulley" as const : "bend" as const,
        point: obstacles.pointOf(bend),
        axis: quat.rotate(obstacles.get(bend.body)!.now.rotation, vec.subtract(bend.b, bend.a)),
      })),
      { kind: "end" as const, point: leg.to },
    ];
    const points = nodes.map(({ point }) => point);
    return {
      metres: lengthOfRoute(points),
      bends: standingOut(nodes, MOST_GRIPS).filter((index) => nodes[index].kind === "bend").map((
        index,
      ) => ({
        metres: lengthOfRoute(points.slice(0, index + 1)),
        position: vec.addScaled(points[index], outwardAt(nodes, index), 1.25 * radius),
      })),
    };
  }
}

/** A place that a line passes, so many metres from its anchor. */
interface Passing extends Pick<Grip, "position"> {
  readonly metres: number;
}

/** From the anchor to the last bend. */
export function routeOf(anchor: Vec3, bends: readonly Bend[], obstacles: Obstacles): Vec3[] {
  return [
    anchor,
    ...bends.flatMap((bend) => obstacles.get(bend.body) ? obstacles.pointOf(bend) : []),
  ];
}

/** Shared poses alone, so that the host and the owner wrap the same bodies. */
function posesBetween(bodies: Bodies, since: number, tick: number): BodyPoses {
  function of(body: BodyId) {
    const info = bodies.get(body), now = bodies.seam.poseAt(body, tick);
    return info && now && { info, now, before: bodies.seam.poseAt(body, since) ?? now };
  }

  return {
    of,
    within(min, max) {
      const middle = vec.lerp(min, max, 0.5), reach = vec.distance(min, max) / 2;
      return [...bodies.ids()].filter((body) => {
        const found = of(body);
        if (!found) return false;
        const { info, before, now } = found, travel = vec.distance(before.position, now.position);
        return vec.distance(now.position, middle) <
          reach + travel + vec.length(halfExtent(info.shape));
      });
    },
  };
}
