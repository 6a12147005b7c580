/**
 * Pawns: what players move about as. The kit never moves one itself; it asks the pawn's bridge. This
 * folder owns the pawn's predicted state, the bridges, and what rides and holds have in common.
 *
 * @module
 */

export type * from "./api.ts";
export type { CharacterSettings } from "./character/settings.ts";
export { pawns, type PawnsFeature } from "./feature.ts";
export { directionOf, turned } from "./geometry.ts";
export type * from "./own/api.ts";
export { controller, type ControllerFeature } from "./own/controller.ts";
export { ownerMovement, type OwnerMovementFeature } from "./own/owner_movement.ts";
export type * from "./seam.ts";
