// Frees a stretch of rope that is caught on something which its owner knows it to be clear of.

import { lerp, vec } from "../../common/mod.ts";
import * as at from "./kernel/layout.ts";
import type { Rope } from "./rope.ts";

/** As a share of a span, and in m: how far past its length a span that is not caught may be drawn. */
const GIVE = 0.005, LEAST_GIVE = 0.01;
/** In m/s²: what a cord may be stretched by without being caught. */
const OWN_LOAD = 20;

const here = vec.of(), there = vec.of();

/** Lays each span between two held particles straight if it is caught. Only those in a range of metres. */
export function freeSnags(rope: Rope, from: number, to: number): void {
  const first = Math.floor(rope.indexAt(from)), last = Math.ceil(rope.indexAt(to));
  for (let start = first, end = first + 1; end <= last; end++) {
    if (rope.get(end, at.INVERSE_MASS) > 0) continue;
    if (rope.get(start, at.INVERSE_MASS) === 0 && isCaught(rope, start, end)) {
      straighten(rope, start, end);
    }
    start = end;
  }
}

function isCaught(rope: Rope, start: number, end: number): boolean {
  let rest = 0, actual = 0, isTouching = false;
  for (let index = start; index < end; index++) {
    rest += rope.get(index, at.REST);
    actual += vec.distance(rope.point(index, here), rope.point(index + 1, there));
    isTouching ||= rope.get(index, at.TOUCH) !== 0;
  }
  const chord = vec.distance(rope.point(start, here), rope.point(end, there));
  const give = GIVE + OWN_LOAD * rope.mass / rope.material.stretchStiffness;
  return isTouching && actual > Math.max(rest, chord) * (1 + give) + LEAST_GIVE;
}

function straighten(rope: Rope, start: number, end: number): void {
  const { places } = rope;
  for (let index = start + 1; index < end; index++) {
    const share = (places[index] - places[start]) / (places[end] - places[start]);
    // Position, velocity and the position before lie side by side.
    for (let field = at.POSITION; field < at.INVERSE_MASS; field += at.FIELD) {
      rope.set(index, field, lerp(rope.get(start, field), rope.get(end, field), share));
    }
  }
  for (let index = start; index < end; index++) rope.set(index, at.PULL, 0);
}
