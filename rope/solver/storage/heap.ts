// One world's memory, which the kernel and the code round it share.

import { RopekitError } from "../../../common/mod.ts";
import { HEAP_START } from "../kernel/layout.ts";
import type { Views } from "../kernel/memory.ts";

export const PAGE = 65_536;
export const FIRST_PAGES = Math.ceil(HEAP_START / PAGE) + 1;

/** Blocks start on cache lines. */
const ALIGNMENT = 64;
/** Addresses are signed 32-bit numbers. */
const MOST_BYTES = 2 ** 31 - PAGE;

/** Hands out zeroed blocks. The views are replaced when it grows, so do not keep them. */
export class Heap implements Views {
  floats!: Float32Array;
  doubles!: Float64Array;
  ints!: Int32Array;
  /** How long the step under way is. As an argument, it would be boxed at each call not inlined. */
  seconds = 1;

  readonly #grow: (pages: number) => ArrayBuffer;
  /** For each size, the last block freed, or 0. Each such block starts with the one before it. */
  readonly #unused = new Map<number, number>();
  readonly #sizes = new Map<number, number>();
  #top = Math.ceil(HEAP_START / ALIGNMENT) * ALIGNMENT;

  /** `grow` adds pages to the memory, keeps its contents, and returns it. */
  constructor(grow: (pages: number) => ArrayBuffer) {
    this.#grow = grow;
    this.#addPages(0);
  }

  allocate(bytes: number): number {
    // Eight sizes to each doubling, so that a freed block is likely to fit another request.
    const grain = Math.max(ALIGNMENT, 2 ** (28 - Math.clz32(bytes)));
    const size = Math.ceil(Math.max(bytes, 1) / grain) * grain;

    const reused = this.#unused.get(size);
    if (reused) {
      this.#unused.set(size, this.ints[reused >> 2]);
      this.clear(reused, reused + size);
      return reused;
    }

    const address = this.#top, held = this.ints.byteLength;
    if (address + size > MOST_BYTES) {
      throw new RopekitError("limit", "Ropes and colliders may take 2 GB at most.");
    }
    if (address + size > held) {
      const wanted = Math.min(Math.max(address + size, held * 1.25), MOST_BYTES);
      this.#addPages(Math.ceil((wanted - held) / PAGE));
    }
    this.#top += size;
    this.#sizes.set(address, size);
    return address;
  }

  /** Freeing 0 does nothing. */
  free(address: number): void {
    const size = this.#sizes.get(address);
    if (size === undefined) return;
    this.ints[address >> 2] = this.#unused.get(size) ?? 0;
    this.#unused.set(size, address);
  }

  clear(start: number, end: number): void {
    this.ints.fill(0, start >> 2, end >> 2);
  }

  #addPages(pages: number): void {
    const buffer = this.#grow(pages);
    this.floats = new Float32Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.ints = new Int32Array(buffer);
  }
}
