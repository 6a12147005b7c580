/**
 * Pawns: what players move about as. The kit never moves one itself; it asks the pawn's bridge. This
 * folder owns the pawn's predicted state, the bridges, and what rides and holds have in common.
 *
 * @module
 */

export type * from "./api.ts";
export type { CharacterSettings } from "./bridges/character/settings.ts";
export { pawns, type PawnsFeature } from "./feature.ts";
export { pawnLoadsOn } from "./contact/loads.ts";
export { directionOf, turned } from "./step/geometry.ts";
export type * from "./bridges/custom/api.ts";
export { controller, type ControllerFeature } from "./bridges/custom/controller.ts";
export { ownerMovement, type OwnerMovementFeature } from "./bridges/custom/owner_movement.ts";
export type * from "./pawn.ts";
export type * from "./seam.ts";
export type * from "./island/api.ts";
export { prediction, type PredictionFeature } from "./island/feature.ts";
export type { Hand, Hands } from "./island/hands.ts";
