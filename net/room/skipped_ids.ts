import { clamp, type Id, type PlayerId } from "../../common/mod.ts";
import * as field from "../schema/fields.ts";
import type { Net, Table } from "../seam.ts";
import type { Replica } from "../state/replica.ts";

/** Ids skipped for each former host. A follower may have seen some that the successor never did. */
const ID_MARGIN = 65_536;

/** No peer stays in a room through more changes of host than this without a snapshot. */
const MOST_EPOCHS = 256;

/** Runs that are remembered. Past this the oldest is forgotten. */
const MAX_RUNS = 16;

/** For a new host whose state is `epochs` old. Each host in between skipped a margin of its own. */
export function idsToSkip(epochs: number): number {
  return ID_MARGIN * clamp(epochs, 1, MOST_EPOCHS);
}

/**
 * The ids that new hosts have skipped, and nobody has claimed. A player with such an id was let in by
 * a host that died before its successor heard of it. Any other unknown player has been struck off.
 */
export class SkippedIds {
  /** Each row is a run of ids, from its key up to but not including `end`. */
  readonly #runs: Table<Id, { readonly end: Id }>;
  /** It is above every player that this peer has heard of, and every run. */
  #unheardFrom = 0;

  constructor(net: Net) {
    this.#runs = net.table("skipped", {
      row: { end: field.id() },
      audience: "host",
      limit: MAX_RUNS,
      transient: true,
    });
  }

  notePlayer(id: PlayerId): void {
    this.#unheardFrom = Math.max(this.#unheardFrom, id + 1);
  }

  /**
   * On a new host: records all ids that the last one may have given to players unheard of. They can
   * lie below `nextId`, which a client also raises past the keys that a game chooses.
   */
  record({ snapshotNextId, nextId }: Replica): void {
    this.#add(Math.max(snapshotNextId, this.#unheardFrom), nextId);
    this.#unheardFrom = nextId;
  }

  has(id: number): boolean {
    return this.#runWith(id) !== undefined;
  }

  claim(id: number): void {
    const run = this.#runWith(id);
    if (!run) return;

    const [first, { end }] = run;
    this.#runs.remove(first);
    this.#add(first, id);
    this.#add(id + 1, end);
  }

  #add(first: number, end: number): void {
    if (first >= end) return;
    if (this.#runs.size === MAX_RUNS) this.#runs.remove(Math.min(...this.#runs.ids()) as Id);
    this.#runs.set(first as Id, { end: end as Id });
  }

  #runWith(id: number): readonly [Id, { readonly end: Id }] | undefined {
    return [...this.#runs].find(([first, { end }]) => first <= id && id < end);
  }
}
