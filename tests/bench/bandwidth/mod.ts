// The bytes that a game costs, and how closely a client follows the host for them.

import {
  besideColyseus,
  grabAndDrop,
  inACrowd,
  inTheYard,
  whileIdle,
  whileTouching,
} from "./figures.ts";

export async function run({ seed }: { seed: number }): Promise<Record<string, number>> {
  return {
    ...await inTheYard(seed, 60),
    ...await whileTouching(seed, 20),
    ...await whileIdle(seed, 5),
    ...await grabAndDrop(seed),
    ...await besideColyseus(seed, 60),
    ...await inACrowd(seed, 15),
  };
}
