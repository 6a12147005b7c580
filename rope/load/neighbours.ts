import { type BodyId, pose, quat, rule, vec, type Vec3 } from "../../common/mod.ts";
import type { Collider, Engine, StaticShape } from "../../physics/mod.ts";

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

/** Half the size of a box about the shape's origin that holds it. */
function halfExtent(shape: StaticShape): Vec3 {
  switch (shape.kind) {
    case "box":
      return vec.scale(shape.size, 0.5);
    case "sphere":
      return vec.of(shape.radius, shape.radius, shape.radius);
    case "capsule":
    case "cylinder":
      return vec.of(shape.radius, shape.height / 2, shape.radius);
    case "hull":
      return shape.points.map(absolute).reduce(greatest);
    case "compound":
      return shape.children.map(({ shape, position = vec.ZERO, rotation = quat.IDENTITY }) =>
        vec.add(absolute(position), turnedExtent(halfExtent(shape), rotation))
      ).reduce(greatest);
    case "mesh":
      return vec.ZERO;
  }
}

function turnedExtent({ x, y, z }: Vec3, rotation: Collider["rotation"]): Vec3 {
  return [vec.of(x, 0, 0), vec.of(0, y, 0), vec.of(0, 0, z)]
    .map((edge) => absolute(quat.rotate(rotation, edge)))
    .reduce(vec.add);
}

function absolute({ x, y, z }: Vec3): Vec3 {
  return vec.of(Math.abs(x), Math.abs(y), Math.abs(z));
}

function greatest(a: Vec3, b: Vec3): Vec3 {
  return vec.of(Math.max(a.x, b.x), Math.max(a.y, b.y), Math.max(a.z, b.z));
}
