// Lets features bring an older save up to date, before it is checked against their schemas.

import { describe, type Id } from "../../common/mod.ts";
import type { Feature, OlderSave } from "../feature.ts";
import type { Contents } from "./contents.ts";
import { badSave } from "./file.ts";

/** `features` are in the order in which they are set up. */
export function migrate(contents: Contents, features: readonly Feature[]): Contents {
  for (const { name, version } of features) {
    const saved = contents.features[name];
    if (saved > version) {
      const versions = `its feature ${
        describe(name)
      } is version ${saved}, and this one ${version}.`;
      throw badSave("newer-version", versions);
    }
  }

  const due = features.filter(({ name, version, migrate }) =>
    migrate && contents.features[name] < version
  );
  if (due.length === 0) return contents;

  const tables = byName(contents.tables, ({ row }) => row);
  const streams = byName(contents.streams, ({ value }) => value);
  for (const { name, migrate } of due) {
    const save: OlderSave = {
      version: contents.features[name],
      table: (table) => open(tables, name, table),
      stream: (stream) => open(streams, name, stream),
    };
    try {
      const result: unknown = migrate!(save);
      if (result instanceof Promise) throw new Error("It must not be asynchronous.");
    } catch (error) {
      const cause = error instanceof Error ? error.message : describe(error);
      throw badSave("incompatible", `${describe(name)} could not migrate it. ${cause}`, error);
    }
  }

  return {
    ...contents,
    tables: Object.fromEntries(
      [...tables].map(([name, rows]) => [name, [...rows].map(([id, row]) => ({ id, row }))]),
    ),
    streams: Object.fromEntries([...streams].map(([name, values]) => {
      // Earlier samples are left behind, since they have the older form.
      const saved = new Map(contents.streams[name]?.map((sample) => [sample.id, sample]));
      const samples = [...values].map(([id, value]) => {
        const { tick = contents.tick, resting = false } = saved.get(id) ?? {};
        return { id, tick, resting, value };
      });
      return [name, samples];
    })),
  };
}

type Stores = Map<string, Map<Id, unknown>>;

function byName<T extends { id: Id }>(
  lists: Readonly<Record<string, readonly T[]>>,
  pick: (entry: T) => unknown,
): Stores {
  return new Map(
    Object.entries(lists).map(([name, entries]) => {
      return [name, new Map(entries.map((entry) => [entry.id, pick(entry)]))];
    }),
  );
}

function open<T>(stores: Stores, owner: string, name: string): Map<Id, T> {
  const own = `${owner}.${name}`, fullName = stores.has(own) || !name.includes(".") ? own : name;
  if (!stores.has(fullName)) stores.set(fullName, new Map());
  // The feature says what its older version saved. All that it leaves is checked afterwards.
  return stores.get(fullName) as Map<Id, T>;
}
