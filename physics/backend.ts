// The contract between the kit and a rigid body engine.

import type { BodyId, Pose, Vec3 } from "../common/mod.ts";
import type { Shape } from "./shapes/shape.ts";
import type { BodyMode, Collider, Motion, StaticId } from "./world.ts";

/**
 * A rigid body engine, as `physicsWorld` drives it. It moves bodies, finds and resolves their
 * contacts, and lets them sleep. The kit does all else, so that it is the same on every engine:
 * queries, inertia, impulses, ropes, joints, rolling resistance, and stopping a fast body at a thin
 * wall. Every value is checked before a back end gets it.
 */
export interface Backend {
  /** In m/s². */
  readonly gravity: Readonly<Vec3>;
  /** Whether its world is the game's own, so that a step also moves what the kit knows nothing of. */
  readonly isShared?: boolean;
  /** Adds a piece of level geometry. A mesh's triangles have two sides. */
  addStatic(piece: BackendStatic): void;
  /** Removes one, and frees its memory. */
  removeStatic(id: StaticId): void;
  /** Makes a body, which is `absent` until its mode is set. */
  addBody(definition: BackendBodyDefinition): BackendBody;
  /** Says whether two bodies may touch, as all may at first. It is undone before either is removed. */
  setColliding(first: BodyId, second: BodyId, collide: boolean): void;
  /** Advances by exactly `seconds`, in one step. Kinematic bodies push with the motion last set. */
  step(seconds: number): void;
  /** The contacts that pushed in the last step, of the pairs that are `wanted`. `null` is the level. */
  contacts(wanted: (body: BodyId, other: BodyId | null) => boolean): BackendContact[];
  /** Frees all else, once every body and every piece has been removed. */
  dispose(): void;
}

/** A piece of level geometry, as a back end gets it. */
export interface BackendStatic extends Collider {
  /** Its id. */
  static: StaticId;
  /** Of two things' restitutions, the larger counts. A blow under 1 m/s need not bounce. */
  restitution: number;
  /** The game's name for it, for errors. */
  name?: string;
}

/** All that is fixed about a body. Its frame has its origin at the centre of mass. */
export interface BackendBodyDefinition {
  /** The id that contacts name it by. */
  id: BodyId;
  /** What it collides as. */
  shape: Shape;
  /** Two things' frictions are multiplied. */
  friction: number;
  /** Of two things' restitutions, the larger counts. A blow under 1 m/s need not bounce. */
  restitution: number;
  /** Its own bits. Two bodies touch if each one's layer is in the other's mask. */
  layer: number;
  /** The layers that it touches, of bodies and of the level. */
  mask: number;
  /** Per second: left alone, each velocity falls as e^(−damping · t). */
  damping: { linear: number; angular: number };
  /** For each of the world's axes: 1 if it may move along it or turn about it, and 0 if not. */
  freedom: Motion;
}

/** One body in a back end. Poses and velocities are those of its centre of mass. */
export interface BackendBody {
  /** Leaves it still, and awake if it becomes dynamic. */
  setMode(mode: BodyMode): void;
  /** In kg, and the diagonal of its inertia tensor in its own frame, in kg·m². */
  setMass(mass: number, inertia: Vec3): void;
  /** Fills and returns `out`. */
  pose(out: Pose): Pose;
  /** Puts it somewhere at once. It keeps its motion, and does not wake. */
  place(pose: Pose): void;
  /** Fills and returns `out`. */
  motion(out: Motion): Motion;
  /** It neither wakes the body nor keeps it from sleeping. */
  setMotion(motion: Motion): void;
  /** Whether a dynamic body is being simulated. One that has come to rest sleeps by itself. */
  isAwake(): boolean;
  /** Wakes a dynamic body, or stops it and puts it to sleep. */
  setAwake(awake: boolean): void;
  /** Frees its memory. It is `absent` by then. */
  destroy(): void;
}

/** A point at which a body was pushed. */
export interface BackendContact {
  /** The body. */
  body: BodyId;
  /** The body that pushed it, if it was one. */
  other: BodyId | null;
  /** The piece of level geometry that pushed it, if it was one. */
  static: StaticId | null;
  /** On the surface of what pushed it. */
  point: Vec3;
  /** Unit length, pointing out of that surface. */
  normal: Vec3;
  /** Along the normal, over the whole step, in N·s. */
  impulse: number;
}
