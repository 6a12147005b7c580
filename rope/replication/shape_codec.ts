// How a shape travels. A rope is smooth in space and in time, so along each axis a point is guessed
// from the one or two before it, in the shape itself or in its change since the client's last. Each
// axis takes the guess that misses least, and the misses go in a Rice code fitted to them.

import { invalid, unzigzag, zigzag } from "../../common/mod.ts";
import type { Field } from "../../net/mod.ts";
import { savedShape } from "./saved_shape.ts";
import { countOf, inWorld, type Shape } from "./shape.ts";
import { MAX_SEGMENTS } from "../solver/mod.ts";

type Writer = Parameters<Field<Shape>["write"]>[0];
type Reader = Parameters<Field<Shape>["read"]>[0];

/** The bits of a guess: whether it follows the slope, and whether it leans on the base. */
const SLOPED = 1, RELATIVE = 2;

/** A miss whose high part reaches this is written out, so that no run of ones is long. */
const LONGEST_RUN = 8;
const MOST_LOW_BITS = 20;
/** An axis's fit is 0 if no guess misses, or else one more than its low bits. It is about this wide. */
const USUAL_FIT_WIDTH = 2;
const MOST_TENSION_STEPS = 1 << 15;

export function shapeField(): Field<Shape> {
  return {
    ...savedShape(),
    signature: "rope-shape",
    initial: { isFine: false, tension: 0, cells: new Int32Array(6) },

    accept(value, key) {
      if (isShape(value)) return value;
      throw invalid(key, "a rope's shape", value);
    },

    equal: (a, b) =>
      a.isFine === b.isFine && a.tension === b.tension && a.cells.length === b.cells.length &&
      a.cells.every((cell, index) => cell === b.cells[index]),

    write(writer, shape, base) {
      const isAlike = shape.isFine === base.isFine && countOf(shape) === countOf(base);
      if (!writer.flag(isAlike)) {
        writer.flag(shape.isFine);
        writer.count(countOf(shape) - 2);
      }
      writer.signed(shape.tension - (isAlike ? base.tension : 0));
      for (let axis = 0; axis < 3; axis++) writeAxis(writer, shape, isAlike ? base : null, axis);
    },

    read(reader, base) {
      const isAlike = reader.flag();
      const isFine = isAlike ? base.isFine : reader.flag();
      const count = isAlike ? countOf(base) : reader.count(MAX_SEGMENTS - 1) + 2;
      const told = reader.signed() + (isAlike ? base.tension : 0);

      const tension = Math.max(0, Math.min(told, MOST_TENSION_STEPS));
      const shape = { isFine, tension, cells: new Int32Array(count * 3) };
      for (let axis = 0; axis < 3; axis++) readAxis(reader, shape, isAlike ? base : null, axis);
      return shape;
    },
  };
}

function isShape(value: unknown): value is Shape {
  return Object(value).cells instanceof Int32Array;
}

/** What the coordinate at `index` is taken to be, from those before it. */
function guessAt({ cells }: Shape, base: Shape | null, guess: number, index: number): number {
  const old = guess & RELATIVE ? base?.cells : undefined;
  const own = old ? old[index] : 0;
  if (index < 3) return base ? base.cells[index] : 0;

  const last = cells[index - 3] - (old ? old[index - 3] : 0);
  if (index < 6 || !(guess & SLOPED)) return own + last;
  return own + 2 * last - (cells[index - 6] - (old ? old[index - 6] : 0));
}

/** By how much each of the four guesses misses along an axis, in all. One pass tries them together. */
function totalMisses(cells: Int32Array, old: Int32Array, axis: number): number[] {
  const totals = [0, 0, 0, 0];
  let lastSlope = 0, lastChange = 0;
  for (let index = axis + 3; index < cells.length; index += 3) {
    const slope = cells[index] - cells[index - 3], change = slope - (old[index] - old[index - 3]);
    totals[0] += zigzag(slope);
    totals[SLOPED] += zigzag(slope - lastSlope);
    totals[RELATIVE] += zigzag(change);
    totals[RELATIVE | SLOPED] += zigzag(change - lastChange);
    lastSlope = slope;
    lastChange = change;
  }
  return totals;
}

function writeAxis(writer: Writer, shape: Shape, base: Shape | null, axis: number): void {
  const { cells } = shape;
  const missAt = (guess: number, index: number) =>
    zigzag(cells[index] - guessAt(shape, base, guess, index));

  const totals = totalMisses(cells, base?.cells ?? cells, axis);
  let best = 0;
  for (let guess = 1; guess < (base ? 4 : 2); guess++) {
    if (totals[guess] < totals[best]) best = guess;
  }
  const least = totals[best], first = missAt(best, axis + 3);

  writer.bits(best, 2);
  writer.signed(cells[axis] - guessAt(shape, base, best, axis));
  if (least === 0) return writer.near(0, USUAL_FIT_WIDTH);

  // The first miss has no slope to go by, so it would skew the fit.
  const mean = countOf(shape) > 2 ? (least - first) / (countOf(shape) - 2) : first;
  const lowBits = Math.min(Math.floor(Math.log2(Math.max(mean, 1))), MOST_LOW_BITS);
  writer.near(lowBits + 1, USUAL_FIT_WIDTH);

  const unit = 1 << lowBits;
  for (let index = axis + 3; index < cells.length; index += 3) {
    const miss = missAt(best, index), high = Math.floor(miss / unit);
    const run = Math.min(high, LONGEST_RUN);
    writer.bits((1 << run) - 1, run);
    if (run < LONGEST_RUN) writer.flag(false);
    else writer.count(high - LONGEST_RUN);
    writer.bits(miss - high * unit, lowBits);
  }
}

function readAxis(reader: Reader, shape: Shape, base: Shape | null, axis: number): void {
  const { cells, isFine } = shape, guess = reader.bits(2);
  cells[axis] = inWorld(guessAt(shape, base, guess, axis) + reader.signed(), isFine);
  const lowBits = Math.min(reader.near(USUAL_FIT_WIDTH) - 1, MOST_LOW_BITS);

  for (let index = axis + 3; index < cells.length; index += 3) {
    const miss = lowBits < 0 ? 0 : readMiss(reader, lowBits);
    cells[index] = inWorld(guessAt(shape, base, guess, index) + miss, isFine);
  }
}

function readMiss(reader: Reader, lowBits: number): number {
  let high = 0;
  while (high < LONGEST_RUN && reader.flag()) high++;
  if (high === LONGEST_RUN) high += reader.count();

  return unzigzag(high * (1 << lowBits) + reader.bits(lowBits));
}
