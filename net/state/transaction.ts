// A transaction is one tick's entries, as one client may see them. Each entry starts with its
// place among the tables, streams and events, counted from 1; a 0 ends the list.

import type { Id } from "../../common/mod.ts";
import type { Sample } from "../seam.ts";
import { BitReader, BitWriter, widthOf } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import { type Entry, MAX_EVENTS_PER_TICK, MAX_ID, type Replica } from "./replica.ts";
import type { Viewer } from "./viewer.ts";
import type { StreamStore } from "./stream.ts";
import type { Row, RowChange, TableStore } from "./table.ts";
import { GENERATION_BITS } from "./track.ts";
import type { Traffic } from "./traffic.ts";

function placeWidth({ tables, streams, events }: Replica): number {
  return widthOf(tables.length + streams.length + events.length);
}

/**
 * The bytes of the tick just committed, or `undefined` when none of it is for this client.
 * `before` is the client as it was at the last transaction, if it has become or ceased to be a standby.
 */
export function encodeTransaction(
  replica: Replica,
  entries: readonly Entry[],
  viewer: Viewer,
  before: Viewer,
  traffic: Traffic,
): Uint8Array | undefined {
  const { tables, streams, events } = replica;
  const writer = new BitWriter(), width = placeWidth(replica);

  for (
    const entry of viewer.standby === before.standby ? entries : withHiddenState(replica, entries)
  ) {
    const start = writer.length;

    if (entry.kind === "row") {
      const { table, id } = entry;
      const seen = (row: Row | undefined, by: Viewer) =>
        row !== undefined && table.reaches(by, id, row) ? row : undefined;
      const change = { before: seen(entry.before, before), after: seen(entry.after, viewer) };
      if (!table.differs(change)) continue;

      const { field, name } = table.declaration;
      writer.bits(1 + tables.indexOf(table), width);
      writer.count(id);
      writer.flag(change.after !== undefined);
      if (change.after) field.write(writer, change.after, change.before ?? field.initial);
      traffic.add(name, writer.length - start);
    } else if (entry.kind === "keyframe") {
      const { stream, id } = entry;
      const sample = stream.options.of.has(id) ? stream.sample(id) : undefined;
      if (!sample || !(viewer.standby || (!entry.checkpoint && stream.isFor(viewer.player, id)))) {
        continue;
      }

      writer.bits(1 + tables.length + streams.indexOf(stream), width);
      writer.count(id);
      writeSample(writer, stream, sample, replica.tick);
      traffic.add(stream.name, writer.length - start);
    } else if (entry.audience === "everyone" || entry.audience === viewer.player) {
      const { channel, value } = entry;
      writer.bits(1 + tables.length + streams.length + events.indexOf(channel), width);
      channel.field.write(writer, value, channel.field.initial);
      traffic.add(channel.name, writer.length - start);
    }
  }

  if (writer.length === 0) return undefined;
  writer.bits(0, width);
  return writer.finish();
}

/** Adds the rows and samples that only a standby gets, for a client that gains or loses that duty. */
function withHiddenState(replica: Replica, entries: readonly Entry[]): Entry[] {
  const all = [...entries];
  for (const table of replica.tables) {
    if (!table.declaration.audience) continue;
    const written = new Set(
      entries.map((entry) => entry.kind === "row" && entry.table === table && entry.id),
    );
    for (const [id, row] of table) {
      if (!written.has(id)) all.push({ kind: "row", table, id, before: row, after: row });
    }
  }
  for (const stream of replica.streams) {
    if (!stream.isPrivate) continue;
    for (const id of stream.tracks.keys()) {
      all.push({ kind: "keyframe", stream, id, checkpoint: true });
    }
  }
  return all;
}

/** Applies a transaction whole, and queues its listeners. If it is `Malformed`, nothing changes. */
export function applyTransaction(
  replica: Replica,
  tick: number,
  bytes: Uint8Array,
  traffic: Traffic,
): void {
  const { tables, streams, events } = replica;
  const reader = new BitReader(bytes), width = placeWidth(replica);
  const steps: (() => Entry | void)[] = [];
  const added = new Map<TableStore | StreamStore, number>();

  // A row changes once in a tick. A new standby may get a sample twice.
  let entriesLeft = MAX_EVENTS_PER_TICK +
    tables.reduce((sum, table) => sum + table.storedCount, 0) +
    streams.reduce((sum, stream) => sum + 2 * stream.tracks.size, 0);

  function checkRoom(store: TableStore | StreamStore, count: number, limit: number): void {
    added.set(store, (added.get(store) ?? 0) + 1);
    entriesLeft++;
    // Rows may be added before others are removed, so the bound is twice the limit.
    if (count + added.get(store)! > 2 * limit + 1) throw new Malformed("a table is over its limit");
  }

  for (let start = 0, place; (place = reader.bits(width) - 1) >= 0; start = reader.position) {
    const table = tables[place];
    const stream = streams[place - tables.length];
    const channel = events[place - tables.length - streams.length];

    if (table) {
      const { field, limit, name } = table.declaration;
      const id = reader.count(MAX_ID) as Id, stored = table.stored(id);
      const row = reader.flag() ? field.read(reader, stored ?? field.initial) : undefined;
      if (stored === undefined) checkRoom(table, table.storedCount, limit);
      steps.push(() => {
        replica.nextId = Math.max(replica.nextId, id + 1);
        return table.store(id, row);
      });
      traffic.add(name, reader.position - start);
    } else if (stream) {
      const id = reader.count(MAX_ID) as Id, sample = readSample(reader, stream, tick);
      if (!stream.tracks.has(id)) checkRoom(stream, stream.tracks.size, stream.limit);
      steps.push(() => stream.store(id, sample));
      traffic.add(stream.name, reader.position - start);
    } else if (channel) {
      const value = channel.field.read(reader, channel.field.initial);
      steps.push(() => ({ kind: "event", channel, value, audience: "everyone" }));
      traffic.add(channel.name, reader.position - start);
    } else {
      throw new Malformed("an entry is of no known kind");
    }
    if (--entriesLeft < 0) throw new Malformed("it has too many entries");
  }
  reader.finish();

  settle(replica, steps.flatMap((step) => step() ?? []));
}

/** Runs the mirrors and queues the listeners, for entries that are all in place. */
export function settle(replica: Replica, entries: readonly Entry[]): void {
  // Queued first, so that whatever a mirror defers is heard after the host's own events.
  replica.announce(entries);
  const changes = entries.filter((entry): entry is RowChange => entry.kind === "row");
  for (const change of changes) change.table.runMirrors(change);
}

/** Writes a sample that leans on no other. */
export function writeSample(
  writer: BitWriter,
  { field }: StreamStore,
  sample: Sample<unknown>,
  tick: number,
): void {
  writer.count(tick - sample.tick);
  writer.bits(sample.generation, GENERATION_BITS);
  writer.flag(sample.resting);
  field.write(writer, sample.value, field.initial);
}

export function readSample(
  reader: BitReader,
  { field }: StreamStore,
  tick: number,
): Sample<unknown> {
  return {
    tick: tick - reader.count(tick),
    generation: reader.bits(GENERATION_BITS),
    resting: reader.flag(),
    value: field.read(reader, field.initial),
  };
}
