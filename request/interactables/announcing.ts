// Derives the events of `room.interactables` from its state, so that they are the same however it
// came about: by a use, by host code, by the clock or by a snapshot.

import { Emitter } from "../../common/mod.ts";
import type { InteractableEvents, InteractableId, InteractablePhase } from "./api.ts";
import type { TimedUses } from "./holds.ts";
import type { InteractableRow, InteractableState } from "./state.ts";

interface Announced {
  readonly value: number;
  readonly locked: boolean;
  readonly phase: InteractablePhase;
}

export function announce(state: InteractableState, holds: TimedUses): Emitter<InteractableEvents> {
  const { net, rows, used } = state;
  const events = new Emitter<InteractableEvents>(net.log, [
    "spawned",
    "removed",
    "used",
    "value-changed",
    "phase-changed",
    "lock-changed",
    "hold-began",
    "hold-ended",
  ]);
  /** What listeners believe. */
  const announced = new Map<InteractableId, Announced>();
  /** Those believed to be in cooldown, which ends with no change to any table. */
  const cooling = new Set<InteractableId>();

  function note(id: InteractableId, row: InteractableRow, facts: Omit<Announced, "phase">) {
    const phase = state.phaseOf(row, holds.userOf(id) !== null);
    announced.set(id, { value: facts.value, locked: facts.locked, phase });
    if (phase === "cooldown") cooling.add(id);
    else cooling.delete(id);
    return phase;
  }

  /** Without `facts`, only the phase is looked at: a row's change is told in its own turn. */
  function review(interactable: InteractableId, facts?: InteractableRow): void {
    const before = announced.get(interactable), row = rows.get(interactable) ?? facts;
    if (!before || !row) return;
    const { value, locked } = facts ?? before, phase = note(interactable, row, { value, locked });

    if (value !== before.value) {
      events.emit("value-changed", { interactable, value, previous: before.value });
    }
    if (locked !== before.locked) events.emit("lock-changed", { interactable, locked });
    if (phase !== before.phase) {
      events.emit("phase-changed", { interactable, phase, previous: before.phase });
    }
  }

  rows.on("added", ({ id, row }) => {
    note(id, row, row);
    events.emit("spawned", { interactable: id, kind: row.kind });
  });
  rows.on("changed", ({ id, row }) => review(id, row));
  rows.on("removed", ({ id, row: { kind } }) => {
    announced.delete(id);
    cooling.delete(id);
    events.emit("removed", { interactable: id, kind });
  });
  used.on((use) => events.emit("used", use));

  holds.activity.on("began", ({ pawn, row }) => {
    events.emit("hold-began", { ...row, pawn });
    review(row.interactable);
  });
  holds.activity.on("ended", ({ pawn, row, reason }) => {
    events.emit("hold-ended", { ...row, pawn, reason });
    review(row.interactable);
  });

  function watchCooldowns(): void {
    for (const id of cooling) {
      if (net.tick >= (rows.get(id)?.readyAt ?? Infinity)) net.defer(() => review(id));
    }
  }
  net.step("finish", { host: watchCooldowns, client: watchCooldowns });
  // A snapshot can turn the clock back into a cooldown, and leave the row as it was.
  net.hook("resync", () =>
    net.defer(() => {
      for (const [id, row] of rows) review(id, row);
    }));
  return events;
}
