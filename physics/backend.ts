import { type BodyId, type Pose, rule, type Vec3 } from "../common/mod.ts";
import type { Scene } from "./collision/scene.ts";
import type { Shape } from "./shapes/shape.ts";
import type { BodyMode, Engine, PhysicsWorld } from "./world.ts";

/** All that makes up a body. Values are already checked. */
export interface BodyDefinition {
  /** What it collides as. */
  shape: Shape;
  /** In kg. It is kept while the body is not dynamic. */
  mass: number;
  /** Two things' frictions are multiplied. */
  friction: number;
  /** Of two things' restitutions, the larger counts. */
  restitution: number;
  /** Its own bits. */
  layer: number;
  /** The layers that it collides with. */
  mask: number;
}

/**
 * The rest of an engine, which only `bodies/` calls. Anyone else who did would put the engine out of
 * step with the table of bodies.
 */
export interface Backend extends Engine {
  /** @internal All that queries can find. */
  readonly scene: Scene;

  /** Adds a body under the id that the room gave it. */
  addBody(id: BodyId, definition: BodyDefinition, pose: Pose, mode: BodyMode): void;
  /** Removes a body and frees its memory. */
  removeBody(id: BodyId): void;
  /** A body that becomes dynamic is awake and still. */
  setMode(id: BodyId, mode: BodyMode): void;
  /** In kg. Its inertia follows. */
  setMass(id: BodyId, mass: number): void;

  /** Puts a body somewhere at once. Queries see it there; its velocity is kept. */
  place(id: BodyId, pose: Pose): void;
  /** Has a kinematic body arrive at `pose` by the end of the next step, carrying what is on it. */
  moveTo(id: BodyId, pose: Pose): void;
  /** Applies N·s at a point in the world, or at the centre of mass. Also wakes it. */
  applyImpulse(id: BodyId, impulse: Vec3, point?: Vec3): void;
  /** The dynamic bodies that are being simulated. */
  awakeBodies(): BodyId[];

  /** Advances the simulation by exactly `seconds`, in one step. */
  step(seconds: number): void;
  /** Runs `query` while some bodies seem to be elsewhere. The simulation is not disturbed. */
  withPoses<T>(poses: ReadonlyMap<BodyId, Pose>, query: () => T): T;
}

/** A world's engine, with the calls that its public type leaves out. */
export function backendOf({ engine }: PhysicsWorld): Backend {
  return rule.instance<Backend>("the engine of a world from ammoPhysics()", ["addBody", "step"])(
    engine,
    "physics.engine",
  );
}
