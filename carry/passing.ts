// A pawn passes through what it holds, and through what it has just let go. Otherwise it could jump
// off an object in the air, and would walk into one that its player sees in a different place.

import type { PawnStep } from "../bridge/mod.ts";
import { type BodyId, vec } from "../common/mod.ts";
import { field, ticksIn } from "../net/mod.ts";
import type { CarryState } from "./state.ts";

/** An object stays passable for at least this long. It covers a round trip and the view's delay. */
const LEAST_TICKS = ticksIn(1);

/** After this long it no longer has to be still, since it may be riding the same lift. */
const MOST_TICKS = ticksIn(3);

/** It counts as still when it has gone less than this far, in metres, in `STILL_TICKS`. */
const STILL_DISTANCE = 0.02;
const STILL_TICKS = 6;

const MAX_PASSED = 8;

interface Passed {
  readonly body: BodyId;
  /** Since it was let go. */
  readonly ticks: number;
}

/** Declares the part, and returns the way to add an object that a pawn has taken. */
export function declarePassing(
  { bodies, pawns }: CarryState,
  heldIn: (step: PawnStep) => BodyId | undefined,
): (step: PawnStep, body: BodyId) => void {
  function mayBeSolid(step: PawnStep, { body, ticks }: Passed): boolean {
    if (ticks < LEAST_TICKS) return false;

    const { viewTick, info, motion: { position } } = step;
    const now = bodies.seam.poseAt(body, viewTick);
    const before = bodies.seam.poseAt(body, viewTick - STILL_TICKS);
    if (!now || !before) return true;
    const isStill = vec.distance(now.position, before.position) < STILL_DISTANCE;
    if (!isStill && ticks < MOST_TICKS) return false;

    const { shape, rise } = pawns.seam.shapeOf(info);
    const onlyIt = { statics: false, bodies: (other: BodyId) => other === body };
    return bodies.seam.seenAt(viewTick, position)
      .overlaps(shape, vec.addScaled(position, vec.UP, rise), onlyIt).length === 0;
  }

  const entry = field.object({
    body: field.id<BodyId>(),
    ticks: field.integer({ min: 0, max: MOST_TICKS }),
  });
  const part = pawns.seam.part<readonly Passed[]>("passing", field.list(entry, MAX_PASSED), {
    passesThrough: (passed, body) => passed.some((entry) => entry.body === body),
    step(step, passed) {
      if (passed.length === 0) return;

      const held = heldIn(step);
      const aged = passed.map(({ body, ticks }) => ({
        body,
        ticks: body === held ? 0 : Math.min(ticks + 1, MOST_TICKS),
      }));
      step.set(part, aged.filter((entry) => !mayBeSolid(step, entry)));
    },
  });

  return (step, body) => {
    const others = step.get(part).filter((entry) => entry.body !== body);
    step.set(part, [...others, { body, ticks: 0 }].slice(-MAX_PASSED));
  };
}
