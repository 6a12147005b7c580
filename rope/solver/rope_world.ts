// The solver's public interface.

import type { Id, Quat, Vec3 } from "../../common/mod.ts";
import type { ColliderDefinition, RopeDefinition, RopeEnd } from "./definitions.ts";

/** Names a rope in one `RopeWorld`. Handles are never reused, so a stale one is recognised. */
export type RopeHandle = Id<"rope-handle">;

/** Names a collider in one `RopeWorld`. */
export type ColliderHandle = Id<"collider-handle">;

/** Names a grip on a rope. */
export type GripHandle = Id<"grip-handle">;

/** An array that a read fills with x, y, z for each point. 771 numbers fit any rope. */
export type PointArray = Float32Array | Float64Array;

/** The place on a rope that is nearest to something. */
export interface NearestPoint {
  /** How far along the rope, in m. */
  at: number;
  /** Where that is, on the rope's centre line. */
  point: Vec3;
  /** From there to the point or the ray, in m. */
  distance: number;
}

/** The greatest of some measure along a rope. */
export interface RopePeak {
  /** How far along the rope, in m. */
  at: number;
  /** The measure there. */
  value: number;
}

/** Where a rope touches a collider. */
export interface RopeContact {
  /** How far along the rope, in m, from its `from` end. */
  at: number;
  /** Where that is, on the rope's centre line. */
  point: Vec3;
}

/** A box along the world's axes. */
export interface RopeBounds {
  /** The corner with the least coordinates. */
  min: Vec3;
  /** The corner with the greatest coordinates. */
  max: Vec3;
}

/**
 * Ropes and what they collide with. Positions are in the world, in metres. `at` is a distance
 * along the unstretched rope from its `from` end, and is held between 0 and the rope's length.
 *
 * A wrong value throws `invalid-value` and a stale handle `stale-id`; neither changes anything.
 * A read that takes `out` fills and returns it, and makes a new object only when it is left out.
 */
export interface RopeWorld {
  /** What runs the step. */
  readonly engine: "wasm" | "typescript";
  /** How many ropes exist. */
  readonly count: number;
  /** How many ropes are awake. */
  readonly awakeCount: number;

  /** Advances every awake rope by `seconds`, from 0 to 3,600. Time beyond 0.1 s is dropped. */
  step(seconds: number): void;
  /** Sets gravity, in m/s². A change wakes every rope. */
  setGravity(gravity: Vec3): void;
  /** Sets the air's velocity, in m/s. A change wakes every rope that has `drag`. */
  setWind(wind: Vec3): void;

  /** Adds a rope, awake. Throws `limit` when there are `maxRopes` already. */
  add(definition: RopeDefinition): RopeHandle;
  /** Removes a rope and its grips. */
  remove(rope: RopeHandle): void;
  /** Whether the handle still names a rope. */
  has(rope: RopeHandle): boolean;
  /**
   * Replaces a rope with two that keep its shape, motion, material, outer pins and grips. They
   * share its segments and mass by length, and `endMass` goes with the second. Throws
   * `invalid-value` if a piece would be under 0.01 m, and `limit` if there is no room for it.
   */
  split(rope: RopeHandle, at: number): [RopeHandle, RopeHandle];

  /**
   * Pins an end, or moves its pin: the end travels to `position` during the next step. Without
   * `position` it is pinned where it is. Repeating a position lets the rope sleep. A move faster
   * than 90 m/s (1.5 m in a 60th of a second) is taken as a teleport, and lays the rope afresh.
   */
  pin(rope: RopeHandle, end: RopeEnd, position?: Vec3): void;
  /** Frees an end, which keeps its velocity. */
  unpin(rope: RopeHandle, end: RopeEnd): void;
  /**
   * Has the rope pass through a `group` of colliders, such as the body that an end is tied to. Each
   * end names one group, or 0 for none, and keeps it through a split.
   */
  ignore(rope: RopeHandle, end: RopeEnd, group: number): void;
  /** Whether an end is pinned. */
  isPinned(rope: RopeHandle, end: RopeEnd): boolean;
  /** Lays the rope afresh between two points, at rest, as `add` does. Pins move with the ends. */
  lay(rope: RopeHandle, from: Vec3, to: Vec3): void;
  /** Changes the unstretched length, from 0.2 to 500 m. Mass per metre stays the same. */
  setLength(rope: RopeHandle, length: number): void;
  /** Changes the point load at `to`, from 0 to 1,000,000 kg. */
  setEndMass(rope: RopeHandle, endMass: number): void;

  /** Holds the rope at `at` to a point, reached during the next step. The ninth throws `limit`. */
  grip(rope: RopeHandle, at: number, position: Vec3): GripHandle;
  /** Moves a grip along its rope and through the world, during the next step. */
  moveGrip(grip: GripHandle, at: number, position: Vec3): void;
  /** Lets go. Returns false if the grip was gone already, as it is when its rope is removed. */
  release(grip: GripHandle): boolean;

  /** Strikes the rope at a place. `impulse` is in N·s. */
  applyImpulse(rope: RopeHandle, at: number, impulse: Vec3): void;
  /**
   * Moves each point by x, y, z from `offsets` without adding velocity, and adds `velocityOffsets`
   * to its velocity. Pinned ends stay. Colliders still stop the rope. Wakes it.
   */
  displace(rope: RopeHandle, offsets: ArrayLike<number>, velocityOffsets?: ArrayLike<number>): void;
  /**
   * Overwrites every point, through any collider, and every velocity (default at rest). Pins move
   * with the ends. Wakes the rope; call `sleep` next to keep exactly this shape.
   */
  setPoints(rope: RopeHandle, points: ArrayLike<number>, velocities?: ArrayLike<number>): void;

  /** @internal Each point's share of the length, which a grip makes uneven. It is not a copy. */
  places(rope: RopeHandle): Float64Array;
  /** @internal Between two places, lays straight each span from one held point to the next that is caught. */
  freeSnags(rope: RopeHandle, from: number, to: number): void;

  /** Whether the rope is at rest and left out of the step. */
  isAsleep(rope: RopeHandle): boolean;
  /** Stops the rope as it is, until something wakes it. */
  sleep(rope: RopeHandle): void;
  /** @internal Sets whether the rope sleeps through a change of wind. */
  shelter(rope: RopeHandle, isSheltered: boolean): void;
  /** Wakes the rope, and restarts the spell of stillness after which it sleeps. */
  wake(rope: RopeHandle): void;
  /**
   * The awake rope at `index`, below `awakeCount`. Removing the rope at `index` or putting it to
   * sleep moves the last one into its place, so count down when a loop may do either.
   */
  awakeAt(index: number): RopeHandle;

  /** The unstretched length, in m. */
  length(rope: RopeHandle): number;
  /** The number of segments. There is one more point, and points are evenly spaced in `at`. */
  segments(rope: RopeHandle): number;
  /**
   * Fills `out` with the rope's points and returns their count. `alpha` blends from before the
   * last step, at 0, to now, at the default of 1.
   */
  points(rope: RopeHandle, out: PointArray, alpha?: number): number;
  /** Fills `out` with each point's velocity, in m/s, and returns their count. */
  velocities(rope: RopeHandle, out: PointArray): number;
  /** The point at a distance along the rope. */
  pointAt(rope: RopeHandle, at: number, out?: Vec3): Vec3;
  /** The place on the rope that is nearest to a point. */
  nearestToPoint(rope: RopeHandle, point: Vec3, out?: NearestPoint): NearestPoint;
  /** The place on the rope that is nearest to a ray `reach` metres long. */
  nearestToRay(
    rope: RopeHandle,
    origin: Vec3,
    direction: Vec3,
    reach: number,
    out?: NearestPoint,
  ): NearestPoint;
  /** The box that holds the rope, its radius included. */
  bounds(rope: RopeHandle, out?: RopeBounds): RopeBounds;

  /** The tension at a place, in N. */
  tension(rope: RopeHandle, at: number): number;
  /** The greatest tension, in N, and its place. */
  peakTension(rope: RopeHandle, out?: RopePeak): RopePeak;
  /** How much longer than its length the rope now is, as a share: 0.01 is 1%. Never below 0. */
  stretch(rope: RopeHandle): number;
  /** The greatest angle between neighbouring segments, in radians, and its place. */
  sharpestBend(rope: RopeHandle, out?: RopePeak): RopePeak;
  /** The contact with a collider that is nearest to `end` along the rope, or null if none. */
  firstContact(rope: RopeHandle, end: RopeEnd, out?: RopeContact): RopeContact | null;
  /** The length in m of the straight lines from end to end by way of every contact. */
  tautLength(rope: RopeHandle): number;

  /** Adds a collider, and wakes the ropes near it. */
  addCollider(definition: ColliderDefinition): ColliderHandle;
  /**
   * Moves a collider during the next step, so that it pushes and drags ropes, and wakes those near
   * it. Repeating a pose does nothing. Without `rotation` it keeps the one it has.
   */
  moveCollider(collider: ColliderHandle, position: Vec3, rotation?: Quat): void;
  /** Removes a collider, and wakes the ropes near it. */
  removeCollider(collider: ColliderHandle): void;
}
