// Keeping a held object out of walls. It is swept out from inside its holder, the one place known
// to be on the right side of every wall, and slides along what it meets. So a wall ahead brings it
// toward the holder, one beside it moves it sideways, and the ground lifts it.

import { type Quat, vec, type Vec3 } from "../common/mod.ts";
import type { ConvexShape, Queries, QueryFilter, Shape } from "../physics/mod.ts";
import { bulkOf } from "./bulk.ts";

/** How far a held object stays from a wall, in metres, where there is room. */
const CLEARANCE = 0.05;

/** Metres left after each contact, so that the next query starts clear. */
const SKIN = 0.0005;

/** The least upward part of a normal that counts as ground: a ramp of a little over 45 degrees. */
const GROUND = 0.7;

const MAX_ESCAPES = 6;
const MAX_SLIDES = 4;

/** What is in a held object's way, and how the object is turned. */
export type Obstacles = QueryFilter & { readonly rotation: Quat };

/** The place nearest to `wanted` that an object can get to from `inside` its holder. */
export function clearOfWalls(
  world: Queries,
  obstacles: Obstacles,
  shape: Shape,
  inside: Vec3,
  wanted: Vec3,
): Vec3 {
  for (const margin of [CLEARANCE, 0]) {
    const bulk = bulkOf(shape, margin), start = escape(world, obstacles, bulk, inside);
    if (start) return slide(world, obstacles, bulk, start, wanted);
  }
  // It is wider than the gap that its holder stands in.
  return inside;
}

/** A place near `inside` where the bulk overlaps nothing, with no wall between the two. */
function escape(
  world: Queries,
  obstacles: Obstacles,
  bulk: ConvexShape,
  inside: Vec3,
): Vec3 | undefined {
  const { rotation: _, ...filter } = obstacles;
  let position = inside;

  for (let round = 0; round < MAX_ESCAPES; round++) {
    const [deepest] = world.overlaps(bulk, position, obstacles);
    if (!deepest) {
      return round > 0 && world.raycast(inside, position, filter) ? undefined : position;
    }
    position = outOf(position, deepest.normal, deepest.depth + SKIN);
  }
}

function slide(
  world: Queries,
  obstacles: Obstacles,
  bulk: ConvexShape,
  start: Vec3,
  wanted: Vec3,
): Vec3 {
  let position = start, goal = wanted;

  for (let round = 0; round < MAX_SLIDES; round++) {
    const hit = world.sweep(bulk, position, goal, obstacles);
    if (!hit) return goal;

    position = vec.addScaled(vec.lerp(position, goal, hit.fraction), hit.normal, SKIN);
    goal = outOf(goal, hit.normal, vec.dot(vec.subtract(position, goal), hit.normal));
  }
  return position;
}

/** Moves a point `depth` out of a surface: straight up from the ground, and else along the normal. */
function outOf(point: Vec3, normal: Vec3, depth: number): Vec3 {
  return normal.y >= GROUND
    ? vec.addScaled(point, vec.UP, depth / normal.y)
    : vec.addScaled(point, normal, depth);
}
