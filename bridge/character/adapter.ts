import { type BodyId, pose, vec, type Vec3 } from "../../common/mod.ts";
import { field, TICK_RATE } from "../../net/mod.ts";
import type { Bridge, PawnMotion, PawnStep } from "../seam.ts";
import type { PawnState } from "../state.ts";
import { type CharacterPush, moveCapsule, stepCharacter } from "./step.ts";

/** How hard it pushes a body that it walks into, in newtons for each kilogram of its own. */
const PUSH_PER_KILOGRAM = 5;

/** Ticks over which a footing's velocity is judged. A long span keeps the rounding of poses out of it. */
const GROUND_SPAN = 12;

/** A footing slower than this, in m/s, is taken to be still. */
const STILL_GROUND = 0.25;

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

  function groundVelocity(footing: PawnMotion["footing"], tick: number): Vec3 {
    const now = footing && bodies.seam.poseAt(footing.body, tick);
    const before = footing && bodies.seam.poseAt(footing.body, tick - GROUND_SPAN);
    if (!now || !before) return vec.ZERO;

    const travel = vec.subtract(
      pose.toWorld(now, footing.local),
      pose.toWorld(before, footing.local),
    );
    const velocity = vec.scale(travel, TICK_RATE / GROUND_SPAN);
    return vec.length(velocity) < STILL_GROUND ? vec.ZERO : velocity;
  }

  function footingOn(body: BodyId | null, position: Vec3, step: PawnStep): PawnMotion["footing"] {
    const { footing, position: from } = step.motion;
    // Standing still must not creep, as it would if the place were rounded afresh each tick.
    if (footing?.body === body && vec.equal(position, from)) return footing;

    const ground = body === null ? undefined : bodies.seam.poseAt(body, step.viewTick);
    return ground ? { body: body!, local: pose.toLocal(ground, position) } : null;
  }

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
      const { motion, controls: { jump, sprint, crouch }, speedFactor, viewTick } = step;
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

      let { position, velocity, ...rest } = result.state;
      const footing = footingOn(result.ground, position, step);
      // Its velocity is relative to its footing, so a change of footing changes it.
      if (footing?.body !== motion.footing?.body) {
        const change = vec.subtract(
          groundVelocity(motion.footing, viewTick),
          groundVelocity(footing, viewTick),
        );
        velocity = vec.add(velocity, rest.grounded ? { ...change, y: 0 } : change);
      }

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
