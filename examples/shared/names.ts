// What tells players apart: a seat, which picks their colour, and a name that they may change.

import { defineFeature, field, type PlayerId, type Ticket, type Values } from "ropekit";

export const MAX_NAME_LENGTH = 32;

export const PROFILE_FIELDS = { name: field.text(MAX_NAME_LENGTH) };

const ROW = { ...PROFILE_FIELDS, seat: field.integer({ min: 0, max: 31 }) };

export interface Names {
  /** What to call a player, also one who has left. It is their own text: never treat it as markup. */
  of(player: PlayerId): string;
  /** The lowest number, from 0, that nobody else had when the player joined. */
  seatOf(player: PlayerId): number;
  /** Changes this player's name. The one in their profile is fixed at the join. */
  rename(name: string): Ticket;
}

export function names() {
  return defineFeature({
    name: "names",
    version: 1,

    setup(net): Names {
      const rows = net.table("rows", { key: field.id<PlayerId>(), row: ROW });
      const seatOf = (player: PlayerId) => rows.get(player)?.seat ?? 0;
      const nameIn = ({ name, seat }: Values<typeof ROW>) =>
        /[^\s\p{Cf}]/u.test(name) ? name.trim() : `Player ${seat + 1}`;

      // A player's row is gone by the time that a page hears of their leaving.
      const lastKnown = new Map<PlayerId, string>();
      rows.on("added", ({ id, row }) => lastKnown.set(id, nameIn(row)));
      rows.on("changed", ({ id, row }) => lastKnown.set(id, nameIn(row)));

      function seatNewcomers(): void {
        for (const { id, profile } of net.players.list()) {
          if (rows.has(id)) continue;
          const taken = [...rows.ids()].map(seatOf);
          let seat = 0;
          while (taken.includes(seat)) seat++;
          rows.set(id, { seat, name: String(profile.name) });
        }
      }

      net.step("prepare", { host: seatNewcomers });
      net.hook("player-lost", (player, gone) => void (gone && rows.remove(player)));

      const rename = net.request("rename", {
        args: PROFILE_FIELDS,
        effect({ player }, { name }) {
          seatNewcomers();
          rows.update(player, { name });
        },
      });

      return {
        of(player) {
          const row = rows.get(player);
          return row ? nameIn(row) : lastKnown.get(player) ?? "A player";
        },
        seatOf,
        rename: (name) => rename.send({ name }),
      };
    },
  });
}
