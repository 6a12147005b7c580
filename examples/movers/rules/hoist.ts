// The piano's rope. It is long enough to reach the ground, so it holds nothing until it is hauled in.

import type { BodyId, RopeId } from "ropekit";
import { vec } from "ropekit/extend";
import { pieceOf } from "../level/furniture.ts";
import { at, HOIST } from "../level/plan.ts";
import type { Kit } from "./kit.ts";

const { size, grip } = pieceOf("piano"), { pulley, fairlead, cleat } = HOIST;

/** In m: with the piano on the ground, whoever has the end can stand this far beyond the cleat. */
const SPARE = 0.5;

const LENGTH = pulley.y - size.y + vec.distance(pulley, fairlead) + vec.distance(fairlead, cleat) +
  SPARE;

/** The rope, until the piano is down. */
export function hoistOf({ ropes }: Pick<Kit, "ropes">): RopeId | undefined {
  return [...ropes.ids()][0];
}

/** On the host, each tick. `piano` is `null` once it is smashed. */
export function tendHoist({ bodies, carry, hauling, ropes }: Kit, piano: BodyId | null): void {
  const rope = hoistOf({ ropes });

  if (piano === null || isDown(piano)) {
    if (rope !== undefined) ropes.remove(rope);
    if (piano !== null && !carry.get(piano)) carry.enable(piano, grip);
  } else if (rope === undefined) {
    ropes.spawn({
      preset: "hoist",
      from: { body: piano, point: at(0, size.y / 2, 0) },
      through: [pulley, fairlead],
      to: cleat,
      length: LENGTH,
    });
  } else if (hauling.holders(rope).length === 0 && ropes.get(rope)!.to.kind !== "world") {
    // A dropped end would run out through the pulleys, and leave the piano stranded.
    ropes.tie(rope, "to", cleat);
  }

  function isDown(piano: BodyId): boolean {
    return carry.get(piano) !== undefined || bodies.pose(piano)!.position.y < size.y / 2 + 0.15;
  }
}
