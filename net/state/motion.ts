// Motion fills the rest of a packet. For each stream in turn it lists samples by rising id, each as
// its change from a sample that the client has acknowledged.

import type { Id } from "../../common/mod.ts";
import { readChange, writeChange } from "../schema/composites.ts";
import type { Sample } from "../seam.ts";
import type { BitReader, BitWriter } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import { MAX_ID, type Replica } from "./replica.ts";
import type { StreamStore } from "./stream.ts";
import { GENERATION_BITS, MAX_BASELINE_AGE } from "./track.ts";
import type { Traffic } from "./traffic.ts";

/** One sample to send. */
export interface Update {
  readonly stream: StreamStore;
  readonly id: Id;
  readonly sample: Sample<unknown>;
  readonly baseline: Sample<unknown> | undefined;
  /** Its size when it was last written. */
  bits: number;
}

/** `updates` are in the streams' order, and then by id. */
export function writeMotion(writer: BitWriter, replica: Replica, updates: readonly Update[]): void {
  let next = 0;
  for (const stream of replica.streams) {
    let lastId = -1, lastAge = 0, lastSpan = 0;

    while (writer.flag(updates[next]?.stream === stream)) {
      const update = updates[next++], start = writer.length - 1;
      const { id, sample, baseline } = update;
      writer.count(id - lastId - 1);

      const age = replica.tick - sample.tick, span = baseline ? sample.tick - baseline.tick : 0;
      const jumped = sample.generation !== (baseline?.generation ?? 0);
      if (writer.flag(age !== lastAge || span !== lastSpan || jumped)) {
        writer.count(age);
        writer.count(span);
        if (writer.flag(jumped)) writer.bits(sample.generation, GENERATION_BITS);
      }
      writeChange(
        writer,
        stream.field,
        sample.value,
        baseline ? baseline.value : stream.field.initial,
      );

      update.bits = writer.length - start;
      [lastId, lastAge, lastSpan] = [id, age, span];
    }
  }
}

/** Reads the motion in the packet for `tick`. Nothing is stored until the result is called. */
export function readMotion(
  reader: BitReader,
  replica: Replica,
  tick: number,
  traffic: Traffic,
): () => void {
  const samples: [StreamStore, Id, Sample<unknown>][] = [];

  for (const stream of replica.streams) {
    const start = reader.position;
    let lastId = -1, age = 0, span = 0;

    while (reader.flag()) {
      const id = (lastId += 1 + reader.count(MAX_ID)) as Id;
      let generation: number | undefined;
      if (reader.flag()) {
        age = reader.count(tick);
        span = reader.count(MAX_BASELINE_AGE);
        if (reader.flag()) generation = reader.bits(GENERATION_BITS);
      }

      const baseline = span > 0 ? stream.sample(id, tick - age - span) : undefined;
      if (span > 0 && baseline?.tick !== tick - age - span) {
        throw new Malformed("a baseline is unknown");
      }
      if (stream.tracks.size > 2 * stream.limit && !stream.tracks.has(id)) {
        throw new Malformed("a stream is over its limit");
      }

      const value = readChange(
        reader,
        stream.field,
        baseline ? baseline.value : stream.field.initial,
      );
      generation ??= baseline?.generation ?? 0;
      samples.push([stream, id, { tick: tick - age, value, generation, resting: false }]);
    }
    traffic.add(stream.name, reader.position - start);
  }

  return () => {
    for (const [stream, id, sample] of samples) stream.store(id, sample);
  };
}
