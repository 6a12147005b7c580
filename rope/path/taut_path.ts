// A path as features read it: its two outer spans, and the length of all between.

import { vec, type Vec3 } from "../../common/mod.ts";
import type { TautPath } from "../seam.ts";
import type { Strand } from "../simulation/strand.ts";
import { lengthOfRoute } from "./polyline.ts";
import type { Tracer } from "./tracer.ts";

export function tautPathAlong(points: readonly Vec3[]): TautPath {
  const between = points.slice(1, -1).map((point) => vec.copy(point));
  return {
    from: points[0],
    to: points.at(-1)!,
    vias: between.length > 0 ? [between[0], between.at(-1)!] : null,
    wrapped: lengthOfRoute(between),
    length: lengthOfRoute(points),
  };
}

/** Returns what `seam.tautPath` reads. A rope that has no path of its own goes by its particles. */
export function tautPaths(tracer: Tracer): (strand: Strand) => TautPath {
  const known = new WeakMap<Strand, { revision: number; points: readonly Vec3[] }>();

  return (strand) => {
    const { path, revision } = strand;
    if (!path && known.get(strand)?.revision !== revision) {
      known.set(strand, { revision, points: tracer.fromParticles(strand) });
    }
    const points = path?.nodes.map(({ point }) => point) ?? known.get(strand)!.points;
    return tautPathAlong([strand.pointAt(0), ...points.slice(1, -1), strand.pointAt(1)]);
  };
}
