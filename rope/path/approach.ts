// On the host: has the tick look at a resting rope that bears bodies, once one moves near it. A body
// crosses a slack rope's path well before it touches the particles, which is what would wake them.

import { type RopeId, vec } from "../../common/mod.ts";
import { type Bodies, halfExtent } from "../../physics/mod.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { LONGEST_GLIDE, type RopeState } from "../state.ts";

/** In m: as far as a body goes between two reports of it. */
const WARNING = 2 * LONGEST_GLIDE;

export function watchApproaches(state: RopeState, simulation: Simulation, bodies: Bodies): void {
  const { net, rows } = state, bearers = new Set<RopeId>();
  rows.mirror((rope) =>
    state.presetOf(rope)?.bearsBodies ? bearers.add(rope) : bearers.delete(rope)
  );

  bodies.seam.watch((body) => {
    if (!net.isHost || bearers.size === 0) return;
    const info = bodies.get(body), now = info && bodies.seam.present(body);
    if (!now) return;

    const centre = [now.position], range = vec.length(halfExtent(info.shape)) + WARNING;
    for (const rope of bearers) {
      const strand = simulation.strands.get(rope);
      if (strand?.isAsleep && strand.distanceToBounds(centre) < range) simulation.rouse(strand);
    }
  });
}
