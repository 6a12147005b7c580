/**
 * The kit's link to three.js: a view that draws every rope, and level geometry built from a scene.
 * Nothing else in the kit imports this, so a headless host never loads three.js.
 *
 * @module
 */

export { type BladeSampling, sampleBlade, type SampledKey } from "./blade_keys.ts";
export {
  addLevelGeometry,
  type LevelGeometry,
  type LevelGeometryOptions,
} from "./level_geometry.ts";
export type { LinkStyle, RopeStyle, RopeViewOptions } from "./settings.ts";
export type { RopeSource } from "./source.ts";
export { createRopeView, type RopeView } from "./view.ts";
