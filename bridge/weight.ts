import { type PawnId, pose, vec } from "../common/mod.ts";
import type { Engine } from "../physics/mod.ts";
import type { PawnMotion } from "./seam.ts";
import type { PawnState } from "./state.ts";

/** A body bears at most this many times its own mass of a pawn. More makes a light one shudder. */
const MAX_BORNE_RATIO = 10;

type Footing = NonNullable<PawnMotion["footing"]>;

/**
 * On the host: rests each pawn's weight on the body that it stands on. Only a change of the load
 * wakes that body, so one that has settled under a standing pawn sleeps, and costs nothing.
 */
export function bearWeights(
  { net, rows, bodies, gravity }: PawnState,
  engine: Engine,
  footingOf: (pawn: PawnId) => Footing | null | undefined,
): void {
  const loads = new Map<PawnId, Footing>();

  function wake(footing: Footing | null | undefined): void {
    if (footing && bodies.get(footing.body)) engine.setAwake(footing.body, true);
  }

  net.step("prepare", {
    host() {
      for (const pawn of new Set([...loads.keys(), ...rows.ids()])) {
        const before = loads.get(pawn), now = footingOf(pawn);
        if (now && before?.body === now.body && vec.equal(before.local, now.local)) continue;

        wake(before);
        wake(now);
        if (now) loads.set(pawn, now);
        else loads.delete(pawn);
      }
    },
  });

  bodies.seam.substep({
    before(seconds) {
      for (const [pawn, { body, local }] of loads) {
        const ground = bodies.get(body), mass = rows.get(pawn)?.mass;
        if (!ground || !mass || ground.kinematic || ground.suspended) continue;

        const borne = Math.min(mass, ground.mass * MAX_BORNE_RATIO);
        const point = pose.toWorld(engine.pose(body, pose.identity()), local);
        engine.lean(body, vec.scale(gravity, borne * seconds), point);
      }
    },
  });
}
