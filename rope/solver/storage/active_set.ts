// Which ropes glide, which take substeps and which sleep, and the batch lists that hold each kind.

import type { Heap } from "./heap.ts";
import * as at from "../kernel/layout.ts";
import type { Rope } from "../rope.ts";
import { BatchList, SIZE_STEP } from "./batches.ts";

/** How long a rope must be gentle before it glides. A glide that is given up is wasted work. */
const GENTLE_SECONDS = 0.1;

/** Indexed by size, with gaps. */
type BatchLists = (BatchList<Rope> | undefined)[];

export class ActiveSet {
  readonly awake: Rope[] = [];
  readonly gliding: BatchLists = [];
  readonly substepping: BatchLists = [];
  readonly #asleep: Rope[] = [];
  readonly #resting: BatchLists = [];
  readonly #heap: Heap;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  add(rope: Rope): void {
    this.#batch(rope, rope.isAwake ? this.substepping : this.#resting);
    rope.listIndex = (rope.isAwake ? this.awake : this.#asleep).push(rope) - 1;
  }

  /** Has an awake rope take substeps, from this step on. */
  giveUpGlide(rope: Rope): void {
    this.#batch(rope, this.substepping);
  }

  /** Counts a step of substeps towards the rope's next glide. This may move the list's last rope. */
  judge(rope: Rope, isGentle: boolean): void {
    rope.gentleSeconds = isGentle ? rope.gentleSeconds + this.#heap.seconds : 0;
    if (rope.gentleSeconds >= GENTLE_SECONDS) this.#batch(rope, this.gliding);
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
    const ropes = this.#asleep;
    for (let index = ropes.length - 1; index >= 0; index--) {
      if (test(ropes[index], given)) this.wake(ropes[index]);
    }
  }

  #batch(rope: Rope, lists: BatchLists): void {
    const size = Math.ceil(rope.segments / SIZE_STEP);
    (lists[size] ??= new BatchList<Rope>(this.#heap, size * SIZE_STEP)).put(rope);
    rope.gentleSeconds = 0;
  }

  #unlist(rope: Rope): void {
    const ropes = rope.isAwake ? this.awake : this.#asleep;
    const last = ropes.pop()!;
    if (last === rope) return;
    ropes[rope.listIndex] = last;
    last.listIndex = rope.listIndex;
  }
}
