// On a client: leaves the ropes that nobody sees out of the step. The host's shapes still move them,
// so each is at most one correction behind. The host steps every rope, since it decides by them.

import type { Pawns } from "../../bridge/mod.ts";
import { type RopeId, rule } from "../../common/mod.ts";
import { TICK_RATE } from "../../net/mod.ts";
import type { RopeState } from "../state.ts";
import type { Simulation } from "./simulation.ts";
import type { Strand } from "./strand.ts";

/** In m beyond its reach: a rope this near to the player's pawn may soon be aimed at or struck. */
const AT_HAND = 5;

export class Throttling {
  constructor(
    private readonly state: RopeState,
    private readonly simulation: Simulation,
    private readonly pawns: Pawns,
  ) {
    state.net.hook("resync", () => simulation.strands.forEach((strand) => this.#resume(strand)));
  }

  setInView(rope: RopeId, given: boolean): void {
    const isInView = rule.boolean()(given, "ropes.setInView(inView)");
    const strand = this.simulation.strands.get(rope);
    if (!strand) return;

    strand.isInView = isInView;
    if (isInView) this.#resume(strand);
  }

  /** After the corrections, which wake the ropes that they move. */
  pauseUnseen(): void {
    const { simulation, pawns, state: { net, shapes } } = this;
    const feet = pawns.own === null ? undefined : pawns.seam.read(pawns.own)?.motion.position;
    const player = feet ? [feet] : [];

    for (const strand of simulation.busy) {
      if (strand.isInView) continue;

      const mayPause = net.tick - strand.disturbedAt > TICK_RATE && !strand.isGripped &&
        shapes.sample(strand.id, net.tick)?.resting === false &&
        strand.distanceToBounds(player) > strand.preset.reach + AT_HAND;
      if (!mayPause) this.#resume(strand);
      else if (!strand.isAsleep) {
        strand.isThrottled = true;
        strand.dropLag();
        simulation.world.sleep(strand.handle);
        simulation.shelter(strand);
      }
    }
  }

  #resume(strand: Strand): void {
    if (!strand.isThrottled) return;
    const { simulation, state: { net, shapes } } = this;

    strand.isThrottled = false;
    simulation.shelter(strand);
    if (!shapes.sample(strand.id, net.tick)?.resting) simulation.wake(strand);
  }
}
