import type { Unsubscribe } from "../common/mod.ts";
import type { PendingRequest, Requests } from "../net/mod.ts";
import type { Settings } from "./settings.ts";

export interface Refusal {
  readonly serial: number;
  readonly verb: string;
  readonly reason: string;
  /** 1 when it is new, and 0 as it goes. */
  strength: number;
  /** In milliseconds. It is set by the first frame that shows it. */
  shownAt?: number;
}

/** This player's recent refusals, and what it last asked about. */
export class RequestLog {
  /** Oldest first. */
  refusals: Refusal[] = [];
  /** The latest request that named something. */
  last: PendingRequest | undefined;

  readonly #settings: Settings;
  readonly #stops: Unsubscribe[];

  constructor(requests: Requests, settings: Settings) {
    this.#settings = settings;
    this.#stops = [
      requests.on("started", (request) => {
        if (Object.keys(request.args).length > 0) this.last = request;
      }),
      requests.on("result", ({ serial, verb, reason }) => {
        if (reason === undefined) return;
        this.refusals.push({ serial, verb, reason, strength: 1 });
        if (this.refusals.length > settings.maxRefusals) this.refusals.shift();
      }),
    ];
  }

  fade(now: number): void {
    if (this.refusals.length === 0) return;
    for (const refusal of this.refusals) {
      refusal.shownAt ??= now;
      refusal.strength = 1 - (now - refusal.shownAt) / (1000 * this.#settings.fadeTime);
    }
    this.refusals = this.refusals.filter(({ strength }) => strength > 0);
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
  }
}
