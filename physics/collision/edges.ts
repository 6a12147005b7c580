// The edges that pass through a triangle. A line that sweeps the triangle meets these, and nothing
// else can stop it: it cannot reach a face without first crossing an edge.

import { clamp, pose, vec, type Vec3 } from "../../common/mod.ts";
import { engineOf } from "../engine/engine_of.ts";
import { facetsOf } from "../shapes/facets.ts";
import type { Shape } from "../shapes/shape.ts";
import type { PhysicsWorld } from "../world.ts";
import { emptyBounds, SweptBounds } from "./bounds.ts";
import type { Solid } from "./solid.ts";
import { emptyTriangle, type Triangle, Triangles } from "./triangles.ts";

/** An edge of a solid. */
export interface Edge {
  /** Its ends, in an order that depends on nothing but where they are. */
  readonly a: Vec3;
  readonly b: Vec3;
  /** For each face that meets there, the unit vector that leads squarely from the edge into it. */
  readonly wings: Vec3[];
  /** Where it passes through the triangle. */
  readonly crossing: Vec3;
}

const facet = /* @__PURE__ */ emptyTriangle();
const bounds = /* @__PURE__ */ emptyBounds();
const path = /* @__PURE__ */ new SweptBounds();
const known = /* @__PURE__ */ new WeakMap<Shape | Solid, Triangles>();

/** The level's edges that pass through a triangle, or within `reach` metres of its outline. */
export function edgesOfLevel(
  physics: PhysicsWorld,
  mask: number,
  triangle: Triangle,
  reach: number,
): Edge[] {
  const travel = enclose(triangle, reach);
  return engineOf(physics).scene.near(bounds, travel, { mask, bodies: false }).flatMap((solid) => {
    const { collider } = solid, { shape } = collider;
    if (shape.kind !== "mesh" && !known.has(solid)) {
      known.set(solid, new Triangles(facetsOf(shape), collider));
    }
    return edgesOf(solid.triangles ?? known.get(solid)!, triangle, reach, path.set(bounds, travel));
  });
}

/** The same for one shape, all in its own frame. */
export function edgesOfShape(shape: Shape, triangle: Triangle, reach: number): Edge[] {
  if (!known.has(shape)) known.set(shape, new Triangles(facetsOf(shape), pose.identity()));
  const travel = enclose(triangle, reach);
  return edgesOf(known.get(shape)!, triangle, reach, path.set(bounds, travel));
}

function edgesOf(facets: Triangles, triangle: Triangle, reach: number, path: SweptBounds): Edge[] {
  const [origin, second, third] = triangle, found: Edge[] = [];
  const normal = vec.cross(vec.subtract(second, origin), vec.subtract(third, origin));
  const heightOf = ({ x, y, z }: Vec3) =>
    (x - origin.x) * normal.x + (y - origin.y) * normal.y + (z - origin.z) * normal.z;

  facets.search(path, facet, () => {
    for (let side = 0; side < 3; side++) {
      let a = facet[side], b = facet[(side + 1) % 3];
      if ((a.x - b.x || a.y - b.y || a.z - b.z) > 0) [a, b] = [b, a];
      const above = heightOf(a), below = heightOf(b);
      if (above * below > 0 || above === below) continue;

      const crossing = vec.lerp(a, b, above / (above - below));
      if (!isWithin(crossing, triangle, normal, reach)) continue;

      const along = vec.normalize(vec.subtract(b, a)), out = vec.subtract(facet[(side + 2) % 3], a);
      const wing = vec.normalize(vec.addScaled(out, along, -vec.dot(out, along)));
      const twin = found.find((edge) => vec.equal(edge.a, a) && vec.equal(edge.b, b));
      if (twin) twin.wings.push(wing);
      else found.push({ a: vec.copy(a), b: vec.copy(b), wings: [wing], crossing });
    }
  });
  return found.filter(({ wings }) => wings.length !== 2 || vec.dot(wings[0], wings[1]) > 1e-9 - 1);
}

/** For a point in the triangle's plane. */
function isWithin(point: Vec3, triangle: Triangle, normal: Vec3, reach: number): boolean {
  let isInside = true;
  for (let side = 0; side < 3; side++) {
    const line = vec.subtract(triangle[(side + 1) % 3], triangle[side]);
    const offset = vec.subtract(point, triangle[side]);
    const share = clamp(vec.dot(offset, line) / vec.dot(line, line), 0, 1);
    if (vec.length(vec.addScaled(offset, line, -share)) <= reach) return true;
    isInside &&= vec.dot(vec.cross(line, offset), normal) > 0;
  }
  return isInside;
}

/**
 * Fills `bounds` with a box that covers a triangle as it travels the longest side, and returns that
 * side. It sweeps far less than the triangle's own bounds.
 */
function enclose([a, b, c]: Triangle, reach: number): Vec3 {
  const ab = vec.distance(a, b), bc = vec.distance(b, c), ca = vec.distance(c, a);
  const [start, end, third] = ab >= bc && ab >= ca ? [a, b, c] : bc >= ca ? [b, c, a] : [c, a, b];
  const travel = vec.subtract(end, start);
  const share = vec.dot(vec.subtract(third, start), travel) / vec.dot(travel, travel);

  const aside = vec.addScaled(third, travel, -share);
  bounds[0] = Math.min(start.x, aside.x) - reach;
  bounds[1] = Math.min(start.y, aside.y) - reach;
  bounds[2] = Math.min(start.z, aside.z) - reach;
  bounds[3] = Math.max(start.x, aside.x) + reach;
  bounds[4] = Math.max(start.y, aside.y) + reach;
  bounds[5] = Math.max(start.z, aside.z) + reach;
  return travel;
}
