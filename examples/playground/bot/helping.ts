// When a bot is wanted at the sofa, and where it takes hold.

import type { Vec3 } from "ropekit";
import type { Load } from "../../shared/sharing_a_load.ts";
import { at } from "../level/ground.ts";
import type { PlaygroundRoom } from "../level/setup.ts";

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
