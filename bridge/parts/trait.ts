import { Emitter, type PawnId } from "../../common/mod.ts";
import type { Field } from "../../net/mod.ts";
import type { PawnReading, Trait, TraitEvents } from "../seam.ts";
import type { PawnState } from "../state.ts";

/** Declares a trait's part and table, and announces whichever of the two this peer shows. */
export function declareTrait<T>(
  state: PawnState,
  read: (pawn: PawnId) => PawnReading | undefined,
  name: string,
  type: Field<T>,
): Trait<T> {
  const { net } = state;
  const part = state.declare(name, type);
  const table = net.table<PawnId, { value: Field<T> }>(name, { row: { value: type }, limit: 1000 });
  const events = new Emitter<TraitEvents<T>>(net.log, ["changed"]);
  /** What listeners believe, of each pawn that has a row or a prediction. */
  const announced = new Map<PawnId, T>();

  const truth = (pawn: PawnId) => (table.get(pawn) ?? { value: type.initial }).value;
  function current(pawn: PawnId): T {
    const own = !net.isHost && read(pawn);
    return own ? own.get(part) : truth(pawn);
  }

  function announce(pawn: PawnId): void {
    const previous = announced.has(pawn) ? announced.get(pawn)! : type.initial;
    const value = current(pawn);
    if (type.equal(value, type.initial)) announced.delete(pawn);
    else announced.set(pawn, value);
    if (!type.equal(value, previous)) events.emit("changed", { pawn, value, previous });
  }

  for (const change of ["added", "changed", "removed"] as const) {
    table.on(change, ({ id }) => announce(id));
  }
  // A replay, or a change of control, alters what a client shows without touching the table.
  let lastOwn: PawnId | null = null;
  function review(): void {
    const pawns = new Set([lastOwn, lastOwn = state.pawnOf(net.player)]);
    for (const pawn of pawns) if (pawn !== null) net.defer(() => announce(pawn));
  }
  net.step("finish", { client: review });
  net.hook("resync", review);

  state.activities.push({
    abandon() {},
    restore: (step) => step.set(part, truth(step.pawn)),
    forget: (pawn) => void table.remove(pawn),
  });

  return {
    ...part,
    on: events.on,
    current,

    change(step, value) {
      const before = step.get(part);
      step.set(part, value);
      if (type.equal(before, step.get(part))) return;

      if (step.role === "predict") net.defer(() => announce(step.pawn));
      if (step.role !== "host") return;
      table.set(step.pawn, { value });
      state.reports.checkpoint(step.pawn);
    },
  };
}
