// Motion fills the rest of a packet. For each stream in turn it lists samples by rising id. Each is
// written as its difference from where the samples that the client has acknowledged were heading.

import type { Id } from "../../common/mod.ts";
import { extrapolate, writeChange } from "../schema/composites.ts";
import type { Sample } from "../seam.ts";
import type { BitWriter } from "../wire/bits.ts";
import type { Replica } from "./replica.ts";
import type { StreamStore } from "./stream.ts";
import { GENERATION_BITS } from "./track.ts";

/** The most ticks between a baseline and the sample before it that shows its trend. */
export const MAX_TREND_SPAN = 15;

/** One sample to send. */
export interface Update {
  readonly stream: StreamStore;
  readonly id: Id;
  readonly sample: Sample<unknown>;
  /** The newest sample that the client has acknowledged, and the one before that. */
  readonly baseline: Sample<unknown> | undefined;
  readonly earlier: Sample<unknown> | undefined;
  /** Its size when it was last written. */
  bits: number;
}

/** What the sample for `tick` is written as a change from. */
export function baseFor(
  { field }: StreamStore,
  tick: number,
  baseline: Sample<unknown> | undefined,
  earlier: Sample<unknown> | undefined,
): unknown {
  if (!baseline) return field.initial;
  if (!earlier) return baseline.value;
  const ratio = (tick - baseline.tick) / (baseline.tick - earlier.tick);
  return extrapolate(field, earlier.value, baseline.value, ratio);
}

/** `updates` are in the streams' order, and then by id. */
export function writeMotion(writer: BitWriter, replica: Replica, updates: readonly Update[]): void {
  // Samples that were acknowledged together have the same timing, which is then written once.
  let next = 0, lastAge = 0, lastSpan = 0, lastTrend = 0;

  for (const stream of replica.streams) {
    let lastId = -1;

    while (writer.flag(updates[next]?.stream === stream)) {
      const update = updates[next++], start = writer.length - 1;
      const { id, sample, baseline, earlier } = update;
      if (writer.flag(id !== lastId + 1)) writer.count(id - lastId - 2);

      const age = replica.tick - sample.tick, span = baseline ? sample.tick - baseline.tick : 0;
      const trend = baseline && earlier ? baseline.tick - earlier.tick : 0;
      const jumped = sample.generation !== (baseline?.generation ?? 0);
      if (writer.flag(age !== lastAge || span !== lastSpan || trend !== lastTrend || jumped)) {
        writer.count(age);
        writer.count(span);
        writer.count(trend);
        if (writer.flag(jumped)) writer.bits(sample.generation, GENERATION_BITS);
      }
      writeChange(
        writer,
        stream.field,
        sample.value,
        baseFor(stream, sample.tick, baseline, earlier),
      );

      update.bits = writer.length - start;
      lastId = id;
      lastAge = age;
      lastSpan = span;
      lastTrend = trend;
    }
  }
}
