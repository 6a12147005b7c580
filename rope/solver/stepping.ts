// Steps every awake rope once: by a glide where it can, and otherwise in substeps.

import { containDivergence } from "./divergence.ts";
import type { Kernel } from "./engine.ts";
import { SUBSTEPS_PER_SECOND } from "./kernel/tuning.ts";
import type { ActiveSet } from "./storage/active_set.ts";

/** In seconds. Substeps are as cheap over a shorter step, and more accurate over a longer one. */
const SHORTEST_GLIDE = 0.01, LONGEST_GLIDE = 0.02;

/**
 * Batches and lanes are taken from last to first. A rope that leaves a list is replaced by the
 * list's last, which has then had its turn.
 */
export function stepBatches(engine: Kernel, ropes: ActiveSet): void {
  const { seconds } = engine.heap, mayGlide = seconds >= SHORTEST_GLIDE && seconds <= LONGEST_GLIDE;
  for (let size = 0; size < ropes.gliding.length; size++) {
    const list = ropes.gliding[size];
    if (!list) continue;
    for (let index = list.batchCount - 1; index >= 0; index--) {
      const gentle = mayGlide ? engine.glide(list.batchAt(index)) : 0;
      for (let lane = 3; lane >= 0; lane--) {
        const rope = list.ropeIn(index, lane);
        if (rope && (gentle >> lane & 1) === 0) ropes.giveUpGlide(rope);
      }
    }
  }

  // The allowance keeps a tick that is a hair long from paying for another substep.
  const substeps = Math.ceil(seconds * SUBSTEPS_PER_SECOND - 0.1);
  for (let size = 0; size < ropes.substepping.length; size++) {
    const list = ropes.substepping[size];
    if (!list) continue;
    for (let index = list.batchCount - 1; index >= 0; index--) {
      const gentle = engine.step(list.batchAt(index), substeps);
      for (let lane = 3; lane >= 0; lane--) {
        const rope = list.ropeIn(index, lane);
        if (!rope) continue;
        containDivergence(rope);
        ropes.judge(rope, mayGlide && (gentle >> lane & 1) === 1);
      }
    }
  }
}
