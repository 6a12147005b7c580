import type { Field } from "../schema/field.ts";
import type { Sample } from "../seam.ts";
import type { BitString } from "../wire/bits.ts";

/** Generations count round, in this many bits. */
export const GENERATION_BITS = 4;
export const GENERATIONS = 1 << GENERATION_BITS;

/** In ticks: how far back the host may refer to a packet, or to a sample that others have followed. */
export const MAX_BASELINE_AGE = 90;

/** Ticks of history kept: enough for any baseline, and for the oldest view that a frame may name. */
const HISTORY = MAX_BASELINE_AGE + 10;

/** Old samples are looked for once in this many, and dropped together. */
const TRIM_INTERVAL = 16;

/** Samples kept however the ticks run, so that no host can fill a client's memory. */
const MAX_SAMPLES = 512;

/** After this many ticks without a sample, the thing is taken to have been still. */
const LONG_GAP = 30;

export interface StoredSample<T> extends Sample<T> {
  /** On the host, the value before it was rounded. */
  readonly exact: T;
}

/** One sample as a change from others, ready to be copied into packets. */
export interface WrittenChange {
  readonly sample: Sample<unknown>;
  readonly baseline: Sample<unknown> | undefined;
  readonly earlier: Sample<unknown> | undefined;
  readonly bits: BitString;
}

/** The recent samples of one row of one stream, oldest first. */
export class Track<T = unknown> {
  /** On the host, the tick of the last sample that went in a transaction. */
  keyedAt = -1;
  /** The tick of its first sample, if this host wrote that. */
  startedAt = 0;

  /** The last of its samples. Most reads are of things at rest, and need look no further. */
  newest: StoredSample<T> | undefined;
  /** On the host, the last change that was written. Several clients tend to need the same one. */
  written: WrittenChange | undefined;

  readonly #samples: StoredSample<T>[] = [];
  #trimAt = TRIM_INTERVAL;

  notAfter(tick: number): StoredSample<T> | undefined {
    if (!this.newest || this.newest.tick <= tick) return this.newest;
    const index = this.#indexAt(tick);
    return index < 0 ? undefined : this.#samples[index];
  }

  /** Adds a sample, in place of any for the same tick, and drops those too old at `now`. */
  insert(sample: StoredSample<T>, now: number): void {
    const samples = this.#samples;
    const index = this.#indexAt(sample.tick);
    if (index >= 0 && samples[index].tick === sample.tick) samples[index] = sample;
    else if (index === samples.length - 1) samples.push(sample);
    else samples.splice(index + 1, 0, sample);

    if (samples.length >= this.#trimAt) this.#trim(now);
    this.newest = samples[samples.length - 1];
  }

  dropUpTo(tick: number): void {
    this.#samples.splice(0, this.#indexAt(tick) + 1);
    this.newest = this.#samples.at(-1);
  }

  dropAfter(tick: number): void {
    this.#samples.length = this.#indexAt(tick) + 1;
    this.newest = this.#samples.at(-1);
  }

  /** The value at `tick`. `spacing` is the usual number of ticks between samples. */
  blend(
    tick: number,
    form: "value" | "exact",
    spacing: number,
    field: Field<T>,
    blend: ((from: T, to: T, t: number) => T) | undefined,
  ): T | undefined {
    const { newest } = this;
    if (!newest || newest.tick <= tick) return form === "exact" ? newest?.exact : newest?.value;

    const samples = this.#samples;
    const index = this.#indexAt(tick);
    if (index < 0) return samples[0][form];

    const from = samples[index], to = samples[index + 1];
    if (from.tick === tick) return from[form];
    // A jump shows from the moment that the tables show its tick.
    if (!blend || to.generation !== from.generation) {
      return (to.tick <= Math.ceil(tick) ? to : from)[form];
    }

    // Nothing is sent for a still thing, so it set off just before the later sample, not after the earlier.
    const gap = to.tick - from.tick;
    const wasStill = gap > spacing && (from.resting || gap > LONG_GAP ||
      (index > 0 && field.equal(samples[index - 1].value, from.value)));
    const start = wasStill ? to.tick - spacing : from.tick;
    return tick <= start
      ? from[form]
      : blend(from[form], to[form], (tick - start) / (to.tick - start));
  }

  /** Keeps one sample from before the history, which is the value at its start. */
  #trim(now: number): void {
    const samples = this.#samples;
    let first = Math.max(0, samples.length + TRIM_INTERVAL - MAX_SAMPLES);
    while (first + 1 < samples.length && samples[first + 1].tick < now - HISTORY) first++;
    samples.splice(0, first);
    this.#trimAt = samples.length + TRIM_INTERVAL;
  }

  /** The index of the newest sample no later than `tick`, or -1. */
  #indexAt(tick: number): number {
    let index = this.#samples.length - 1;
    while (index >= 0 && this.#samples[index].tick > tick) index--;
    return index;
  }
}
