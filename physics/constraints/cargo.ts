import type { BodyId } from "../../common/mod.ts";
import type { Masses } from "./masses.ts";
import type { Island } from "./island.ts";
import type { BodyLookup, Burdens } from "./tied_body.ts";

/** In seconds of labour. */
const WEIGHING_INTERVAL = 0.25;
/** The most bodies that are followed from one to the next. */
const MOST_BODIES = 64;

/** Weighs what lies and stands on an island, so that a heavy lift is not taken for a jam. */
export class Cargo {
  readonly #sinceWeighed = new WeakMap<Island, number>();

  constructor(
    private readonly masses: Masses,
    private readonly lookup: BodyLookup,
    private readonly burdens: Burdens,
  ) {}

  /** Called on each tick in which an island labours. */
  weigh(island: Island, seconds: number): void {
    const since = (this.#sinceWeighed.get(island) ?? Infinity) + seconds;
    this.#sinceWeighed.set(island, since < WEIGHING_INTERVAL ? since : 0);
    if (since < WEIGHING_INTERVAL) return;

    const pile = new Set<BodyId>(island.bodies.map(({ id }) => id));
    let cargo = 0;
    for (const id of pile) {
      cargo += this.burdens.riders(id) + this.burdens.ropes(id);
      if (pile.size >= island.bodies.length + MOST_BODIES) continue;

      for (const other of this.masses.neighbours(id)) {
        const facts = this.lookup(other);
        if (facts?.mode !== "dynamic" || pile.has(other)) continue;
        pile.add(other);
        cargo += facts.mass;
      }
    }
    // A body that only brushes past comes and goes, and a winch that followed it would pump.
    island.cargo = Math.max(cargo, island.cargo);
  }
}
