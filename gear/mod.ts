/**
 * What a player cuts and grapples with: tools built from parts, and movesets whose blades are swept
 * through ropes, bodies and pawns. It uses nothing that a game's own feature could not.
 *
 * @module
 */

export type * from "./api.ts";
export type * from "./definitions.ts";
export { gear, type GearFeature } from "./feature.ts";
export { standardGear } from "./standard.ts";
