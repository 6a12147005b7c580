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
    if (this.providers.length === 0) return this.#none;
    const byRope = new Map<RopeId, Grip[]>();
    for (const provider of this.providers) {
      for (
        const grip of this.#log.guard("A provider of grips", () => [...provider(moment)]) ?? []
      ) {
        if (!Number.isFinite(grip.at) || !vec.isFinite(grip.position)) {
          this.#log.warn("grip", "A grip whose place or position is not finite is ignored.");
          continue;
        }
        if (!byRope.has(grip.rope)) byRope.set(grip.rope, []);
        byRope.get(grip.rope)!.push({ ...grip, at: clamp(grip.at, 0, 1) });
      }
    }

    for (const grips of byRope.values()) grips.sort((a, b) => a.at - b.at);
    return byRope;
  }
}
