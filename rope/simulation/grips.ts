import { clamp, type Log, type RopeId, vec } from "../../common/mod.ts";
import type { Grip, GripProvider } from "../seam.ts";

export const NO_GRIPS: readonly Grip[] = [];

/** Gathers the grips that features provide. */
export class Grips {
  readonly providers: GripProvider[] = [];
  readonly #none: ReadonlyMap<RopeId, Grip[]> = new Map();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  /** Each held rope's grips, in order along it. */
  gather(moment: "tick" | "drawn"): ReadonlyMap<RopeId, Grip[]> {
    let byRope: Map<RopeId, Grip[]> | undefined;
    for (let index = 0; index < this.providers.length; index++) {
      const grips = this.#ask(this.providers[index], moment);
      if (grips.length === 0) continue;

      byRope ??= new Map();
      for (const grip of grips) {
        if (!Number.isFinite(grip.at) || !vec.isFinite(grip.position)) {
          this.#log.warn("grip", "A grip whose place or position is not finite is ignored.");
          continue;
        }
        if (!byRope.has(grip.rope)) byRope.set(grip.rope, []);
        byRope.get(grip.rope)!.push({ ...grip, at: clamp(grip.at, 0, 1) });
      }
    }
    if (!byRope) return this.#none;

    for (const grips of byRope.values()) grips.sort((a, b) => a.at - b.at);
    return byRope;
  }

  #ask(provider: GripProvider, moment: "tick" | "drawn"): readonly Grip[] {
    try {
      const grips = provider(moment);
      return grips === NO_GRIPS ? NO_GRIPS : [...grips];
    } catch (error) {
      this.#log.report("A provider of grips", error);
      return NO_GRIPS;
    }
  }
}
