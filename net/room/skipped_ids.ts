import type { Id } from "../../common/mod.ts";
import * as field from "../schema/fields.ts";
import type { Net, Table } from "../seam.ts";

/** Ids skipped by a new host. A follower may have seen some that the successor never did. */
export const ID_MARGIN = 65_536;

/** Runs that are remembered. Past this the oldest is forgotten. */
const MAX_RUNS = 16;

/**
 * The ids that new hosts have skipped, and nobody has claimed. A player with such an id was let in by
 * a host that died before its successor heard of it. Any other unknown player has been struck off.
 */
export class SkippedIds {
  /** Each row is a run of ids, under its first. */
  readonly #runs: Table<Id, { readonly count: number }>;

  constructor(net: Net) {
    this.#runs = net.table("skipped", {
      row: { count: field.integer({ min: 1, max: ID_MARGIN }) },
      audience: "host",
      limit: MAX_RUNS,
    });
  }

  add(first: number, count: number): void {
    if (count === 0) return;
    if (this.#runs.size === MAX_RUNS) this.#runs.remove(Math.min(...this.#runs.ids()) as Id);
    this.#runs.set(first as Id, { count });
  }

  has(id: number): boolean {
    return this.#runWith(id) !== undefined;
  }

  claim(id: number): void {
    const run = this.#runWith(id);
    if (!run) return;

    const [first, { count }] = run;
    this.#runs.remove(first);
    this.add(first, id - first);
    this.add(id + 1, first + count - id - 1);
  }

  #runWith(id: number): readonly [Id, { readonly count: number }] | undefined {
    return [...this.#runs].find(([first, { count }]) => first <= id && id < first + count);
  }
}
