// A world's colliders, sorted for the broad phase: a tree of those that stay put, and a list of the
// rest.

import type { Collider } from "./collider.ts";
import type { Heap } from "../storage/heap.ts";
import * as at from "../kernel/layout.ts";
import { buildTree } from "./tree.ts";

/** This many new colliders may wait in the list, so that adding one does not rebuild the tree. */
const MOST_WAITING = 16;

export class Colliders {
  readonly #heap: Heap;
  readonly #all = new Set<Collider>();
  readonly #moving: Collider[] = [];
  #movingCount = 0;
  #isListStale = false;
  #isTreeStale = false;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  get isEmpty(): boolean {
    return this.#all.size === 0;
  }

  add(collider: Collider): void {
    this.#all.add(collider);
    this.#isListStale = true;
  }

  remove(collider: Collider): void {
    this.#all.delete(collider);
    this.#isListStale = true;
    this.#isTreeStale ||= collider.isInTree;
    if (collider.isMoving) {
      this.#moving[this.#moving.indexOf(collider)] = this.#moving[--this.#movingCount];
    }
    collider.free();
  }

  /** Notes that a collider has a new pose to reach. */
  move(collider: Collider): void {
    if (!collider.isMoving) this.#moving[this.#movingCount++] = collider;
    collider.isMoving = collider.hasMoved = true;
    this.#isTreeStale ||= collider.isInTree;
  }

  /** Starts the moving colliders off, and tells `disturb` of each place that one passes through. */
  beginStep(disturb: (collider: Collider) => void): void {
    for (let index = 0; index < this.#movingCount; index++) {
      const collider = this.#moving[index];
      if (!collider.setOff()) {
        disturb(collider);
        collider.settle();
      }
      disturb(collider);
    }
    this.publish();
  }

  endStep(): void {
    for (let index = 0; index < this.#movingCount; index++) {
      this.#moving[index].settle();
      this.#moving[index].isMoving = false;
    }
    this.#movingCount = 0;
  }

  /** Brings the tree and the list in the heap up to date. */
  publish(): void {
    if (this.#isListStale || this.#isTreeStale) this.#rebuild();
  }

  #rebuild(): void {
    const heap = this.#heap, all = [...this.#all];
    const waiting = all.filter((collider) => !collider.hasMoved && !collider.isInTree);

    if (this.#isTreeStale || waiting.length > MOST_WAITING) {
      const fixed = all.filter((collider) => collider.isInTree = !collider.hasMoved);
      const boxes = fixed.flatMap((collider) => [...collider.box]);
      const write = (item: number, address: number) =>
        heap.ints[address >> 2] = fixed[item].address;
      heap.free(heap.ints[at.FIXED_TREE >> 2]);
      const tree = fixed.length > 0 ? buildTree(heap, boxes, 4, write) : 0;
      heap.ints[at.FIXED_TREE >> 2] = tree;
    }

    const loose = all.filter((collider) => !collider.isInTree).map(({ address }) => address);
    heap.free(heap.ints[at.LOOSE_START >> 2]);
    const list = heap.allocate(loose.length * 4);
    heap.ints.set(loose, list >> 2);
    heap.ints[at.LOOSE_START >> 2] = list;
    heap.ints[at.LOOSE_END >> 2] = list + loose.length * 4;
    this.#isListStale = this.#isTreeStale = false;
  }
}
