// How a shape travels. A rope is smooth in space and in time, so along each axis a point is guessed
// from the one or two before it, in the shape itself or in its change since the client's last. Each
// axis takes the guess that misses least, and the misses go in a Rice code fitted to them.

import { invalid } from "../../common/mod.ts";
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

function writeAxis(writer: Writer, shape: Shape, base: Shape | null, axis: number): void {
  const { cells } = shape;
  const missAt = (guess: number, index: number) => {
    const miss = cells[index] - guessAt(shape, base, guess, index);
    return miss < 0 ? -2 * miss - 1 : 2 * miss;
  };

  let best = 0, least = Infinity, first = 0;
  for (let guess = 0; guess < (base ? 4 : 2); guess++) {
    let total = 0;
    for (let index = axis + 3; index < cells.length; index += 3) total += missAt(guess, index);
    if (total < least) [best, least, first] = [guess, total, missAt(guess, axis + 3)];
  }

  writer.bits(best, 2);
  writer.signed(cells[axis] - guessAt(shape, base, best, axis));
  if (!writer.flag(least > 0)) return;

  // The first miss has no slope to go by, so it would skew the fit.
  const mean = countOf(shape) > 2 ? (least - first) / (countOf(shape) - 2) : first;
  const lowBits = Math.min(Math.floor(Math.log2(Math.max(mean, 1))), MOST_LOW_BITS);
  writer.count(lowBits);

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
  const lowBits = reader.flag() ? reader.count(MOST_LOW_BITS) : null;

  for (let index = axis + 3; index < cells.length; index += 3) {
    const miss = lowBits === null ? 0 : readMiss(reader, lowBits);
    cells[index] = inWorld(guessAt(shape, base, guess, index) + miss, isFine);
  }
}

function readMiss(reader: Reader, lowBits: number): number {
  let high = 0;
  while (high < LONGEST_RUN && reader.flag()) high++;
  if (high === LONGEST_RUN) high += reader.count();

  const folded = high * (1 << lowBits) + reader.bits(lowBits);
  return folded % 2 === 1 ? -(folded + 1) / 2 : folded / 2;
}
