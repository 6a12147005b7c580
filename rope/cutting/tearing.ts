// On the host: finds the ropes that are strained beyond their presets.

import { ticksIn } from "../../net/mod.ts";
import type { Loads } from "../load/loads.ts";
import type { RopeWorld } from "../solver/mod.ts";
import type { Strand } from "../simulation/strand.ts";

/**
 * Each tick's share in the tension that a rope is judged by. A rigid rope stops a load within one
 * tick, with a force that says more about the tick than about the rope.
 */
const SMOOTHING = 0.25;

/** Seconds for which a rope that was laid afresh must be sound, before it can tear again. */
const GRACE = 0.5;

interface Strain {
  /** In N, smoothed. */
  tension: number;
  /** Ticks of its grace that are left. */
  spared: number;
}

export class Tearing {
  readonly #world: RopeWorld;
  readonly #loads: Loads;
  readonly #strains = new WeakMap<Strand, Strain>();

  constructor(world: RopeWorld, loads: Loads) {
    this.#world = world;
    this.#loads = loads;
  }

  /** Keeps a strand whole until it has got over a teleport. */
  spare(strand: Strand): void {
    this.#strains.set(strand, { tension: 0, spared: ticksIn(GRACE) });
  }

  /** Called once a tick: the place at which a strand tears now, if it does. */
  judge(strand: Strand): number | undefined {
    const { breakingTension, breakingStretch, breakingBend } = strand.preset;
    if ((breakingTension ?? breakingStretch ?? breakingBend) === null) return undefined;

    let strain = this.#strains.get(strand);
    if (!strain) this.#strains.set(strand, strain = { tension: 0, spared: 0 });
    if (strand.isAsleep && strain.spared === 0 && !this.#loads.bears(strand)) return undefined;

    const metres = this.#weakSpot(strand, strain);
    if (strain.spared === 0) return metres === undefined ? undefined : metres / strand.length;

    // A load that is still being reeled in from a teleport renews the grace; a heavy one does not.
    const isOutrun = metres !== undefined && this.#isOutrun(strand);
    strain.spared = isOutrun ? ticksIn(GRACE) : strain.spared - 1;
  }

  #weakSpot(strand: Strand, strain: Strain): number | undefined {
    const { handle, preset: { breakingTension, breakingStretch, breakingBend } } = strand;
    const world = this.#world;

    if (breakingTension !== null) {
      const { tension, section } = this.#loads.peak(strand);
      strain.tension += (tension - strain.tension) * SMOOTHING;
      if (strain.tension > breakingTension) {
        const { start = 0, end = 1 } = section ?? {},
          at = world.peakTension(handle).at / strand.length;
        return (at > start && at < end ? at : (start + end) / 2) * strand.length;
      }
    }
    if (breakingStretch !== null && world.stretch(handle) > breakingStretch) {
      return world.peakTension(handle).at;
    }
    if (breakingBend !== null) {
      const { at, value } = world.sharpestBend(handle);
      if (value > breakingBend) return at;
    }
  }

  #isOutrun(strand: Strand): boolean {
    return this.#loads.overreach(strand) > 0 ||
      (!this.#loads.bears(strand) && this.#world.stretch(strand.handle) > 0.01);
  }
}
