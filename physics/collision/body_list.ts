import { emptyBounds, type SweptBounds } from "./bounds.ts";
import type { Solid } from "./solid.ts";

/**
 * The bodies that queries can find. They move too often for a tree. Their bounds lie side by side
 * in one array, so a search runs through a few kilobytes and touches only the bodies that it meets.
 */
export class BodyList {
  readonly #solids: Solid[] = [];
  readonly #places = new Map<Solid, number>();
  /** Those whose bounds in the array are out of date. */
  readonly #moved = new Set<Solid>();
  #boxes = new Float64Array(0);
  /** Whether one has come or gone since the array was laid out. */
  #isChanged = false;
  /** A box known to meet none. A pawn asks about its surroundings, and then searches within them. */
  readonly #vacancy = emptyBounds();

  add(solid: Solid): void {
    this.#solids.push(solid);
    solid.movedList = this.#moved;
    this.#isChanged = true;
  }

  remove(solid: Solid): void {
    const place = this.#solids.indexOf(solid);
    if (place < 0) return;

    this.#solids.splice(place, 1);
    this.#places.delete(solid);
    this.#moved.delete(solid);
    solid.movedList = undefined;
    this.#isChanged = true;
  }

  /** Adds to `found` those whose bounds the path meets, in the order that they were added. */
  search(path: SweptBounds, found: Solid[]): void {
    this.#catchUp();
    if (path.staysIn(this.#vacancy)) return;

    const end = this.#solids.length;
    for (let place = 0; (place = path.nextMet(this.#boxes, place, end)) < end; place++) {
      found.push(this.#solids[place]);
    }
  }

  /** Whether a path with no travel meets the bounds of any. */
  isMet(path: SweptBounds): boolean {
    this.#catchUp();
    if (path.staysIn(this.#vacancy)) return false;

    if (path.nextMet(this.#boxes, 0, this.#solids.length) < this.#solids.length) return true;
    path.copyTo(this.#vacancy);
    return false;
  }

  #catchUp(): void {
    if (this.#isChanged) this.#layOut();
    if (this.#moved.size > 0) this.#refresh();
  }

  #layOut(): void {
    const length = 6 * this.#solids.length;
    if (length > this.#boxes.length) this.#boxes = new Float64Array(2 * length);
    this.#solids.forEach((solid, place) => {
      this.#places.set(solid, place);
      this.#moved.add(solid);
    });
    this.#isChanged = false;
  }

  #refresh(): void {
    for (const solid of this.#moved) {
      const { bounds } = solid, at = 6 * this.#places.get(solid)!;
      for (let side = 0; side < 6; side++) this.#boxes[at + side] = bounds[side];
    }
    this.#moved.clear();
    emptyBounds(this.#vacancy);
  }
}
