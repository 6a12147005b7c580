/**
 * The rope solver. It needs no room, network or physics engine.
 *
 * @module
 */

import { RopekitError } from "../../common/mod.ts";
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
export function createRopeWorld(_options?: RopeWorldOptions): Promise<RopeWorld> {
  return Promise.reject(new RopekitError("unavailable", "The rope solver is not built yet."));
}
