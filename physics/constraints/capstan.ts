// Friction where a rope turns. Over a turn of θ, rope slips once the tensions on the two sides differ
// by a factor of e^(μθ). So their difference is at most (1 − e^(−μθ)) times the greater.
//
// That difference is the impulse of a row which acts on all the spans beyond the turn, and asks that
// their length stay as it is. Its bounds depend on the answer. They are found by repeating the solve,
// which converges since the factor is below one.

import { clamp } from "../../common/mod.ts";
import type { Node } from "./node.ts";
import { Row } from "./row.ts";

/** As a share of the tension: a bound that would move by less stays. */
const NEAR_ENOUGH = 0.002;

/** A run of nodes with friction that are all on one body, or all on none. */
export class Capstan {
  readonly row = new Row();
  /** The indices of its nodes. */
  first = 0;
  last = 0;
  /** Σ μθ over them. */
  grip = 0;

  /** Sets its bounds from the impulse in the span before it, and says whether they moved. */
  bound(before: number): boolean {
    const { row } = this, greater = Math.max(0, before, before + row.impulse);
    const most = (1 - Math.exp(-this.grip)) * greater;
    const isAtBound = Math.abs(row.impulse) >= Math.min(most, row.most);
    const hasMoved = isAtBound && Math.abs(most - row.most) > NEAR_ENOUGH * greater;
    row.least = -most;
    row.most = most;
    row.impulse = clamp(row.impulse, -most, most);
    return hasMoved;
  }
}

/** The capstans along a rope. Those that it had before are used again, with their impulses. */
export function findCapstans(nodes: readonly Node[], before: readonly Capstan[]): Capstan[] {
  const capstans: Capstan[] = [];
  const isRough = (index: number) => index < nodes.length - 1 && !!nodes[index].definition.friction;

  for (let first = 1; first < nodes.length - 1; first++) {
    if (!isRough(first)) continue;
    let last = first;
    while (isRough(last + 1) && nodes[last + 1].body === nodes[first].body) last++;
    capstans.push(Object.assign(before[capstans.length] ?? new Capstan(), { first, last }));
    first = last;
  }
  return capstans;
}
