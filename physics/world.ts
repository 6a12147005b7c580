import type { BodyId, Id, Pose, Quat, Vec3 } from "../common/mod.ts";
import type { ConvexShape, StaticShape } from "./shapes/shape.ts";

/** Names a piece of level geometry, on this peer only. */
export type StaticId = Id<"static">;

/** A piece of level geometry. Each peer builds its own; it is never sent. */
export interface StaticOptions {
  /** What it collides as. */
  shape: StaticShape;
  /** Default: the origin. */
  position?: Vec3;
  /** Default: no turn. */
  rotation?: Quat;
  /** 0 to 10. Default 0.8. */
  friction?: number;
  /** 0 to 1. Default 0. */
  restitution?: number;
  /** Bits, 0 to 0x7fff, that masks are tested against. Default 1. */
  layer?: number;
  /** Shown in errors about this piece. */
  name?: string;
}

/** Which things a query may find. */
export interface QueryFilter {
  /** Only things whose layer shares a bit with this. Default: all. */
  mask?: number;
  /** Whether level geometry counts. Default true. */
  statics?: boolean;
  /** Whether bodies count, or a test for each. Default true. */
  bodies?: boolean | ((body: BodyId) => boolean);
}

/** What a query found. Exactly one of `body` and `static` is set. */
export interface Touch {
  /** The body, if it is one. */
  body: BodyId | null;
  /** The piece of level geometry, if it is one. */
  static: StaticId | null;
  /** On the surface of what was found. */
  point: Vec3;
  /** Unit length, pointing out of what was found. */
  normal: Vec3;
}

/** The first thing in the way of a ray or a sweep. */
export interface Hit extends Touch {
  /** How far along the path, from 0 to 1. */
  fraction: number;
}

/** Something that a shape overlaps. */
export interface Overlap extends Touch {
  /** How far the shape must move along `normal` to be clear, in metres. */
  depth: number;
}

/** Questions about what is where. */
export interface Queries {
  /** The first thing on the line from `from` to `to`. */
  raycast(from: Vec3, to: Vec3, filter?: QueryFilter): Hit | null;
  /** The first thing that `shape` meets as its centre moves from `from` to `to`. */
  sweep(
    shape: ConvexShape,
    from: Vec3,
    to: Vec3,
    filter?: QueryFilter & { rotation?: Quat },
  ): Hit | null;
  /** All that `shape` overlaps with its centre at `position`. */
  overlaps(
    shape: ConvexShape,
    position: Vec3,
    filter?: QueryFilter & { rotation?: Quat },
  ): Overlap[];
}

/**
 * A rigid body world, from `ammoPhysics()` or `rapierPhysics()`: the level, and this peer's copy of each body. A game
 * builds its level here and hands it to one room at a time.
 */
export interface PhysicsWorld extends Queries {
  /** In m/s². */
  readonly gravity: Readonly<Vec3>;
  /** Adds a piece of level geometry. */
  addStatic(options: StaticOptions): StaticId;
  /** Removes a piece of level geometry and frees its memory. */
  removeStatic(id: StaticId): void;
  /** For features that take part in the simulation. A game uses `room.bodies` instead. */
  readonly engine: Engine;
  /** Frees all of the world's memory. Calling it twice is harmless. */
  dispose(): void;
}

/**
 * How a body takes part. `dynamic` is simulated. `kinematic` is moved by `moveTo`, and pushes and
 * carries dynamic ones. `absent` is left out of the simulation and of every query.
 */
export type BodyMode = "dynamic" | "kinematic" | "absent";

/** Linear velocity in m/s, and angular velocity in rad/s, in the world's frame. */
export interface Motion {
  /** In m/s. */
  linear: Vec3;
  /** About its own direction, in rad/s. */
  angular: Vec3;
}

/** A piece of level geometry or a body, as plain data. */
export interface Collider extends Pose {
  /** The body, if it is one. */
  body: BodyId | null;
  /** The piece of level geometry, if it is one. */
  static: StaticId | null;
  /** In its own frame. */
  shape: StaticShape;
  /** As it was given. */
  friction: number;
  /** Its own bits. */
  layer: number;
}

/** A body striking something during a step. */
export interface Impact extends Touch {
  /** The dynamic body that struck; `body` or `static` is what it struck. */
  subject: BodyId;
  /** In N·s. */
  impulse: number;
}

/** What features need of a physics world. It checks nothing: ids must be live, and values finite. */
export interface Engine {
  /** Fills and returns `out`. */
  pose(id: BodyId, out: Pose): Pose;
  /** Fills and returns `out`. `linear` is the velocity of its origin. */
  motion(id: BodyId, out: Motion): Motion;
  /** Also wakes it. */
  setMotion(id: BodyId, motion: Motion): void;
  /** Applies a steady load's share of N·s. It neither wakes a body nor keeps one from sleeping. */
  lean(id: BodyId, impulse: Vec3, point: Vec3): void;
  /** The diagonal of the inverse inertia tensor about the centre of mass, in the body's own frame, in 1/(kg·m²). */
  inverseInertia(id: BodyId, out: Vec3): Vec3;
  /**
   * How much 1 N·s at a point changes that point's speed, both along the unit `direction`, in 1/kg.
   * It is 0 for a body that is not dynamic.
   */
  responseAt(id: BodyId, point: Vec3, direction: Vec3): number;
  /** Says whether two bodies may touch each other, as all may at first. */
  setColliding(first: BodyId, second: BodyId, collide: boolean): void;
  /** Whether a dynamic body is being simulated. */
  isAwake(id: BodyId): boolean;
  /** Wakes a dynamic body, or stops it and puts it to sleep. */
  setAwake(id: BodyId, awake: boolean): void;

  /** The impacts of the last step that were at least `minImpulse` strong, one for each pair. */
  impacts(minImpulse: number): Impact[];

  /** Queries that find these alone. They are no part of the world, so `body` may be any label. */
  among(colliders: readonly Collider[]): Queries;
  /** Whatever has bounds that overlap the box. A shape stays the same object while it lives. */
  collidersIn(min: Vec3, max: Vec3, filter?: QueryFilter): Collider[];
  /** @internal Whether some body's bounds are within `range` of a point on every axis. */
  hasBodyNear(point: Vec3, range: number): boolean;
  /** Rises whenever level geometry is added or removed. */
  readonly staticsVersion: number;
  /** A hash of the level geometry, whatever order it was added in. */
  staticsHash(): number;
}
