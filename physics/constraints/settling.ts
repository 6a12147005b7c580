import type { BodyId } from "../../common/mod.ts";
import { stillness } from "../motion.ts";
import type { Motion } from "../world.ts";
import type { Masses } from "./masses.ts";
import type { Island } from "./island.ts";
import { type BodyLookup, isStill } from "./tied_body.ts";

/** In seconds: longer than any visible swing lingers at its turning point. */
const STILL_BEFORE_SLEEP = 0.75;
/** In seconds. */
const CHECK_INTERVAL = 0.25;

/**
 * Puts settled islands to sleep. The engine never would, since each pull wakes them. Whatever lies
 * on an island must sleep with it, or would wake it again at once.
 */
export class Settling {
  readonly #motion: Motion = stillness();
  #sinceCheck = 0;
  /** Untied bodies seen still at the last check. One look would freeze a toss at its top. */
  #wereStill = new Set<BodyId>();

  constructor(private readonly masses: Masses, private readonly lookup: BodyLookup) {}

  tick(islands: readonly Island[], seconds: number): void {
    this.#sinceCheck += seconds;
    if (this.#sinceCheck < CHECK_INTERVAL) return;
    this.#sinceCheck = 0;
    this.#check(islands);
  }

  #check(islands: readonly Island[]): void {
    const wereStill = this.#wereStill;
    if (wereStill.size > 0) this.#wereStill = new Set();
    if (!islands.some(isSettled)) return;

    const islandOf = new Map<BodyId, Island>();
    for (const island of islands) for (const { id } of island.bodies) islandOf.set(id, island);

    for (const island of islands) {
      const group = isSettled(island) && this.#findStillGroup(island, islandOf);
      if (!group) continue;

      const untied = group.filter((id) => !islandOf.has(id));
      for (const id of untied) this.#wereStill.add(id);
      if (!untied.every((id) => wereStill.has(id))) continue;

      for (const id of group) this.masses.setAwake(id, false);
      for (const id of group) for (const body of islandOf.get(id)?.bodies ?? []) body.stillFor = 0;
    }
  }

  /** The awake bodies that an island is linked to or may touch, or `null` if one of them moves. */
  #findStillGroup(start: Island, islandOf: ReadonlyMap<BodyId, Island>): BodyId[] | null {
    const { masses } = this;
    const group = new Set([start.bodies[0].id]);

    for (const id of group) {
      const island = islandOf.get(id);
      if (island && !isSettled(island)) return null;
      if (!island?.isJointed && !isStill(masses.motion(id, this.#motion))) return null;

      for (const body of island?.bodies ?? []) group.add(body.id);
      for (const other of masses.neighbours(id)) {
        if (this.lookup(other)?.mode === "dynamic" && masses.isAwake(other)) group.add(other);
      }
    }
    return [...group];
  }
}

function isSettled(island: Island): boolean {
  return island.bodies.every((body) => body.stillFor >= STILL_BEFORE_SLEEP);
}
