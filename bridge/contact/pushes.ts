// What pawns do to bodies by moving into them.

import { type BodyId, type PawnId, pose, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import { type Engine, stillness } from "../../physics/mod.ts";
import type { PawnState } from "../state.ts";
import { noteLoad } from "./loads.ts";

/** In m/s²: the most that a steady push speeds a body up by, so that a wall can hold a light one. */
const MAX_ACCELERATION = 60;

/** A pawn's push on a body, which waits for the bodies' step. */
export interface Push {
  readonly pawn: PawnId;
  readonly body: BodyId;
  /** From the body's origin, along the world's axes. The body has moved since the player saw it. */
  readonly arm: Vec3;
  /** Unit length. */
  readonly direction: Vec3;
  /** In m/s: the body is pushed no faster. */
  readonly speed: number;
  /** In N·s: the most that a steady push gives. `null` for a pawn that has flown into the body. */
  readonly most: number | null;
}

export function applyPush(state: PawnState, { body, arm, direction, speed, most }: Push): void {
  if (!state.bodies.seam.isSimulated(body)) return;

  const { bodies, physics: { engine } } = state;
  const { position } = engine.pose(body, pose.identity()), point = vec.add(position, arm);
  const speedAt = (place: Vec3) => vec.dot(velocityAt(engine, body, place), direction);
  const wanted = speed - Math.max(speedAt(point), speedAt(position));
  const response = engine.responseAt(body, point, direction);
  if (wanted <= 0 || response <= 0) return;

  const impulse = most === null
    ? wanted / response
    : Math.min(most, Math.min(wanted, MAX_ACCELERATION * TICK_SECONDS) / response);
  bodies.seam.impel(body, vec.scale(direction, impulse), point);
  if (most !== null) noteLoad(bodies, body, impulse);
}

export function velocityAt(engine: Engine, body: BodyId, point: Vec3): Vec3 {
  const { linear, angular } = engine.motion(body, stillness());
  const arm = vec.subtract(point, engine.pose(body, pose.identity()).position);
  return vec.add(linear, vec.cross(angular, arm));
}
