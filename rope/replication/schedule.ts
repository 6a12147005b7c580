// When the host tells a moving rope's shape. Clients know it too, and note their own copy on those
// ticks, so that a late packet is still compared with the tick that it describes.

import { ticksIn } from "../../net/mod.ts";
import type { Strand } from "../simulation/strand.ts";

/** Ticks between two tellings. */
export function periodOf({ preset }: Strand): number {
  return ticksIn(1 / preset.correctionRate);
}

/** Ropes take turns by their ids, so that packets are of a size. */
export function isDue(strand: Strand, tick: number): boolean {
  return (tick + strand.id) % periodOf(strand) === 0;
}
