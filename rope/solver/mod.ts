/**
 * The rope solver. It needs no room, network or physics engine.
 *
 * @module
 */

import { readWorldOptions } from "./checks.ts";
import type { RopeWorldOptions } from "./definitions.ts";
import { loadEngine } from "./engine.ts";
import type { RopeWorld } from "./rope_world.ts";
import { World } from "./world.ts";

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

/** Makes an empty world of ropes. */
export async function createRopeWorld(options?: RopeWorldOptions): Promise<RopeWorld> {
  const settings = readWorldOptions(options);
  return new World(await loadEngine(settings.engine), settings);
}
