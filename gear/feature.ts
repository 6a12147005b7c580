import type { PawnId } from "../common/mod.ts";
import { defineFeature, type Feature, field, type Namespaces } from "../net/mod.ts";
import { swings } from "../rope/swing/mod.ts";
import { announce } from "./announcing.ts";
import type { Gear } from "./api.ts";
import { Catalogue } from "./catalogue.ts";
import type { GearOptions } from "./definitions.ts";
import { viewGear } from "./drawing.ts";
import { hostCalls, requireBuild } from "./host.ts";
import { playMove } from "./moves.ts";
import { declareRequests } from "./requests.ts";
import { checkGrapples, readSettings } from "./settings.ts";
import { ShownDrafts } from "./shown_drafts.ts";
import { GearState } from "./state.ts";
import { Sweeper } from "./sweep.ts";
import { stopTags } from "./tags.ts";
import { ToolUse } from "./use.ts";
import { workingBuild } from "./working_build.ts";

/** What `gear()` returns. */
export type GearFeature = Feature<"gear", Gear, Namespaces<[ReturnType<typeof swings>]>>;

/** Tools, builds and blade moves, as `room.gear`. It brings swings, ropes and pawns. */
export function gear(options?: GearOptions): GearFeature {
  const settings = readSettings(options), catalogue = new Catalogue(settings);

  return defineFeature({
    name: "gear",
    version: 2,
    // Unless the game lists its own `swings()`, it takes a tool to grapple.
    needs: [swings({ mayGrapple: false })],
    settings,

    setup(net, { pawns, targets, ropes, swings }): Gear {
      checkGrapples(settings, ropes);
      const state = new GearState(net, pawns, catalogue), { loadout } = state;
      const using = new ToolUse(state, swings.seam);
      const sweeper = new Sweeper(state, ropes, targets.seam);
      const drafts = new ShownDrafts(net, settings);
      const events = announce(state, drafts);

      // A part with no state of its own, declared last: gear's share of each pawn's step.
      pawns.seam.part("gear", field.boolean(), {
        step(step) {
          using.advance(step);
          playMove(state, step, sweeper);
        },
      });

      // Nobody is left to let go of the trigger.
      const ceaseFire = (pawn: PawnId | null) =>
        pawn !== null &&
        pawns.seam.edit(pawn, (step) => stopTags(state, step, ({ repeats }) => repeats));
      net.hook("player-lost", (player) => ceaseFire(pawns.of(player)));
      pawns.seam.hook("control-changed", ceaseFire);

      return {
        on: events.on,
        tools(pawn) {
          const shown = loadout.current(pawn);
          return shown.slots.flatMap((_, slot) => state.owned(shown, slot)?.tool ?? []);
        },
        active: (pawn) => state.active(loadout.current(pawn))?.tool,
        stance: (pawn) => state.graph(loadout.current(pawn))?.stance,
        view: (pawn, out) => viewGear(state, pawn, out),
        draft: (build) =>
          workingBuild(settings, drafts, requireBuild(settings, "gear.draft", build)),
        draftOf: (player) => drafts.rows.get(player)?.build,

        ...declareRequests(
          state,
          targets.seam,
          using,
          ({ pawn }, problem) => net.defer(() => events.emit("refused", { pawn, problem })),
        ),
        host: hostCalls(state, using),
      };
    },
  });
}
