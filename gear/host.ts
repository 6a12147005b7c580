// The host's direct calls. They check what they are given, and share their effects with the requests.

import type { PawnStep } from "../bridge/mod.ts";
import { describe, invalid, type PawnId, RopekitError, rule } from "../common/mod.ts";
import type { Build, GearHost, Tool } from "./api.ts";
import { expand, readBuild } from "./builds.ts";
import {
  apply,
  checkApply,
  checkInput,
  giveInput,
  readApplication,
  removeMoveset,
} from "./moves.ts";
import { errorOf, isProblem } from "./problem.ts";
import type { GearSettings } from "./settings.ts";
import { addTool, equip, freeSlot, rebuild, removeTool } from "./slots.ts";
import type { GearState } from "./state.ts";
import { changeTool, setTag } from "./tags.ts";
import type { ToolUse } from "./use.ts";

export function hostCalls(state: GearState, using: ToolUse): GearHost {
  const { net, pawns, catalogue } = state, { settings } = catalogue;

  /** `request` is what a client could call instead. */
  function edit<T>(name: string, request: string | null, pawn: PawnId, run: Edit<T>): T {
    const call = `gear.host.${name}`;
    net.requireHost(`${call}()`, request === null ? undefined : `gear.${request}()`);
    if (pawns.get(pawn)) return pawns.seam.edit(pawn, (step) => run(step, call));
    throw new RopekitError("stale-id", `${call}: there is no pawn ${describe(pawn)}.`);
  }

  function requireTool(step: PawnStep, call: string, slot: number): Tool {
    const owned = typeof slot === "number" && state.owned(step.get(state.loadout), slot);
    if (owned) return owned.tool;
    throw invalid(`${call}(slot)`, `a slot in which pawn ${step.pawn} has a tool`, slot);
  }

  return {
    give: (pawn, given) =>
      edit("give", "acquire", pawn, (step, call) => {
        const build = requireBuild(settings, call, given);
        if (freeSlot(state, step) !== undefined) return addTool(state, step, build);
        throw new RopekitError("limit", `${call}: all ${settings.slots} slots are full.`);
      }),

    take: (pawn, slot) =>
      edit("take", "discard", pawn, (step, call) => {
        removeTool(state, step, requireTool(step, call, slot).slot);
      }),

    equip: (pawn, slot) =>
      edit("equip", "equip", pawn, (step, call) => {
        equip(state, step, slot === null ? null : requireTool(step, call, slot).slot);
      }),

    rebuild: (pawn, slot, given) =>
      edit("rebuild", "rebuild", pawn, (step, call) => {
        const { base } = requireTool(step, call, slot).build;
        const build = requireBuild(settings, call, given);
        if (build.base !== base) throw invalid(`${call}: build.base`, `"${base}"`, build.base);
        rebuild(state, step, slot, build);
      }),

    recharge: (pawn, slot, charges) =>
      edit("recharge", null, pawn, (step, call) => {
        const full = requireTool(step, call, slot).stats.charges;
        const check = rule.number({ min: 0, max: full, integer: true, default: full });
        changeTool(state, step, slot, { spent: full - check(charges, `${call}(charges)`) });
      }),

    tag: (pawn, tag, on) =>
      edit("tag", "tag", pawn, (step, call) => {
        const active = state.active(step.get(state.loadout));
        if (!active?.definition.tags[tag]) {
          throw invalid(`${call}(tag)`, "a tag of the pawn's active tool", tag);
        }
        setTag(state, step, tag, rule.boolean()(on, `${call}(on)`));
      }),

    use: (pawn) =>
      edit("use", "use", pawn, (step) => {
        const reason = using.check(step);
        if (!reason) using.run(step);
        return reason;
      }),

    apply: (pawn, given) =>
      edit("apply", "apply", pawn, (step, call) => {
        if (given === null) return void removeMoveset(state, step);
        const application = readApplication(catalogue, given);
        if (isProblem(application)) {
          const { reason } = application;
          if (reason === "unknown-moveset" || reason === "unknown-mode") return reason;
          if (reason === "not-an-edge") return reason;
          throw errorOf(call, application);
        }

        const reason = checkApply(state, step, application);
        if (!reason) apply(state, step, application);
        return reason;
      }),

    perform: (pawn, input) =>
      edit("perform", "perform", pawn, (step) => {
        const reason = checkInput(state, step, input);
        if (!reason) giveInput(state, step, input);
        return reason;
      }),
  };
}

type Edit<T> = (step: PawnStep, call: string) => T;

export function requireBuild(settings: GearSettings, call: string, given: string | Build): Build {
  const build = readBuild(settings, expand(settings, given));
  if (isProblem(build)) throw errorOf(call, build);
  return build;
}
