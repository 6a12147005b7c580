/**
 * What every other folder shares: vectors, ids, the error class, option checks, the emitter and
 * seeded randomness. It imports nothing.
 *
 * @module
 */

export { Emitter, type Listenable, type Unsubscribe } from "./emitter.ts";
export {
  type BadSaveReason,
  describe,
  type ErrorCode,
  type JoinFailure,
  RopekitError,
} from "./errors.ts";
export type { BodyId, Id, PawnId, PlayerId, RopeId } from "./ids.ts";
export { Log, type Logger } from "./log.ts";
export { invalid, readOptions, type Rule, type Rules } from "./options.ts";
export * as pose from "./pose.ts";
export type { Pose } from "./pose.ts";
export { seededRandom } from "./random.ts";
export * as quat from "./rotation.ts";
export type { Quat } from "./rotation.ts";
export * as rule from "./rules.ts";
export { clamp, lerp, unzigzag, wrapAngle, zigzag } from "./scalar.ts";
export * as vec from "./vector.ts";
export type { Vec3 } from "./vector.ts";
export { convexHull } from "./convex_hull.ts";
