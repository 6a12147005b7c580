// Bullet's solver passes over the contacts a fixed number of times. Each pass hands a load down by
// about one body's own weight, so a body that bears many times its weight needs many passes. With too
// few, a stack sways until it falls, and a heavy crate sinks through a light one.

import type { AmmoBody } from "./body.ts";
import type { Heap } from "./heap.ts";
import { Manifold, Point } from "./layout.ts";
import { type Manifolds, pointOf } from "./manifolds.ts";

/** Passes for each time its own weight that a body bears beyond `EASY_LOAD`, in a step of 1/60 s. */
const PASSES_PER_LOAD = 30, EASY_LOAD = 2;
const MOST_PASSES = 1000;

/**
 * Passes times contacts are kept within a budget. Beyond `HEAP` contacts the budget shrinks, since no
 * affordable number of passes would settle a thousand bodies.
 */
const BUDGET = 64_000, HEAP = 320;

/** In m/s². Loads are reckoned in weights on earth. */
const STANDARD_GRAVITY = 9.81;

/** The passes that the next step of `seconds` needs, judged by the loads of the last. */
export function passesNeeded(
  heap: Heap,
  manifolds: Manifolds,
  bodyAt: ReadonlyMap<number, AmmoBody>,
  seconds: number,
): number {
  let heaviest = 0, contacts = 0;
  for (let i = 0; i < manifolds.count; i++) {
    const manifold = manifolds.at(i), count = heap.word(manifold + Manifold.count);
    if (count === 0) continue;
    const first = bodyAt.get(heap.word(manifold + Manifold.objectA));
    const second = bodyAt.get(heap.word(manifold + Manifold.objectB));
    if (!first?.isStepping && !second?.isStepping) continue;

    contacts += count;
    if (first?.mode !== "dynamic" || second?.mode !== "dynamic") continue;
    let impulse = 0;
    for (let k = 0; k < count; k++) impulse += heap.float(pointOf(manifold, k) + Point.impulse);
    heaviest = Math.max(heaviest, impulse / Math.min(first.mass, second.mass));
  }

  const load = heaviest / (STANDARD_GRAVITY * seconds), share = Math.min(1, 60 * seconds);
  const most = Math.min(MOST_PASSES, BUDGET / contacts * Math.min(1, HEAP / contacts));
  return Math.floor(share * Math.min(PASSES_PER_LOAD * (load - EASY_LOAD), most));
}
