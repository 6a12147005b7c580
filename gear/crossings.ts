// Where a moving blade meets ropes.

import { type RopeId, vec, type Vec3 } from "../common/mod.ts";
import type { NearestRope, RopeFilter, Ropes } from "../rope/mod.ts";

/** In m: how near to a rope's surface counts as crossing it. */
const MARGIN = 0.05;
/** The most places that a blade is looked at in one move. */
const MOST_STEPS = 256;

/** A blade's hilt and its tip. */
export type Edge = readonly [Vec3, Vec3];

/** Where a blade that moves `from` one place `to` another crosses each rope, in the order met. */
export function crossings(ropes: Ropes, from: Edge, to: Edge): NearestRope[] {
  const travel = Math.max(vec.distance(from[0], to[0]), vec.distance(from[1], to[1]));
  const found: { place: NearestRope; when: number }[] = [];

  for (const rope of ropesNear(ropes, from, travel + MARGIN)) {
    // On a client, a piece that came and went within a tick is simulated until the next step.
    const info = ropes.get(rope);
    if (!info) continue;
    const near = MARGIN + info.radius, only = (other: RopeId) => other === rope;

    // No point of the blade moves further than the rope is from it, so it cannot skip the rope.
    for (let when = 0;;) {
      const edge: Edge = [vec.lerp(from[0], to[0], when), vec.lerp(from[1], to[1], when)];
      const place = nearestTo(ropes, edge, { only })!;

      if (place.distance <= near) found.push({ place, when });
      if (place.distance <= near || when === 1) break;
      when = Math.min(1, when + Math.max(place.distance / travel, 1 / MOST_STEPS));
    }
  }
  return found.sort((a, b) => a.when - b.when).map(({ place }) => place);
}

/** Every rope whose surface may be within `metres` of a blade. */
function ropesNear(ropes: Ropes, edge: Edge, metres: number): Set<RopeId> {
  const thickest = Math.max(...Object.values(ropes.presets).map(({ radius }) => radius));
  const near = new Set<RopeId>();
  const filter = { within: metres + thickest, only: (rope: RopeId) => !near.has(rope) };

  for (let next; (next = nearestTo(ropes, edge, filter));) near.add(next.rope);
  return near;
}

function nearestTo(ropes: Ropes, [hilt, tip]: Edge, filter: RopeFilter): NearestRope | undefined {
  const direction = vec.subtract(tip, hilt), reach = vec.length(direction);
  return reach > 1e-9
    ? ropes.nearestToRay({ origin: hilt, direction }, { ...filter, reach })
    : ropes.nearestToPoint(hilt, filter);
}
