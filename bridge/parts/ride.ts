import { type PawnId, RopekitError, rule, type Vec3 } from "../../common/mod.ts";
import { field, type Fields, type Values } from "../../net/mod.ts";
import { declareActivity } from "./activity.ts";
import type { PawnReading, PawnStep, Ride, RideEnding, RideOptions } from "../seam.ts";
import type { PawnState } from "../state.ts";

/** Declares what all rides share: one at a time, the pawn's mode, and leaving through the bridge. */
export function declareRide<S extends Fields, State extends Fields, Reason extends string>(
  state: PawnState,
  read: (pawn: PawnId) => PawnReading | undefined,
  onMount: () => void,
  kind: string,
  options: RideOptions<S, State, Reason>,
): Ride<Values<S>, Values<State>, Reason> {
  rule.text({ min: 1, max: 24 })(kind, "ride(kind)");
  const progress = state.declare<Values<State> | null>(
    `${kind} state`,
    field.nullable(field.object(options.state)),
  );

  const activity = declareActivity<S, RideEnding<Reason>>(state, read, kind, {
    ...options,
    step: undefined,
    reasons: ["bridge-lost", "teleported", ...options.reasons],
    // The host may end the activity without going through the ride, as when its player is lost.
    cleanUp(step, row, reason) {
      leave(step);
      options.cleanUp?.(step, row, reason);
    },
  });

  function leave(step: PawnStep): void {
    step.set(progress, null);
    step.move({ mode: "" });
    const { bridge } = step.info;
    if (bridge !== null) state.bridges.get(bridge)?.leave?.(step);
  }

  const ride: Ride<Values<S>, Values<State>, Reason> = {
    ...activity,
    state: progress,

    begin(step, row, first) {
      if (step.riding !== null) {
        throw new RopekitError(
          "wrong-state",
          `Pawn ${step.pawn} is already on a "${step.riding}" ride. End it first.`,
        );
      }
      step.set(progress, first);
      activity.begin(step, row);
      step.move({ mode: kind, footing: null, carrier: null });
      if (step.role === "predict") onMount();
    },

    end(step, reason, velocity?: Vec3) {
      if (!step.get(activity)) return;
      if (velocity && step.info.bridge !== null) step.move({ velocity });
      activity.end(step, reason);
      if (step.role !== "host") leave(step);
    },
  };

  state.rides.push({
    kind,
    part: activity,
    interrupt: (step, reason) => ride.end(step, reason),
    step(step) {
      const now = step.get(progress);
      // Only a host that took over without having been a standby can lack it.
      if (!now) return ride.end(step, "owner-lost");

      const next = options.step(step, step.get(activity)!, now);
      if (step.get(activity)) step.set(progress, next);
    },
  });
  return ride;
}
