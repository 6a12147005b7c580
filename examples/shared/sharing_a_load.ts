// How a bot bears its end of a load. It looks straight above or below the point that it holds, so
// all of its strength lifts, and it walks to wherever its partner draws the load.

import type { Bodies, BodyId, Carry, Look, PawnId, PawnInput, Pawns, Vec3 } from "ropekit";
import { quat, vec } from "ropekit/extend";

/** How much of full speed it walks at for each metre that it is out of place. */
const KEEPING_UP = 5;

/** In m/s, running with a heavy load. */
const TOP_SPEED = 3.85;

export interface Load {
  readonly body: BodyId;
  readonly partner: PawnId;
}

export function inWorld(
  { bodies }: { bodies: Bodies },
  { body }: { body: BodyId },
  point: Vec3,
): Vec3 {
  const { position, rotation } = bodies.pose(body)!;
  return vec.add(position, quat.rotate(rotation, point));
}

/** The input that keeps the bot's end as high as its partner wants the other, for a frame of `seconds`. */
export function follow(
  room: { bodies: Bodies; carry: Carry; pawns: Pawns },
  load: Load,
  bot: PawnId,
  seconds: number,
): PawnInput & { look: Look } {
  const { carry, pawns } = room, own = carry.graspOf(bot)!, point = inWorld(room, load, own.point);
  const { eye, position } = pawns.view(bot)!, partner = pawns.view(load.partner)!;
  const wanted = partner.eye.y + Math.sin(partner.pitch) * carry.graspOf(load.partner)!.distance;
  const height = Math.min(Math.max(wanted, position.y + 0.5), eye.y + 0.3);

  const yaw = Math.atan2(eye.x - point.x, eye.z - point.z);
  const pitch = Math.asin(Math.max(-0.9, Math.min(0.9, (height - eye.y) / own.distance)));
  const tooFar = Math.hypot(point.x - eye.x, point.z - eye.z) - own.distance * Math.cos(pitch);
  // On a slow page, it must not stride past its place within one frame.
  const forward = tooFar * Math.min(KEEPING_UP, 1 / (TOP_SPEED * seconds));
  return { move: { forward }, look: { yaw, pitch }, sprint: true };
}
