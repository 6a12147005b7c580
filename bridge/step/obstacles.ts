// What stands in a pawn's way during a step. All of it is as the pawn's player saw it.

import { type BodyId, pose } from "../../common/mod.ts";
import type { Queries } from "../../physics/mod.ts";
import type { PawnInfo } from "../pawn.ts";
import type { PawnStep } from "../seam.ts";
import type { PawnState } from "../state.ts";
import { WALKABLE } from "./footing.ts";
import { sectionOf } from "./locks.ts";

/** A body is moving if it has moved within this many ticks. Poses are rounded, so one is too few. */
const MOVING_SPAN = 6;

/** Whether a body is simulated, and no heavier than the pawn. */
export function givesWay({ bodies }: PawnState, { mass }: PawnInfo, body: BodyId): boolean {
  const info = bodies.get(body);
  return info?.kinematic === false && info.mass <= mass;
}

export function isMoving({ bodies }: PawnState, body: BodyId, tick: number): boolean {
  const now = bodies.seam.poseAt(body, tick), before = bodies.seam.poseAt(body, tick - MOVING_SPAN);
  return !!now && !!before && !pose.equal(now, before);
}

/**
 * The level and the bodies. A light body on the move blocks the pawn, but never displaces it. The
 * body that a player sees is in the past, so nothing could slow it, and it would push for ever.
 */
export function obstaclesOf(state: PawnState, { world, info, viewTick }: PawnStep): Queries {
  return sectionOf({
    raycast: world.raycast,
    sweep: world.sweep,
    overlaps: (shape, position, filter) =>
      world.overlaps(shape, position, filter).filter(({ body, normal }) =>
        body === null || normal.y >= WALKABLE || !givesWay(state, info, body) ||
        !isMoving(state, body, viewTick)
      ),
  }, info);
}
