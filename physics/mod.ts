/**
 * The interface to a rigid body engine, and the bodies that a room replicates. Only `ammo/` and
 * `rapier/` know which engine it is.
 *
 * @module
 */

export type * from "./backend.ts";
export type * from "./bodies/api.ts";
export { bodies, type BodiesFeature } from "./bodies/feature.ts";
export { axesRule, bodyRules } from "./bodies/settings.ts";
export { type Edge, edgesOfLevel, edgesOfShape } from "./collision/edges.ts";
export type { Triangle } from "./collision/triangles.ts";
export { setContact } from "./constraints/contact.ts";
export { lengthAt, type LengthDefinition, setLength } from "./constraints/length.ts";
export { type Carriage, FREE, type Masses, massesOf } from "./constraints/masses.ts";
export type { Drive } from "./constraints/motor.ts";
export type { NodeDefinition } from "./constraints/node.ts";
export type { Island as SolverIsland } from "./constraints/island.ts";
export { LengthConstraint } from "./constraints/length.ts";
export { findRoomSolver, type RoomSolver, roomSolver } from "./constraints/room_solver.ts";
export { ConstraintSolver } from "./constraints/solver.ts";
export type { BodyFacts } from "./constraints/tied_body.ts";
export type * from "./joints/api.ts";
export { joints, type JointsFeature } from "./joints/feature.ts";
export { engineOf } from "./engine/engine_of.ts";
export { physicsWorld } from "./engine/world.ts";
export { halfExtent, turnedExtent } from "./shapes/extent.ts";
export { partsOf } from "./shapes/parts.ts";
export { type PhysicsFeature, physicsFeature } from "./feature.ts";
export { stillness } from "./motion.ts";
export type * from "./shapes/shape.ts";
export { convexShapeRule, shapeRule } from "./shapes/rules.ts";
export type * from "./world.ts";
