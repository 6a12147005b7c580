// On the host: puts to sleep a rope that only trembles. One that is drawn tight, or is draped over
// the creases of a mesh, can shiver on its rounding and its contacts for ever, too fast for the
// solver to call it still.

import { vec, type Vec3 } from "../../common/mod.ts";
import { TICK_RATE } from "../../net/mod.ts";
import type { RopeWorld } from "../solver/mod.ts";
import { MOST_COORDINATES, type Strand } from "./strand.ts";

/** In m: a rope that stays this near to one shape is trembling. */
const TREMBLE = 0.025;
/**
 * In still air, nothing is left of a true motion after this many of its damping's time constants. A
 * rope that has stayed within this many metres of one shape for so long is trembling too.
 */
const DECAYS = 7, SHUDDER = 0.3;

/** Ticks between two looks. It is prime, so that no swing keeps time with it for long. */
const LOOK_PERIOD = 23;
/** In s. A long rope swings slowly, so it is watched for half the root of its metres more. */
const LEAST_WATCH = 1.5;

/** A shape that a rope has stayed near. */
class Stay {
  #shape = new Float64Array();
  #since = 0;

  constructor(private readonly metres: number) {}

  /** The seconds for which it has. */
  look(points: Float64Array, tick: number, isUnbroken: boolean): number {
    const isNear = (value: number, index: number) => Math.abs(value - points[index]) < this.metres;
    if (!isUnbroken || !this.#shape.every(isNear)) {
      [this.#shape, this.#since] = [points.slice(), tick];
    }
    return (tick - this.#since) / TICK_RATE;
  }
}

export class Trembling {
  readonly #watched = new WeakMap<Strand, { close: Stay; rough: Stay; seen: number }>();
  readonly #points = new Float64Array(MOST_COORDINATES);

  constructor(private readonly world: RopeWorld) {}

  /** Called after each step. */
  settle(busy: Iterable<Strand>, tick: number, wind: Vec3): void {
    for (const strand of busy) {
      const isDue = (tick + strand.id) % LOOK_PERIOD === 0 &&
        tick - strand.disturbedAt > LOOK_PERIOD;
      if (isDue && !strand.isAsleep && this.#isTrembling(strand, tick, wind)) {
        this.world.sleep(strand.handle);
      }
    }
  }

  #isTrembling(strand: Strand, tick: number, wind: Vec3): boolean {
    const { handle, length, preset: { damping, drag } } = strand;
    const points = this.#points.subarray(0, 3 * this.world.points(handle, this.#points));
    const watch = this.#watched.get(strand) ??
      { close: new Stay(TREMBLE), rough: new Stay(SHUDDER), seen: -Infinity };
    const isUnbroken = watch.seen === tick - LOOK_PERIOD;
    this.#watched.set(strand, Object.assign(watch, { seen: tick }));

    const least = LEAST_WATCH + Math.sqrt(length) / 2;
    const rough = watch.rough.look(points, tick, isUnbroken && vec.equal(wind, vec.ZERO));
    return watch.close.look(points, tick, isUnbroken) > least ||
      rough > least + DECAYS / (damping + drag);
  }
}
