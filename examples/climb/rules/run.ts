// One go at the climb: which level it is in, how far the team has come, and the clock.

import { field, type Id, type Net, type Table, TICK_RATE, type Values } from "ropekit";
import { COURSES } from "./course.ts";
import type { Kit } from "./kit.ts";

const ONLY_ROW = 0 as Id;

const count = field.integer({ min: 0, max: 2 ** 31 - 1 });

const ROW = {
  /** The last one reached. 0 is the start. */
  camp: count,
  falls: count,
  /** The ticks that earlier levels took. Loading is not counted. */
  banked: count,
  /** The tick on which this level's clock started. */
  since: field.nullable(count),
  isFinished: field.boolean(),
};

type Row = Values<typeof ROW>;

const FRESH: Row = { camp: 0, falls: 0, banked: 0, since: null, isFinished: false };

export class Run {
  readonly #net: Net;
  readonly #kit: Kit;
  readonly #rows: Table<Id, Row>;

  constructor(net: Net, kit: Kit) {
    this.#net = net;
    this.#kit = kit;
    this.#rows = net.table("run", { row: ROW, limit: 1 });
    kit.levels.on("everyone-ready", () => net.isHost && this.change({ since: net.tick }));
  }

  get state(): Row {
    return this.#rows.get(ONLY_ROW) ?? FRESH;
  }

  get seconds(): number {
    return this.#ticks / TICK_RATE;
  }

  /** Calls `listener` when the team reaches a flag, or the end of a level. */
  onMilestone(listener: () => void): void {
    this.#rows.on("changed", ({ row, previous }) => {
      if (row.camp > previous.camp || row.banked > previous.banked) listener();
    });
  }

  get #ticks(): number {
    const { banked, since } = this.state;
    return banked + (since === null ? 0 : Math.max(0, this.#net.tick - since));
  }

  /** On the host, as are all that follow. */
  change(change: Partial<Row>): void {
    this.#rows.set(ONLY_ROW, { ...this.state, ...change });
  }

  /** Leaves this tick off the clock. */
  pause(): void {
    const { since } = this.state;
    if (since !== null) this.change({ since: since + 1 });
  }

  begin(): void {
    this.change(FRESH);
    this.#goTo(COURSES[0].key);
  }

  /** Goes on to the next level, or from the last to the lobby. */
  advance(): void {
    const next = COURSES.at(COURSES.findIndex(({ key }) => key === this.#kit.levels.key) + 1);
    this.change({ camp: 0, banked: this.#ticks, since: null, isFinished: !next });
    this.#goTo(next?.key ?? null);
  }

  abandon(): void {
    this.change(FRESH);
    this.#goTo(null);
  }

  #goTo(key: string | null): void {
    const { levels, pawns } = this.#kit;
    for (const { id } of this.#net.players.waiting()) this.#net.players.remove(id);
    levels.set(key);
    for (const pawn of [...pawns.ids()]) pawns.remove(pawn);
  }
}
