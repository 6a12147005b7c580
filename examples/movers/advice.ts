// What this player should do next, in a sentence.

import { HOIST } from "./level/plan.ts";
import type { MoversRoom } from "./rules/setup.ts";

/** In m: this near to hanging under its pulley, the piano clears the balcony. */
const CLEAR = 0.45;

export function adviceFor({ bodies, carry, hauling, movers, pawns }: MoversRoom): string {
  if (pawns.own === null || movers.job()?.outcome) return "";

  const line = hauling.heldBy(pawns.own), load = carry.heldBy();
  const piano = movers.items().find(({ kind }) => kind === "piano")?.body ?? null;
  if (line && piano !== null) {
    if (hauling.holders(line.rope).length < 2) return "It takes two to hold the piano.";
    return bodies.pose(piano)!.position.z < HOIST.pulley.z - CLEAR
      ? "Haul in until the piano swings clear of the balcony."
      : "Pay out until the piano is down.";
  }

  if (load !== null) {
    const isShort = carry.get(load)?.preset !== "one" && carry.holdersOf(load).length < 2;
    return isShort
      ? "Someone must take the other end."
      : "Look up to lift it, and down to lower it.";
  }
  return movers.job()?.since === null ? "The clock starts with the first lift." : "";
}
