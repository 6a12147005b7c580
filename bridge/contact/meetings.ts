// Where a pawn and the bodies that this peer simulates are about to touch, as those now are.

import { type BodyId, clamp, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import type { ConvexShape } from "../../physics/mod.ts";
import { level, upright } from "../bridges/character/planes.ts";
import type { PawnState } from "../state.ts";
import { WALKABLE } from "../step/footing.ts";
import { grown } from "../step/geometry.ts";
import { velocityAt } from "./pushes.ts";

/** In m: a sweep finds what travels into a pawn, and this margin what turns into it. */
const REACH = 0.1;

/** The least `y` of a normal by which a light body counts as ground. */
const UNDERFOOT = 0.95;

/** A pawn among the bodies as they now are. */
export interface PresentPawn {
  readonly shape: ConvexShape;
  readonly centre: Vec3;
  /** In m/s, in the world's frame. */
  readonly velocity: Vec3;
}

export interface Meeting {
  /** On the body. */
  readonly point: Vec3;
  /** From the body to the pawn. */
  readonly normal: Vec3;
  /** In m, along the normal. Negative in an overlap. */
  readonly gap: number;
}

export function findMeeting(
  { physics, bodies }: PawnState,
  { shape, centre, velocity }: PresentPawn,
  body: BodyId,
  isLight: boolean,
): Meeting | undefined {
  const { position } = bodies.seam.present(body)!;
  const only = { statics: false, bodies: (id: BodyId) => id === body };
  const relative = vec.subtract(velocity, velocityAt(physics.engine, body, position));
  const travel = vec.scale(relative, TICK_SECONDS);

  const swept = physics.sweep(shape, centre, vec.add(centre, travel), only);
  const touch = swept?.fraction ? swept : physics.overlaps(grown(shape, REACH), centre, only)[0];
  // What comes up from below is ground, and the pawn's own step lands on it.
  if (!touch || touch.normal.y >= (isLight ? UNDERFOOT : WALKABLE)) return undefined;

  let { normal, point } = touch;
  let gap = "depth" in touch ? REACH - touch.depth : -touch.fraction * vec.dot(travel, normal);
  // It was spawned there, as a shot is, or the pawn's player has yet to see it arrive.
  if (isLight && gap < -2 * REACH) return undefined;

  if (isLight && normal.y > 0) {
    // It meets upright legs, or a ball would roll in under the round foot.
    gap /= vec.length(level(normal));
    normal = upright(normal);
    point = { ...point, y: position.y };
  } else if (shape.kind === "capsule" && Math.abs(normal.y) < 0.05) {
    // A flat side meets a capsule along a line, and not only at the point that was found.
    const half = shape.height / 2 - shape.radius;
    point = { ...point, y: clamp(position.y, centre.y - half, centre.y + half) };
  }

  const isWalledOff = gap > 0 &&
    physics.raycast(point, vec.addScaled(point, normal, gap), { bodies: false });
  return isWalledOff ? undefined : { point, normal, gap };
}
