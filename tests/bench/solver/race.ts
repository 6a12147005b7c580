import type { Simulation } from "./scenes.ts";

const WARM_UP_TICKS = 60;
const ROUNDS = 30;
const TICKS_PER_ROUND = 10;

/** Runs the contenders in turn, and returns each one's milliseconds per step in each round. */
export function race<Name extends string>(
  contenders: Record<Name, Pick<Simulation, "step">>,
): Record<Name, number[]> {
  const times = {} as Record<Name, number[]>;
  for (const name in contenders) {
    times[name] = [];
    for (let tick = 0; tick < WARM_UP_TICKS; tick++) contenders[name].step();
  }

  for (let round = 0; round < ROUNDS; round++) {
    for (const name in contenders) {
      const start = performance.now();
      for (let tick = 0; tick < TICKS_PER_ROUND; tick++) contenders[name].step();
      times[name].push((performance.now() - start) / TICKS_PER_ROUND);
    }
  }
  return times;
}
