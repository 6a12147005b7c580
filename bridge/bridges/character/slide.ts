import { vec, type Vec3 } from "../../../common/mod.ts";
import type { Hit } from "../../../physics/mod.ts";
import { type Capsule, safeFraction } from "./capsule.ts";
import { clip } from "./planes.ts";

/** A move meets at most this many surfaces, and drops what is left of it. */
export const MAX_SWEEPS = 5;

/** A move shorter than this, in metres, is not worth a sweep. */
export const MIN_TRAVEL = 1e-6;

export interface Slide {
  position: Vec3;
  /** What it slid along. */
  hits: Hit[];
  /** What ended it early, and the share of the move that was left then. */
  stop: { hit: Hit; unused: number } | null;
}

/** Moves the capsule by `travel`, sliding along what it meets, until `stopsAt` accepts a hit. */
export function slide(
  capsule: Pick<Capsule, "sweep">,
  from: Vec3,
  travel: Vec3,
  stopsAt?: (hit: Hit) => boolean,
): Slide {
  const hits: Hit[] = [];
  let position = from, unused = 1, remaining = travel;

  while (hits.length < MAX_SWEEPS && vec.length(remaining) > MIN_TRAVEL) {
    const hit = capsule.sweep(position, remaining);
    const fraction = hit ? safeFraction(hit, remaining) : 1;
    position = vec.addScaled(position, remaining, fraction);
    unused *= 1 - fraction;
    if (!hit) break;
    if (stopsAt?.(hit)) return { position, hits, stop: { hit, unused } };

    hits.push(hit);
    remaining = clip(vec.scale(travel, unused), normalsOf(hits));
  }
  return { position, hits, stop: null };
}

export function normalsOf(hits: readonly Hit[]): Vec3[] {
  return hits.map((hit) => hit.normal);
}
