import { vec, type Vec3 } from "../../common/mod.ts";
import type { ConvexShape, Queries, QueryFilter } from "../../physics/mod.ts";
import { shapeOf } from "../step/geometry.ts";
import { blockersOf } from "../step/solid.ts";
import type { Bridge, PawnStep } from "../seam.ts";
import { MAX_SPEED } from "../settings.ts";
import { type PawnState, velocityField } from "../state.ts";

/** How far short of a hit it stops, in metres, so that the next sweep starts clear. */
const SKIN = 0.005;

/** For a pawn that has only a shape and a velocity: it sweeps, and stops at the first thing in its way. */
export function defaultBridge(state: PawnState): Bridge {
  // What a load keeps back from the pawn's own velocity, so that its motion tells how it truly moves.
  const withheld = state.declare("withheld velocity", velocityField());
  state.lastingParts.push(withheld);

  function sweepTo(step: PawnStep, target: Vec3): { position: Vec3; isBlocked: boolean } {
    const { shape, rise } = shapeOf(step.info, state.settings.character),
      from = step.motion.position;
    const centre = (position: Vec3) => vec.addScaled(position, vec.UP, rise);

    const { position, isBlocked } = sweepShape(
      blockersOf(state, step),
      shape,
      centre(from),
      centre(target),
    );
    return { position: vec.addScaled(position, vec.UP, -rise), isBlocked };
  }

  return {
    accepts: () => true,
    follow: (step, target) => sweepTo(step, target).position,

    leave(step) {
      step.set(withheld, vec.ZERO);
      step.move({ mode: "floating" });
    },

    step(step) {
      const own = vec.add(step.motion.velocity, step.get(withheld));
      const velocity = vec.scale(own, step.speedFactor);
      const target = vec.addScaled(step.motion.position, velocity, step.seconds);
      const { position, isBlocked } = sweepTo(step, target);

      step.move({ position, velocity: isBlocked ? vec.ZERO : velocity });
      const rest = vec.limit(vec.subtract(own, step.motion.velocity), MAX_SPEED);
      step.set(withheld, isBlocked || step.speedFactor === 1 ? vec.ZERO : rest);
    },
  };
}

/** Where a shape's centre stops on its way from `from` to `to`. */
export function sweepShape(
  world: Queries,
  shape: ConvexShape,
  from: Vec3,
  to: Vec3,
  filter?: QueryFilter,
): { position: Vec3; isBlocked: boolean } {
  const length = vec.distance(from, to),
    hit = length > 0 ? world.sweep(shape, from, to, filter) : null;
  const share = hit ? Math.max(0, hit.fraction - SKIN / length) : 1;
  return { position: vec.lerp(from, to, share), isBlocked: hit !== null };
}
