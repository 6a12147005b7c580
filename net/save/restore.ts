// Puts a save into a room that has not yet opened. To its features that is a snapshot and then a
// change of host, so they need no code for it.

import { describe, type Id, rule } from "../../common/mod.ts";
import type { Core } from "../room/core.ts";
import { type Loading, loadValue } from "../schema/field.ts";
import type { StreamStore } from "../state/stream.ts";
import type { Row, TableStore } from "../state/table.ts";
import type { StoredSample } from "../state/track.ts";
import { settle } from "../state/transaction.ts";
import type { Contents, SavedSample } from "./contents.ts";
import { badSave } from "./file.ts";
import { migrate } from "./migration.ts";

/** The most names that an error lists. */
const MAX_LISTED = 40;

type Samples = readonly (readonly [Id, StoredSample<unknown>])[];

/** Throws `bad-save`, after which the core must be closed. */
export function restoreRoom(core: Core, saved: Contents): void {
  const { replica, settings: { discard } } = core, contents = migrate(saved, core.features);

  const undeclared = new Set<string>();
  function note(path: string): void {
    if (undeclared.size > MAX_LISTED) return;
    if (!discard.some((name) => path === name || path.startsWith(`${name}.`))) undeclared.add(path);
  }
  function noteAllBut(declared: readonly string[], lists: Record<string, readonly unknown[]>) {
    const known = new Set(declared);
    for (const name in lists) if (!known.has(name) && lists[name].length > 0) note(name);
  }

  // What has become transient since the save is declared, and starts empty.
  noteAllBut(replica.tables.map(({ declaration }) => declaration.name), contents.tables);
  noteAllBut(replica.streams.map(({ name }) => name), contents.streams);
  const tables = replica.tables.map((table) => loadRows(table, contents, note));
  const streams = replica.streams.map((stream) => loadSamples(stream, contents, note));

  if (undeclared.size > 0) {
    const names = [...undeclared].map((name) => JSON.stringify(name.slice(0, 200))).join(", ");
    const advice = "Migrate that, or list it or the start of its name in the option discard.";
    throw badSave("incompatible", `it holds ${names}, which the game does not declare. ${advice}`);
  }
  refusing("a feature could not take it in", () => install(core, contents, tables, streams));
}

function loadRows(
  { declaration: { name, field, limit, isTransient } }: TableStore,
  { tables, nextId }: Contents,
  undeclared: Loading["undeclared"],
): Map<Id, Row> {
  const saved = !isTransient && tables[name] || [], loading = { isExact: false, undeclared };
  if (saved.length > limit) {
    throw badSave("incompatible", `${name} has ${saved.length} rows, and its limit is ${limit}.`);
  }

  // As `set` has it: an id that the room has given out, or a key that the game chose.
  const checkId = rule.number({ min: 0, max: Math.max(nextId, 2 ** 32) - 1, integer: true });
  return new Map(saved.map(({ id, row }) =>
    refusing(`row ${describe(id)}`, () => {
      checkId(id, `An id of ${name}`);
      return [id, loadValue(field, row, name, loading)] as const;
    })
  ));
}

function loadSamples(
  { name, field, isTransient }: StreamStore,
  { streams, tick: now }: Contents,
  undeclared: Loading["undeclared"],
): Samples {
  const load = (saved: NonNullable<SavedSample["before"]>, resting: boolean) => ({
    tick: Math.min(saved.tick, now),
    value: loadValue(field, saved.value, name, { isExact: false, undeclared }),
    exact: loadValue(field, saved.value, name, { isExact: true, undeclared }),
    generation: 0,
    resting,
  });

  return (!isTransient && streams[name] || []).flatMap((saved) =>
    refusing(`row ${describe(saved.id)}`, () => {
      const earlier = saved.before ? [load(saved.before, false)] : [];
      return [...earlier, load(saved, saved.resting)].map((sample) => [saved.id, sample] as const);
    })
  );
}

function install(core: Core, contents: Contents, tables: Map<Id, Row>[], streams: Samples[]): void {
  const { replica, log } = core, { tick, nextId } = contents;
  replica.isHost = true;
  replica.tick = replica.drawTick = tick;
  replica.openTick = tick + 1;
  replica.nextId = nextId;

  log.strictly(() => {
    replica.streams.forEach((stream, index) => {
      const rows = tables[replica.tables.findIndex((table) => table === stream.options.of)];
      for (const [id, sample] of streams[index]) if (rows.has(id)) stream.restore(id, sample);
    });
    settle(replica, replica.tables.flatMap((table, index) => table.replace(tables[index])));
    core.runHooks("resync", (hook) => hook());
  });
  // Until the room is founded.
  replica.isHost = false;
}

/** Runs code that meets saved data. Whatever it throws refuses the save. */
function refusing<T>(where: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    const cause = error instanceof Error ? error.message : describe(error);
    throw badSave("incompatible", `${where}: ${cause}`, error);
  }
}
