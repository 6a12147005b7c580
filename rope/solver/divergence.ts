// A rope that is asked the impossible, such as to be shorter than its way round a beam, has no
// solution, and its step can run away. That step is taken back, and leaves no trace for other ropes.

import * as at from "./kernel/layout.ts";
import { type Rope, SPEED_LIMIT } from "./rope.ts";

/** In m/s. No force that a rope can feel takes it this far past its speed limit in one step. */
const RUNAWAY_SPEED = 10 * SPEED_LIMIT;

/** Called as soon as a rope's batch has been stepped, since all batches work in the same memory. */
export function containDivergence(rope: Rope): void {
  const middle = rope.segments >> 1;
  const moved = rope.get(middle, at.POSITION) - rope.get(middle, at.PREVIOUS);
  // Written so that what is not a number fails too.
  if (rope.header(at.MOTION) < RUNAWAY_SPEED ** 2 && Math.abs(moved) < RUNAWAY_SPEED) return;

  rope.copyField(at.PREVIOUS, at.POSITION);
  for (let index = 0; index < rope.segments + at.SPARE_ROWS; index++) {
    const first = index <= rope.segments ? at.VELOCITY : at.POSITION;
    for (let field = first; field < at.PREVIOUS; field += at.FIELD) rope.set(index, field, 0);
    for (let field = at.PULL; field < at.ROW; field += at.FIELD) rope.set(index, field, 0);
  }
  rope.setHeader(at.MOTION, 0);
  rope.needsSteering = true;
  rope.heap.floats.fill(0, at.WORK / 4, at.HEAP_START / 4);
}
