// On the host: puts to sleep a rope that only trembles. One that is drawn tight, or is draped over
// the creases of a mesh, can shiver by its rounding for ever, too fast for the solver to call it still.

import { TICK_RATE } from "../../net/mod.ts";
import type { RopeWorld } from "../solver/mod.ts";
import { MOST_COORDINATES, type Strand } from "./strand.ts";

/** In m: a rope that stays this near to one shape is trembling. */
const TREMBLE = 0.025;
/** Ticks between two looks. It is prime, so that no swing keeps time with it for long. */
const LOOK_PERIOD = 23;
/** In s. A long rope swings slowly, so it is watched for the root of its metres more. */
const LEAST_WATCH = 1.5;

export class Trembling {
  readonly #watched = new WeakMap<Strand, { shape: Float64Array; since: number; seen: number }>();
  readonly #points = new Float64Array(MOST_COORDINATES);

  constructor(private readonly world: RopeWorld) {}

  /** Called after each step. */
  settle(busy: Iterable<Strand>, tick: number): void {
    for (const strand of busy) {
      const isDue = (tick + strand.id) % LOOK_PERIOD === 0 &&
        tick - strand.disturbedAt > LOOK_PERIOD;
      if (isDue && !strand.isAsleep) this.#look(strand, tick);
    }
  }

  #look(strand: Strand, tick: number): void {
    const points = this.#points, count = 3 * this.world.points(strand.handle, points);
    const watch = this.#watched.get(strand) ??
      { shape: new Float64Array(count), since: 0, seen: -Infinity };
    const isInPlace = watch.seen === tick - LOOK_PERIOD &&
      watch.shape.every((value, index) => Math.abs(value - points[index]) < TREMBLE);
    this.#watched.set(strand, watch);
    watch.seen = tick;

    if (!isInPlace) {
      watch.shape.set(points.subarray(0, count));
      watch.since = tick;
    } else if (tick - watch.since > TICK_RATE * (LEAST_WATCH + Math.sqrt(strand.length) / 2)) {
      this.world.sleep(strand.handle);
    }
  }
}
