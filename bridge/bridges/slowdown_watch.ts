import { describe, type Log } from "../../common/mod.ts";
import { ticksIn } from "../../net/mod.ts";

/** Steps of moving while slowed, after which a bridge that has never asked by how much is blamed. */
const PATIENCE = ticksIn(0.5);

/** Notices a bridge that ignores the speed factor. */
export class SlowdownWatch {
  readonly #log: Log;
  readonly #heedful = new Set<string>();
  readonly #heedlessSteps = new Map<string, number>();

  constructor(log: Log) {
    this.#log = log;
  }

  /** Whether this bridge has ever read the factor, and so needs no more watching. */
  trusts(bridge: string): boolean {
    return this.#heedful.has(bridge);
  }

  noteRead(bridge: string): void {
    this.#heedful.add(bridge);
  }

  /** It moved a slowed pawn without asking. */
  noteHeedless(bridge: string): void {
    const steps = (this.#heedlessSteps.get(bridge) ?? 0) + 1;
    this.#heedlessSteps.set(bridge, steps);
    if (steps !== PATIENCE) return;

    this.#log.warn(
      `heedless ${bridge}`,
      `The controller ${
        describe(bridge)
      } never reads speedFactor, so a load does not slow its pawns. Scale its speed by it.`,
    );
  }
}
