import { type BodyId, type Pose, vec, type Vec3 } from "../../common/mod.ts";
import type { WorldEngine } from "../engine/engine.ts";
import type { ConvexShape } from "../shapes/shape.ts";
import type { Queries, QueryFilter } from "../world.ts";

/** In metres: far more than a query's own allowance for rounding. */
const MARGIN = 0.01;

type Test = (body: BodyId) => boolean;

/**
 * The world with some bodies at the poses that `findPoses` gives, on the first query. Putting them
 * there and back costs more than most queries do, so one that stays too near to `around` to meet any
 * just leaves them out.
 */
export function rewoundWorld(
  world: Queries,
  engine: WorldEngine,
  around: Vec3,
  isSeen: Test,
  findPoses: () => ReadonlyMap<BodyId, Pose>,
): Queries {
  let poses: ReadonlyMap<BodyId, Pose> | undefined, clearance = Infinity;
  const isUnmoved = (body: BodyId) => !poses!.has(body) && isSeen(body);

  /** Whether a shape can go between two points without meeting them. Bad arguments cannot. */
  function isClear(radius: number, from: Vec3, to: Vec3): boolean {
    if (!poses) clearance = clearanceOf(engine, poses = findPoses(), around);
    return poses.size === 0 || vec.isFinite(from) && vec.isFinite(to) &&
        Math.max(vec.distance(from, around), vec.distance(to, around)) + radius < clearance;
  }

  return {
    raycast: (from, to, filter) =>
      isClear(0, from, to)
        ? world.raycast(from, to, narrow(filter, isUnmoved))
        : engine.withPoses(poses!, () => world.raycast(from, to, narrow(filter, isSeen))),
    sweep: (shape, from, to, filter) =>
      isClear(radiusOf(shape), from, to)
        ? world.sweep(shape, from, to, narrow(filter, isUnmoved))
        : engine.withPoses(poses!, () => world.sweep(shape, from, to, narrow(filter, isSeen))),
    overlaps: (shape, at, filter) =>
      isClear(radiusOf(shape), at, at)
        ? world.overlaps(shape, at, narrow(filter, isUnmoved))
        : engine.withPoses(poses!, () => world.overlaps(shape, at, narrow(filter, isSeen))),
  };
}

/** In metres: the radius of a ball about a point that none of the bodies would reach into. */
function clearanceOf(engine: WorldEngine, poses: ReadonlyMap<BodyId, Pose>, around: Vec3): number {
  let least = Infinity;
  for (const [body, { position }] of poses) {
    least = Math.min(least, vec.distance(position, around) - engine.body(body).radius - MARGIN);
  }
  return least;
}

/** Only the shapes that characters query with are worth measuring. */
function radiusOf(shape: ConvexShape): number {
  return shape?.kind === "capsule"
    ? shape.height / 2
    : shape?.kind === "sphere"
    ? shape.radius
    : Infinity;
}

function narrow<Filter extends QueryFilter>(filter: Filter | undefined, test: Test) {
  if (!filter) return { bodies: test };
  const allows = filter.bodies ?? true;
  const bodies = typeof allows === "function"
    ? (body: BodyId) => test(body) && allows(body)
    : allows !== false && test;
  return { ...filter, bodies };
}
