// Finds what the character stands on.

import { vec, type Vec3 } from "../../../common/mod.ts";
import type { Hit } from "../../../physics/mod.ts";
import { type Capsule, SKIN } from "./capsule.ts";
import { clip, level, upright } from "./planes.ts";
import { normalsOf, slide } from "./slide.ts";

/** A contact whose normal has less `y` than this is a wall beside the capsule, and bears nothing. */
const MIN_BEARING = 0.02;
/** From the air, an edge is caught only this far under the capsule: a rise of half the radius. */
const MIN_LANDING_BEARING = 0.5;

/** How far behind a steep contact to look for a top, in radii: an edge, a pipe, a bevelled kerb. */
const TOP_SEARCH = [0.02, 0.25, 0.6];
/** How far above and below a contact its own top may lie, in metres. */
const TOP_ALLOWANCE = 0.03;

/** How far to slide down a steep surface in search of a second support, in metres. */
const SETTLE_DISTANCE = 0.02;

export interface Ground {
  /** Where the feet rest. */
  position: Vec3;
  hit: Hit;
  /** The height of the surface that bears it. On an edge, that is above the feet. */
  top: number;
}

export interface GroundSearch {
  /** How far down to look, in metres. */
  reach: number;
  /** The way it is going. */
  heading: Vec3;
  /** The highest top that it may be on its way up to, or null when it comes from the air. */
  highestTop: number | null;
}

export function findGround(capsule: Capsule, feet: Vec3, search: GroundSearch): Ground | null {
  const reach = search.reach + SKIN;
  const hit = capsule.sweep(feet, vec.of(0, -reach, 0));
  if (!hit) return null;

  const drop = hit.fraction * reach - SKIN;
  const position = vec.of(feet.x, feet.y - drop, feet.z);
  if (capsule.canStandOn(hit.normal)) return { position, hit, top: hit.point.y };

  const top = topOfEdge(capsule, position, hit, search);
  if (top !== null) return { position, hit, top };

  // A wall that leans by a hair hides the floor from a sweep, however far down that is.
  const further = hit.normal.y < 0.1
    ? Math.max(search.reach - drop, SETTLE_DISTANCE)
    : SETTLE_DISTANCE;
  return secondSupport(capsule, drop > 0 ? position : feet, further);
}

/**
 * A round foot meets the edge of level ground at a steep angle. This gives the height of that
 * ground, or null if the contact is a true slope, or a brink that the character is walking off.
 */
function topOfEdge(capsule: Capsule, feet: Vec3, hit: Hit, search: GroundSearch): number | null {
  const { point, normal } = hit;
  const { radius, stepHeight } = capsule.settings;
  const { heading, highestTop } = search;
  if (normal.y < (highestTop === null ? MIN_LANDING_BEARING : MIN_BEARING)) return null;

  const outward = upright(normal);
  if (vec.dot(heading, outward) > 0.1 * vec.length(heading)) {
    if (highestTop === null) return null;
    const nextStep = rayDown(capsule, feet, feet.y + radius, point.y - 2 * stepHeight);
    if (!nextStep || !capsule.canStandOn(nextStep.normal)) return null;
  }

  const from = Math.max(point.y + TOP_ALLOWANCE, highestTop ?? -Infinity);
  for (const inward of TOP_SEARCH) {
    const top = rayDown(
      capsule,
      vec.addScaled(point, outward, -inward * radius),
      from,
      point.y - TOP_ALLOWANCE,
    );
    if (top && capsule.canStandOn(top.normal)) return Math.max(top.point.y, point.y);
  }
  return null;
}

/** The floor at the foot of a steep surface, or a crease between such surfaces that is gentle. */
function secondSupport(capsule: Capsule, feet: Vec3, distance: number): Ground | null {
  const { position, hits, stop } = slide(
    capsule,
    feet,
    vec.of(0, -distance, 0),
    (hit) => capsule.canStandOn(hit.normal),
  );
  if (vec.length(level(vec.subtract(position, feet))) > SETTLE_DISTANCE) return null;
  if (stop) return { position, hit: stop.hit, top: stop.hit.point.y };
  if (hits.length < 2) return null;

  // The length of the way down that is left open is the sine of its slope.
  const open = clip(vec.of(0, -1, 0), normalsOf(hits));
  if (vec.dot(open, open) > 1 - capsule.minGroundNormal * capsule.minGroundNormal) return null;

  const hit = hits.reduce((best, next) => next.normal.y > best.normal.y ? next : best);
  return { position, hit, top: hit.point.y };
}

function rayDown(capsule: Capsule, at: Vec3, from: number, to: number): Hit | null {
  return capsule.world.raycast(vec.of(at.x, from, at.z), vec.of(at.x, to, at.z));
}
