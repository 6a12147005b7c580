// Using the active tool, once or again and again. The host and the owner share these rules.

import type { PawnStep } from "../bridge/mod.ts";
import type { Swings } from "../rope/swing/mod.ts";
import type { UseReason } from "./api.ts";
import type { Owned } from "./catalogue.ts";
import { ticksUntil } from "./graph.ts";
import { checkInput, giveInput, INPUT_REASONS } from "./moves.ts";
import { setCooldown } from "./slots.ts";
import type { GearState } from "./state.ts";
import { ageTags, changeTool } from "./tags.ts";

export const USE_REASONS: readonly UseReason[] = [
  "no-tool",
  "not-usable",
  "no-charges",
  "cooling-down",
  "wrong-preset",
  "already-riding",
  "already-held",
  "out-of-reach",
  "invalid-anchor",
  ...INPUT_REASONS,
];

export class ToolUse {
  readonly #state: GearState;
  readonly #swings: Swings["seam"];

  constructor(state: GearState, swings: Swings["seam"]) {
    this.#state = state;
    this.#swings = swings;
  }

  check(step: PawnStep): UseReason | undefined {
    const state = this.#state, active = state.active(step.get(state.loadout));
    if (!active) return "no-tool";
    if (this.#letsGo(step, active)) return undefined;
    const { definition: { tags, input, grapple }, tool } = active;

    if (tool.tags.some((tag) => tags[tag].blocks)) return "not-usable";
    if (tool.charges === 0) return "no-charges";
    if (step.get(state.timers).cooldowns[tool.slot] > 0) return "cooling-down";

    // A use that is waiting in the buffer has been paid for, and a second would only replace it.
    if (input !== null && state.running(step) && step.get(state.progress).queued) {
      return "too-early";
    }
    const reason = (input === null ? undefined : checkInput(state, step, input)) ??
      (grapple === null ? undefined : this.#swings.checkFire(step, shotOf(grapple, tool.stats)));
    return reason === "no-pawn" ? "not-usable" : reason;
  }

  /** It must have passed its check. */
  run(step: PawnStep): void {
    const state = this.#state, active = state.active(step.get(state.loadout))!;
    if (this.#letsGo(step, active)) return this.#swings.letGo(step);
    const { definition: { input, grapple }, tool: { slot, stats }, row } = active;

    if (stats.charges > 0) changeTool(state, step, slot, { spent: row.spent + 1 });
    setCooldown(state, step, slot, ticksUntil(stats.interval));

    state.used.fire(step, { slot, base: row.base, origin: step.eye, direction: step.direction });
    if (input !== null) giveInput(state, step, input);
    if (grapple !== null) this.#swings.fire(step, shotOf(grapple, stats));
  }

  /** One tick of the tools: repeated use, then their clocks. */
  advance(step: PawnStep): void {
    const state = this.#state, active = state.active(step.get(state.loadout));
    const repeats = active?.tool.tags.some((tag) => active.definition.tags[tag].repeats);
    if (active && repeats && !this.#letsGo(step, active) && !this.check(step)) this.run(step);

    ageTags(state, step);
    const timers = step.get(state.timers);
    if (!timers.cooldowns.some((ticks) => ticks > 0)) return;
    const cooldowns = timers.cooldowns.map((ticks) => Math.max(0, ticks - 1));
    step.set(state.timers, { ...timers, cooldowns });
  }

  #letsGo(step: PawnStep, { definition }: Owned): boolean {
    const kind = definition.grapple === null ? undefined : this.#swings.kindOf(step);
    return kind === "grapple" || kind === "tow";
  }
}

function shotOf(preset: string, stats: { reach: number; reelSpeed: number }) {
  return { preset, range: stats.reach, reelSpeed: stats.reelSpeed };
}
