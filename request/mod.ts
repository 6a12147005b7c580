/**
 * What a pawn may ask for: verbs that act for the caller's pawn, the checks of reach and sight that
 * they share, finding a target along the view, and interactables.
 *
 * @module
 */

export type * from "./api.ts";
export { targets, type TargetsFeature } from "./feature.ts";
export type * from "./interactables/api.ts";
export { interactables, type InteractablesFeature } from "./interactables/feature.ts";
