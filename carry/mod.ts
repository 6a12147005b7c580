/**
 * Carrying: a pawn grabs a body, holds it clear of walls, is slowed by it, and drops or throws it.
 * A held body is out of the simulation and sends nothing. Each machine places it from its holder.
 *
 * @module
 */

export type * from "./api.ts";
export { carry, type CarryFeature } from "./feature.ts";
