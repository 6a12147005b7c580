import type { Gear, Net, Pawns, Vec3 } from "ropekit";
import { ABYSS, at, mesaNearest, MESAS } from "./ground.ts";

/** Every pawn's tools, in the order of their slots. */
export const TOOLS = ["machete", "grapple-gun"] as const;

/** Where newcomers are put, in order of choice. */
const PLACES = [0, 1, 2, 3].flatMap((row) => {
  const { x, y, z } = MESAS.camp.landing;
  return [0, -1.5, 1.5, -3].map((across) => at(x + across, y, z + row));
});

/** In m. A place with no pawn this near is clear. */
const ELBOW_ROOM = 0.9;

/** Gives each player a pawn with tools, and puts back whoever falls. */
export function keepPlayers(net: Net, { pawns, gear }: { pawns: Pawns; gear: Gear }): void {
  /** The first place that is clear, or else the least crowded. */
  function clearestPlace(): Vec3 {
    const others = [...pawns.ids()].flatMap((pawn) => pawns.seam.positionAt(pawn, net.tick) ?? []);
    const roomAt = ({ x, y, z }: Vec3) =>
      Math.min(ELBOW_ROOM, ...others.map((to) => Math.hypot(to.x - x, to.y - y, to.z - z)));
    return PLACES.reduce((best, place) => roomAt(place) > roomAt(best) ? place : best);
  }

  net.step("prepare", {
    host() {
      for (const { id: player } of net.players.list()) {
        if (pawns.of(player) !== null) continue;

        const pawn = pawns.spawn({ player, position: clearestPlace() });
        for (const tool of TOOLS) gear.host.give(pawn, tool);
      }

      for (const pawn of pawns.ids()) {
        const position = pawns.seam.positionAt(pawn, net.tick);
        if (position && position.y < ABYSS) pawns.teleport(pawn, mesaNearest(position).landing);
      }
    },
  });
}
