/** Ticks in a second. */
export const TICK_RATE = 60;

/** The length of a tick, in seconds. */
export const TICK_SECONDS = 1 / TICK_RATE;

/** The whole number of ticks nearest to a time in seconds. */
export function ticksIn(seconds: number): number {
  return Math.round(seconds * TICK_RATE);
}

/** Ticks between the host's packets to one client: 20 a second. */
export const SEND_INTERVAL = 3;

/** Input frames between a client's packets: 30 a second. */
export const INPUT_INTERVAL = 2;

/** The most ticks run for one call of `update`. After a longer pause the rest are dropped. */
export const MAX_CATCH_UP = 15;

/** Turns elapsed time into whole ticks. The simulation is kept just ahead of the present. */
export class Metronome {
  /** How far the last tick lies beyond the present, in ticks. */
  #lead = 0;

  /** How many ticks to run, now that `elapsed` more ticks' worth of time has passed. */
  advance(elapsed: number): number {
    // The margin keeps frames of exactly one tick from rounding to none and then two.
    const due = Math.max(0, Math.ceil(elapsed - this.#lead - 1e-6));
    this.#lead += due - elapsed;
    return Math.min(due, MAX_CATCH_UP);
  }

  /** Where the present lies between the last two ticks, from 0 to 1. */
  get blend(): number {
    return this.#lead < 1e-6 ? 1 : 1 - this.#lead;
  }
}
