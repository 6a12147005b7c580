import { vec } from "../../common/mod.ts";
import type { Batch, Slot } from "./batch.ts";
import type { Centreline, Detail } from "./centreline.ts";
import type { Chain } from "./chain.ts";
import type { LinkBatch } from "./link_batch.ts";
import type { LinkStyle, RopeStyle, ViewSettings } from "./settings.ts";
import type { Material } from "./three.ts";
import { Tube } from "./tube.ts";

export const HIGH: Detail = { sides: 8, stride: 1, splits: 2 };
const MEDIUM: Detail = { sides: 5, stride: 1, splits: 1 };
export const LOW: Detail = { sides: 3, stride: 2, splits: 1 };

/**
 * Detail returns only this much nearer than it was lost, so that it does not flicker at the edge.
 */
const RETURN_SHARE = 0.9;

/** The curve strays from a span by less than this share of the longest, even at a stride of 2. */
const BULGE = 0.5;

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
  links: LinkStyle | null = null;
  /** Kept while it is drawn some other way or not at all, so that its links come back in place. */
  chain: Chain | null = null;
  /** In m: how far from its curve it is drawn. */
  radius = 0;

  /** The last frame in which the source listed it. */
  frame = 0;
  /** The source's revision when it was last read, or `null` if it must be read again. */
  revision: number | null = null;
  /** `null` when too far away to draw. */
  detail: Detail | null = HIGH;
  /** Whether it has changed since it was last built, out of view. */
  isStale = false;
  /** What the source was last told. */
  isInView = true;

  readonly min = vec.of();
  readonly max = vec.of();
  #bulge = 0;
  #slot: Slot | null = null;
  #linkBatch: LinkBatch | null = null;

  /** In m: how far outside its bounds it may be drawn. */
  get girth(): number {
    return this.radius + this.#bulge;
  }

  /** Takes the bounds of its points. They are not numbers if a point is not finite. */
  bound(points: Float64Array, count: number): void {
    let minX = Infinity, minY = Infinity, minZ = Infinity;
    let maxX = -Infinity, maxY = -Infinity, maxZ = -Infinity, sum = 0, longest = 0;
    for (let at = 0; at < count * 3; at += 3) {
      const x = points[at], y = points[at + 1], z = points[at + 2];
      minX = Math.min(minX, x);
      minY = Math.min(minY, y);
      minZ = Math.min(minZ, z);
      maxX = Math.max(maxX, x);
      maxY = Math.max(maxY, y);
      maxZ = Math.max(maxZ, z);
      sum += x + y + z;
      if (at === 0) continue;
      const span = (x - points[at - 3]) ** 2 + (y - points[at - 2]) ** 2 +
        (z - points[at - 1]) ** 2;
      longest = Math.max(longest, span);
    }

    const { min, max } = this;
    min.x = Number.isFinite(sum) ? minX : NaN;
    min.y = minY;
    min.z = minZ;
    max.x = maxX;
    max.y = maxY;
    max.z = maxZ;
    this.#bulge = Math.sqrt(longest) * BULGE;
  }

  detailAt(distance: number, distances: ViewSettings["distances"]): Detail | null {
    const now = this.detail;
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

  /** Has a batch draw its chain, which must then be laid. */
  enterLinks(batch: LinkBatch, chain: Chain): void {
    if (this.#slot || this.#linkBatch && this.#linkBatch !== batch) this.erase();
    this.#linkBatch = batch;
    batch.draw(this.chain = chain);
  }

  erase(): void {
    this.#slot?.batch.release(this.#slot);
    this.#slot = null;
    if (!this.chain) return;

    this.#linkBatch?.release(this.chain);
    this.#linkBatch = null;
    this.chain.forgetTwist();
  }
}
