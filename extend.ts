/**
 * What a game needs, besides the main export, to write a ride, a tool or a physics back end as the
 * built-in ones are written. Ziplines and gear use nothing else.
 *
 * @module
 */

export * as quat from "./extend/quat.ts";
export * as rule from "./extend/rule.ts";
export * as vec from "./extend/vec.ts";
export { clamp, describe, Emitter, invalid, lerp, readOptions, wrapAngle } from "./common/mod.ts";
export type { Listenable, Rule, Rules } from "./common/mod.ts";

export { TICK_SECONDS } from "./net/mod.ts";
export type { CommonReason, FieldsOf, Namespaces } from "./net/mod.ts";

export { physicsWorld } from "./physics/mod.ts";
export type {
  Backend,
  BackendBody,
  BackendBodyDefinition,
  BackendContact,
  BackendStatic,
  BodyMode,
} from "./physics/mod.ts";

export type { Activity, Cue, Part, PawnReading, Ride, Trait } from "./bridge/mod.ts";
export type { TargetSeam } from "./request/mod.ts";

export {
  anchorVelocity,
  ARRIVED,
  attachRiders,
  BOARDING_REASONS,
  CableCurve,
  canBear,
  exitVelocity,
  handAt,
  isStuck,
  presetsFor,
  riderRefusal,
  riderRules,
} from "./rope/mod.ts";
export type { RideContext, RiderPreset } from "./rope/mod.ts";
