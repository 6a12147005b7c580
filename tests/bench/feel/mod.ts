// How requests feel to a client at 150 ms: whether they show at once, and are never taken back.

import { FAR } from "../../scene.ts";
import { measureChain } from "./chain.ts";
import { measureCourse } from "./course.ts";
import { measureHolding } from "./holding.ts";
import { seedsFrom } from "./player.ts";
import { measureIslandCost, measurePushing } from "./pushing.ts";
import { measureSwinging } from "./swinging.ts";
import { measureTether } from "./tether.ts";
import { measureWrapping } from "./wrapping.ts";

const at300Ms = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [`${name}At300Ms`, value]));

export async function run({ seed }) {
  const seeds = seedsFrom(seed);
  return {
    ...await measureCourse(seeds),
    ...await measureSwinging(seeds),
    ...await measureWrapping(seeds),
    ...await measureHolding(seeds),
    ...await measureTether(seed),
    ...await measurePushing(seeds),
    ...at300Ms(await measurePushing(seeds, { ...FAR, roundTrip: 0.3 })),
    islandMs: await measureIslandCost(seed),
    ...await measureChain(seeds),
    ...at300Ms(await measureChain(seeds, 0.3)),
  };
}
