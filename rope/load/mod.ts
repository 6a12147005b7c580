/**
 * Bears the bodies that are tied to ropes. Each rope is one link here, a one-sided limit on the
 * distance between its ends, and links that share bodies are solved together and exactly before
 * each rigid substep. The rope's own particles never carry the load, so its mass does not matter.
 *
 * @module
 */

export type { LinkEnd, LinkOptions } from "./options.ts";
export { LoadSolver } from "./solver.ts";
export type { BodyFacts, BodyLookup } from "./tied_body.ts";
