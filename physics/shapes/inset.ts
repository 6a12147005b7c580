import { vec, type Vec3 } from "../../common/mod.ts";
import { type Face, facesOf } from "./hull_faces.ts";
import { middleOf } from "./parts.ts";
import type { ConvexShape } from "./shape.ts";

/** In metres: what a hull with no volume counts as. */
const LEAST_THICKNESS = 0.01;

/** Rounds of moving a corner behind each face in turn. Square corners need one. */
const ROUNDS = 8;

/** The diameter of the largest ball about a shape's middle that fits inside it, in metres. */
export function thickness(shape: ConvexShape): number {
  switch (shape.kind) {
    case "sphere":
    case "capsule":
      return 2 * shape.radius;
    case "cylinder":
      return Math.min(2 * shape.radius, shape.height);
    case "box":
      return Math.min(shape.size.x, shape.size.y, shape.size.z);
    case "hull": {
      const middle = middleOf(shape),
        depths = facesOf(shape.points).map((face) => depthIn(face, middle));
      return depths.length > 0 ? 2 * Math.min(...depths) : LEAST_THICKNESS;
    }
  }
}

/** The same shape, `depth` smaller on every side. `depth` is under half of its thickness. */
export function inset<T extends ConvexShape>(shape: T, depth: number): T {
  switch (shape.kind) {
    case "box":
      return { ...shape, size: vec.addScaled(shape.size, vec.of(2, 2, 2), -depth) };
    case "sphere":
      return { ...shape, radius: shape.radius - depth };
    case "capsule":
    case "cylinder":
      return { ...shape, radius: shape.radius - depth, height: shape.height - 2 * depth };
    case "hull": {
      const faces = facesOf(shape.points);
      return { ...shape, points: shape.points.map((point) => sink(point, faces, depth)) };
    }
  }
}

/** A point near `point` that is `depth` behind every face. */
function sink(point: Vec3, faces: readonly Face[], depth: number): Vec3 {
  for (let round = 0; round < ROUNDS; round++) {
    for (const face of faces) {
      const lack = depth - depthIn(face, point);
      if (lack > 0) point = vec.addScaled(point, face.normal, -lack);
    }
  }
  return point;
}

function depthIn({ corners, normal }: Face, point: Vec3): number {
  return vec.dot(corners[0], normal) - vec.dot(point, normal);
}
