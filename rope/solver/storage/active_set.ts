// Which ropes are awake and which sleep, and the batch lists that hold each kind.

import type { Heap } from "./heap.ts";
import * as at from "../kernel/layout.ts";
import type { Rope } from "../rope.ts";
import { BatchList, SIZE_STEP } from "./batches.ts";

/** In m/s: a rope whose every particle is slower than this is still. */
const STILL_SPEED = 0.01;

interface Group {
  readonly ropes: Rope[];
  /** Indexed by size, with gaps. */
  readonly batchLists: (BatchList<Rope> | undefined)[];
}

export class ActiveSet {
  readonly awake: Group = { ropes: [], batchLists: [] };
  readonly asleep: Group = { ropes: [], batchLists: [] };
  readonly #heap: Heap;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  add(rope: Rope): void {
    const { ropes, batchLists } = rope.isAwake ? this.awake : this.asleep;
    const size = Math.ceil(rope.segments / SIZE_STEP);
    (batchLists[size] ??= new BatchList<Rope>(this.#heap, size * SIZE_STEP)).put(rope);
    rope.listIndex = ropes.push(rope) - 1;
  }

  remove(rope: Rope): void {
    this.#unlist(rope);
    rope.batchList?.take(rope);
  }

  wake(rope: Rope): void {
    rope.stillSeconds = 0;
    if (rope.isAwake) return;
    this.#unlist(rope);
    rope.isAwake = true;
    this.add(rope);
  }

  sleep(rope: Rope): void {
    if (!rope.isAwake) return;
    this.#unlist(rope);
    rope.isAwake = false;
    this.add(rope);

    rope.stop();
    rope.copyField(at.POSITION, at.PREVIOUS);
    rope.measureBox();
  }

  /** Wakes each sleeping rope for which `test(rope, given)` holds. */
  wakeWhere<T>(test: (rope: Rope, given: T) => boolean, given: T): void {
    const { ropes } = this.asleep;
    for (let index = ropes.length - 1; index >= 0; index--) {
      if (test(ropes[index], given)) this.wake(ropes[index]);
    }
  }

  /** Counts a step towards the rope's sleep, if it was still. */
  tire(rope: Rope): void {
    if (rope.header(at.MOTION) > STILL_SPEED ** 2) {
      rope.stillSeconds = 0;
      return;
    }
    // A long rope lingers at the top of its swing, so it must be still for a sixth of its period.
    rope.stillSeconds += this.#heap.seconds;
    if (rope.stillSeconds > Math.max(0.5, Math.sqrt(rope.length) / 3)) this.sleep(rope);
  }

  #unlist(rope: Rope): void {
    const { ropes } = rope.isAwake ? this.awake : this.asleep;
    const last = ropes.pop()!;
    if (last === rope) return;
    ropes[rope.listIndex] = last;
    last.listIndex = rope.listIndex;
  }
}
