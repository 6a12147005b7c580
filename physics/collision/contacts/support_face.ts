import { vec, type Vec3 } from "../../../common/mod.ts";
import { facesOf } from "../../shapes/hull_faces.ts";
import type { Convex } from "../convex.ts";
import type { Polygon } from "./polygon.ts";

/** The corners of the polygon that stands for a cylinder's cap. */
const CAP_CORNERS = 8;

const local = /* @__PURE__ */ vec.of();

/**
 * The face, edge or point of a shape's core that it would lie on, if `direction` were down. It always
 * holds the core's furthest point in that direction.
 */
export function supportFace(convex: Convex, direction: Vec3, out: Polygon): Polygon {
  const { shape } = convex, { x, y, z } = convex.toLocal(direction, local);
  out.count = 0;

  switch (shape.kind) {
    case "sphere":
      convex.toWorld(0, 0, 0, out.next());
      break;
    case "capsule":
      convex.toWorld(0, shape.height / 2 - shape.radius, 0, out.next());
      convex.toWorld(0, shape.radius - shape.height / 2, 0, out.next());
      break;
    case "cylinder": {
      const { radius, height } = shape, toward = Math.atan2(z, x);
      const isCap = Math.abs(y) > Math.SQRT1_2, end = (y < 0 ? -height : height) / 2;
      for (let corner = 0; corner < (isCap ? CAP_CORNERS : 2); corner++) {
        const angle = isCap ? capAngle(corner, toward, Math.abs(y)) : toward;
        const level = isCap || corner === 0 ? end : -end;
        convex.toWorld(radius * Math.cos(angle), level, radius * Math.sin(angle), out.next());
      }
      break;
    }
    case "box": {
      const most = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)), { size } = shape;
      const axis = Math.abs(y) === most ? 1 : Math.abs(x) === most ? 0 : 2;
      const side = (axis === 0 ? x : axis === 1 ? y : z) < 0 ? -0.5 : 0.5;
      for (let corner = 0; corner < 4; corner++) {
        const u = corner < 2 ? -0.5 : 0.5, v = corner % 3 === 0 ? -0.5 : 0.5;
        convex.toWorld(
          size.x * (axis === 0 ? side : u),
          size.y * (axis === 1 ? side : axis === 0 ? u : v),
          size.z * (axis === 2 ? side : v),
          out.next(),
        );
      }
      break;
    }
    case "hull":
      for (const point of hullFace(shape.points, local)) {
        convex.toWorld(point.x, point.y, point.z, out.next());
      }
  }
  return out;
}

/** A tilted cap has a corner at its lowest point. A level one has none, and keeps its corners still. */
function capAngle(corner: number, toward: number, upright: number): number {
  return 2 * Math.PI * corner / CAP_CORNERS + (upright < 1 - 1e-5 ? toward : 0);
}

function hullFace(points: readonly Vec3[], direction: Vec3): readonly Vec3[] {
  if (points.length === 3) return points;

  let furthest = points[0];
  for (const point of points) {
    if (vec.dot(point, direction) > vec.dot(furthest, direction)) furthest = point;
  }
  let best: readonly Vec3[] = [furthest], agreement = -Infinity;
  for (const { corners, normal } of facesOf(points)) {
    const isAtFurthest = (vec.dot(corners[0], normal) - vec.dot(furthest, normal)) < 1e-6;
    if (!isAtFurthest || vec.dot(normal, direction) <= agreement) continue;
    agreement = vec.dot(normal, direction);
    best = corners;
  }
  return best;
}
