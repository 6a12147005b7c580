// A pawn's slots, and which is active. The host and the owner share these rules.

import type { PawnReading, PawnStep } from "../bridge/mod.ts";
import type { Build } from "./api.ts";
import type { ToolRow } from "./catalogue.ts";
import { keepsCombo, removeMoveset, swapMoveset } from "./moves.ts";
import type { GearState } from "./state.ts";
import { changeTool, stopTags } from "./tags.ts";

export function freeSlot(state: GearState, pawn: PawnReading): number | undefined {
  const { slots } = pawn.get(state.loadout);
  const slot = slots.includes(null) ? slots.indexOf(null) : slots.length;
  return slot < state.catalogue.settings.slots ? slot : undefined;
}

/** There must be a free slot, and the build must be valid. */
export function addTool(state: GearState, step: PawnStep, build: Build): number {
  const slot = freeSlot(state, step)!;
  fillSlot(state, step, slot, { ...state.catalogue.pack(build), spent: 0, tags: 0 });
  // The wait belonged to the tool that was here before.
  setCooldown(state, step, slot, 0);
  return slot;
}

export function removeTool(state: GearState, step: PawnStep, slot: number): void {
  if (step.get(state.loadout).active === slot) equip(state, step, null);
  fillSlot(state, step, slot, null);
}

export function rebuild(state: GearState, step: PawnStep, slot: number, build: Build): void {
  changeTool(state, step, slot, state.catalogue.pack(build));
}

export function equip(state: GearState, step: PawnStep, slot: number | null): void {
  const before = step.get(state.loadout);
  if (before.active === slot) return;

  const moveset = state.owned(before, slot)?.definition.moveset;
  const graph = moveset ? state.catalogue.graph(moveset) : undefined;
  const goesOn = graph && keepsCombo(state, step, graph);

  stopTags(state, step, ({ repeats, seconds }) => repeats || seconds > 0);
  if (state.active(before)?.definition.moveset && !goesOn) removeMoveset(state, step);
  state.loadout.change(step, { ...step.get(state.loadout), active: slot });
  if (graph) swapMoveset(state, step, graph);
}

/** Sets the ticks until a slot's tool can be used again. */
export function setCooldown(state: GearState, step: PawnStep, slot: number, ticks: number): void {
  const timers = step.get(state.timers);
  const cooldowns = Array.from(
    { length: state.catalogue.settings.slots },
    (_, other) => other === slot ? ticks : timers.cooldowns[other] ?? 0,
  );
  step.set(state.timers, { ...timers, cooldowns });
}

function fillSlot(state: GearState, step: PawnStep, slot: number, row: ToolRow | null): void {
  const loadout = step.get(state.loadout);
  state.loadout.change(step, { ...loadout, slots: loadout.slots.toSpliced(slot, 1, row) });
}
