/**
 * What ziplines, swings and grapples have in common, beyond being rides: a hand on a rope, the
 * endings that a rope causes, and the values that all their presets share.
 *
 * @module
 */

export { attachRiders, type RideContext } from "./attachment.ts";
export { presetsFor, type RiderPreset, riderRules } from "./preset.ts";
export {
  anchorVelocity,
  ARRIVED,
  BOARDING_REASONS,
  canBear,
  exitVelocity,
  handAt,
  isStuck,
  riderRefusal,
} from "./rider.ts";
