// What hosting costs in time and memory, and how long a change of host takes.

import {
  engineCost,
  growth,
  idleCost,
  loadCost,
  migrationMs,
  scaling,
  tickCost,
} from "./figures.ts";
import { saveCost } from "./saving.ts";

export async function run({ seed }: { seed: number }): Promise<Record<string, number>> {
  return {
    ...await tickCost(seed),
    ...await loadCost(seed),
    ...await idleCost(seed),
    ...await engineCost(seed),
    ...await scaling(seed),
    ...await growth(seed),
    ...await saveCost(seed),
    migrationCleanMs: await migrationMs(seed, "clean"),
    migrationCrashMs: await migrationMs(seed, "crash"),
  };
}
