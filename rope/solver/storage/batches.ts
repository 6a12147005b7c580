// Packs ropes of about the same size into batches of four, with no gaps.

import type { Heap } from "./heap.ts";
import * as at from "../kernel/layout.ts";

/** Ropes share a batch list when their segment counts round up to the same multiple of this. */
export const SIZE_STEP = 8;

/** What a batch list needs to know of a rope, and keeps current when it moves one. */
export interface Batched {
  batchList: BatchList | null;
  slot: number;
  address: number;
}

/** Putting a rope on or taking it off moves at most one other rope. */
export class BatchList<Rope extends Batched = Batched> {
  // Neither array shrinks, so that ropes come and go without allocating.
  readonly #batches: number[] = [];
  readonly #ropes: (Rope | undefined)[] = [];
  #count = 0;
  readonly #heap: Heap;
  readonly #bytes: number;

  constructor(heap: Heap, segments: number) {
    this.#heap = heap;
    this.#bytes = at.HEADER + (segments + at.SPARE_ROWS) * at.ROW;
  }

  get batchCount(): number {
    return this.#count + 3 >> 2;
  }

  /** The address of one batch. */
  batchAt(index: number): number {
    return this.#batches[index];
  }

  /** Gives the rope a lane. If it is on another batch list, its contents come with it. */
  put(rope: Rope): void {
    const slot = this.#count;
    if (slot % 4 === 0) {
      this.#batches[slot >> 2] = this.#heap.allocate(this.#bytes);
      for (let lane = 0; lane < 4; lane++) this.#empty(this.#addressOf(slot + lane));
    }

    const address = this.#addressOf(slot);
    if (rope.batchList) {
      this.#copy(rope.address, address);
      rope.batchList.take(rope);
    }
    this.#ropes[this.#count++] = rope;
    rope.batchList = this;
    rope.slot = slot;
    rope.address = address;
  }

  take(rope: Rope): void {
    const last = this.#ropes[--this.#count]!, freed = last.address;
    this.#ropes[this.#count] = undefined;
    if (last !== rope) {
      this.#copy(freed, rope.address);
      this.#ropes[rope.slot] = last;
      last.slot = rope.slot;
      last.address = rope.address;
    }
    rope.batchList = null;

    if (this.#count % 4 === 0) this.#heap.free(freed);
    else this.#empty(freed);
  }

  /** The rope in one of a batch's four lanes, if there is one. */
  ropeIn(batch: number, lane: number): Rope | undefined {
    return this.#ropes[4 * batch + lane];
  }

  #addressOf(slot: number): number {
    return this.#batches[slot >> 2] + (slot & 3) * at.LANE;
  }

  #copy(from: number, to: number): void {
    const { ints } = this.#heap;
    for (let field = 0; field < this.#bytes; field += at.FIELD) {
      ints[(to + field) >> 2] = ints[(from + field) >> 2];
    }
  }

  /** The kernel sweeps empty lanes too, and divides by their masses. */
  #empty(address: number): void {
    const { floats } = this.#heap;
    for (let field = 0; field < this.#bytes; field += at.FIELD) floats[(address + field) >> 2] = 0;
    for (let row = at.HEADER; row < this.#bytes; row += at.ROW) {
      floats[(address + row + at.MASS) >> 2] = at.IMMOVABLE;
    }
  }
}
