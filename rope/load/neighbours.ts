import { type BodyId, pose, rule, vec, type Vec3 } from "../../common/mod.ts";
import { type Collider, type Engine, halfExtent, turnedExtent } from "../../physics/mod.ts";

/**
 * Bodies whose bounds are this near, in metres, may be resting on each other. It covers the engine's
 * own margins, within which one that is awake wakes the other, so that they must sleep together.
 */
const REACH = 0.1;

/** The bodies that may be touching a body, and that body itself. */
export function findNeighbours(engine: Engine, id: BodyId): BodyId[] {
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
