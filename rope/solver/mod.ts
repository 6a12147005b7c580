/**
 * The rope solver. It needs no room, network or physics engine.
 *
 * @module
 */

import { createRopeWorldAtOnce } from "./at_once.ts";
import type { RopeWorldOptions } from "./definitions.ts";
import type { RopeWorld } from "./rope_world.ts";

export {
  type ColliderDefinition,
  type ColliderShape,
  MAX_GRIPS,
  MAX_SEGMENTS,
  type RopeDefinition,
  type RopeEnd,
  type RopeMaterial,
  type RopeWorldOptions,
} from "./definitions.ts";
export type { RopeEngine } from "./engine.ts";
export { typescriptEngine } from "./reference/engine.ts";
export type {
  ColliderHandle,
  GripHandle,
  NearestPoint,
  PointArray,
  RopeBounds,
  RopeContact,
  RopeHandle,
  RopePeak,
  RopeWorld,
} from "./rope_world.ts";
export { wasmEngine } from "./wasm_engine.ts";

/** Makes an empty world of ropes. It rejects with `unavailable` if none of its engines can start. */
export function createRopeWorld(options?: RopeWorldOptions): Promise<RopeWorld> {
  return new Promise((resolve) => resolve(createRopeWorldAtOnce(options)));
}
