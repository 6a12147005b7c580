import { vec, type Vec3 } from "../common/mod.ts";
import type { ConvexShape, Queries } from "../physics/mod.ts";
import { shapeOf } from "./geometry.ts";
import type { Bridge, PawnStep } from "./seam.ts";
import type { PawnState } from "./state.ts";

/** How far short of a hit it stops, in metres, so that the next sweep starts clear. */
const SKIN = 0.005;

/** For a pawn that has only a shape and a velocity: it sweeps, and stops at the first thing in its way. */
export function defaultBridge({ settings }: PawnState): Bridge {
  function sweepTo(step: PawnStep, target: Vec3): { position: Vec3; isBlocked: boolean } {
    const { shape, rise } = shapeOf(step.info, settings.character), from = step.motion.position;
    const centre = (position: Vec3) => vec.addScaled(position, vec.UP, rise);

    const { position, isBlocked } = sweepShape(step.world, shape, centre(from), centre(target));
    return { position: vec.addScaled(position, vec.UP, -rise), isBlocked };
  }

  return {
    accepts: () => true,
    follow: (step, target) => sweepTo(step, target).position,
    leave: (step) => step.move({ mode: "floating" }),

    step(step) {
      const { position: from, velocity } = step.motion;
      const { position, isBlocked } = sweepTo(
        step,
        vec.addScaled(from, velocity, step.seconds * step.speedFactor),
      );
      step.move({ position, velocity: isBlocked ? vec.ZERO : velocity });
    },
  };
}

/** Where a shape's centre stops on its way from `from` to `to`. */
export function sweepShape(
  world: Queries,
  shape: ConvexShape,
  from: Vec3,
  to: Vec3,
): { position: Vec3; isBlocked: boolean } {
  const length = vec.distance(from, to), hit = length > 0 ? world.sweep(shape, from, to) : null;
  const share = hit ? Math.max(0, hit.fraction - SKIN / length) : 1;
  return { position: vec.lerp(from, to, share), isBlocked: hit !== null };
}
