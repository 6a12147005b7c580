/**
 * Ropes that hold and pull pawns, ropes in hand, and cargo on ziplines. The host weighs who pulls
 * whom, and tells each pawn how far its ropes let it go. A pawn's step reads that as of the tick that
 * its player saw, so its owner predicts it.
 *
 * @module
 */

export type * from "./api.ts";
export { hauling, type HaulingFeature } from "./feature.ts";
