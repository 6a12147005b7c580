// Rules that check a shape and return a copy of it.

import {
  invalid,
  readOptions,
  RopekitError,
  type Rule,
  rule,
  type Vec3,
} from "../../common/mod.ts";
import type { ConvexShape, MeshShape, Shape, StaticShape } from "./shape.ts";
import { simplifyHull } from "./simplify_hull.ts";

const MIN_SIZE = 0.01;
const MAX_SIZE = 10_000;

/** Bullet's compressed tree numbers a mesh's triangles with 21 bits. */
const MAX_TRIANGLES = 2_000_000;

/** A hull keeps this many points at most, chosen from no more than `MAX_CLOUD_POINTS`. */
export const MAX_HULL_POINTS = 64;
const MAX_CLOUD_POINTS = 100_000;

const CONVEX_KINDS = ["box", "sphere", "capsule", "cylinder", "hull"] as const;

/** Checks and copies a convex shape. */
export const convexShapeRule: Rule<ConvexShape> = (value, key) => {
  const size = rule.number({ min: MIN_SIZE, max: MAX_SIZE, unit: "m" });

  switch (kindOf(value, key, CONVEX_KINDS)) {
    case "box": {
      const kind = rule.choice(["box"]);
      const box = readOptions(key, { kind, size: rule.vector({ unit: "m" }) }, value);
      for (const axis of ["x", "y", "z"] as const) size(box.size[axis], `${key}.size.${axis}`);
      return box;
    }
    case "sphere":
      return readOptions(key, { kind: rule.choice(["sphere"]), radius: size }, value);
    case "cylinder":
      return readOptions(
        key,
        { kind: rule.choice(["cylinder"]), radius: size, height: size },
        value,
      );
    case "capsule": {
      const kind = rule.choice(["capsule"]);
      const capsule = readOptions(key, { kind, radius: size, height: size }, value);
      if (capsule.height >= 2 * capsule.radius) return capsule;
      throw invalid(
        `${key}.height`,
        `at least twice the radius, as it includes both caps`,
        capsule.height,
      );
    }
    case "hull":
      return readOptions(key, { kind: rule.choice(["hull"]), points: readHullPoints }, value);
  }
};

/** Checks and copies the shape of a rigid body. */
export const shapeRule: Rule<Shape> = (value, key) => {
  if (kindOf(value, key, [...CONVEX_KINDS, "compound"]) !== "compound") {
    return convexShapeRule(value, key);
  }

  const child = rule.object({
    shape: convexShapeRule,
    position: rule.vector({ unit: "m", limit: MAX_SIZE, default: { x: 0, y: 0, z: 0 } }),
    rotation: rule.rotation(),
  });
  const children = rule.list(child, { min: 1, max: 16 });
  return readOptions(key, { kind: rule.choice(["compound"]), children }, value);
};

/** Checks and copies the shape of a piece of level geometry. */
export const staticShapeRule: Rule<StaticShape> = (value, key) => {
  const kind = kindOf(value, key, [...CONVEX_KINDS, "compound", "mesh"]);
  return kind === "mesh" ? readMesh(value, key) : shapeRule(value, key);
};

function kindOf<const T extends string>(value: unknown, key: string, kinds: readonly T[]): T {
  if (typeof value !== "object" || value === null) {
    throw invalid(key, `a shape, such as { kind: "sphere", radius: 0.5 }`, value);
  }
  return rule.choice(kinds)(Reflect.get(value, "kind"), `${key}.kind`);
}

function readHullPoints(value: unknown, key: string): Vec3[] {
  const point = rule.vector({ unit: "m", limit: MAX_SIZE });
  const points = rule.list(point, { min: 4, max: MAX_CLOUD_POINTS })(value, key);

  const kept = points.length > MAX_HULL_POINTS ? simplifyHull(points, MAX_HULL_POINTS) : points;
  if (!kept) {
    throw new RopekitError("invalid-value", `${key} lie in one plane, so they enclose nothing.`);
  }

  const size = rule.number({ min: MIN_SIZE, max: MAX_SIZE, unit: "m" });
  for (const axis of ["x", "y", "z"] as const) {
    const along = kept.map((point) => point[axis]);
    size(Math.max(...along) - Math.min(...along), `The extent of ${key} along ${axis}`);
  }
  return kept;
}

function readMesh(value: unknown, key: string): MeshShape {
  const { kind, positions, indices } = readOptions(key, {
    kind: rule.choice(["mesh"]),
    positions: triples,
    indices: rule.optional(triples),
  }, value);

  const points = positions.length / 3;
  const triangles = (indices ? indices.length : points) / 3;
  if (points === 0 || triangles === 0) {
    throw new RopekitError("invalid-value", `${key} is a mesh with no triangles.`);
  }
  if (!Number.isInteger(triangles)) {
    throw invalid(
      `${key}.positions.length`,
      "a multiple of 9 when there are no indices",
      positions.length,
    );
  }
  if (triangles > MAX_TRIANGLES) {
    throw new RopekitError(
      "limit",
      `${key} has ${triangles} triangles, and one mesh holds ${MAX_TRIANGLES}. Add it in pieces.`,
    );
  }

  const coordinates = new Float32Array(positions.length);
  for (let i = 0; i < positions.length; i++) {
    const coordinate = positions[i];
    if (typeof coordinate !== "number" || !(Math.abs(coordinate) <= rule.WORLD_LIMIT)) {
      throw invalid(
        `${key}.positions[${i}]`,
        `a finite number within ±${rule.WORLD_LIMIT} m`,
        coordinate,
      );
    }
    coordinates[i] = coordinate;
  }
  if (!indices) return { kind, positions: coordinates };

  const corners = new Uint32Array(indices.length);
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (typeof index !== "number" || !Number.isInteger(index) || index < 0 || index >= points) {
      throw invalid(`${key}.indices[${i}]`, `a whole number from 0 to ${points - 1}`, index);
    }
    corners[i] = index;
  }
  return { kind, positions: coordinates, indices: corners };
}

function triples(value: unknown, key: string): ArrayLike<unknown> {
  if (!isArrayLike(value)) throw invalid(key, "an array or a typed array of numbers", value);
  if (value.length % 3 !== 0) throw invalid(`${key}.length`, "a multiple of 3", value.length);
  return value;
}

function isArrayLike(value: unknown): value is ArrayLike<unknown> {
  return typeof value === "object" && value !== null && "length" in value &&
    typeof value.length === "number" && value.length >= 0;
}

/** Whether `value` is a length that a shape may have. */
export function isSize(value: unknown): boolean {
  return typeof value === "number" && value >= MIN_SIZE && value <= MAX_SIZE;
}
