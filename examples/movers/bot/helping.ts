// The bot is a pawn that the host drives. It remembers nothing: each tick it goes by what its
// player is doing, so it takes no seat in the room, and any host can run it.

import type { BodyId, PawnId, PawnInput, Vec3 } from "ropekit";
import { TICK_SECONDS, vec } from "ropekit/extend";
import { follow, inWorld } from "../../shared/sharing_a_load.ts";
import { type Kind, pieceOf } from "../level/furniture.ts";
import { at, HOIST } from "../level/plan.ts";
import type { Kit } from "../rules/kit.ts";
import { areApart, gap, headingFor, stride, yawToward } from "./walking.ts";

/** In m: how far from a load's end it stands, and how near it keeps to a player with no need of it. */
const ARMS_LENGTH = 1.2, TAGGING_ALONG = 3;

/** Where it stands to back up the piano's rope. */
const BELAY = vec.add(vec.lerp(HOIST.fairlead, HOIST.cleat, 0.25), at(0.7, -HOIST.cleat.y, 0));

const STILL = { forward: 0, right: 0 };

/** On the host, each tick. */
export function help(kit: Kit, bot: PawnId, player: PawnId): void {
  const { carry, hauling, pawns } = kit, held = carry.heldBy(player);
  const load = held !== null && carry.get(held)!.preset !== "one" ? held : null;
  const line = hauling.heldBy(player);

  if (carry.heldBy(bot) !== null && carry.heldBy(bot) !== load) carry.host.drop(bot);
  if (hauling.heldBy(bot) && !line) hauling.host.letGo(bot);

  let input: PawnInput;
  if (load !== null) input = takeOtherEnd(kit, bot, player, load);
  else if (line) {
    input = approach(kit, bot, BELAY, 0.3, HOIST.pulley);
    const isThere = gap(pawns.view(bot)!.position, BELAY) < 0.6;
    if (isThere && !hauling.heldBy(bot)) hauling.host.take(bot, line.rope, line.end);
  } else {
    const { position, eye } = pawns.view(player)!;
    // It does not know the stairs.
    input = approach(kit, bot, position, position.y > 1 ? Infinity : TAGGING_ALONG, eye);
  }
  pawns.drive(bot, { sprint: true, ...input });
}

/** The point that balances a partner's, in the load's frame. It is high, so the load hangs upright. */
export function otherEnd({ bodies, carry }: Kit, load: BodyId, partner: PawnId): Vec3 {
  const { size } = pieceOf(bodies.get(load)!.kind as Kind),
    { x, z } = carry.graspOf(partner)!.point;
  return at(x > 0 ? -size.x / 2 : size.x / 2, size.y / 4, -z);
}

function takeOtherEnd(kit: Kit, bot: PawnId, partner: PawnId, body: BodyId): PawnInput {
  const { carry, pawns } = kit;
  if (carry.graspOf(bot)) return follow(kit, { body, partner }, bot, TICK_SECONDS);

  const point = otherEnd(kit, body, partner), end = inWorld(kit, { body }, point);
  const beyond = inWorld(kit, { body }, {
    ...point,
    x: point.x + Math.sign(point.x) * ARMS_LENGTH,
  });
  const { position, yaw } = pawns.view(bot)!, input = approach(kit, bot, beyond, 0.7, end);

  // A wall may be where it would like to stand, so anywhere that is in reach and past the end will do.
  const isPlaced = gap(position, end) < 1.6 * ARMS_LENGTH && gap(position, beyond) < ARMS_LENGTH;
  const isFacing = Math.cos(yaw - yawToward(position, end)) > 0.98;
  if (isPlaced && isFacing) carry.host.grab(bot, body, { point });
  return isPlaced ? { ...input, look: lookAt(kit, bot, end) } : input;
}

/** Walks to within `near` of a goal, and from there watches `sight`. */
function approach(kit: Kit, bot: PawnId, goal: Vec3, near: number, sight: Vec3): PawnInput {
  const { position } = kit.pawns.view(bot)!;
  const left = gap(position, goal) - near + (areApart(position, goal) ? 1 : 0);
  if (left < 0.1) return { move: STILL, look: lookAt(kit, bot, sight) };

  const yaw = headingFor(kit, bot, goal);
  return { move: stride(yaw, yaw, Math.min(0.8, 0.2 + left / 2)), look: { yaw, pitch: 0 } };
}

export function lookAt({ pawns }: Kit, pawn: PawnId, point: Vec3) {
  const { eye } = pawns.view(pawn)!;
  return { yaw: yawToward(eye, point), pitch: Math.atan2(point.y - eye.y, gap(eye, point)) };
}
