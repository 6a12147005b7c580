// A ride from tick to tick, and how it ends by itself. The host and the rider's own machine share it.

import type { PawnStep } from "../bridge/mod.ts";
import { ARRIVED, exitVelocity, isStuck, type RideContext } from "../rope/mod.ts";
import type { Line } from "./line.ts";
import {
  directionOf,
  type Lines,
  type RideRow,
  type RideState,
  rowFields,
  stateFields,
  type ZiplineRideKind,
} from "./state.ts";
import { neighbours, roomAhead } from "./traffic.ts";
import { isStalled, travel, velocityAt } from "./travel.ts";

export function declareZiplineRide({ net, pawns }: RideContext, lines: Lines): ZiplineRideKind {
  const ride: ZiplineRideKind = pawns.seam.ride("zipline", {
    row: rowFields(),
    state: stateFields(),
    reasons: ["reached-end", "requested", "stuck", "rope-cut", "anchor-lost"],
    same: (a, b) => a.rope === b.rope && a.forward === b.forward,
    busiesHands: (row) => row !== null && !lines.presetOf(row.rope)?.freeHands,

    step(step, row, state) {
      const line = lines.at(row.rope, step.viewTick);
      if (line) return advance(step, line, row, state);

      // On a client, the host's word of a mount can come before the rope itself does.
      if (step.role === "host") ride.end(step, "anchor-lost");
      return state;
    },
  });

  function advance(step: PawnStep, line: Line, row: RideRow, state: RideState): RideState {
    const { preset } = line, direction = directionOf(row), exit = line.exit(direction);
    const others = preset.maxRiders > 1 ? neighbours(pawns, ride, step, row.rope, line) : [];

    // Each of these is a share of the line, in the direction of the ride.
    const stride = (line.advance(state.place, direction * preset.speed * step.seconds) -
      state.place) * direction;
    const left = Math.max(0, (exit - state.place) * direction);
    const asked = Math.min(stride, left, roomAhead(line, state.place, direction, others));

    const now = travel(step, line, direction, state, state.place + asked * direction);
    const gained = (now.place - state.place) * direction;

    // One who waits behind another is not stuck.
    const hasStalled = asked > 0 && isStalled(gained * line.span, asked * line.span, line.span);
    const stalledTicks = hasStalled ? state.stalledTicks + 1 : 0;

    if (!state.isFresh && (left - gained) * line.span <= ARRIVED) {
      ride.end(step, "reached-end", exitVelocity(velocityAt(line, now.place, direction), preset));
    } else if (isStuck(net.log, step, row.rope, stalledTicks, preset)) {
      ride.end(step, "stuck");
    }
    return { ...now, isFresh: false, stalledTicks };
  }

  return ride;
}
