import { Corrections } from "./corrections.ts";
import { LinkHistory } from "./link_history.ts";
import { RequestLog } from "./request_log.ts";
import type { Settings } from "./settings.ts";
import { Timings } from "./timings.ts";
import type { WatchedRoom } from "./watched_room.ts";

/** All that the overlay gathers from a room while it is on. */
export class Monitor {
  readonly requests: RequestLog;
  readonly links = new LinkHistory();
  /** What only level 2 pays for. */
  details: { readonly timings: Timings; readonly corrections: Corrections } | undefined;

  #sampledAt = -Infinity;

  constructor(readonly room: WatchedRoom, readonly settings: Settings) {
    this.requests = new RequestLog(room.requests, settings);
  }

  /** How many samples make about a second, over which rates are shown. */
  get second(): number {
    return Math.ceil(this.settings.refreshRate);
  }

  setDetailed(isDetailed: boolean): void {
    const { room, settings } = this;
    if (isDetailed) {
      this.details ??= {
        timings: new Timings(room),
        corrections: new Corrections(room.ropes, settings),
      };
    } else {
      this.details?.timings.dispose();
      this.details?.corrections.dispose();
      this.details = undefined;
    }
  }

  /** Returns whether it took a new sample. */
  update(now: number): boolean {
    this.requests.fade(now);
    this.details?.corrections.fade(now);
    if (Math.abs(now - this.#sampledAt) < 1000 / this.settings.refreshRate) return false;

    this.#sampledAt = now;
    this.links.sample(now, this.room.stats());
    this.details?.timings.sample();
    return true;
  }

  dispose(): void {
    this.setDetailed(false);
    this.requests.dispose();
  }
}
