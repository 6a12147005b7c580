// Signs that a slack rope's particles have gone another way than its path. Particles can slip through
// what is thin, so none of these is met by a rope that has merely got to the far side of its bend.

import { vec, type Vec3 } from "../../common/mod.ts";
import type { Strand } from "../simulation/strand.ts";
import { isTaut, outwardAt } from "./guides.ts";
import { type Path, ropeIn } from "./path.ts";

/** As a share of its length: particles that would run this far are coming taut on something. */
const SNAGGED = 0.97;
/** In m: two paths that differ by less go the same way. */
const SAME_WAY = 0.01;
/** In ticks. */
const LOOK_AHEAD = 2;

/** Whether the rope has risen clear of a bend that it lay on. */
export function hasLeftBend(strand: Strand, { nodes }: Path, up: Vec3): boolean {
  const segment = strand.length / strand.segments;
  return nodes.some(({ kind, point }, index) => {
    if (kind !== "bend") return false;
    if (strand.guides.some(({ position }) => vec.distance(position, point) < segment)) return false;

    const outward = outwardAt(nodes, index);
    const away = vec.subtract(strand.nearestTo(point).point, point);
    return vec.dot(outward, up) > 0 && vec.dot(away, outward) > segment;
  });
}

/** Whether the path that is `taken` from the particles is nearly taut where the known one is not. */
export function isSnagged(known: Path, taken: Path, length: number): boolean {
  return taken.sections.some((section, index) =>
    section.distance > SNAGGED * ropeIn(section, length) &&
    section.distance > known.sections[index].distance + SAME_WAY
  );
}

/**
 * Whether a bend is on a body that crossed the straight line of a slack rope, and not the rope. That
 * shows as the path comes taut: the particles are nowhere near. It must be known before the rope
 * pulls, so a section counts that will be taut soon if it goes on as it has since the path `before`.
 */
export function hasPhantomBend(
  strand: Strand,
  { sections }: Path,
  before: Path,
  length: number,
): boolean {
  return sections.some((section, index) => {
    const gain = Math.max(0, section.distance - before.sections[index].distance);
    if (!isTaut({ ...section, distance: section.distance + LOOK_AHEAD * gain }, length)) {
      return false;
    }
    const { nodes } = section, rope = ropeIn(section, length);
    const gap = vec.distance(nodes[0].point, nodes.at(-1)!.point);
    const sag = Math.sqrt(Math.max(0, rope * rope - gap * gap)) / 2;

    return nodes.some(({ kind, body, point }, index) => {
      if (kind !== "bend" || body === null) return false;
      if (strand.guides.some((guide) => guide.body === body)) return false;

      // Those that it did meet may yet be behind it, so only the way across its push counts.
      const outward = outwardAt(nodes, index);
      const away = vec.subtract(strand.nearestTo(point).point, point);
      const aside = vec.length(vec.addScaled(away, outward, -vec.dot(away, outward)));
      return aside > sag / 2 + length / strand.segments;
    });
  });
}
