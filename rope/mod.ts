/**
 * Ropes in a room. Every peer runs the solver on its own copy of each rope; the host also bears the
 * loads, decides cuts and tears, and sends the shapes that clients correct their copies by.
 *
 * @module
 */

export type * from "./api.ts";
export { ropes, type RopesFeature } from "./feature.ts";
export type { LinkEnd, LinkOptions } from "./load/links.ts";
export { CableCurve } from "./path/cable_curve.ts";
export type * from "./places.ts";
export type * from "./seam.ts";
export type {
  BuiltInPreset,
  RopeMode,
  RopePreset,
  RopePresetOptions,
  RopesOptions,
} from "./settings.ts";
export * from "./riding/mod.ts";
export * from "./swing/mod.ts";
export * from "./haul/mod.ts";
