// Gets the character out of whatever has come to overlap it.

import { vec, type Vec3 } from "../../../common/mod.ts";
import type { Overlap } from "../../../physics/mod.ts";
import { type Capsule, SKIN } from "./capsule.ts";
import type { CharacterSettings } from "./settings.ts";
import { slide } from "./slide.ts";

/** Rounding a position makes overlaps up to this deep, in metres. They do no harm. */
const HARMLESS_DEPTH = 0.0005;
/** Squeezed deeper than this, in metres, the character looks for another way out. */
const SQUEEZED_DEPTH = 0.03;
const MAX_PUSHES = 4;

/** In radii. */
const SEARCH_DISTANCES = [0.25, 0.5, 1, 1.5, 2, 3, 4, 6];
const DIAGONAL = Math.SQRT1_2;
const SEARCH_DIRECTIONS: readonly Vec3[] = [
  { x: 1, y: 0, z: 0 },
  { x: -1, y: 0, z: 0 },
  { x: 0, y: 0, z: 1 },
  { x: 0, y: 0, z: -1 },
  { x: DIAGONAL, y: 0, z: DIAGONAL },
  { x: -DIAGONAL, y: 0, z: DIAGONAL },
  { x: DIAGONAL, y: 0, z: -DIAGONAL },
  { x: -DIAGONAL, y: 0, z: -DIAGONAL },
  { x: 0, y: 1, z: 0 },
];

/** In metres: how far from its feet a character that is not moving may look, for room or ground. */
export function reachOf({ height, radius, stepHeight }: CharacterSettings): number {
  return height + 2 * stepHeight + (SEARCH_DISTANCES.at(-1)! + 2) * radius;
}

/** The nearest clear place for the feet, or the best that it can do when there is none. */
export function escape(capsule: Capsule, feet: Vec3): Vec3 {
  let position = feet;
  let overlap = deepest(capsule, position);

  // It slides out, so that being pushed by one thing never takes it through another.
  for (let pushes = 0; overlap && pushes < MAX_PUSHES; pushes++) {
    const { normal, depth } = overlap;
    const push = capsule.canStandOn(normal)
      ? vec.of(0, depth / normal.y + SKIN, 0)
      : vec.scale(normal, depth + SKIN / 2);
    position = slide(capsule, position, push).position;
    overlap = deepest(capsule, position);
  }

  if (!overlap || overlap.depth < SQUEEZED_DEPTH) return position;
  return clearPlaceNear(capsule, position) ?? position;
}

/** Whether the capsule has room at `feet`. */
export function fits(capsule: Capsule, feet: Vec3): boolean {
  return deepest(capsule, feet) === null;
}

function deepest(capsule: Capsule, feet: Vec3): Overlap | null {
  let found: Overlap | null = null;
  for (const overlap of capsule.overlaps(feet)) {
    if (overlap.depth > (found?.depth ?? HARMLESS_DEPTH)) found = overlap;
  }
  return found;
}

/** For when the shortest way out is barred, as under a crate that has come down on its head. */
function clearPlaceNear(capsule: Capsule, feet: Vec3): Vec3 | null {
  const { radius, stepHeight } = capsule.settings;

  for (const distance of SEARCH_DISTANCES) {
    // The second height allows for ground that rises on the way out.
    for (const lift of [0, stepHeight]) {
      for (const direction of SEARCH_DIRECTIONS) {
        const place = vec.addScaled(
          vec.addScaled(feet, vec.UP, lift),
          direction,
          distance * radius,
        );
        if (!fits(capsule, place)) continue;
        // A ray ignores what it starts in, so this refuses only a place beyond some other wall.
        if (!capsule.world.raycast(capsule.centre(feet), capsule.centre(place))) return place;
      }
    }
  }
  return null;
}
