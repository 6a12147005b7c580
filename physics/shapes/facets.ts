// Any shape as triangles, so that all of them have edges. A round one becomes a polyhedron whose
// corners lie on its surface.

import { clamp, convexHull, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { ConvexShape, MeshShape, Shape } from "./shape.ts";

/** In m: how far a facet may lie under a round surface, while there are sides to spare. */
const DEEPEST_FACET = 0.01;
const FEWEST_SIDES = 8, MOST_SIDES = 32;

/** In the shape's own frame. */
export function facetsOf(shape: Shape): MeshShape {
  const parts = shape.kind === "compound" ? shape.children : [{ shape }];
  const positions: number[] = [];

  for (const part of parts) {
    const frame = { position: vec.ZERO, rotation: quat.IDENTITY, ...part };
    const points = cornersOf(part.shape).map((corner) => pose.toWorld(frame, corner));
    for (const { corners } of convexHull(points)) {
      for (const index of corners) {
        positions.push(points[index].x, points[index].y, points[index].z);
      }
    }
  }
  return { kind: "mesh", positions };
}

function cornersOf(shape: ConvexShape): readonly Vec3[] {
  switch (shape.kind) {
    case "hull":
      return shape.points;
    case "box": {
      const { x, y, z } = vec.scale(shape.size, 0.5);
      return [-x, x].flatMap((x) => [-y, y].flatMap((y) => [vec.of(x, y, -z), vec.of(x, y, z)]));
    }
    case "cylinder":
      return [-0.5, 0.5].flatMap((side) => ring(shape.radius, shape.radius, side * shape.height));
    case "sphere":
      return rounded(shape.radius, 0);
    case "capsule":
      return rounded(shape.radius, shape.height / 2 - shape.radius);
  }
}

/** Two half spheres, each `apart` from the middle. */
function rounded(radius: number, apart: number): Vec3[] {
  return turnsOf(radius).filter(({ x }) => x > 0)
    .flatMap(({ x, z }) => ring(radius, x * radius, z * radius + Math.sign(z) * apart));
}

/** A level ring of corners, as many as a shape of radius `whole` has sides. */
function ring(whole: number, radius: number, y: number): Vec3[] {
  return turnsOf(whole).map(({ x, z }) => vec.of(x * radius, y, z * radius));
}

/**
 * Unit vectors round the Y axis. They straddle the other axes, so that a rope which is laid along
 * one crosses facets squarely. They are rounded, since browsers differ in a sine's last digit.
 */
function turnsOf(radius: number): Vec3[] {
  // A facet of n sides lies r · π² / 2n² deep.
  const needed = Math.PI * Math.sqrt(radius / (2 * DEEPEST_FACET));
  const sides = clamp(4 * Math.ceil(needed / 4), FEWEST_SIDES, MOST_SIDES);
  return Array.from({ length: sides }, (_, side) => {
    const angle = (2 * side + 1) * Math.PI / sides;
    return vec.of(Math.fround(Math.cos(angle)), 0, Math.fround(Math.sin(angle)));
  });
}
