/**
 * Ropes that hold and pull pawns, ropes in hand, and cargo on ziplines. The host weighs who pulls
 * whom. Pawns that move by themselves are held to where their partners are. One that hangs, hauls or
 * is tied to a thing is told a leash, which its step reads as of the tick that its player saw.
 *
 * @module
 */

export type * from "./api.ts";
export { hauling, type HaulingFeature } from "./feature.ts";
