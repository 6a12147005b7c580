// Writes down a host's present. It only reads, so a game plays the same whether or not it is saved.

import { type Id, RopekitError } from "../../common/mod.ts";
import type { Core } from "../room/core.ts";
import { saveValue } from "../schema/field.ts";
import type { StreamStore } from "../state/stream.ts";
import type { Contents, SavedRow, SavedSample } from "./contents.ts";
import { encodeFile } from "./file.ts";

export function saveRoom({ replica, roster, manifest }: Core): Uint8Array<ArrayBuffer> {
  replica.requireHost("room.save()");
  if (replica.tick === replica.openTick) {
    throw new RopekitError(
      "wrong-state",
      "room.save() cannot be called in mid-tick, from a step, a hook or an effect. Call it from a listener, or through net.defer().",
    );
  }

  const tables: Record<string, SavedRow[]> = {};
  for (const table of replica.tables) {
    const { name, field, isTransient } = table.declaration;
    if (isTransient) continue;
    const rows = Object.is(table, roster.waitingRows) ? roster.rowsToSave() : [...table];
    if (rows.length === 0) continue;
    tables[name] = rows.map(([id, row]) => ({ id, row: saveValue(field, row) }));
  }

  const streams: Record<string, SavedSample[]> = {};
  for (const stream of replica.streams) {
    if (stream.isTransient) continue;
    const samples = [...stream.options.of.ids()].flatMap((id) =>
      saveSample(stream, id, replica.tick) ?? []
    );
    if (samples.length > 0) streams[stream.name] = samples;
  }

  const contents: Contents = {
    game: manifest.game,
    tick: replica.tick,
    nextId: replica.nextId,
    features: Object.fromEntries(manifest.features.map(({ name, version }) => [name, version])),
    tables,
    streams,
  };
  return encodeFile(contents);
}

function saveSample(stream: StreamStore, id: Id, now: number): SavedSample | undefined {
  const { field } = stream, present = stream.readPresent?.(id);
  if (present !== undefined) {
    const value = saveValue(field, field.accept(present, stream.name), present);
    return { id, tick: now, resting: false, value };
  }

  const track = stream.tracks.get(id), newest = track?.newest;
  if (!newest) return undefined;

  // What was written since the last tick is dated for the next, and counts as the last one's.
  const lead = Math.max(0, newest.tick - now), { resting } = newest;
  const value = saveValue(field, newest.value, newest.exact);
  const sample = { id, tick: newest.tick - lead, resting, value };

  const before = resting ? undefined : track.notAfter(newest.tick - 1);
  if (before?.generation !== newest.generation || before.tick < lead) return sample;
  const earlier = saveValue(field, before.value, before.exact);
  return { ...sample, before: { tick: before.tick - lead, value: earlier } };
}
