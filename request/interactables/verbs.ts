import type { PawnStep } from "../../bridge/mod.ts";
import { vec } from "../../common/mod.ts";
import { field, type Request } from "../../net/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { TargetSeam } from "../api.ts";
import type { InteractableId, UseReason } from "./api.ts";
import { surfaceToward, type TimedUses } from "./holds.ts";
import type { InteractableState } from "./state.ts";

export interface Verbs {
  readonly use: Request<{ interactable: InteractableId }, UseReason>;
  readonly release: Request<Record<never, never>, "no-pawn" | "not-holding">;
}

/** Declares the two requests, with the checks that the player's machine and the host both run. */
export function declareVerbs(
  state: InteractableState,
  holds: TimedUses,
  bodies: Bodies,
  targets: TargetSeam,
): Verbs {
  function checkUse(step: PawnStep, id: InteractableId): Exclude<UseReason, "no-pawn"> | undefined {
    const row = state.rows.get(id);
    if (!row) return "invalid-target";

    const behaviour = state.behaviourOf(row);
    const isWithAnother = (holds.userOf(id) ?? step.pawn) !== step.pawn;
    const isBusy = behaviour.extends === "hold" && step.get(holds.activity) !== null;
    if (!state.isReady(id) || isWithAnother || isBusy) return "not-usable";

    const unreachable = holds.checkAccess(step, row, "reaches");
    if (unreachable) return unreachable;
    if (behaviour.allows && !behaviour.allows(state.useOf(id, step.pawn))) return "not-usable";
  }

  return {
    use: targets.verb("use", {
      args: { interactable: field.id<InteractableId>() },
      reasons: ["invalid-target", "not-usable", "out-of-reach", "no-line-of-sight"],
      check: (step, { interactable }) => checkUse(step, interactable),

      effect(step, { interactable }) {
        const isHold = state.behaviourOf(state.rows.get(interactable)!).extends === "hold";
        if (isHold) holds.begin(step, interactable);
        else if (step.role === "host") state.complete(interactable, step.pawn);
      },

      *candidates({ origin, direction }) {
        for (const [id, row] of state.rows) {
          const centre = state.placeOf(row, (body) => bodies.pose(body));
          const along = Math.max(0, vec.dot(vec.subtract(centre, origin), direction));
          const onRay = vec.addScaled(origin, direction, along);
          const point = surfaceToward(centre, state.presetOf(row).radius, onRay);
          yield { kind: "interactable", id, point, args: { interactable: id } };
        }
      },
    }),

    release: targets.verb("release", {
      args: {},
      reasons: ["not-holding"],
      lettingGo: true,
      check: (step) => step.get(holds.activity) ? undefined : "not-holding",
      effect: (step) => holds.activity.end(step, "released"),
    }),
  };
}
