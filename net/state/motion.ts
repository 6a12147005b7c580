// Motion fills the rest of a packet. For each stream that has any, it lists samples by rising id.
// Each leans on the last two of its row that the client has acknowledged: the baseline, and the one
// earlier. The client can usually tell which those are from the newest packet that it acknowledged.

import type { Id } from "../../common/mod.ts";
import { readChange, writeChange } from "../schema/composites.ts";
import type { Field } from "../schema/field.ts";
import type { Sample } from "../seam.ts";
import type { BitReader, BitWriter } from "../wire/bits.ts";
import { writeIds } from "../wire/ids.ts";
import type { Replica } from "./replica.ts";
import type { StreamStore } from "./stream.ts";
import { GENERATION_BITS, type Track } from "./track.ts";

/** In place of the ticks from a baseline to its sample: the reference says which the baseline is. */
export const IMPLIED = -1;

/** In ticks. The last sample before a pause stays a baseline for this long, and then is forgotten. */
export const MAX_PAUSE = 600;

/** One sample to send. */
export interface Update {
  readonly stream: StreamStore;
  readonly id: Id;
  readonly track: Track;
  readonly sample: Sample<unknown>;
  baseline: Sample<unknown> | undefined;
  earlier: Sample<unknown> | undefined;
  /** Whether those two are sure to be the last that the client has, up to the reference's tick. */
  isImplied: boolean;
  /** Its size when it was last written. */
  bits: number;
}

/** What a packet held. Once it is acknowledged, later ones refer to it. */
export interface Reference {
  readonly tick: number;
  /** By the stream's place. */
  readonly ids: readonly (readonly number[] | undefined)[];
}

/** `updates` are in the streams' order, and then by id. */
export function writeMotion(
  writer: BitWriter,
  { streams, tick }: Replica,
  updates: readonly Update[],
  reference: Reference | undefined,
): Reference {
  const held: number[][] = [];
  // Samples that were acknowledged together have the same timing, which is then written once.
  let next = 0, lastPlace = -1, lastAge = 0, lastSpan = IMPLIED, lastLead = 0;

  while (writer.flag(next < updates.length)) {
    if (next === 0) writer.count(reference ? tick - reference.tick : 0);

    const { stream } = updates[next], place = streams.indexOf(stream), first = next;
    const ids: number[] = held[place] = [], idsStart = writer.length;
    let isRoutine = true;
    for (; next < updates.length && updates[next].stream === stream; next++) {
      const { id, sample, baseline, isImplied } = updates[next];
      ids.push(id);
      isRoutine &&= isImplied && sample.tick === tick && sample.generation === baseline!.generation;
    }
    writer.count(place - lastPlace - 1);
    lastPlace = place;
    writeIds(writer, ids, reference?.ids[place] ?? []);
    // In most lists every sample is of this tick and follows on from the reference.
    writer.flag(isRoutine);
    const idBits = Math.round((writer.length - idsStart) / ids.length);

    for (let index = first; index < next; index++) {
      const update = updates[index], { sample, baseline, earlier } = update, start = writer.length;
      const age = tick - sample.tick;
      const span = update.isImplied ? IMPLIED : baseline ? sample.tick - baseline.tick : 0;
      const lead = span > 0 && earlier ? baseline!.tick - earlier.tick : 0;
      const jumped = sample.generation !== (baseline?.generation ?? 0);
      const isUnlike = span !== lastSpan || lead !== lastLead || jumped;

      if (!isRoutine && writer.flag(isUnlike || age !== lastAge)) {
        writer.count(age);
        if (writer.flag(isUnlike)) {
          writer.count(span - IMPLIED);
          if (span > 0) writer.count(lead);
          if (writer.flag(jumped)) writer.bits(sample.generation, GENERATION_BITS);
        }
      }
      writeValue(writer, update);

      update.bits = writer.length - start + idBits;
      lastAge = age;
      lastSpan = span;
      lastLead = lead;
    }
  }
  return { tick, ids: held };
}

function writeValue(writer: BitWriter, update: Update): void {
  const { stream: { field }, track, sample, baseline, earlier } = update;
  const { written } = track, start = writer.length;
  if (written?.sample === sample && written.baseline === baseline && written.earlier === earlier) {
    return writer.append(written.bits);
  }

  if (baseline && earlier && field.drift?.moved(baseline.value, earlier.value)) {
    const ratio = (sample.tick - baseline.tick) / (baseline.tick - earlier.tick);
    field.drift.write(writer, sample.value, baseline.value, earlier.value, ratio);
  } else {
    writeChange(writer, field, sample.value, baseline ? baseline.value : field.initial);
  }
  track.written = { sample, baseline, earlier, bits: writer.since(start) };
}

/** Reads the value of the sample for `tick`. */
export function readValue<T>(
  reader: BitReader,
  field: Field<T>,
  tick: number,
  baseline: Sample<T> | undefined,
  earlier: Sample<T> | undefined,
): T {
  if (baseline && earlier && field.drift?.moved(baseline.value, earlier.value)) {
    const ratio = (tick - baseline.tick) / (baseline.tick - earlier.tick);
    return field.drift.read(reader, baseline.value, earlier.value, ratio);
  }
  return readChange(reader, field, baseline ? baseline.value : field.initial);
}
