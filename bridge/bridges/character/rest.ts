// The character's step is pure. So one that has left a pawn as it was will do so again, for as long
// as the pawn, its controls and all that it can meet are the same.

import { vec } from "../../../common/mod.ts";
import type { PawnInfo } from "../../pawn.ts";
import type { Part, PawnMotion, PawnStep } from "../../seam.ts";
import type { PawnState } from "../../state.ts";
import { isAlone } from "../../step/solid.ts";

/** All that a step which changed nothing went by. */
interface Rest<Stance> {
  readonly motion: PawnMotion;
  readonly stance: Stance;
  readonly crouch: boolean;
  readonly staticsVersion: number;
}

/** Gives a step that does what `fullStep` does, and skips it for a pawn at rest on the level. */
export function skippingRest<Stance>(
  state: PawnState,
  stancePart: Part<Stance>,
  fullStep: (step: PawnStep) => void,
): (step: PawnStep) => void {
  const { engine } = state.physics;
  /** By the pawn's row, so that a change to that forgets it. */
  const rests = new WeakMap<PawnInfo, Rest<Stance>>();

  function isAsIn({ motion, stance, crouch, staticsVersion }: Rest<Stance>, step: PawnStep) {
    const { position, velocity, mode, footing } = step.motion;
    return staticsVersion === engine.staticsVersion && crouch === step.controls.crouch &&
      vec.equal(position, motion.position) && vec.equal(velocity, motion.velocity) &&
      mode === motion.mode && footing === motion.footing &&
      stancePart.field.equal(step.get(stancePart), stance);
  }

  return (step) => {
    const { info, motion, controls: { forward, right, jump, crouch } } = step;
    const isIdle = forward === 0 && right === 0 && jump !== "pressed" &&
      vec.equal(motion.velocity, vec.ZERO) && Number.isFinite(step.speedFactor);
    if (!isIdle || !isAlone(state, step)) return fullStep(step);

    const known = rests.get(info);
    if (known && isAsIn(known, step)) return;

    const { staticsVersion } = engine, stance = step.get(stancePart);
    const before = { motion, stance, crouch, staticsVersion };
    fullStep(step);
    if (isAsIn(before, step)) rests.set(info, before);
  };
}
