// A pawn for each player, and one for the bot while a player is alone.

import type { Net, PawnId } from "ropekit";
import type { Names } from "../../shared/names.ts";
import { at, STARTS } from "../level/plan.ts";
import type { Kit } from "./kit.ts";

export const MAX_PLAYERS = STARTS.length;

const BOT_START = at(3.6, 0, 2.4);

export function botOf({ pawns }: Pick<Kit, "pawns">): PawnId | undefined {
  return [...pawns.ids()].find((pawn) => pawns.get(pawn)!.kind === "bot");
}

/** On the host, each tick. Returns the pawn of the player who is alone, if one is. */
export function muster(net: Net, { pawns }: Kit, names: Names): PawnId | undefined {
  const present = net.players.list().filter(({ status }) => status !== "lost");
  for (const { id: player } of present) {
    if (pawns.of(player) !== null) continue;
    pawns.spawn({ player, position: STARTS[names.seatOf(player) % STARTS.length], yaw: 0 });
  }

  const bot = botOf({ pawns }), isAlone = present.length === 1;
  if (isAlone && bot === undefined) pawns.spawn({ kind: "bot", position: BOT_START });
  if (!isAlone && bot !== undefined) pawns.remove(bot);
  return isAlone ? pawns.of(present[0].id)! : undefined;
}

/** On the host: takes everyone out of the way of the next job's furniture. */
export function recall({ pawns }: Kit, names: Names): void {
  for (const pawn of pawns.ids()) {
    const { player } = pawns.get(pawn)!;
    const start = player === null ? BOT_START : STARTS[names.seatOf(player) % STARTS.length];
    pawns.teleport(pawn, start, { yaw: 0 });
  }
}
