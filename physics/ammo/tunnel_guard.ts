import { type Pose, pose, vec, type Vec3 } from "../../common/mod.ts";
import type { Shape } from "../shapes/shape.ts";
import type { Hit, QueryFilter } from "../world.ts";
import { inset, thickness } from "./inset.ts";
import { Convex } from "../collision/convex.ts";
import type { Scene } from "../collision/scene.ts";
import { type Part, partsOf, placePart } from "../collision/solid.ts";

/** How deep a stopped body is left in what it hit, in metres, so that Bullet finds the contact. */
const MAX_BITE = 0.01;

/** A body thinner than this, in metres, can work its way through a mesh at any speed. */
const THIN = 0.12;

/** The radius of the ball at a piece's heart, as a share of its thickness. */
const HEART = 0.2;

/**
 * Keeps a body from passing through things. A step that went too far is cut short, with the
 * velocity kept, so the next step makes an ordinary impact of it. Bullet's own guard sweeps only a
 * ball, which lets a plank's end through, and takes the bounce out of the impact.
 */
export class TunnelGuard {
  /** How far the body can go in one step and still be pushed back out the way it came, in metres. */
  readonly safeTravel: number;
  /** Whether it needs guarding when it is slow, too. */
  readonly isThin: boolean;

  readonly #probes: { part: Part; shell: Convex; heart: Convex; heartPart: Part }[];

  constructor(shape: Shape) {
    const parts = partsOf(shape);
    const least = Math.min(...parts.map((part) => thickness(part.shape)));
    this.safeTravel = least / 4;
    this.isThin = least < THIN;

    this.#probes = parts.map((part) => {
      const size = thickness(part.shape);
      return {
        part,
        shell: new Convex().setShape(inset(part.shape, Math.min(MAX_BITE, size / 10))),
        heart: new Convex().setShape({ kind: "sphere", radius: HEART * size }),
        heartPart: part.shape.kind === "hull"
          ? { ...part, position: pose.toWorld(part, mean(part.shape.points)) }
          : part,
      };
    });
  }

  /** What should have stopped a body that went from `from` to `to`. */
  obstacle(scene: Scene, from: Vec3, to: Pose, filter: QueryFilter): Hit | null {
    const travel = vec.subtract(to.position, from);
    const start = { position: from, rotation: to.rotation };
    const isFast = vec.length(travel) > this.safeTravel;
    let first: Hit | null = null;

    // The shell may begin inside a surface that the body slides or tumbles on, and then lets that
    // surface be. The heart, which no turn can swing into anything, never goes deeper.
    for (const { part, shell, heart, heartPart } of this.#probes) {
      const hits = [
        isFast ? scene.cast(placePart(shell, part, start), travel, filter, true) : null,
        scene.cast(placePart(heart, heartPart, start), travel, filter, false),
      ];
      for (const hit of hits) if (hit && hit.fraction < (first?.fraction ?? 1)) first = hit;
    }
    return first;
  }
}

function mean(points: readonly Vec3[]): Vec3 {
  return vec.scale(points.reduce(vec.add), 1 / points.length);
}
