import { emptyBounds, include, type SweptBounds } from "./bounds.ts";

const LEAF_SIZE = 4;

/** Below this depth boxes are split by count, so that no layout can overflow the stack. */
const MAX_SPATIAL_DEPTH = 48;

/** A bounding volume hierarchy over boxes that never move, laid out depth first. */
export class BoundsTree {
  readonly #order: Uint32Array;
  readonly #bounds: Float64Array;
  /** For each node: the node after its subtree, and its range of `#order` (empty for a branch). */
  readonly #links: Uint32Array;

  /** `boxes` holds six numbers for each item. */
  constructor(boxes: Float64Array) {
    const count = boxes.length / 6;
    const order = this.#order = new Uint32Array(count).map((_, item) => item);
    const bounds = new Float64Array(12 * count);
    const links = new Uint32Array(6 * count);
    const box = emptyBounds();
    let nodes = 0;

    const build = (start: number, end: number, depth: number): number => {
      const node = nodes++;
      if (end - start <= LEAF_SIZE) {
        emptyBounds(box);
        for (let i = start; i < end; i++) include(box, boxes, 6 * order[i]);
        links[3 * node + 1] = start;
        links[3 * node + 2] = end;
      } else {
        let middle = depth < MAX_SPATIAL_DEPTH ? partition(boxes, order, start, end) : start;
        if (middle === start || middle === end) middle = (start + end) >>> 1;
        const left = build(start, middle, depth + 1);
        const right = build(middle, end, depth + 1);
        emptyBounds(box);
        include(box, bounds, 6 * left);
        include(box, bounds, 6 * right);
      }
      bounds.set(box, 6 * node);
      links[3 * node] = nodes;
      return node;
    };

    if (count > 0) build(0, count, 0);
    this.#bounds = bounds.slice(0, 6 * nodes);
    this.#links = links.slice(0, 3 * nodes);
  }

  /** Visits each item whose box the path meets, and a few beside them. */
  search(path: SweptBounds, visit: (item: number) => void): void {
    const links = this.#links;
    for (let node = 0; 3 * node < links.length;) {
      if (path.meets(this.#bounds, 6 * node)) {
        for (let i = links[3 * node + 1]; i < links[3 * node + 2]; i++) visit(this.#order[i]);
        node++;
      } else {
        node = links[3 * node];
      }
    }
  }
}

/** Splits a range at the middle of the axis on which its centres spread most. */
function partition(boxes: Float64Array, order: Uint32Array, start: number, end: number): number {
  // A sample finds the spread nearly as well, and saves most of a large mesh's build time.
  const stride = 1 + ((end - start) >>> 5);
  let widest = -1, splitAxis = 0, splitAt = 0;
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity, high = -Infinity;
    for (let i = start; i < end; i += stride) {
      const centre = boxes[6 * order[i] + axis] + boxes[6 * order[i] + axis + 3];
      if (centre < low) low = centre;
      if (centre > high) high = centre;
    }
    if (high - low <= widest) continue;
    widest = high - low;
    splitAxis = axis;
    splitAt = (low + high) / 2;
  }

  let middle = start;
  for (let i = start; i < end; i++) {
    const item = order[i];
    if (boxes[6 * item + splitAxis] + boxes[6 * item + splitAxis + 3] >= splitAt) continue;
    order[i] = order[middle];
    order[middle++] = item;
  }
  return middle;
}
