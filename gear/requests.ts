// What a player may ask of its gear: each verb's check and effect, and the methods that send them.

import type { PawnStep } from "../bridge/mod.ts";
import { rule } from "../common/mod.ts";
import { field, type Ticket } from "../net/mod.ts";
import type { TargetSeam } from "../request/mod.ts";
import type { Application, Build, CheckedTicket, Gear, Problem } from "./api.ts";
import {
  BUILD_REASONS,
  buildField,
  checkBuild,
  checkEntry,
  expand,
  readBuild,
  withPart,
} from "./builds.ts";
import {
  apply,
  checkApply,
  checkInput,
  checkNames,
  giveInput,
  INPUT_REASONS,
  readApplication,
} from "./moves.ts";
import { isProblem, type ProblemOf } from "./problem.ts";
import { MAX_ID_LENGTH } from "./settings.ts";
import { addTool, equip, freeSlot, rebuild, removeTool } from "./slots.ts";
import type { GearState } from "./state.ts";
import { setTag } from "./tags.ts";
import { type ToolUse, USE_REASONS } from "./use.ts";

type Requests = Omit<
  Gear,
  "on" | "tools" | "active" | "stance" | "view" | "draft" | "draftOf" | "host"
>;

/** `onRefused` runs on the host, for invalid data that the sender's own check let through. */
export function declareRequests(
  state: GearState,
  { verb }: TargetSeam,
  using: ToolUse,
  onRefused: (step: PawnStep, problem: Problem) => void,
): Requests {
  const { catalogue } = state, { settings } = catalogue;
  const id = field.text(MAX_ID_LENGTH), slot = field.integer(), build = buildField();

  const toolIn = (step: PawnStep, slot: number) => state.owned(step.get(state.loadout), slot)?.tool;
  const checkSlot = (step: PawnStep, { slot }: { slot: number }) =>
    toolIn(step, slot) ? undefined : "no-tool";

  function reasonOf<Reason extends Problem["reason"]>(step: PawnStep, problem?: ProblemOf<Reason>) {
    if (problem && step.role === "host" && step.vetted) onRefused(step, problem);
    return problem?.reason;
  }

  const acquire = verb("acquire", {
    args: { build },
    reasons: [...BUILD_REASONS, "not-acquirable", "slots-full"],
    check(step, { build }) {
      const invalid = reasonOf(step, checkBuild(settings, build));
      if (invalid) return invalid;
      if (!settings.tools[build.base].acquirable) return "not-acquirable";
      if (freeSlot(state, step) === undefined) return "slots-full";
    },
    effect: (step, { build }) => addTool(state, step, build),
  });
  const discard = verb("discard", {
    args: { slot },
    reasons: ["no-tool"],
    check: checkSlot,
    effect: (step, { slot }) => removeTool(state, step, slot),
  });
  const equipping = verb("equip", {
    args: { slot },
    reasons: ["no-tool"],
    check: checkSlot,
    effect: (step, { slot }) => equip(state, step, slot),
  });
  const unequip = verb("unequip", {
    args: {},
    reasons: ["no-tool"],
    lettingGo: true,
    check: (step) => state.active(step.get(state.loadout)) ? undefined : "no-tool",
    effect: (step) => equip(state, step, null),
  });
  const use = verb("use-tool", {
    args: {},
    reasons: USE_REASONS,
    check: (step) => using.check(step),
    effect: (step) => using.run(step),
  });

  const tagging = (name: string, on: boolean) =>
    verb(name, {
      args: { tag: id },
      reasons: ["no-tool", "unknown-tag", "not-usable"],
      lettingGo: !on,
      check(step, { tag }) {
        const active = state.active(step.get(state.loadout));
        if (!active) return "no-tool";
        if (!active.definition.tags[tag]) return "unknown-tag";
        if (!on && !active.tool.tags.includes(tag)) return "not-usable";
      },
      effect: (step, { tag }) => setTag(state, step, tag, on),
    });
  const tag = tagging("tag", true), untag = tagging("untag", false);

  const fit = verb("fit", {
    args: { slot, socket: id, part: field.nullable(id) },
    reasons: [...BUILD_REASONS, "no-tool"],
    check(step, { slot, socket, part }) {
      const tool = toolIn(step, slot);
      return tool ? reasonOf(step, checkEntry(settings, tool.build.base, socket, part)) : "no-tool";
    },
    effect: (step, { slot, socket, part }) =>
      rebuild(state, step, slot, withPart(toolIn(step, slot)!.build, socket, part)),
  });
  const rebuilding = verb("rebuild", {
    args: { slot, build },
    reasons: [...BUILD_REASONS, "no-tool", "wrong-base"],
    check(step, { slot, build }) {
      const tool = toolIn(step, slot);
      if (!tool) return "no-tool";
      return reasonOf(step, checkBuild(settings, build)) ??
        (build.base === tool.build.base ? undefined : "wrong-base");
    },
    effect: (step, { slot, build }) => rebuild(state, step, slot, build),
  });

  const applying = verb("apply-moveset", {
    args: { moveset: id, mode: field.nullable(id), input: field.nullable(id) },
    reasons: ["unknown-moveset", "unknown-mode", ...INPUT_REASONS],
    check: (step, args) =>
      reasonOf(step, checkNames(catalogue, args)) ?? checkApply(state, step, args),
    effect: (step, args) => apply(state, step, args),
  });
  const perform = verb("perform", {
    args: { input: id },
    reasons: INPUT_REASONS,
    check: (step, { input }) => checkInput(state, step, input),
    effect: (step, { input }) => giveInput(state, step, input),
  });

  function ownBase(slot: number): string | undefined {
    const { own } = state.pawns;
    return own === null
      ? undefined
      : state.owned(state.loadout.current(own), slot)?.tool.build.base;
  }

  return {
    acquire(given) {
      const build = expand(settings, given), read = readBuild(settings, build);
      return explained(acquire.send({ build: validOr(read, build) }), () => read);
    },
    discard: (slot) => discard.send({ slot }),
    equip: (slot) => equipping.send({ slot }),
    unequip: () => unequip.send({}),
    use: () => use.send({}),
    tag: (name, on) => (rule.boolean()(on, "gear.tag(on)") ? tag : untag).send({ tag: name }),
    fit: (slot, socket, part) =>
      // The tool may be one that an earlier request is about to bring, so it is looked up afterwards.
      explained(fit.send({ slot, socket, part }), () => {
        const base = ownBase(slot);
        return base === undefined ? undefined : checkEntry(settings, base, socket, part);
      }),
    rebuild(slot, build) {
      const read = readBuild(settings, build);
      return explained(rebuilding.send({ slot, build: validOr(read, build) }), () => read);
    },
    apply(application) {
      const read = readApplication(catalogue, application);
      return explained(applying.send(filledIn(application)), () => read);
    },
    perform: (input) => perform.send({ input }),

    check: {
      acquire: (build) => acquire.check({ build: expand(settings, build) }),
      equip: (slot) => equipping.check({ slot }),
      use: () => use.check({}),
      fit: (slot, socket, part) => fit.check({ slot, socket, part }),
      apply: (application) => applying.check(filledIn(application)),
      perform: (input) => perform.check({ input }),
    },
  };
}

/** Invalid data is still handed to its request, so that it gets a ticket and the usual refusal. */
function validOr(read: Build | Problem, given: Build): Build {
  return isProblem(read) ? given : read;
}

function filledIn(application: Application): Required<Application> {
  return { mode: null, input: null, ...application };
}

/** Only a reason travels. Both sides have the same definitions, so the sender can name the entry. */
function explained<Reason extends string>(
  ticket: Ticket<Reason>,
  examine: () => object | undefined,
): CheckedTicket<Reason> {
  const result = ticket.result.then((result) => {
    const problem = result.accepted ? undefined : examine();
    const isCause = problem && isProblem(problem) && problem.reason === result.reason;
    return isCause ? { ...result, problem } : result;
  });
  return { ...ticket, result };
}
