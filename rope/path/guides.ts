// Holds a rope's particles to its path, so that they cannot cross what it goes round. Taut, the path
// leads, and shares the rope out among its spans. Slack, the particles lead, and a bend holds them
// only where they already lie on it.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";
import type { Strand } from "../simulation/strand.ts";
import { type Guide, type Path, type PathNode, ropeIn, type Section } from "./path.ts";
import { distanceToSpan } from "./polyline.ts";

/** As a share of its length: a section with less slack counts as taut. */
export const LITTLE_SLACK = 0.005;

/** As a share of its length: the slack that each span of a slack section has at least. */
const LEAST_EASE = 0.01;

/** In m: a bend that stands out less from its neighbours is not worth a particle. */
const SLIGHT = 0.01;
/** As cosines: slack rope lies on an edge that is no steeper, and whose outer side faces no lower. */
const STEEPEST = 0.7, LOWEST = -0.2;
/** The share of its way that a particle which is newly held to a bend has left after each tick. */
const EASING = 0.7;

export function isTaut(section: Section, length: number): boolean {
  return !section.isLoose && section.distance >= ropeIn(section, length) * (1 - LITTLE_SLACK);
}

/** `up` is against gravity. */
export function guidesOf(strand: Strand, path: Path, length: number, up: Vec3): Guide[] {
  const { preset: { radius }, segments } = strand, guides: Guide[] = [];

  for (const section of path.sections) {
    const { nodes } = section, shares = sharesAlong(strand, section, length);
    const most = Math.floor((section.end - section.start) * segments / 2);

    for (const index of standingOut(nodes, Math.max(most, 1))) {
      const { kind, point, body } = nodes[index], at = shares[index];
      if (kind === "end" || index === 0) continue;
      if (kind !== "bend") {
        guides.push({ at, position: point, body, lag: vec.ZERO });
        continue;
      }

      const outward = outwardAt(nodes, index);
      const place = vec.addScaled(point, outward, radius + SLIGHT / 2);
      const isLevel = Math.abs(vec.dot(nodes[index].axis!, up)) < STEEPEST &&
        vec.dot(outward, up) > LOWEST;
      if (!isTaut(section, length) && !(isLevel && liesOn(strand, at, place, outward))) continue;

      const lag = body === null ? lagOf(strand, at, place) : vec.ZERO;
      guides.push({ at, position: vec.add(place, lag), body, lag });
    }
  }
  return guides;
}

/** The share of the rope that is at each of a section's nodes. */
export function sharesAlong(strand: Strand, section: Section, length: number): number[] {
  const { nodes, start, end, distance } = section,
    rope = Math.max(ropeIn(section, length), distance);
  // No span is left dead straight while another has rope to spare.
  const eased = distance > 0 ? Math.min(rope / distance, 1 + LEAST_EASE) : 1;
  const spare = isTaut(section, length) ? 0 : rope - eased * distance;
  let along = 0, used = 0;

  return nodes.map(({ point, at }, index) => {
    if (index > 0) along += eased * vec.distance(nodes[index - 1].point, point);
    if (at !== undefined) return at;

    // Beyond that, each keeps the slack that it has, unless another needs it.
    if (spare > 0) {
      const there = rope * (shareAt(strand, point) - start) / (end - start || 1);
      used = clamp(there - along, used, spare);
    }
    return Math.min(start + (end - start) * (along + used) / rope, end);
  });
}

/** The way out from a bend's edge. */
export function outwardAt(nodes: readonly Pick<PathNode, "point" | "axis">[], index: number): Vec3 {
  const { point, axis } = nodes[index];
  const coming = vec.normalize(vec.subtract(point, nodes[index - 1].point));
  const going = vec.normalize(vec.subtract(nodes[index + 1].point, point));
  return vec.normalize(vec.cross(vec.add(coming, going), axis!));
}

/** The indices of the nodes that give a line its shape: all but bends, and at most `most` of those. */
export function standingOut(
  nodes: readonly Pick<PathNode, "kind" | "point">[],
  most: number,
): number[] {
  const kept = nodes.map((_, index) => index);
  let bends = nodes.filter(({ kind }) => kind === "bend").length;

  for (; bends > 0; bends--) {
    const heights = kept.map((index, place) =>
      nodes[index].kind === "bend"
        ? distanceToSpan(
          nodes[index].point,
          nodes[kept[place - 1]].point,
          nodes[kept[place + 1]].point,
        )
        : Infinity
    );
    const least = Math.min(...heights);
    if (least > SLIGHT && bends <= most) break;
    kept.splice(heights.indexOf(least), 1);
  }
  return kept;
}

/** Whether the rope is at a guide, and does not pull away from it. */
function liesOn(strand: Strand, at: number, position: Vec3, outward: Vec3): boolean {
  const step = 1 / strand.segments;
  if (vec.distance(strand.pointAt(at), position) > step * strand.length) return false;

  const around = vec.lerp(strand.pointAt(at - step), strand.pointAt(at + step), 0.5);
  return vec.dot(vec.subtract(around, position), outward) < strand.preset.radius;
}

function lagOf(strand: Strand, at: number, place: Vec3): Vec3 {
  const last = strand.guides.find((guide) => Math.abs(guide.at - at) < 0.5 / strand.segments);
  const lag = vec.scale(last?.lag ?? vec.subtract(strand.pointAt(at), place), EASING);
  return vec.length(lag) < SLIGHT ? vec.ZERO : lag;
}

/** The share of a rope that is at a node: what is held there already, or else what is nearest. */
function shareAt(strand: Strand, point: Vec3): number {
  const distances = strand.guides.map(({ position, lag }) =>
    vec.distance(vec.subtract(position, lag), point)
  );
  const least = Math.min(...distances), isHeld = least < strand.preset.radius + SLIGHT;
  return (isHeld ? strand.guides[distances.indexOf(least)] : strand.nearestTo(point)).at;
}
