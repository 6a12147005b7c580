// Players' names. The one in a profile is fixed at the join, so a later one is a row of its own.

import { defineFeature, field, type PlayerId, type Ticket } from "ropekit";

export const MAX_NAME_LENGTH = 32;

export const PROFILE_FIELDS = { name: field.text(MAX_NAME_LENGTH) };

export interface Names {
  /** What to call a player. It is their own text: never treat it as markup. */
  of(player: PlayerId): string;
  /** Changes this player's name. */
  rename(name: string): Ticket;
}

export function names() {
  return defineFeature({
    name: "names",
    version: 1,

    setup(net): Names {
      const renamed = net.table<PlayerId, typeof PROFILE_FIELDS>("renamed", {
        row: PROFILE_FIELDS,
      });
      const rename = net.request("rename", {
        args: PROFILE_FIELDS,
        effect: ({ player }, row) => renamed.set(player, row),
      });
      net.hook("player-lost", (player, gone) => void (gone && renamed.remove(player)));

      return {
        of(player) {
          const { name } = renamed.get(player) ?? net.players.get(player)?.profile ?? {};
          return String(name ?? "").trim() || `Player ${player}`;
        },
        rename: (name) => rename.send({ name }),
      };
    },
  });
}
