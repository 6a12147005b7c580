/**
 * What a pawn may ask for: verbs that act for the caller's pawn, the checks of reach and sight that
 * they share, and finding a target along the view.
 *
 * @module
 */

export type * from "./api.ts";
export { targets, type TargetsFeature } from "./feature.ts";
