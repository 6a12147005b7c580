import { type PawnId, pose, quat, vec } from "../../common/mod.ts";
import type { PawnMotion } from "../seam.ts";
import type { PawnState } from "../state.ts";
import type { Holder } from "../step/step.ts";
import { noteLoad } from "./loads.ts";

/** A body bears at most this many times its own mass of a pawn. More makes a light one shudder. */
const MAX_BORNE_RATIO = 10;

/**
 * The fastest that a pawn's weight sets a body turning, in rad/s². Contacts cannot quite take back
 * more within a step, and a small crate then walks away under whoever stands off its centre.
 */
const MAX_TIPPING = 60;

type Footing = NonNullable<PawnMotion["footing"]>;

/**
 * On the host: rests each pawn's weight on the body that it stands on. Only a change of the load
 * wakes that body, so one that has settled under a standing pawn sleeps, and costs nothing.
 */
export function bearWeights(
  state: PawnState,
  holders: ReadonlyMap<PawnId, Holder>,
): void {
  const { net, bodies, physics: { engine } } = state, loads = new Map<PawnId, Footing>();

  function wake(footing: Footing | null | undefined): void {
    if (footing && bodies.get(footing.body)) engine.setAwake(footing.body, true);
  }

  function review(pawn: PawnId, now: Footing | null | undefined): void {
    const before = loads.get(pawn);
    if (now && before?.body === now.body && vec.equal(before.local, now.local)) return;

    wake(before);
    wake(now);
    if (now) loads.set(pawn, now);
    else loads.delete(pawn);
  }

  const reviewLoad = (_: Footing, pawn: PawnId) => {
    const holder = holders.get(pawn);
    review(pawn, holder && state.motionOf(holder.parts).footing);
  };
  const reviewPawn = ({ parts }: Holder, pawn: PawnId) =>
    review(pawn, state.motionOf(parts).footing);

  net.step("prepare", {
    host() {
      loads.forEach(reviewLoad);
      holders.forEach(reviewPawn);
    },
  });

  bodies.seam.substep({
    before(seconds) {
      if (loads.size === 0) return;
      for (const [pawn, footing] of loads) leanOn(state, pawn, footing, seconds);
    },
  });
}

/** Rests a pawn's weight on its footing for one step of the engine. */
export function leanOn(
  state: PawnState,
  pawn: PawnId,
  { body, local }: Footing,
  seconds: number,
): void {
  const { rows, bodies, physics: { engine, gravity } } = state, mass = rows.get(pawn)?.mass;
  if (!mass || !bodies.seam.isSimulated(body)) return;

  const borne = Math.min(mass, bodies.get(body)!.mass * MAX_BORNE_RATIO);
  const at = engine.pose(body, pose.identity()), weight = vec.scale(gravity, borne);
  const torque = vec.cross(local, quat.rotateBack(at.rotation, weight));
  const { x, y, z } = engine.inverseInertia(body, vec.of());
  const tipping = Math.hypot(torque.x * x, torque.y * y, torque.z * z);

  const arm = vec.scale(local, Math.min(1, MAX_TIPPING / tipping));
  engine.lean(body, vec.scale(weight, seconds), pose.toWorld(at, arm));
  noteLoad(bodies, body, vec.length(weight) * seconds);
}
