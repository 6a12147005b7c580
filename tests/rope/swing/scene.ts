// A 10 m rope that hangs from 20 m up, beside a ledge that every pawn stands on.

import { swings } from "../../../mod.ts";
import { at, box, scene } from "../../scene.ts";
import { BRIDGES, ownMovement } from "../../zipline/scene.ts";

export { migrate, outcome, runUntil, speedOf, viewOf } from "../../zipline/scene.ts";

export const PIVOT = at(0, 20, 0);
export const SWING_EVENTS = ["swings.mounted", "swings.dismounted"];
export const EAST = -Math.PI / 2;

/** Its top is at y = 10, and it reaches from x = -4.5 to -1.5. */
export const ledge = (physics) =>
  physics.addStatic({ shape: box(3, 0.5, 3), position: at(-3, 9.75, 0) });

/** Its underside is at y = 20. */
export const roof = (physics, layer = 1) =>
  physics.addStatic({ shape: box(60, 1, 60), position: at(0, 20.55, 0), layer });

export async function swingScene(
  { options, rope = {}, bridge = "character", feet = at(-1.7, 10, 0), ...rest } = {},
) {
  const game = await scene({
    features: [swings(options), ownMovement()],
    level: (physics) => [ledge, roof].forEach((add) => add(physics)),
    spawn: () => BRIDGES[bridge](feet),
    ...rest,
  });
  const id = rope &&
    game.host.ropes.spawn({ preset: "swing", from: PIVOT, to: { free: at(0, 10, 0) }, ...rope });
  game.run(0.5);
  return Object.assign(game, { rope: id });
}

/** Has a player take hold, and walk off the ledge. */
export function stepOff(game, room) {
  room.swings.takeHold(game.rope);
  room.pawns.input({ look: { yaw: EAST, pitch: 0 }, move: { forward: 1 } });
  game.run(0.4);
  room.pawns.input({ move: {} });
}

/** Metres from the anchor to the hand, as a room draws them. */
export function lineLength(room, pawn = room.pawns.own) {
  const { anchor, hand } = room.swings.swingOf(pawn);
  return Math.hypot(anchor.x - hand.x, anchor.y - hand.y, anchor.z - hand.z);
}
