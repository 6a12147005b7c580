import { type BodyId, vec } from "../../../common/mod.ts";
import { field } from "../../../net/mod.ts";
import { settleOn } from "../../step/footing.ts";
import { givesWay } from "../../step/obstacles.ts";
import { blockersOf } from "../../step/solid.ts";
import type { Bridge } from "../../seam.ts";
import type { PawnState } from "../../state.ts";
import { skippingRest } from "./rest.ts";
import { moveCapsule, stepCharacter } from "./step.ts";

/** How hard it pushes a body that it walks into, in newtons for each kilogram of its own. */
const PUSH_PER_KILOGRAM = 5;

/** The bridge to the built-in character. */
export function characterBridge(state: PawnState): Bridge {
  const { bodies, physics: { gravity }, settings: { character } } = state;
  const ticks = field.integer({ min: 0, max: 255 });
  const stance = state.declare(
    "character",
    field.object({
      grounded: field.boolean(),
      crouched: field.boolean(),
      coyoteTicks: ticks,
      jumpBufferTicks: ticks,
      /** The last body that it met since it left the ground. */
      met: field.nullable(field.id<BodyId>()),
    }),
  );

  return {
    accepts: ({ shape }) => shape === null || "it has a shape of its own",
    follow: (step, target) =>
      moveCapsule(
        step.motion.position,
        target,
        blockersOf(state, step),
        character,
        step.get(stance).crouched,
      ),

    leave(step) {
      step.set(stance, { ...stance.field.initial, crouched: step.get(stance).crouched });
      step.move({ mode: "falling" });
    },

    step: skippingRest(state, stance, (step) => {
      const { motion, controls: { jump, sprint, crouch }, speedFactor } = step;
      // A change of hands resets the stance, but must not stand the pawn up under a beam.
      const crouched = step.get(stance).crouched || motion.mode === "crouching";
      const result = stepCharacter(
        { ...step.get(stance), crouched, position: motion.position, velocity: motion.velocity },
        { move: step.wish, jump: jump === "pressed", sprint, crouch, speedFactor },
        blockersOf(state, step),
        character,
        step.seconds,
        -gravity.y,
      );

      const { position, velocity: _, ...rest } = result.state;
      const support = rest.grounded ? { body: result.ground } : null;
      let { footing, velocity } = settleOn(bodies, step, motion.position, result.state, support);

      let met = rest.grounded ? null : step.get(stance).met;
      for (const { body, point, direction, speed: stride } of result.pushes) {
        const { kinematic, mass } = bodies.get(body)!, own = step.info.mass;
        if (kinematic) continue;

        // In flight it has only its momentum, which it shares with the body as they meet.
        const isFlight = !rest.grounded && !step.get(stance).grounded,
          isNew = isFlight && body !== met;
        const flown = Math.max(0, vec.dot(motion.velocity, direction));
        const speed = isNew ? flown * own / (own + mass) : isFlight ? flown : stride;
        if (!rest.grounded) met = body;

        // It keeps its speed against what gives way. Were it stopped, a millimetre's doubt about a
        // crate's place would decide between running and standing, and grow into a correction.
        if (givesWay(state, step.info, body)) {
          velocity = vec.addScaled(velocity, direction, speed - vec.dot(velocity, direction));
        }
        if (!bodies.seam.isSimulated(body)) continue;

        // At the height of its centre, so that a crate slides instead of tumbling.
        const arm = {
          ...vec.subtract(point, bodies.seam.poseAt(body, step.viewTick)!.position),
          y: 0,
        };
        const most = isNew ? null : own * PUSH_PER_KILOGRAM * step.seconds;
        state.pushes.push({ pawn: step.pawn, body, arm, direction, speed, most });
      }

      step.set(stance, { ...rest, met });
      step.move({
        position,
        velocity,
        footing,
        mode: rest.crouched ? "crouching" : rest.grounded ? "walking" : "falling",
      });
    }),
  };
}
