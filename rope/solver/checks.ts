// What each value may be. The checks for per-tick calls allocate nothing unless they fail.

import { invalid, type Quat, quat, readOptions, rule, type Rules } from "../../common/mod.ts";
import { vec, type Vec3 } from "../../common/mod.ts";
import type { ColliderDefinition, RopeEnd, RopeMaterial, RopeWorldOptions } from "./definitions.ts";
import { type ColliderShape, MAX_SEGMENTS, type RopeDefinition } from "./definitions.ts";
import type { RopeEngine } from "./engine.ts";
import { wasmEngine } from "./wasm_engine.ts";

/** In m: the shortest rope that can be asked for, and the shortest piece that a split may leave. */
export const SHORTEST_ROPE = 0.2;
export const SHORTEST_PIECE = 0.01;

/** Gravity, wind and velocities stay within this on each axis. */
export const RATE_LIMIT = 1000;

export function checkNumber(key: string, value: number, min: number, max: number, unit = ""): void {
  if (typeof value === "number" && value >= min && value <= max) return;
  rule.number({ min, max, unit })(value, key);
}

export function checkVector(
  key: string,
  value: Vec3,
  unit: string,
  limit = rule.WORLD_LIMIT,
): void {
  const fits = vec.isFinite(value) &&
    Math.max(Math.abs(value.x), Math.abs(value.y), Math.abs(value.z)) <= limit;
  if (!fits) rule.vector({ unit, limit })(value, key);
}

/** Checks x, y, z for each of `count` points. Anything after them is ignored. */
export function checkTriples(
  key: string,
  values: ArrayLike<number>,
  count: number,
  unit: string,
  limit = rule.WORLD_LIMIT,
): void {
  if (!(values?.length >= count * 3)) throw invalid(key, `at least ${count * 3} numbers`, values);
  for (let index = 0; index < count * 3; index++) {
    const value = values[index];
    if (typeof value === "number" && Math.abs(value) <= limit) continue;
    throw invalid(`${key}[${index}]`, `a number from ${-limit} to ${limit} ${unit}`, value);
  }
}

export function checkRotation(key: string, value: Quat): void {
  if (!quat.isFinite(value) || quat.dot(value, value) <= 1e-12) rule.rotation()(value, key);
}

/** Any finite distance will do, since it is held to the rope. */
export function checkPlace(at: number): void {
  if (!Number.isFinite(at)) throw invalid("at", "a finite distance along the rope, in m", at);
}

/** 0 for `from`, and 1 for `to`. */
export function sideOf(end: RopeEnd): number {
  if (end !== "from" && end !== "to") throw invalid("end", '"from" or "to"', end);
  return end === "from" ? 0 : 1;
}

export function checkLength(key: string, length: number): void {
  checkNumber(key, length, SHORTEST_ROPE, 500, "m");
}

export function checkEndMass(key: string, endMass: number): void {
  checkNumber(key, endMass, 0, 1e6, "kg");
}

export function readWorldOptions(options: unknown): Required<RopeWorldOptions> {
  return readOptions<Required<RopeWorldOptions>>("options", {
    gravity: rule.vector({ unit: "m/s²", limit: RATE_LIMIT, default: vec.of(0, -9.81, 0) }),
    wind: rule.vector({ unit: "m/s", limit: RATE_LIMIT, default: vec.ZERO }),
    maxRopes: rule.number({ min: 1, max: 65_536, integer: true, default: 4096 }),
    engines: readEngines,
  }, options);
}

export function readEngines(value: unknown = [wasmEngine], key: string): readonly RopeEngine[] {
  const engine = rule.instance<RopeEngine>("wasmEngine or typescriptEngine", ["start"]);
  return rule.list(engine, { min: 1, max: 2 })(value, key);
}

function between(min: number, max: number, unit: string, fallback?: number) {
  return rule.number({ min, max, unit, default: fallback });
}

/** Bit operators give signed results, so both readings of 32 bits are taken. */
function bits(fallback: number) {
  return rule.number({ min: -(2 ** 31), max: 2 ** 32 - 1, integer: true, default: fallback });
}

function triples(least: number, most: number) {
  return (value: unknown, key: string): ArrayLike<number> => {
    const isList = Array.isArray(value) || ArrayBuffer.isView(value);
    const list = value as ArrayLike<number>;
    if (isList && list.length % 3 === 0 && list.length >= least * 3 && list.length <= most * 3) {
      return list;
    }
    throw invalid(key, `a list of ${least} to ${most} sets of three numbers`, value);
  };
}

type Defaulted = keyof RopeMaterial | "mass" | "pinned" | "endMass";
export type CheckedRope = RopeDefinition & Required<Pick<RopeDefinition, Defaulted>>;

export function readRope(definition: unknown): CheckedRope {
  const place = rule.optional(rule.vector({ unit: "m" }));
  const perPoint = rule.optional(triples(2, MAX_SEGMENTS + 1));
  const rope = readOptions<CheckedRope>("rope", {
    from: place,
    to: place,
    points: perPoint,
    velocities: perPoint,
    length: rule.optional(between(SHORTEST_ROPE, 500, "m")),
    segments: rule.optional(rule.number({ min: 1, max: MAX_SEGMENTS, integer: true })),
    mass: between(0.001, 100_000, "kg", 1),
    pinned: rule.choice(["both", "from", "to", "none"], "both"),
    endMass: between(0, 1e6, "kg", 0),
    radius: between(0.001, 1, "m", 0.02),
    damping: between(0, 100, "per second", 0),
    drag: between(0, 100, "per second", 0),
    friction: between(0, 10, "", 0.5),
    restitution: between(0, 1, "", 0),
    stretchStiffness: between(1, Infinity, "N", Infinity),
    bendStiffness: between(0, 10_000, "N·m²", 0),
    collisionMask: bits(-1),
  }, definition);

  const { from, to, points, velocities } = rope;
  if (points ? from || to : !from || !to || velocities) {
    throw invalid("rope", "given `from` and `to`, or else `points` and any `velocities`", rope);
  }
  if (points) checkTriples("rope.points", points, points.length / 3, "m");
  if (points && velocities) {
    checkTriples("rope.velocities", velocities, points.length / 3, "m/s", RATE_LIMIT);
  }
  return rope;
}

export function readGroup(value: unknown, key: string): number {
  return rule.number({ min: 0, max: 0x7fffffff, integer: true, default: 0 })(value, key);
}

export function readCollider(definition: unknown): Required<ColliderDefinition> {
  return readOptions<Required<ColliderDefinition>>("collider", {
    shape: readShape,
    position: rule.vector({ unit: "m", default: vec.ZERO }),
    rotation: rule.rotation(),
    layer: bits(1),
    group: readGroup,
    friction: between(0, 10, "", 0.5),
  }, definition);
}

function readShape(shape: unknown, key: string): ColliderShape {
  const kinds = ["box", "sphere", "capsule", "cylinder", "hull", "mesh"] as const;
  const kind = rule.choice(kinds)(Object(shape).kind, `${key}.kind`);
  const extent = between(0, 2 * rule.WORLD_LIMIT, "m");
  const read = <T>(rules: Rules<T>) => readOptions(key, rules, shape);

  switch (kind) {
    case "box": {
      const { size } = read({ kind: () => kind, size: rule.vector({ unit: "m" }) });
      for (const axis of ["x", "y", "z"] as const) extent(size[axis], `${key}.size.${axis}`);
      return { kind, size };
    }
    case "sphere":
      return read({ kind: () => kind, radius: extent });
    case "capsule":
    case "cylinder":
      return read({ kind: () => kind, radius: extent, height: extent });
    case "hull":
      return read({ kind: () => kind, points: rule.list(rule.vector(), { min: 4, max: 1024 }) });
    case "mesh": {
      const { positions, indices } = read({
        kind: () => kind,
        positions: triples(3, 12_000_000),
        indices: rule.optional(triples(1, 4_000_000)),
      });
      const count = positions.length / 3;
      checkTriples(`${key}.positions`, positions, count, "m");
      if (!indices && count % 3 !== 0) {
        throw invalid(`${key}.positions`, "nine numbers for each triangle", positions);
      }
      for (let place = 0; indices && place < indices.length; place++) {
        const index = indices[place];
        if (Number.isInteger(index) && index >= 0 && index < count) continue;
        throw invalid(`${key}.indices[${place}]`, `a whole number from 0 to ${count - 1}`, index);
      }
      return { kind, positions, indices };
    }
  }
}
