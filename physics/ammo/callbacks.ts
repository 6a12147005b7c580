import type { Heap } from "./heap.ts";
import { Proxy, Wrapper } from "./layout.ts";

/** What Bullet asks about the kit's objects, which it names by their addresses. */
export interface Owner {
  /** Whether two objects whose layers agree may touch. */
  mayTouch(first: number, second: number): boolean;
  /** Bullet has made a contact for an object that asked to hear of them. */
  contactAdded(point: number, first: number, second: number): void;
}

const shared = new WeakMap<Heap, Callbacks>();

/** Bullet's calls into JavaScript. A function pointer is never freed, so all worlds share these. */
export class Callbacks {
  /** The world of each of the kit's objects. */
  readonly owners = new Map<number, Owner>();
  /** A `btOverlapFilterCallback`. */
  readonly pairFilter: number;
  /** A `ContactAddedCallback`. */
  readonly contactAdded: number;

  static of(heap: Heap): Callbacks {
    const callbacks = shared.get(heap) ?? new Callbacks(heap);
    shared.set(heap, callbacks);
    return callbacks;
  }

  private constructor(heap: Heap) {
    const admits = (proxy: number, other: number) =>
      (heap.ammo.HEAPU16[(proxy + Proxy.mask) >>> 1] &
        heap.ammo.HEAPU16[(other + Proxy.group) >>> 1]) !== 0;
    const mayPair = heap.callback(3, (_filter, a, b) => {
      const first = heap.word(a + Proxy.object), second = heap.word(b + Proxy.object);
      return Number(
        admits(a, b) && admits(b, a) && (this.owners.get(first)?.mayTouch(first, second) ?? true),
      );
    });

    // An object of one word, then its table of virtual methods: two destructors, and the test.
    this.pairFilter = heap.ammo._malloc(16);
    heap.setWord(this.pairFilter, this.pairFilter + 4);
    heap.setWord(this.pairFilter + 12, mayPair);

    this.contactAdded = heap.callback(7, (point, a, _part, _index, b) => {
      const first = heap.word(a + Wrapper.object), second = heap.word(b + Wrapper.object);
      this.owners.get(first)?.contactAdded(point, first, second);
      return 0;
    });
  }
}
