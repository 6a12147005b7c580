import { pawns, type PawnsFeature } from "../../bridge/mod.ts";
import { describe, Emitter, readOptions, RopekitError } from "../../common/mod.ts";
import { defineFeature, type Feature, type Namespaces } from "../../net/mod.ts";
import type { TriggerEvents, TriggerId, Triggers } from "./api.ts";
import { declareTriggers, triggerRules } from "./state.ts";
import { watchTriggers } from "./watch.ts";

/** What `triggers()` returns. */
export type TriggersFeature = Feature<"triggers", Triggers, Namespaces<[PawnsFeature]>>;

/** Volumes that tell of pawns and bodies entering and leaving, as `room.triggers`. It has no settings. */
export function triggers(options?: Record<string, never>): TriggersFeature {
  readOptions("triggers()", {}, options);

  return defineFeature({
    name: "triggers",
    version: 1,
    needs: [pawns()],

    setup(net, needs): Triggers {
      const state = declareTriggers(net), { rows, stays } = state;
      watchTriggers(net, state, needs);

      const events = new Emitter<TriggerEvents>(net.log, ["spawned", "removed", "entered", "left"]);
      rows.on("added", ({ id, row }) => events.emit("spawned", { trigger: id, info: row }));
      rows.on("removed", ({ id, row }) => events.emit("removed", { trigger: id, info: row }));
      stays.on("added", ({ row }) => events.emit("entered", row));
      stays.on("removed", ({ row }) => events.emit("left", row));

      function remove(trigger: TriggerId): void {
        net.requireHost("triggers.remove()");
        if (!rows.has(trigger)) {
          const message = `triggers.remove: there is no trigger ${describe(trigger)}.`;
          throw new RopekitError("stale-id", message);
        }
        for (const [id, stay] of stays) if (stay.trigger === trigger) stays.remove(id);
        rows.remove(trigger);
      }

      net.hook("clear", () => {
        for (const trigger of rows.ids()) remove(trigger);
      });

      return {
        on: events.on,
        ids: () => rows.ids(),
        get: (trigger) => rows.get(trigger),
        occupants: (trigger) =>
          rows.has(trigger)
            ? [...stays].flatMap(([, stay]) => stay.trigger === trigger ? [stay] : [])
            : undefined,

        spawn(options) {
          net.requireHost("triggers.spawn()");
          return rows.add(readOptions("triggers.spawn", triggerRules, options));
        },
        remove,
      };
    },
  });
}
