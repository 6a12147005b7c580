import { vec, type Vec3 } from "../../../common/mod.ts";
import { combine, cross, normalize } from "../../in_place.ts";
import { assign } from "../convex.ts";

const side = /* @__PURE__ */ vec.of();

/** A point, a segment or a flat convex polygon. It keeps its vectors, to use them again. */
export class Polygon {
  count = 0;
  /** Only the first `count` are in use. */
  points: Vec3[] = [];

  #spare: Vec3[] = [];

  /** Adds a point, for the caller to fill. */
  next(): Vec3 {
    return this.points[this.count++] ??= vec.of();
  }

  /** Of unit length, by the right hand. It needs three points. */
  normal(out: Vec3): Vec3 {
    const { points, count } = this, first = points[0];
    const second = points[Math.floor(count / 3)], third = points[Math.floor(2 * count / 3)];
    return normalize(cross(combine(second, first, -1, out), combine(third, first, -1, side), out));
  }

  /** Keeps the part of it on the side of a plane that `inward` points to (Sutherland–Hodgman). */
  clip(origin: Vec3, inward: Vec3): void {
    const { points, count } = this, level = vec.dot(origin, inward);
    let inside = 0;
    while (inside < count && vec.dot(points[inside], inward) - level >= 0) inside++;
    if (inside === count) return;

    this.points = this.#spare;
    this.#spare = points;
    this.count = 0;

    for (let i = 0; i < count; i++) {
      const from = points[i], to = points[(i + 1) % count];
      const start = vec.dot(from, inward) - level, end = vec.dot(to, inward) - level;
      if (start >= 0) vec.copy(from, this.next());

      // A segment has one edge, not two.
      if (start >= 0 === end >= 0 || count === 2 && i === 1) continue;
      const share = start / (start - end);
      assign(
        this.next(),
        from.x + (to.x - from.x) * share,
        from.y + (to.y - from.y) * share,
        from.z + (to.z - from.z) * share,
      );
    }
  }
}
