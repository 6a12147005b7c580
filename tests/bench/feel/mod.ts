// How requests feel to a client at 150 ms: whether they show at once, and are never taken back.

import { measureCourse } from "./course.ts";
import { measureHolding } from "./holding.ts";
import { seedsFrom } from "./player.ts";
import { measureSwinging } from "./swinging.ts";
import { measureTether } from "./tether.ts";
import { measureWrapping } from "./wrapping.ts";

export async function run({ seed }) {
  const seeds = seedsFrom(seed);
  return {
    ...await measureCourse(seeds),
    ...await measureSwinging(seeds),
    ...await measureWrapping(seeds),
    ...await measureHolding(seeds),
    ...await measureTether(seed),
  };
}
