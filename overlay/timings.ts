import type { Unsubscribe } from "../common/mod.ts";
import { SeriesMap } from "./series.ts";
import type { WatchedRoom } from "./watched_room.ts";

export const PHASES = ["input", "prepare", "simulate", "follow", "finish"] as const;

/** Milliseconds a tick that each phase takes. */
export class Timings {
  readonly byPhase = new SeriesMap<string>();
  /** For each phase, the feature that took the most of it in the latest sample. */
  readonly slowest = new Map<string, string>();
  readonly dispose: Unsubscribe;

  readonly #room: WatchedRoom;
  /** Since the last sample: by phase, then by feature. */
  readonly #spent = new Map(PHASES.map((phase) => [phase, new Map<string, number>()]));
  #tick: number;

  constructor(room: WatchedRoom) {
    this.#room = room;
    this.#tick = room.tick;
    this.dispose = room.measure({
      now: () => performance.now(),
      record: (phase, feature, elapsed) => {
        const spent = this.#spent.get(phase)!;
        spent.set(feature, (spent.get(feature) ?? 0) + elapsed);
      },
    });
  }

  sample(): void {
    const ticks = this.#room.tick - this.#tick;
    this.#tick = this.#room.tick;
    if (ticks <= 0) return;

    for (const [phase, spent] of this.#spent) {
      const features = [...spent].sort(([, a], [, b]) => b - a);
      this.byPhase.of(phase).add(features.reduce((sum, [, elapsed]) => sum + elapsed, 0) / ticks);
      if (features.length > 0) this.slowest.set(phase, features[0][0]);
      spent.clear();
    }
  }
}
