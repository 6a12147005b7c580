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
  readonly #shape: Float64Array;
  #since = 0;

  constructor(private readonly metres: number, count: number) {
    this.#shape = new Float64Array(count);
  }

  /** The seconds for which it has. */
  look(points: Float64Array, tick: number, isUnbroken: boolean): number {
    const shape = this.#shape;
    for (let index = 0; isUnbroken && index < shape.length; index++) {
      isUnbroken = Math.abs(shape[index] - points[index]) < this.metres;
    }
    if (isUnbroken) return (tick - this.#since) / TICK_RATE;

    shape.set(points);
    this.#since = tick;
    return 0;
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
    if (!strand.path && !strand.isTouching) return false;

    const points = this.#points.subarray(0, 3 * this.world.points(handle, this.#points));
    const watch = this.#watched.get(strand) ??
      {
        close: new Stay(TREMBLE, points.length),
        rough: new Stay(SHUDDER, points.length),
        seen: -Infinity,
      };
    const isUnbroken = watch.seen === tick - LOOK_PERIOD;
    this.#watched.set(strand, Object.assign(watch, { seen: tick }));

    const least = LEAST_WATCH + Math.sqrt(length) / 2;
    const rough = watch.rough.look(points, tick, isUnbroken && vec.equal(wind, vec.ZERO));
    return watch.close.look(points, tick, isUnbroken) > least ||
      rough > least + DECAYS / (damping + drag);
  }
}
