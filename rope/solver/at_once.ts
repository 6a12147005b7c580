import { readWorldOptions } from "./checks.ts";
import type { RopeWorldOptions } from "./definitions.ts";
import { startFirst } from "./engine.ts";
import type { RopeWorld } from "./rope_world.ts";
import { World } from "./world.ts";

/** `createRopeWorld` without the promise, for a room's set-up. */
export function createRopeWorldAtOnce(options?: RopeWorldOptions, maxGrips?: number): RopeWorld {
  const settings = readWorldOptions(options);
  return new World(startFirst(settings.engines), settings, maxGrips);
}
