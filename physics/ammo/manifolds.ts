import type { Heap } from "./heap.ts";
import { Dispatcher, Manifold, Point } from "./layout.ts";
import type { Ammo } from "./load.ts";

/** The alignment of Bullet's allocator, which keeps a block's true start in the word before it. */
const ALIGNMENT = 16;

/**
 * The list of contact manifolds that Bullet's solver works through. Bullet keeps its own there for
 * pairs of bodies, and the kit adds those with the level.
 */
export class Manifolds {
  readonly #heap: Heap;
  readonly #dispatcher: number;

  constructor(heap: Heap, dispatcher: Ammo.btDispatcher) {
    this.#heap = heap;
    this.#dispatcher = heap.ammo.getPointer(dispatcher);
  }

  get count(): number {
    return this.#heap.word(this.#dispatcher + Dispatcher.count);
  }

  /** The address of one. */
  at(index: number): number {
    return this.#heap.word(this.#slot(index));
  }

  /** Adds an empty one, and gives its address. */
  add(): number {
    const heap = this.#heap, { count } = this;
    if (count === heap.word(this.#dispatcher + Dispatcher.capacity)) this.#grow(2 * count + 1);

    const manifold = heap.ammo._malloc(Manifold.size);
    heap.ammo.HEAPU8.fill(0, manifold, manifold + Manifold.size);
    heap.setFloat(manifold + Manifold.reach, Infinity);
    heap.setWord(this.#dispatcher + Dispatcher.count, count + 1);
    this.#put(manifold, count);
    return manifold;
  }

  /** Removes one that was added. The last takes its place, as when Bullet removes its own. */
  remove(manifold: number): void {
    const heap = this.#heap, last = this.count - 1;
    this.#put(this.at(last), heap.word(manifold + Manifold.index));
    heap.setWord(this.#dispatcher + Dispatcher.count, last);
    heap.free(manifold);
  }

  #slot(index: number): number {
    return this.#heap.word(this.#dispatcher + Dispatcher.manifolds) + 4 * index;
  }

  #put(manifold: number, index: number): void {
    this.#heap.setWord(this.#slot(index), manifold);
    this.#heap.setWord(manifold + Manifold.index, index);
  }

  #grow(capacity: number): void {
    const heap = this.#heap, old = this.#slot(0);
    const block = heap.ammo._malloc(4 * capacity + ALIGNMENT), list = block + ALIGNMENT;
    heap.setWord(list - 4, block);
    heap.ammo.HEAPU8.copyWithin(list, old, old + 4 * this.count);
    if (old !== 0) heap.free(heap.word(old - 4));
    heap.setWord(this.#dispatcher + Dispatcher.manifolds, list);
    heap.setWord(this.#dispatcher + Dispatcher.capacity, capacity);
  }
}

/** The address of one of a manifold's points. */
export function pointOf(manifold: number, index: number): number {
  return manifold + Manifold.points + index * Point.size;
}
