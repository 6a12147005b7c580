import type { Gear, Net, Pawns } from "ropekit";
import { ABYSS, at, mesaNearest, MESAS } from "./ground.ts";

/** Every pawn's tools, in the order of their slots. */
export const TOOLS = ["machete", "grapple-gun"] as const;

/** Gives each player a pawn with tools, and puts back whoever falls. */
export function keepPlayers(net: Net, { pawns, gear }: { pawns: Pawns; gear: Gear }): void {
  net.step("prepare", {
    host() {
      net.players.list().forEach(({ id: player }, index) => {
        if (pawns.of(player) !== null) return;

        const { x, y, z } = MESAS.camp.landing;
        const position = at(x + [0, -1.5, 1.5, -3][index % 4], y, z + Math.floor(index / 4));
        const pawn = pawns.spawn({ player, position });
        for (const tool of TOOLS) gear.host.give(pawn, tool);
      });

      for (const pawn of pawns.ids()) {
        const position = pawns.seam.positionAt(pawn, net.tick);
        if (position && position.y < ABYSS) pawns.teleport(pawn, mesaNearest(position).landing);
      }
    },
  });
}
