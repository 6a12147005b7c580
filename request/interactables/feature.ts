import type { PawnId } from "../../common/mod.ts";
import { defineFeature, type Feature, type Namespaces, TICK_SECONDS } from "../../net/mod.ts";
import { targets, type TargetsFeature } from "../feature.ts";
import { announce } from "./announcing.ts";
import type { Interactables, InteractablesOptions } from "./api.ts";
import { TimedUses } from "./holds.ts";
import { InteractableAuthority } from "./host.ts";
import { returnPickups } from "./pickups.ts";
import { readSettings } from "./settings.ts";
import { InteractableState } from "./state.ts";
import { declareVerbs } from "./verbs.ts";

/** What `interactables()` returns. */
export type InteractablesFeature = Feature<
  "interactables",
  Interactables,
  Namespaces<[TargetsFeature]>
>;

/** Levers, doors, winches and pickups, as `room.interactables`. It brings pawns and targets. */
export function interactables(options?: InteractablesOptions): InteractablesFeature {
  const settings = readSettings(options);
  const extended = Object.entries(settings.behaviours).map(([name, own]) => [name, own.extends]);

  return defineFeature({
    name: "interactables",
    version: 2,
    needs: [targets()],
    settings: { presets: settings.presets, behaviours: Object.fromEntries(extended) },

    setup(net, { bodies, pawns, targets }): Interactables {
      const state = new InteractableState(net, settings, bodies);
      const holds = new TimedUses(state, bodies, pawns, targets.seam);
      const verbs = declareVerbs(state, holds, bodies, targets.seam);
      const authority = new InteractableAuthority(state, holds, bodies, pawns);
      returnPickups(state);

      return {
        on: announce(state, holds).on,
        use: (interactable) => verbs.use.send({ interactable }),
        release: () => verbs.release.send({}),
        check: {
          use: (interactable) => verbs.use.check({ interactable }),
          release: () => verbs.release.check({}),
        },

        ids: () => state.rows.ids(),
        get(interactable) {
          const row = state.rows.get(interactable);
          if (!row) return undefined;

          const { kind, preset, body, value, locked, readyAt } = row;
          const user = holds.userOf(interactable);
          const cooldownLeft = Math.max(0, readyAt - net.tick) * TICK_SECONDS;
          return {
            kind,
            preset,
            body,
            position: state.placeOf(row, (body) => bodies.pose(body)),
            value,
            phase: state.phaseOf(row, user !== null),
            user,
            gauge: user === null ? 0 : holds.gaugeOf(user, row),
            cooldownLeft,
            locked,
            openness: state.doors.openness(interactable, net.drawTick),
          };
        },
        heldBy: (pawn: PawnId | null = pawns.own) =>
          pawn === null ? null : holds.activity.current(pawn)?.interactable ?? null,

        spawn: (options) => authority.spawn(options),
        remove: (interactable) => authority.remove(interactable),
        setEnabled: (interactable, enabled) => authority.setEnabled(interactable, enabled),
        setLocked: (door, locked) => authority.setLocked(door, locked),
        setValue: (interactable, value) => authority.setValue(interactable, value),
        host: authority.calls,
      };
    },
  });
}
