import { type Pose, vec, type Vec3 } from "../../common/mod.ts";
import type { Shape } from "../shape.ts";
import type { QueryFilter } from "../world.ts";
import { inset, thickness } from "./inset.ts";
import { Convex } from "./query/convex.ts";
import type { Scene } from "./query/scene.ts";
import { type Part, partsOf, placePart } from "./query/solid.ts";

/** How deep a stopped body is left in what it hit, in metres, so that Bullet finds the contact. */
const MAX_BITE = 0.01;

/**
 * Keeps a fast body from passing through things. A step that went too far is cut short, with the
 * velocity kept, so the next step makes an ordinary impact of it. Bullet's own guard sweeps only a
 * ball, which lets a plank's end through, and takes the bounce out of the impact.
 */
export class TunnelGuard {
  /** How far the body can go in one step and still be pushed back out the way it came, in metres. */
  readonly safeTravel: number;

  readonly #probes: { part: Part; convex: Convex }[] = [];

  constructor(shape: Shape) {
    const parts = partsOf(shape);
    this.safeTravel = Math.min(...parts.map((part) => thickness(part.shape))) / 4;

    for (const part of parts) {
      const size = thickness(part.shape);
      // The second, smaller probe still works when the first begins inside the wall.
      for (const depth of [Math.min(MAX_BITE, size / 10), size * 0.35]) {
        this.#probes.push({ part, convex: new Convex().setShape(inset(part.shape, depth)) });
      }
    }
  }

  /** Where a body that went from `from` to `to` should have stopped, or null if nowhere. */
  stop(scene: Scene, from: Vec3, to: Pose, filter: QueryFilter): Vec3 | null {
    const travel = vec.subtract(to.position, from);
    const start = { position: from, rotation: to.rotation };
    let fraction = 1;

    for (const { part, convex } of this.#probes) {
      const hit = scene.cast(placePart(convex, part, start), travel, filter, true);
      if (hit) fraction = Math.min(fraction, hit.fraction);
    }
    return fraction < 1 ? vec.addScaled(from, travel, fraction) : null;
  }
}
