// A number that was changing tends to go on changing. A stream's sample is therefore written as its
// miss from where two acknowledged samples were heading, in a code that is shortest for the size of
// miss that their speed suggests. Both sides work this out from whole steps, so they agree exactly.

import { clamp, unzigzag, zigzag } from "../../common/mod.ts";
import { type BitReader, type BitWriter, widthOf } from "../wire/bits.ts";

/** How a field travels while it is moving. `earlier` is the value before `base`. */
export interface Drift<T> {
  /** Whether any of its numbers differ by a step. If none does, the other methods are not used. */
  moved(base: T, earlier: T): boolean;
  /** `ratio` is the time from `base` to `value`, over that from `earlier` to `base`. */
  write(writer: BitWriter, value: T, base: T, earlier: T, ratio: number): void;
  read(reader: BitReader, base: T, earlier: T, ratio: number): T;
}

/** Three counts of steps. */
export type Triple = [number, number, number];

/** In steps. It keeps every miss within the widest number on the wire. */
const LONGEST_TRAVEL = 2 ** 30;

/** A guess tends to miss by about this share of the distance that it looks ahead. */
const MISS_SHARE = 1 / 4;

/** The vertical comes last, since it has least in common with the others. */
const AXES = [0, 2, 1];

function travelOf(lastChange: number, ratio: number): number {
  return clamp(Math.round(lastChange * ratio), -LONGEST_TRAVEL, LONGEST_TRAVEL);
}

/** The drift of one number. `between` counts the steps from `b` to `a`, and `add` undoes that. */
export function numberDrift(
  between: (a: number, b: number) => number,
  add: (base: number, steps: number) => number,
): Drift<number> {
  // A single step is as likely to be rounding as motion.
  const travelAfter = (steps: number, ratio: number) =>
    Math.abs(steps) > 1 ? travelOf(steps, ratio) : 0;

  return {
    moved: (base, earlier) => between(base, earlier) !== 0,
    write(writer, value, base, earlier, ratio) {
      const travel = travelAfter(between(base, earlier), ratio);
      writer.near(zigzag(between(value, base) - travel), widthOf(Math.abs(travel) * MISS_SHARE));
    },
    read(reader, base, earlier, ratio) {
      const travel = travelAfter(between(base, earlier), ratio);
      return add(base, travel + unzigzag(reader.near(widthOf(Math.abs(travel) * MISS_SHARE))));
    },
  };
}

/** Writes a `change` that follows `last`. Each axis is guessed to keep its share in `kept` of its speed. */
export function writeDrift(
  writer: BitWriter,
  change: Triple,
  last: Triple,
  ratio: number,
  kept: Triple,
): void {
  let expected = firstMiss(last, ratio);
  for (const axis of AXES) {
    if (last[axis] === 0 && !writer.flag(change[axis] !== 0)) continue;
    const miss = zigzag(change[axis] - travelOf(last[axis] * kept[axis], ratio));
    writer.near(miss, widthOf(expected));
    expected += (miss - expected) / 4;
  }
}

export function readDrift(reader: BitReader, last: Triple, ratio: number, kept: Triple): Triple {
  const change: Triple = [0, 0, 0];
  let expected = firstMiss(last, ratio);
  for (const axis of AXES) {
    if (last[axis] === 0 && !reader.flag()) continue;
    const miss = reader.near(widthOf(expected));
    change[axis] = travelOf(last[axis] * kept[axis], ratio) + unzigzag(miss);
    expected += (miss - expected) / 4;
  }
  return change;
}

function firstMiss(last: Triple, ratio: number): number {
  const most = Math.max(Math.abs(last[0]), Math.abs(last[1]), Math.abs(last[2]));
  return travelOf(most, ratio) * MISS_SHARE;
}
