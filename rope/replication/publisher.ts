// On the host: tells clients the ropes' shapes.

import type { Loads } from "../load/loads.ts";
import { isDue } from "./schedule.ts";
import { type Shape, shapeOf, tensionOf } from "./shape.ts";
import type { Simulation } from "../simulation/simulation.ts";
import type { RopeState } from "../state.ts";
import { MOST_COORDINATES, type Strand } from "../simulation/strand.ts";

/** A moving rope is told by one key particle for this many segments, but by no fewer than these. */
const SEGMENTS_PER_KEY = 3, FEWEST_KEYS = 9;

/** A resting rope is told again when its tension has changed by this share, and this many newtons. */
const TENSION_SHARE = 0.01, TENSION_NEWTONS = 1;

export class Publisher {
  readonly #state: RopeState;
  readonly #simulation: Simulation;
  readonly #loads: Loads;
  readonly #points = new Float64Array(MOST_COORDINATES);
  /** Those that were laid afresh since the last step. */
  readonly #placed = new Set<Strand>();

  constructor(state: RopeState, simulation: Simulation, loads: Loads) {
    this.#state = state;
    this.#simulation = simulation;
    this.#loads = loads;
    state.shapes.saveFrom((rope) => this.#exactShape(simulation.strands.get(rope)));
  }

  /** Has a strand's whole shape reach everyone with this tick, as the tick will leave it. */
  place(strand: Strand): void {
    this.#state.shapes.place(strand.id, this.#shape(strand, strand.segments + 1, true));
    this.#placed.add(strand);
  }

  publish(): void {
    const { shapes, frozen, net: { tick } } = this.#state, { busy, world } = this.#simulation;

    for (const strand of busy) {
      const { id, segments } = strand, last = shapes.sample(id);
      if (this.#placed.has(strand) || !last) {
        shapes.place(id, this.#shape(strand, segments + 1, true));
      } else if (!strand.isAsleep) {
        if (!last.resting && !isDue(strand, tick)) continue;
        shapes.set(id, this.#shape(strand, this.#keyCount(strand), false));
      } else if (!last.resting) {
        shapes.rest(id, this.#shape(strand, segments + 1, true));
      } else if (this.#loads.bears(strand) && !frozen.has(id)) {
        if (this.#hasNewTension(strand, last.value)) world.wake(strand.handle);
      }
    }
    this.#placed.clear();
  }

  #keyCount({ segments, handle }: Strand): number {
    // Keys cannot say how the rope between them lies on an obstacle, nor on which side of it.
    if (this.#simulation.world.firstContact(handle, "from")) return segments + 1;

    const keys = Math.max(FEWEST_KEYS, Math.round(segments / SEGMENTS_PER_KEY) + 1);
    return Math.min(keys, segments + 1);
  }

  #hasNewTension(strand: Strand, shape: Shape): boolean {
    const told = tensionOf(shape);
    return Math.abs(this.#loads.tension(strand) - told) > told * TENSION_SHARE + TENSION_NEWTONS;
  }

  /** All of a rope, unless the resting shape that it was last told in says as much. */
  #exactShape(strand: Strand | undefined): Shape | undefined {
    if (!strand) return undefined;
    const { world } = this.#simulation,
      { handle, segments } = strand,
      places = world.places(handle);
    const isEven = places.every((place, index) => place === index / segments);
    if (isEven && strand.isAsleep && this.#state.shapes.sample(strand.id)?.resting) {
      return undefined;
    }

    const count = segments + 1, shape = this.#shape(strand, count, true);
    const points = this.#points.slice(0, count * 3), velocities = new Float64Array(count * 3);
    world.velocities(handle, velocities);
    const bends = strand.path?.legs.map(({ bends }) => bends);
    return {
      ...shape,
      exact: { points, velocities, places: isEven ? undefined : [...places], bends },
    };
  }

  #shape(strand: Strand, count: number, isFine: boolean): Shape {
    this.#simulation.world.points(strand.handle, this.#points);
    return shapeOf(this.#points, strand.segments, count, this.#loads.tension(strand), isFine);
  }
}
