/**
 * Carrying: a pawn grabs a body, holds it clear of walls, is slowed by it, and drops or throws it.
 * An attached body is out of the simulation and sends nothing: each machine places it from its
 * holder. One that is held by a spring stays in the simulation, and may have several holders.
 *
 * @module
 */

export type * from "./api.ts";
export { carry, type CarryFeature } from "./feature.ts";
