// What the solver's tests share.

import assert from "node:assert/strict";
import { vec, type Vec3 } from "../../../common/mod.ts";
import { createRopeWorld, type RopeHandle, type RopeWorld } from "../../../rope/solver/mod.ts";
import { typescriptEngine, wasmEngine } from "../../../rope/solver/mod.ts";
import type { ColliderDefinition, RopeWorldOptions } from "../../../rope/solver/mod.ts";

export const v = vec.of;
export const TICK = 1 / 60;

/** Its top is at y = 0. */
export const FLOOR: ColliderDefinition = {
  shape: { kind: "box", size: v(60, 1, 60) },
  position: v(0, -0.5, 0),
};

/** Lays a shape that stands along y along z instead. */
export const LYING = { x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 };

/** Declares a test once for the kernel and once for the reference. */
export function onBothEngines(
  name: string,
  story: (world: RopeWorld) => void,
  options: RopeWorldOptions = {},
): void {
  for (const engine of [wasmEngine, typescriptEngine]) {
    Deno.test(`${name} (${engine.name})`, async () =>
      story(await createRopeWorld({ ...options, engines: [engine] })));
  }
}

/** `before` is called before each step with the time at its end. */
export function run(world: RopeWorld, seconds: number, before?: (time: number) => void): void {
  for (let tick = 1; tick <= Math.round(seconds / TICK); tick++) {
    before?.(tick * TICK);
    world.step(TICK);
  }
}

function asVectors(read: (out: Float64Array) => number): Vec3[] {
  const out = new Float64Array(771);
  return Array.from(
    { length: read(out) },
    (_, index) => v(...out.subarray(index * 3, index * 3 + 3)),
  );
}

export function pointsOf(world: RopeWorld, rope: RopeHandle, alpha?: number): Vec3[] {
  return asVectors((out) => world.points(rope, out, alpha));
}

export function velocitiesOf(world: RopeWorld, rope: RopeHandle): Vec3[] {
  return asVectors((out) => world.velocities(rope, out));
}

export function topSpeed(world: RopeWorld, rope: RopeHandle): number {
  return Math.max(...velocitiesOf(world, rope).map(vec.length));
}

export function near(actual: number | Vec3, expected: number | Vec3, tolerance: number): void {
  const asVector = (value: number | Vec3) => typeof value === "number" ? v(value) : value;
  assert.ok(
    vec.distance(asVector(actual), asVector(expected)) <= tolerance,
    `${JSON.stringify(actual)} is not within ${tolerance} of ${JSON.stringify(expected)}`,
  );
}

export function below(actual: number, limit: number): void {
  assert.ok(actual < limit, `${actual} is not below ${limit}`);
}
