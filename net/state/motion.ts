// Motion fills the rest of a packet. For each stream that has any, it lists samples by rising id,
// each as its change from a sample that the client has acknowledged. Carrying that baseline forward by its
// own trend was measured: a round trip is too long for it, and it saved 2% of the bytes.

import type { Id } from "../../common/mod.ts";
import { writeChange } from "../schema/composites.ts";
import type { Sample } from "../seam.ts";
import type { BitWriter } from "../wire/bits.ts";
import type { Replica } from "./replica.ts";
import type { StreamStore } from "./stream.ts";
import { GENERATION_BITS, type Track } from "./track.ts";

/** One sample to send. */
export interface Update {
  readonly stream: StreamStore;
  readonly id: Id;
  readonly track: Track;
  readonly sample: Sample<unknown>;
  readonly baseline: Sample<unknown> | undefined;
  /** Its size when it was last written. */
  bits: number;
}

/** `updates` are in the streams' order, and then by id. */
export function writeMotion(writer: BitWriter, replica: Replica, updates: readonly Update[]): void {
  // Samples that were acknowledged together have the same timing, which is then written once.
  let next = 0, lastAge = 0, lastSpan = 0, lastPlace = -1;

  while (writer.flag(next < updates.length)) {
    const { stream } = updates[next], place = replica.streams.indexOf(stream);
    let lastId = -1, lastStep = 1;
    writer.count(place - lastPlace - 1);
    lastPlace = place;

    do {
      const update = updates[next++], start = writer.length - 1;
      const { id, sample, baseline } = update, step = id - lastId;
      if (writer.flag(step !== lastStep)) writer.count(step - 1);

      const age = replica.tick - sample.tick, span = baseline ? sample.tick - baseline.tick : 0;
      const jumped = sample.generation !== (baseline?.generation ?? 0);
      if (writer.flag(age !== lastAge || span !== lastSpan || jumped)) {
        writer.count(age);
        writer.count(span);
        if (writer.flag(jumped)) writer.bits(sample.generation, GENERATION_BITS);
      }
      writeValue(writer, update);

      update.bits = writer.length - start;
      lastId = id;
      lastStep = step;
      lastAge = age;
      lastSpan = span;
    } while (writer.flag(updates[next]?.stream === stream));
  }
}

function writeValue(writer: BitWriter, { stream, track, sample, baseline }: Update): void {
  const { written } = track, { field } = stream, start = writer.length;
  if (written?.sample === sample && written.baseline === baseline) {
    return writer.append(written.bits);
  }

  writeChange(writer, field, sample.value, baseline ? baseline.value : field.initial);
  track.written = { sample, baseline, bits: writer.since(start) };
}
