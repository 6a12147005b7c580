// Builds a bounding volume hierarchy in the heap, for a mesh's triangles or a level's colliders.

import type { Heap } from "../storage/heap.ts";
import * as at from "../kernel/layout.ts";

const LEAF_ITEMS = 4;
/** Past this depth the split is by count, so that no input can overflow the stack. */
const DEEPEST_BY_SPACE = 48;

/**
 * `boxes` holds each item's least and greatest x, y, z. Nodes and items share one block, whose
 * address is returned; `write` stores one item of `itemBytes`.
 */
export function buildTree(
  heap: Heap,
  boxes: ArrayLike<number>,
  itemBytes: number,
  write: (item: number, address: number) => void,
): number {
  const order = new Uint32Array(boxes.length / 6).map((_, index) => index);
  // For each node: its box, the node after its subtree, and its items' start and end.
  const nodes: number[] = [];

  const addNode = (start: number, end: number, depth: number): void => {
    const node = nodes.length;
    let axis = 0, widest = -1, middle = 0;
    nodes.push(0, 0, 0, 0, 0, 0, 0, start, end);

    for (let side = 0; side < 3; side++) {
      let min = Infinity, max = -Infinity, low = Infinity, high = -Infinity;
      for (let place = start; place < end; place++) {
        const from = boxes[order[place] * 6 + side], to = boxes[order[place] * 6 + side + 3];
        if (from < min) min = from;
        if (to > max) max = to;
        if (from + to < low) low = from + to;
        if (from + to > high) high = from + to;
      }
      // Rounding to 32 bits must not shrink the box.
      nodes[node + side] = min - Math.abs(min) * 1e-7;
      nodes[node + side + 3] = max + Math.abs(max) * 1e-7;
      if (high - low > widest) {
        axis = side;
        widest = high - low;
        middle = (low + high) / 2;
      }
    }

    if (end - start > LEAF_ITEMS) {
      let split = start;
      for (let place = start; place < end; place++) {
        const item = order[place];
        if (boxes[item * 6 + axis] + boxes[item * 6 + axis + 3] >= middle) continue;
        order[place] = order[split];
        order[split++] = item;
      }
      if (split === start || split === end || depth > DEEPEST_BY_SPACE) split = (start + end) >> 1;

      nodes[node + 8] = start;
      addNode(start, split, depth + 1);
      addNode(split, end, depth + 1);
    }
    nodes[node + 6] = nodes.length;
  };
  addNode(0, order.length, 0);

  const tree = heap.allocate(nodes.length * 4 + order.length * itemBytes);
  const items = tree + nodes.length * 4;
  heap.floats.set(nodes, tree >> 2);
  for (let node = 0; node < nodes.length; node += at.NODE / 4) {
    const address = tree + node * 4;
    heap.ints[(address + at.SKIP) >> 2] = tree + nodes[node + 6] * 4;
    heap.ints[(address + at.ITEMS) >> 2] = items + nodes[node + 7] * itemBytes;
    heap.ints[(address + at.ITEMS_END) >> 2] = items + nodes[node + 8] * itemBytes;
  }
  order.forEach((item, place) => write(item, items + place * itemBytes));
  return tree;
}
