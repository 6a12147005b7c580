// A long-range attachment for a load. A slack rope's light particles cannot stop a heavy one until
// they are in line, which takes a few substeps; the leash stops it at once.

import { rowOf } from "./contacts.ts";
import * as at from "./layout.ts";
import { float, type Int, int, setFloat } from "./memory.ts";

/** Shortens the load's move. `scale` turns the impulse that this takes into reported tension. */
export function holdLeash(rope: Int, scale: number): void {
  const leash = float(rope + at.LEASH);
  if (leash === 0) return;

  const segments = int(rope + at.SEGMENTS);
  const pin = rowOf(rope, 0), load = rowOf(rope, segments);
  const pinMove = at.WORK + (rope & (at.FIELD - 1)) + at.MOVE;
  const loadMove = pinMove + segments * at.WORK_ROW;

  let now = 0.0, next = 0.0;
  for (let axis = 0; axis < 48; axis += 16) {
    const span = float(load + at.POSITION + axis) - float(pin + at.POSITION + axis);
    const nextSpan = span + float(loadMove + axis) - float(pinMove + axis);
    now += span * span;
    next += nextSpan * nextSpan;
  }

  // A load that is out of reach already is only held. Pulling it in would throw it.
  const excess = Math.sqrt(next) - Math.max(leash, Math.sqrt(now));
  if (excess <= 0) return;

  for (let axis = 0; axis < 48; axis += 16) {
    const nextSpan = float(load + at.POSITION + axis) - float(pin + at.POSITION + axis) +
      float(loadMove + axis) - float(pinMove + axis);
    setFloat(loadMove + axis, float(loadMove + axis) - nextSpan * excess / Math.sqrt(next));
  }
  const tension = excess * float(load + at.MASS) * scale;
  for (let row = pin; row < load; row += at.ROW) {
    setFloat(row + at.TENSION, float(row + at.TENSION) + tension);
  }
}
