import { type RopeId, type Unsubscribe, vec, type Vec3 } from "../common/mod.ts";
import type { Ropes } from "../rope/mod.ts";
import type { Settings } from "./settings.ts";

export interface Correction {
  /** From each key particle, as this peer had it, to the host's position. */
  readonly lines: readonly (readonly [Vec3, Vec3])[];
  /** The longest, in metres. */
  readonly error: number;
  /** 1 when it is new, and 0 as it goes. */
  strength: number;
  /** In milliseconds. It is set by the first frame that shows it. */
  shownAt?: number;
}

/** Each rope's latest noticeable correction. */
export class Corrections {
  readonly byRope = new Map<RopeId, Correction>();
  readonly dispose: Unsubscribe;

  readonly #settings: Settings;

  constructor(ropes: Ropes | undefined, settings: Settings) {
    this.#settings = settings;
    this.dispose = ropes?.seam.watchCorrections((rope, lines) => {
      const error = Math.max(...lines.map(([local, host]) => vec.distance(local, host)));
      if (error > settings.correctionThreshold) {
        this.byRope.set(rope, { lines, error, strength: 1 });
      }
    }) ?? (() => {});
  }

  fade(now: number): void {
    for (const [rope, correction] of this.byRope) {
      correction.shownAt ??= now;
      correction.strength = 1 - (now - correction.shownAt) / (1000 * this.#settings.fadeTime);
      if (correction.strength <= 0) this.byRope.delete(rope);
    }
  }
}
