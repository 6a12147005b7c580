// When a rope has been still for long enough to sleep.

import * as at from "./kernel/layout.ts";
import type { Rope } from "./rope.ts";

/** In m/s: a rope whose every particle is slower than this is still. */
const STILL_SPEED = 0.01;
/**
 * So is one that is slower than this, and stays within so many metres of one shape. Across a
 * crease of a mesh, a contact can come and go for ever.
 */
const SHIVER_SPEED = 0.1, SHIVER = 0.001;

/** Called after each step, which it counts towards the rope's sleep if the rope was still. */
export function hasSettled(rope: Rope): boolean {
  const motion = rope.header(at.MOTION);
  if (motion > STILL_SPEED ** 2 && (motion > SHIVER_SPEED ** 2 || hasStrayed(rope))) {
    rope.stillSeconds = 0;
    return false;
  }
  // A long rope lingers at the top of its swing, so it must be still for a sixth of its period.
  rope.stillSeconds += rope.heap.seconds;
  return rope.stillSeconds > Math.max(0.5, Math.sqrt(rope.length) / 3);
}

/** If it has, its present shape is the one to stay near. */
function hasStrayed(rope: Rope): boolean {
  const shape = rope.shiveredAbout, { floats } = rope.heap;
  let index = 0;
  while (index < shape.length && Math.abs(floats[placeOf(rope, index)] - shape[index]) < SHIVER) {
    index++;
  }
  if (index === shape.length) return false;

  for (index = 0; index < shape.length; index++) shape[index] = floats[placeOf(rope, index)];
  return true;
}

/** Where the heap's floats have a coordinate, counting x, y, z of each particle in turn. */
function placeOf(rope: Rope, index: number): number {
  const row = rope.address + at.HEADER + Math.floor(index / 3) * at.ROW;
  return row + at.POSITION + index % 3 * at.FIELD >> 2;
}
