/**
 * Ziplines: who may mount a rope and where, the ride along it, and how that ends. A ride follows a
 * closed-form curve of the rope's anchors, never its particles, so its owner predicts it exactly.
 *
 * @module
 */

export type * from "./api.ts";
export { ziplines, type ZiplinesFeature } from "./feature.ts";
