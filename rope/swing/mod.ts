/**
 * Swinging from a rope, and the grapple. Both are a pendulum about an anchor, which never reads the
 * rope's particles, so its owner predicts it exactly. The rope follows the hand.
 *
 * @module
 */

export type * from "./api.ts";
export { swings, type SwingsFeature } from "./feature.ts";
