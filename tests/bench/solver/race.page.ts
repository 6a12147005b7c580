// The race against Jolt, in a page.

import { ratio } from "../statistics.ts";
import { jolt } from "./jolt.ts";
import { race } from "./race.ts";
import { ropekit } from "./ropekit.ts";
import { swinging } from "./scenes.ts";

Object.assign(globalThis, {
  async speedup(seed: number) {
    const scene = swinging(200, seed);
    const times = race({ ours: await ropekit(scene), jolt: await jolt(scene) });
    return ratio(times.jolt, times.ours);
  },
});
