// How a bot takes the other end of the sofa. It looks straight above or below the point that it
// holds, so all of its strength lifts, and it walks to wherever its partner draws the sofa.

import type { BodyId, Look, PawnId, PawnInput, PawnView, Vec3 } from "ropekit";
import { quat, vec } from "ropekit/extend";
import { at } from "../level/ground.ts";
import type { PlaygroundRoom } from "../level/setup.ts";

/** How much of full speed it walks at for each metre that it is out of place. */
const KEEPING_UP = 5;

/** In m/s, running with the sofa. */
const TOP_SPEED = 3.85;

export interface Load {
  readonly body: BodyId;
  readonly partner: PawnId;
}

/** The sofa, if exactly one pawn other than the bot holds it. */
export function loadOf({ playground, carry, pawns }: PlaygroundRoom): Load | undefined {
  const body = playground.station("sofa")?.bodies[0];
  const others = body === undefined
    ? []
    : carry.holdersOf(body).filter((pawn) => pawn !== pawns.own);
  return others.length === 1 ? { body: body!, partner: others[0] } : undefined;
}

/** The point of the seat that balances the partner's, in the sofa's frame. */
export function otherEnd({ carry }: PlaygroundRoom, { partner }: Load): Vec3 {
  const { x, z } = carry.graspOf(partner)!.point;
  return at(-0.9 * x, -0.05, -z);
}

export function inWorld({ bodies }: PlaygroundRoom, { body }: Load, point: Vec3): Vec3 {
  const { position, rotation } = bodies.pose(body)!;
  return vec.add(position, quat.rotate(rotation, point));
}

/** The input that keeps the bot's end as high as its partner wants the other, for a frame of `seconds`. */
export function follow(
  room: PlaygroundRoom,
  load: Load,
  { eye, position }: PawnView,
  seconds: number,
): PawnInput & { look: Look } {
  const { carry, pawns } = room, own = carry.graspOf()!, point = inWorld(room, load, own.point);
  const partner = pawns.view(load.partner)!;
  const wanted = partner.eye.y + Math.sin(partner.pitch) * carry.graspOf(load.partner)!.distance;
  const height = Math.min(Math.max(wanted, position.y + 0.5), eye.y + 0.3);

  const yaw = Math.atan2(eye.x - point.x, eye.z - point.z);
  const pitch = Math.asin(Math.max(-0.9, Math.min(0.9, (height - eye.y) / own.distance)));
  const tooFar = Math.hypot(point.x - eye.x, point.z - eye.z) - own.distance * Math.cos(pitch);
  // On a slow page, it must not stride past its place within one frame.
  const forward = tooFar * Math.min(KEEPING_UP, 1 / (TOP_SPEED * seconds));
  return { move: { forward }, look: { yaw, pitch }, sprint: true };
}
