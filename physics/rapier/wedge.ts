// Rapier pushes a body out of what it overlaps with impulses, and those count toward friction. Between
// two walls that nearly face each other, friction then holds the body however deep it is.

import { vec, type Vec3 } from "../../common/mod.ts";
import type { ContactPoint } from "../collision/contacts/reduction.ts";

/** In metres, on average over two walls: a body that is `most` deep is moved to be `left` deep. */
const DEPTH = { most: 0.002, left: 0.001 };

/** Of the sum of two walls' normals: under `least` they are parallel, and over `most` no wedge. */
const OPENING = { least: 0.01, most: 1 };

/** The move that frees a body from the wedge that it is deepest in, if it is in one. */
export function wayOutOfWedge(contacts: readonly ContactPoint[]): Vec3 | null {
  let way: Vec3 | null = null, deepest = DEPTH.most;
  for (const first of contacts) {
    if (first.gap > -DEPTH.most) continue;
    for (const second of contacts) {
      const depth = -(first.gap + second.gap) / 2;
      const out = vec.add(first.normal, second.normal), opening = vec.length(out);
      if (depth <= deepest || opening < OPENING.least || opening > OPENING.most) continue;
      deepest = depth;
      way = vec.scale(out, 2 * (depth - DEPTH.left) / opening ** 2);
    }
  }
  return way;
}
