// Derives the events of `room.gear` from its state, so that they are the same however it arrived.

import { Emitter, type PawnId } from "../common/mod.ts";
import type { GearEvents, MoveEvent, Tool } from "./api.ts";
import type { ShownDrafts } from "./shown_drafts.ts";
import type { GearState, Loadout } from "./state.ts";

export function announce(state: GearState, drafts: ShownDrafts): Emitter<GearEvents> {
  const { catalogue } = state;
  const events = new Emitter<GearEvents>(state.net.log, [
    "acquired",
    "discarded",
    "active-changed",
    "part-added",
    "part-changed",
    "part-removed",
    "tag-changed",
    "used",
    "stance-changed",
    "move-began",
    "move-ended",
    "hit",
    "effect",
    "draft-changed",
    "refused",
  ]);

  function about(pawn: PawnId, index: number): MoveEvent {
    const { id, graph } = catalogue.moves[index];
    return { pawn, ...graph.stance, move: id };
  }

  state.loadout.on("changed", ({ pawn, value, previous }) => {
    announceLoadout(state, events, pawn, value, previous);
  });
  state.used.on(({ base, ...use }, pawn) => {
    events.emit("used", { pawn, base: catalogue.toolIds[base], ...use });
  });
  state.moving.on("began", ({ pawn, row }) => events.emit("move-began", about(pawn, row.move)));
  state.moving.on("ended", ({ pawn, row, reason }) => {
    events.emit("move-ended", { ...about(pawn, row.move), reason });
  });
  state.hit.on(({ move, hitbox, ...hit }, pawn) => {
    const { name } = catalogue.moves[move].hitboxes[hitbox];
    events.emit("hit", { ...about(pawn, move), hitbox: name, ...hit });
  });
  state.effect.on(({ move, effect }, pawn) => {
    const { name } = catalogue.moves[move].definition.effects[effect];
    events.emit("effect", { ...about(pawn, move), name });
  });

  for (const change of ["added", "changed", "removed"] as const) {
    drafts.rows.on(change, ({ id: player, row }) => {
      events.emit("draft-changed", { player, build: change === "removed" ? null : row.build });
    });
  }
  return events;
}

function announceLoadout(
  state: GearState,
  events: Emitter<GearEvents>,
  pawn: PawnId,
  now: Loadout,
  before: Loadout,
): void {
  for (let slot = 0; slot < state.catalogue.settings.slots; slot++) {
    const tool = state.owned(now, slot)?.tool, old = state.owned(before, slot)?.tool;
    if (tool && old && isSameTool(tool, old)) {
      announceTool(events, pawn, tool, old);
    } else {
      if (old) events.emit("discarded", { pawn, tool: old });
      if (tool) events.emit("acquired", { pawn, tool });
    }
  }

  const active = state.active(now)?.tool;
  if (!isSameTool(active, state.active(before)?.tool)) {
    events.emit("active-changed", { pawn, tool: active ?? null });
  }
  if (now.graph !== before.graph) {
    events.emit("stance-changed", { pawn, stance: state.graph(now)?.stance ?? null });
  }
}

function announceTool(events: Emitter<GearEvents>, pawn: PawnId, tool: Tool, old: Tool): void {
  const partIn = ({ build }: Tool, socket: string) =>
    build.parts.find((entry) => entry.socket === socket)?.part ?? null;

  const entries = [...old.build.parts, ...tool.build.parts];
  for (const socket of new Set(entries.map((entry) => entry.socket))) {
    const part = partIn(tool, socket), previous = partIn(old, socket);
    if (part === previous) continue;
    const name = previous === null ? "part-added" : part === null ? "part-removed" : "part-changed";
    events.emit(name, { pawn, tool, socket, part, previous });
  }

  for (const tag of new Set([...old.tags, ...tool.tags])) {
    const on = tool.tags.includes(tag);
    if (on !== old.tags.includes(tag)) events.emit("tag-changed", { pawn, tool, tag, on });
  }
}

function isSameTool(a: Tool | undefined, b: Tool | undefined): boolean {
  return a?.slot === b?.slot && a?.build.base === b?.build.base;
}
