// Which colliders a rope could meet.

import { larger, smaller } from "./distance.ts";
import * as at from "./layout.ts";
import { double, float, type Int, int, setInt } from "./memory.ts";

let minX = 0.0, minY = 0.0, minZ = 0.0;
let maxX = 0.0, maxY = 0.0, maxZ = 0.0;

/** Sets what `nextLeaf` looks for: the box round two points, and `margin` more. */
export function lookAround(
  ax: number,
  ay: number,
  az: number,
  bx: number,
  by: number,
  bz: number,
  margin: number,
): void {
  minX = smaller(ax, bx) - margin;
  minY = smaller(ay, by) - margin;
  minZ = smaller(az, bz) - margin;
  maxX = larger(ax, bx) + margin;
  maxY = larger(ay, by) + margin;
  maxZ = larger(az, bz) + margin;
}

/** The first leaf of `tree`, from `node` on, that meets the box, or 0. */
export function nextLeaf(tree: Int, node: Int): Int {
  const end = int(tree + at.SKIP);
  while (node < end) {
    const meets = float(node) <= maxX && float(node + 12) >= minX &&
      float(node + 8) <= maxZ && float(node + 20) >= minZ &&
      float(node + 4) <= maxY && float(node + 16) >= minY;
    if (meets && int(node + at.ITEMS) < int(node + at.ITEMS_END)) return node;
    node = meets ? node + at.NODE : int(node + at.SKIP);
  }
  return 0;
}

/** Lists the colliders within `margin` of the rope's reach. */
export function findNear(rope: Int, margin: number): void {
  const lane = rope & (at.FIELD - 1);
  const min = at.REACH_MIN + lane, max = at.REACH_MAX + lane;
  const x = float(rope + at.ORIGIN), y = float(rope + at.ORIGIN + 16);
  const z = float(rope + at.ORIGIN + 32);
  lookAround(
    x + float(min),
    y + float(min + 16),
    z + float(min + 32),
    x + float(max),
    y + float(max + 16),
    z + float(max + 32),
    margin,
  );

  setInt(at.NEAR_COUNT + lane, 0);
  const tree = int(at.FIXED_TREE);
  if (tree !== 0) {
    for (let leaf = nextLeaf(tree, tree); leaf !== 0; leaf = nextLeaf(tree, leaf + at.NODE)) {
      keepNear(rope, int(leaf + at.ITEMS), int(leaf + at.ITEMS_END));
    }
  }
  keepNear(rope, int(at.LOOSE_START), int(at.LOOSE_END));
}

function keepNear(rope: Int, start: Int, end: Int): void {
  const lane = rope & (at.FIELD - 1);
  for (let item = start; item < end; item += 4) {
    const collider = int(item);
    const min = collider + at.BOX_MIN, max = collider + at.BOX_MAX;
    const meets = double(min) <= maxX && double(max) >= minX &&
      double(min + 16) <= maxZ && double(max + 16) >= minZ &&
      double(min + 8) <= maxY && double(max + 8) >= minY;
    if (!meets || (int(collider + at.LAYER) & int(rope + at.MASK)) === 0) continue;

    const group = int(collider + at.GROUP), ignored = rope + at.IGNORED;
    if (group !== 0 && (group === int(ignored) || group === int(ignored + at.FIELD))) continue;

    const count = int(at.NEAR_COUNT + lane);
    if (count === at.MOST_NEAR) return;
    setInt(at.NEAR + lane + count * at.FIELD, collider);
    setInt(at.NEAR_COUNT + lane, count + 1);
  }
}
