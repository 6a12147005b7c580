export { createRopeWorld } from "../../../rope/solver/mod.ts";
