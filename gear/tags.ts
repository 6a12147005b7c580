// The active tool's tags. The host and the owner share these rules.

import type { PawnStep } from "../bridge/mod.ts";
import type { ToolRow } from "./catalogue.ts";
import type { TagDefinition } from "./definitions.ts";
import { ticksUntil } from "./graph.ts";
import type { GearState } from "./state.ts";

/** Changes some of the row in a slot that is filled. */
export function changeTool(
  state: GearState,
  step: PawnStep,
  slot: number,
  change: Partial<ToolRow>,
): void {
  const loadout = step.get(state.loadout);
  const slots = loadout.slots.with(slot, { ...loadout.slots[slot]!, ...change });
  state.loadout.change(step, { ...loadout, slots });
}

/** The active tool must have such a tag. */
export function setTag(state: GearState, step: PawnStep, tag: string, on: boolean): void {
  const active = () => state.active(step.get(state.loadout))!;
  const { definition, tool } = active(), chosen = definition.tags[tag];
  if (tool.tags.includes(tag) === on) return;

  if (!on) return stopTags(state, step, (other) => other === chosen);
  if (chosen.group !== null) stopTags(state, step, ({ group }) => group === chosen.group);
  const bit = Object.keys(definition.tags).indexOf(tag);
  changeTool(state, step, tool.slot, { tags: active().row.tags | 1 << bit });
}

/** Turns off those of the active tool's tags that `stops` picks. */
export function stopTags(
  state: GearState,
  step: PawnStep,
  stops: (tag: Required<TagDefinition>) => boolean,
): void {
  const active = state.active(step.get(state.loadout));
  if (!active) return;

  const stopped = Object.values(active.definition.tags)
    .reduce((bits, tag, bit) => stops(tag) ? bits | 1 << bit : bits, 0);
  changeTool(state, step, active.tool.slot, { tags: active.row.tags & ~stopped });

  const timers = step.get(state.timers);
  const tagAges = timers.tagAges.map((age, bit) => stopped & 1 << bit ? 0 : age);
  step.set(state.timers, { ...timers, tagAges });
}

/** One tick of the tags that go off by themselves. */
export function ageTags(state: GearState, step: PawnStep): void {
  const active = state.active(step.get(state.loadout));
  if (!active?.tool.tags.some((tag) => active.definition.tags[tag].seconds > 0)) return;

  const tags = Object.values(active.definition.tags), timers = step.get(state.timers);
  const tagAges = tags.map(({ seconds }, bit) =>
    seconds > 0 && active.row.tags & 1 << bit ? (timers.tagAges[bit] ?? 0) + 1 : 0
  );
  step.set(state.timers, { ...timers, tagAges });

  const done = tags.filter((tag, bit) =>
    tagAges[bit] > 0 && tagAges[bit] >= ticksUntil(tag.seconds)
  );
  if (done.length > 0) stopTags(state, step, (tag) => done.includes(tag));
  if (done.some(({ refills }) => refills)) changeTool(state, step, active.tool.slot, { spent: 0 });
}
