import { type PawnId, RopekitError } from "../../common/mod.ts";
import { type Field, field, type Fields, type Values } from "../../net/mod.ts";
import { Announcer } from "./announcer.ts";
import type { Activity, ActivityEnding, ActivityOptions, PawnReading, PawnStep } from "../seam.ts";
import type { PawnState } from "../state.ts";

/** Endings are counted round, to tell a start that the host ended from one that it never made. */
const COUNTED = 16;

/** Declares an activity's part, table and events, and keeps the three in agreement. */
export function declareActivity<S extends Fields, Reason extends string>(
  state: PawnState,
  read: (pawn: PawnId) => PawnReading | undefined,
  name: string,
  options: ActivityOptions<S, Reason>,
): Activity<Values<S>, Reason> {
  type Row = Values<S>;
  const { net } = state, { exclusive = false } = options;
  const row: Field<Row> = field.object(options.row);
  const reason = field.choice<ActivityEnding<Reason>>(["owner-lost", "undone", ...options.reasons]);
  const pawnId = field.id<PawnId>();

  const part = state.declare<Row | null>(name, field.nullable(row), options);
  // An owner's parts can tell of an ending before the host's event does, on the delayed clock.
  const endings = state.declare(
    `${name} endings`,
    field.object({ count: field.integer({ min: 0, max: COUNTED - 1 }), last: reason }),
  );
  let countAtStart: number | undefined;

  // The last ending is kept for a peer that missed it, and learns of it from a snapshot.
  const table = net.table<
    PawnId,
    { row: Field<Row | null>; ending: Field<ActivityEnding<Reason>> }
  >(name, {
    row: { row: part.field, ending: reason },
    limit: 1000,
  });
  const began = net.event(`${name} began`, { pawn: pawnId, row });
  const ended = net.event(`${name} ended`, { pawn: pawnId, reason });

  const announcer = new Announcer<Row, Reason>(state, {
    same: options.same ?? ((a, b) => row.equal(a, b)),
    isExclusive: typeof exclusive === "function" ? exclusive : () => exclusive,
    truth: (pawn) => table.get(pawn) ?? { row: null, ending: "owner-lost" },
    pawns: () => table.ids(),
    isEmpty: () => table.size === 0,
    predicted: (pawn) => read(pawn)?.get(part) ?? null,
  });
  began.on(({ pawn, row }) => announcer.hear({ pawn, row }));
  ended.on(({ pawn, reason }) => announcer.hear({ pawn, row: null, reason }));

  /** Makes a change in a step's part known: to everyone by the host, or to this peer by prediction. */
  function tell(step: PawnStep, ending?: ActivityEnding<Reason>): void {
    const { pawn, role, frame } = step, now = step.get(part);
    if (role === "predict") announcer.predict(frame!, { pawn, row: now, reason: ending });
    if (role !== "host") return;

    table.set(pawn, { row: now, ending: ending ?? "undone" });
    if (now) began.emit({ pawn, row: now });
    else ended.emit({ pawn, reason: ending! });
    state.reports.checkpoint(pawn);
  }

  /** Before a predicted start: ends what listeners may still believe in, with its true reason. */
  function closeEarlier(step: PawnStep): void {
    const { count, last } = step.get(endings);
    tell(step, count === countAtStart ? "undone" : last);
    countAtStart = count;
  }

  const activity: Activity<Row, Reason> = {
    ...part,
    on: announcer.events.on,
    current: (pawn) => announcer.current(pawn),
    entries: () => announcer.entries(),

    begin(step, value) {
      if (step.get(part)) {
        throw new RopekitError(
          "wrong-state",
          `Pawn ${step.pawn} has already begun "${name}". End it first.`,
        );
      }
      if (step.role === "predict") closeEarlier(step);
      step.set(part, value);
      tell(step);
    },

    amend(step, value) {
      if (!step.get(part)) return;
      step.set(part, value);
      if (step.role === "host") table.update(step.pawn, { row: value });
      if (step.role === "predict") announcer.amend(step.get(part)!);
    },

    end(step, ending) {
      const last = step.get(part);
      if (!last) return;
      step.set(part, null);
      step.set(endings, { count: (step.get(endings).count + 1) % COUNTED, last: ending });
      tell(step, ending);
      if (step.role === "host") options.cleanUp?.(step, last, ending);
    },
  };

  state.activities.push({
    abandon: (step) => activity.end(step, "owner-lost"),
    restore: (step) => step.set(part, table.get(step.pawn)?.row ?? null),
    forget: (pawn) => void table.remove(pawn),
  });
  return activity;
}
