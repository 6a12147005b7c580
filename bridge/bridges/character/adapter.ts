import { vec } from "../../../common/mod.ts";
import { field } from "../../../net/mod.ts";
import { settleOn } from "../../step/footing.ts";
import type { Bridge, PawnStep } from "../../seam.ts";
import type { PawnState } from "../../state.ts";
import { type CharacterPush, moveCapsule, stepCharacter } from "./step.ts";

/** How hard it pushes a body that it walks into, in newtons for each kilogram of its own. */
const PUSH_PER_KILOGRAM = 5;

/** The bridge to the built-in character. */
export function characterBridge(state: PawnState): Bridge {
  const { bodies, gravity, settings: { character } } = state;
  const ticks = field.integer({ min: 0, max: 255 });
  const stance = state.declare(
    "character",
    field.object({
      grounded: field.boolean(),
      crouched: field.boolean(),
      coyoteTicks: ticks,
      jumpBufferTicks: ticks,
    }),
  );

  function push(step: PawnStep, { body, point, direction, speed }: CharacterPush): void {
    const mass = bodies.get(body)?.mass, motion = bodies.motion(body);
    if (!mass || !motion) return;

    const wanted = mass * (speed - vec.dot(motion.linear, direction));
    const impulse = Math.min(wanted, step.info.mass * PUSH_PER_KILOGRAM * step.seconds);
    // At the height of its centre, so that a crate slides instead of tumbling.
    const at = { ...point, y: bodies.seam.present(body)!.position.y };
    if (impulse > 0) step.pushBody(body, vec.scale(direction, impulse), at);
  }

  return {
    accepts: ({ shape }) => shape === null || "it has a shape of its own",
    follow: (step, target) =>
      moveCapsule(step.motion.position, target, step.world, character, step.get(stance).crouched),

    leave(step) {
      step.set(stance, { ...stance.field.initial, crouched: step.get(stance).crouched });
      step.move({ mode: "falling" });
    },

    step(step) {
      const { motion, controls: { jump, sprint, crouch }, speedFactor } = step;
      // A change of hands resets the stance, but must not stand the pawn up under a beam.
      const crouched = step.get(stance).crouched || motion.mode === "crouching";
      const result = stepCharacter(
        { ...step.get(stance), crouched, position: motion.position, velocity: motion.velocity },
        { move: step.wish, jump: jump === "pressed", sprint, crouch, speedFactor },
        step.world,
        character,
        step.seconds,
        -gravity.y,
      );

      const { position, velocity: _, ...rest } = result.state;
      const support = rest.grounded ? { body: result.ground } : null;
      let { footing, velocity } = settleOn(bodies, step, motion.position, result.state, support);

      // It keeps its stride against what gives way. Were it stopped, a millimetre's doubt about a
      // crate's place would decide between running and standing, and grow into a correction.
      for (const { body, direction, speed } of result.pushes) {
        const { kinematic, mass } = bodies.get(body)!;
        if (kinematic || mass > step.info.mass || !rest.grounded) continue;
        velocity = vec.addScaled(velocity, direction, speed - vec.dot(velocity, direction));
      }

      step.set(stance, rest);
      step.move({
        position,
        velocity,
        footing,
        mode: rest.crouched ? "crouching" : rest.grounded ? "walking" : "falling",
      });
      if (step.role === "host") { for (const contact of result.pushes) push(step, contact); }
    },
  };
}
