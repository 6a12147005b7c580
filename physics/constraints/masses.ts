import { type BodyId, pose, vec, type Vec3 } from "../../common/mod.ts";
import { grown } from "../collision/bounds.ts";
import { engineOf } from "../engine/engine_of.ts";
import type { Engine, Motion, PhysicsWorld } from "../world.ts";

/**
 * Bodies whose bounds are this near, in metres, may be resting on each other. It covers the engine's
 * own margins, within which one that is awake wakes the other, so that they must sleep together.
 */
const REACH = 0.1;

/** How a body's mass is carried. */
export interface Carriage {
  /** In its own frame. */
  readonly centreOfMass: Vec3;
  /** 1 for each of the world's axes that it may move along or turn about, and 0 for the others. */
  readonly freedom: Motion;
}

export const FREE: Carriage = {
  centreOfMass: vec.ZERO,
  freedom: { linear: { x: 1, y: 1, z: 1 }, angular: { x: 1, y: 1, z: 1 } },
};

/**
 * What constraints act on: an engine's bodies, and any point masses that are kept beside them. Poses
 * and motions are those of the centre of mass.
 */
export interface Masses
  extends
    Pick<Engine, "pose" | "motion" | "setMotion" | "inverseInertia" | "isAwake" | "setAwake"> {
  carriage(id: BodyId): Carriage;
  /** The bodies that may be touching a body, and that body itself. */
  neighbours(id: BodyId): BodyId[];
}

export function massesOf(physics: PhysicsWorld): Masses {
  const engine = engineOf(physics);
  return {
    pose: (id, out) => pose.copy(engine.body(id).centre, out),
    motion: (id, out) => engine.body(id).inBackend.motion(out),
    setMotion(id, motion) {
      engine.setAwake(id, true);
      engine.body(id).setCentreMotion(motion);
    },
    inverseInertia: (id, out) => engine.inverseInertia(id, out),
    isAwake: (id) => engine.isAwake(id),
    setAwake: (id, awake) => engine.setAwake(id, awake),
    carriage: (id) => engine.body(id),
    neighbours: (id) =>
      engine.scene.near(grown(engine.body(id).solid.bounds, REACH), vec.ZERO, { statics: false })
        .flatMap(({ collider }) => collider.body ?? []),
  };
}
