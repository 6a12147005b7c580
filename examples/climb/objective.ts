// What the team should do next, and where.

import type { Vec3 } from "ropekit";
import type { ClimbRoom } from "./rules/setup.ts";

export interface Objective {
  readonly text: string;
  /** None while the player is at work there. */
  readonly place?: Vec3;
}

export function objectiveOf(room: ClimbRoom): Objective | undefined {
  const course = room.levels.content;
  if (!course) return undefined;

  const { camp } = room.climb.progress(), next = course.camps.at(camp + 1);
  const errand = camp > 0 ? freightObjective(room) : undefined;
  if (errand) return errand;

  return next
    ? { text: "Climb to the next flag. Jump together: the rope is short", place: next.position }
    : { text: "Get everyone to the summit", place: course.goal.position };
}

function freightObjective({ climb, hauling, levels, pawns }: ClimbRoom): Objective | undefined {
  const hoist = levels.content?.hoist, freight = climb.freight();
  if (!hoist || !freight || freight.stage === "delivered") return undefined;

  const { stage, rope } = freight;
  if (stage === "crossing" || stage === "arrived") {
    return { text: "Cross the canyon, and set the crate down", place: hoist.depot.position };
  }

  const hands = rope === undefined ? 0 : hauling.holders(rope).length;
  const text = [...pawns.ids()].length < 2
    ? "The crate takes two to lift. Invite a partner"
    : hands === 0
    ? "Take the rope at the post, to hoist the crate"
    : hands === 1
    ? "Too heavy for one. A second climber must take the rope"
    : "Haul together, then hang the crate on the line";
  const isAtWork = pawns.own !== null && hauling.heldBy(pawns.own) !== undefined;
  return { text, place: isAtWork ? undefined : { ...hoist.cleat, y: hoist.cleat.y - 0.8 } };
}
