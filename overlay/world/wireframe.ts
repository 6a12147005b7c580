// The edges by which a shape is drawn.

import { type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { MeshShape, StaticShape } from "../../physics/mod.ts";

export type Line = readonly [Vec3, Vec3];

const CIRCLE_SIDES = 16;

/** Above this many points, a hull is drawn by its outlines. Finding its edges takes their fourth power. */
const MAX_EXACT_HULL = 24;

/** A shape's edges, in its own frame. */
export function* edgesOf(shape: StaticShape): Iterable<Line> {
  switch (shape.kind) {
    case "box":
      return yield* boxEdges(vec.scale(shape.size, 0.5));
    case "sphere":
      return yield* capsuleEdges(shape.radius, 0);
    case "capsule":
      return yield* capsuleEdges(shape.radius, shape.height / 2 - shape.radius);
    case "cylinder":
      return yield* tubeEdges(shape.radius, shape.height / 2);
    case "hull":
      return yield* (shape.points.length > MAX_EXACT_HULL ? outlines : hullEdges)(shape.points);
    case "mesh":
      return yield* meshEdges(shape);
    case "compound":
      for (
        const { shape: child, position = vec.ZERO, rotation = quat.IDENTITY } of shape.children
      ) {
        for (const edge of edgesOf(child)) yield placed({ position, rotation }, edge);
      }
  }
}

export function placed(frame: Pose, [from, to]: Line): Line {
  return [pose.toWorld(frame, from), pose.toWorld(frame, to)];
}

function* boxEdges({ x, y, z }: Vec3): Iterable<Line> {
  for (const a of [-1, 1]) {
    for (const b of [-1, 1]) {
      yield [vec.of(-x, a * y, b * z), vec.of(x, a * y, b * z)];
      yield [vec.of(a * x, -y, b * z), vec.of(a * x, y, b * z)];
      yield [vec.of(a * x, b * y, -z), vec.of(a * x, b * y, z)];
    }
  }
}

/** `sides` sixteenths of a turn. */
function* arc(sides: number, at: (cosine: number, sine: number) => Vec3): Iterable<Line> {
  const corner = (side: number) => {
    const angle = 2 * Math.PI * side / CIRCLE_SIDES;
    return at(Math.cos(angle), Math.sin(angle));
  };
  for (let side = 0; side < sides; side++) yield [corner(side), corner(side + 1)];
}

function* tubeEdges(radius: number, half: number): Iterable<Line> {
  for (const y of new Set([half, -half])) {
    yield* arc(CIRCLE_SIDES, (cosine, sine) => vec.of(radius * cosine, y, radius * sine));
  }
  if (half <= 0) return;
  for (const [x, z] of [[radius, 0], [-radius, 0], [0, radius], [0, -radius]]) {
    yield [vec.of(x, -half, z), vec.of(x, half, z)];
  }
}

function* capsuleEdges(radius: number, half: number): Iterable<Line> {
  yield* tubeEdges(radius, half);
  for (const sign of [1, -1]) {
    const height = (sine: number) => sign * (half + radius * sine);
    yield* arc(CIRCLE_SIDES / 2, (cosine, sine) => vec.of(radius * cosine, height(sine), 0));
    yield* arc(CIRCLE_SIDES / 2, (cosine, sine) => vec.of(0, height(sine), radius * cosine));
  }
}

/** Two points share an edge when two different faces pass through both. */
function* hullEdges(points: readonly Vec3[]): Iterable<Line> {
  for (const [index, a] of points.entries()) {
    for (const b of points.slice(index + 1)) {
      const normals = points.map((c) => faceNormal(points, a, b, c)).filter((n) => n !== undefined);
      if (normals.some((normal) => vec.dot(normal, normals[0]) < 0.9999)) yield [a, b];
    }
  }
}

/** The outward normal of the plane through three points, if all the others lie to one side of it. */
function faceNormal(points: readonly Vec3[], a: Vec3, b: Vec3, c: Vec3): Vec3 | undefined {
  const cross = vec.cross(vec.subtract(b, a), vec.subtract(c, a));
  if (vec.length(cross) < 1e-9) return undefined;
  return [1, -1].map((sign) => vec.scale(vec.normalize(cross), sign))
    .find((normal) => points.every((point) => vec.dot(normal, vec.subtract(point, a)) < 1e-6));
}

/** A hull's outline as seen along each axis. */
function* outlines(points: readonly Vec3[]): Iterable<Line> {
  const furthest = (way: Vec3) =>
    points.reduce((a, b) => vec.dot(b, way) > vec.dot(a, way) ? b : a);
  yield* arc(CIRCLE_SIDES, (cosine, sine) => furthest(vec.of(cosine, sine, 0)));
  yield* arc(CIRCLE_SIDES, (cosine, sine) => furthest(vec.of(cosine, 0, sine)));
  yield* arc(CIRCLE_SIDES, (cosine, sine) => furthest(vec.of(0, cosine, sine)));
}

function* meshEdges({ positions, indices }: MeshShape): Iterable<Line> {
  function corner(index: number): Vec3 {
    const at = 3 * (indices ? indices[index] : index);
    return vec.of(positions[at], positions[at + 1], positions[at + 2]);
  }

  for (let index = 0; index < (indices?.length ?? positions.length / 3); index += 3) {
    const a = corner(index), b = corner(index + 1), c = corner(index + 2);
    yield [a, b];
    yield [b, c];
    yield [c, a];
  }
}
