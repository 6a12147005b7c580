import { type BodyId, pose, rule, vec, type Vec3 } from "../../common/mod.ts";
import { halfExtent, turnedExtent } from "../shapes/extent.ts";
import type { Collider, Engine } from "../world.ts";

/**
 * Bodies whose bounds are this near, in metres, may be resting on each other. It covers the engine's
 * own margins, within which one that is awake wakes the other, so that they must sleep together.
 */
const REACH = 0.1;

/** What constraints act on: an engine's bodies, and any point masses that are kept beside them. */
export interface Masses
  extends
    Pick<Engine, "pose" | "motion" | "setMotion" | "inverseInertia" | "isAwake" | "setAwake"> {
  /** The bodies that may be touching a body, and that body itself. */
  neighbours(id: BodyId): BodyId[];
}

export function massesOf(engine: Engine): Masses {
  return {
    pose: (id, out) => engine.pose(id, out),
    motion: (id, out) => engine.motion(id, out),
    setMotion: (id, motion) => engine.setMotion(id, motion),
    inverseInertia: (id, out) => engine.inverseInertia(id, out),
    isAwake: (id) => engine.isAwake(id),
    setAwake: (id, awake) => engine.setAwake(id, awake),
    neighbours: (id) => findNeighbours(engine, id),
  };
}

function findNeighbours(engine: Engine, id: BodyId): BodyId[] {
  const { position } = engine.pose(id, pose.identity());
  const around = (half: Vec3, bodies: true | ((body: BodyId) => boolean)): Collider[] =>
    engine.collidersIn(vec.subtract(position, half), vec.add(position, half), {
      statics: false,
      bodies,
    });
  const findSelf = (size: number) => around(vec.of(size, size, size), (body) => body === id).at(0);

  // A hull or a compound may lie wholly to one side of its origin.
  const self = findSelf(REACH) ?? findSelf(rule.WORLD_LIMIT);
  if (!self) return [];

  const half = turnedExtent(halfExtent(self.shape), self.rotation);
  return around(vec.add(half, vec.of(REACH, REACH, REACH)), true).flatMap(({ body }) => body ?? []);
}
