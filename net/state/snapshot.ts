// A snapshot is the whole present, as one client may see it. It serves a late joiner, a player who
// returns, and everyone after the host has changed.

import type { Id, PlayerId } from "../../common/mod.ts";
import { BitReader, BitWriter } from "../wire/bits.ts";
import { MAX_ID, type Replica } from "./replica.ts";
import type { Viewer } from "./viewer.ts";
import type { Row } from "./table.ts";
import { readSample, settle, writeSample } from "./transaction.ts";

/** Call it straight after a commit, while the tables hold nothing newer than the tick. */
export function encodeSnapshot(replica: Replica, viewer: Viewer): Uint8Array {
  const writer = new BitWriter();
  writer.count(replica.tick);
  writer.count(replica.nextId);

  for (const table of replica.tables) {
    const { field } = table.declaration;
    const rows = [...table].filter(([id, row]) => table.reaches(viewer, id, row));
    writer.count(rows.length);
    // Neighbouring rows tend to be alike, so each is written as a change from the one before.
    rows.forEach(([id, row], index) => {
      writer.count(id);
      field.write(writer, row, index > 0 ? rows[index - 1][1] : field.initial);
    });
  }

  for (const stream of replica.streams) {
    const ids = [...stream.tracks.keys()].filter((id) =>
      stream.options.of.has(id) && (viewer.standby || stream.isFor(viewer.player, id))
    );
    writer.count(ids.length);
    for (const id of ids) {
      writer.count(id);
      writeSample(writer, stream, stream.sample(id)!, replica.tick);
    }
  }
  return writer.finish();
}

/**
 * Replaces this client's state. Mirrors and listeners hear how it differs from what was there,
 * whether that was nothing, behind or ahead. If it is `Malformed`, nothing changes.
 */
export function applySnapshot(replica: Replica, player: PlayerId, bytes: Uint8Array): void {
  const reader = new BitReader(bytes);
  const tick = reader.count(2 ** 31), nextId = reader.count(MAX_ID);

  const tables = replica.tables.map(({ declaration: { field, limit } }) => {
    const rows = new Map<Id, Row>();
    let row = field.initial;
    for (let left = reader.count(limit); left > 0; left--) {
      rows.set(reader.count(MAX_ID) as Id, row = field.read(reader, row));
    }
    return rows;
  });
  const streams = replica.streams.map((stream) =>
    Array.from({ length: reader.count(stream.limit) }, () => {
      return [reader.count(MAX_ID) as Id, readSample(reader, stream, tick)] as const;
    })
  );
  reader.finish();

  replica.player = player;
  replica.tick = replica.drawTick = tick;
  replica.tableLag = 0;
  replica.snapshotNextId = nextId;
  replica.nextId = Math.max(replica.nextId, nextId);
  for (const rows of tables) {
    for (const id of rows.keys()) replica.nextId = Math.max(replica.nextId, id + 1);
  }
  replica.streams.forEach((stream, index) => {
    stream.clear();
    for (const [id, sample] of streams[index]) stream.store(id, sample);
  });

  // Later tables refer to earlier ones, so they lose their rows first and gain them last.
  const changes = replica.tables.map((table, index) => table.replace(tables[index]));
  settle(replica, [
    ...changes.toReversed().flat().filter((change) => change.after === undefined),
    ...changes.flat().filter((change) => change.after !== undefined),
  ]);
}
