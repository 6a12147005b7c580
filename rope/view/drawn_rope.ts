import { vec, type Vec3 } from "../../common/mod.ts";
import type { Batch, Slot } from "./batch.ts";
import type { Centreline, Detail } from "./centreline.ts";
import type { RopeStyle, ViewSettings } from "./settings.ts";
import type { Material } from "./three.ts";
import { Tube } from "./tube.ts";

const HIGH: Detail = { sides: 8, stride: 1, splits: 2 };
const MEDIUM: Detail = { sides: 5, stride: 1, splits: 1 };
const LOW: Detail = { sides: 3, stride: 2, splits: 1 };

/**
 * Detail returns only this much nearer than it was lost, so that it does not flicker at the edge.
 */
const RETURN_SHARE = 0.9;

/** What the view remembers of one rope. */
export class DrawnRope {
  style: RopeStyle = {};
  hidden = false;
  /** `null` until its style has been worked out. */
  material: Material | null = null;
  thickness = 1;
  /** The length of one repeat of its texture, in diameters. */
  lay = 1;
  readonly tube = new Tube();

  /** The last frame in which the source listed it. */
  frame = 0;
  /** The source's revision when it was last read, or `null` if it must be read again. */
  revision: number | null = null;
  /** `null` when too far away to draw. */
  detail: Detail | null = HIGH;

  readonly #min = vec.of();
  readonly #max = vec.of();
  #slot: Slot | null = null;

  /** Takes the bounds of its points. They are not numbers if a point is not finite. */
  bound(points: Float64Array, count: number): void {
    let minX = Infinity, minY = Infinity, minZ = Infinity;
    let maxX = -Infinity, maxY = -Infinity, maxZ = -Infinity, sum = 0;
    for (let at = 0; at < count * 3; at += 3) {
      const x = points[at], y = points[at + 1], z = points[at + 2];
      minX = Math.min(minX, x);
      minY = Math.min(minY, y);
      minZ = Math.min(minZ, z);
      maxX = Math.max(maxX, x);
      maxY = Math.max(maxY, y);
      maxZ = Math.max(maxZ, z);
      sum += x + y + z;
    }

    const min = this.#min, max = this.#max;
    min.x = Number.isFinite(sum) ? minX : NaN;
    min.y = minY;
    min.z = minZ;
    max.x = maxX;
    max.y = maxY;
    max.z = maxZ;
  }

  detailFrom(eye: Vec3, distances: ViewSettings["distances"]): Detail | null {
    const min = this.#min, max = this.#max, now = this.detail;
    const x = Math.max(min.x - eye.x, 0, eye.x - max.x);
    const y = Math.max(min.y - eye.y, 0, eye.y - max.y);
    const z = Math.max(min.z - eye.z, 0, eye.z - max.z);
    const distance = Math.sqrt(x * x + y * y + z * z);

    if (!(distance <= distances.hidden * (now ? 1 : RETURN_SHARE))) return null;
    if (distance > distances.low * (now && now !== LOW ? 1 : RETURN_SHARE)) return LOW;
    return distance > distances.medium * (now === HIGH ? 1 : RETURN_SHARE) ? MEDIUM : HIGH;
  }

  draw(batch: Batch, line: Centreline): void {
    const vertices = line.count * (this.tube.sides + 1);
    if (this.#slot?.batch !== batch || !this.#slot.suits(vertices)) this.erase();
    if (vertices === 0) return;

    this.#slot ??= batch.claim(vertices);
    batch.draw(this.#slot, this.tube, line);
  }

  erase(): void {
    this.#slot?.batch.release(this.#slot);
    this.#slot = null;
  }
}
