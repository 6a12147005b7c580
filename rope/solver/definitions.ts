// The plain data that describes a world, a rope and a collider.

import type { Quat, Vec3 } from "../../common/mod.ts";
import type { RopeEngine } from "./engine.ts";

/** The most segments that one rope may have. */
export const MAX_SEGMENTS = 256;

/** The most grips that one rope may have at once. */
export const MAX_GRIPS = 8;

/** One of a rope's two ends. Distances along a rope are measured from `"from"`. */
export type RopeEnd = "from" | "to";

/** Settings for `createRopeWorld`. */
export interface RopeWorldOptions {
  /** In m/s², each axis within ±1,000. Default 9.81 along -y. */
  gravity?: Vec3;
  /** The air's velocity in m/s, each axis within ±1,000. Default none. */
  wind?: Vec3;
  /** How many ropes may exist at once, from 1 to 65,536. Default 4,096. */
  maxRopes?: number;
  /**
   * What may run the step: the first of these that can start. Default `[wasmEngine]`. Add
   * `typescriptEngine` to run where WebAssembly is forbidden.
   */
  engines?: readonly RopeEngine[];
}

/** What a rope is made of. None of it depends on the segment count. */
export interface RopeMaterial {
  /** In m, from 0.001 to 1. Default 0.02. */
  radius?: number;
  /** How fast its velocity decays, per second, from 0 to 100. Default 0. */
  damping?: number;
  /** How fast it takes on the wind's velocity, per second, from 0 to 100. Default 0. */
  drag?: number;
  /** From 0 to 10; combined with a collider's as their geometric mean. Default 0.5. */
  friction?: number;
  /** The share of its speed that it keeps in a bounce, from 0 to 1. Default 0. */
  restitution?: number;
  /** The force in N that would double its length (E·A), from 1 to `Infinity`, the default. */
  stretchStiffness?: number;
  /** In N·m² (E·I), from 0, the default, to 10,000. */
  bendStiffness?: number;
  /** It meets a collider whose `layer` shares a bit with this 32-bit mask. Default all bits. */
  collisionMask?: number;
}

/** A new rope. Give `from` and `to`, or `points`. */
export interface RopeDefinition extends RopeMaterial {
  /** Where it starts, in m. */
  from?: Vec3;
  /** Where it ends, in m. A rope longer than the distance starts out sagging. */
  to?: Vec3;
  /** Its whole first shape instead: x, y, z for each of 2 to 257 points. */
  points?: ArrayLike<number>;
  /** With `points`: x, y, z of each point's velocity, in m/s. Default at rest. */
  velocities?: ArrayLike<number>;
  /** Unstretched, in m, from 0.2 to 500. Default the distance, or the length along `points`. */
  length?: number;
  /** From 1 to 256. Default 32, or one fewer than `points` has; `points` are resampled to fit. */
  segments?: number;
  /** Of the whole rope, in kg, from 0.001 to 100,000. Default 1. */
  mass?: number;
  /** Which ends stay where they are put. Default `"both"`. */
  pinned?: "both" | "from" | "to" | "none";
  /** A point load at `to`, in kg, from 0, the default, to 1,000,000. */
  endMass?: number;
}

/** A collider's shape, centred on its position. Capsules and cylinders stand along Y. */
export type ColliderShape =
  /** `size` is the whole extent on each axis. */
  | { kind: "box"; size: Vec3 }
  | { kind: "sphere"; radius: number }
  /** `height` includes both caps. */
  | { kind: "capsule"; radius: number; height: number }
  | { kind: "cylinder"; radius: number; height: number }
  /** The convex hull of 4 to 1,024 points that do not lie in one plane. */
  | { kind: "hull"; points: readonly Vec3[] }
  /** Two-sided triangles. Without `indices`, each three points are one triangle. */
  | { kind: "mesh"; positions: ArrayLike<number>; indices?: ArrayLike<number> };

/** Something that ropes lie on and wrap round. Ropes do not push it back. */
export interface ColliderDefinition {
  /** In m. It is copied. */
  shape: ColliderShape;
  /** In m. Default the origin. */
  position?: Vec3;
  /** Default no turn. */
  rotation?: Quat;
  /** The bits that a rope's `collisionMask` is tested against. Default 1. */
  layer?: number;
  /** A number by which a rope can `ignore` it, from 1 to 0x7fffffff. Default 0, for none. */
  group?: number;
  /** From 0 to 10. Default 0.5. */
  friction?: number;
}
