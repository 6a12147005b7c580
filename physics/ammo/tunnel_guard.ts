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

  readonly #probes: { part: Part; shell: Convex; core: Convex }[] = [];

  constructor(shape: Shape) {
    const parts = partsOf(shape);
    this.safeTravel = Math.min(...parts.map((part) => thickness(part.shape))) / 4;

    for (const part of parts) {
      const size = thickness(part.shape);
      const probe = (depth: number) => new Convex().setShape(inset(part.shape, depth));
      this.#probes.push({
        part,
        shell: probe(Math.min(MAX_BITE, size / 10)),
        core: probe(size * 0.35),
      });
    }
  }

  /** Where a body that went from `from` to `to` should have stopped, or null if nowhere. */
  stop(scene: Scene, from: Vec3, to: Pose, filter: QueryFilter): Vec3 | null {
    const travel = vec.subtract(to.position, from);
    const start = { position: from, rotation: to.rotation };
    let fraction = 1;

    // The shell may begin inside a surface that the body slides or tumbles on, and then lets that
    // surface be. The core never goes deeper into anything.
    for (const { part, shell, core } of this.#probes) {
      const outer = scene.cast(placePart(shell, part, start), travel, filter, true);
      const inner = scene.cast(placePart(core, part, start), travel, filter, false);
      fraction = Math.min(fraction, outer?.fraction ?? 1, inner?.fraction ?? 1);
    }
    return fraction < 1 ? vec.addScaled(from, travel, fraction) : null;
  }
}
