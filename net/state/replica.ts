import { type Id, type Log, type PlayerId, RopekitError } from "../../common/mod.ts";
import type { EventChannel, Occurrence } from "./event.ts";
import type { Keyframe, StreamStore } from "./stream.ts";
import type { RowChange, TableStore } from "./table.ts";
import type { Track } from "./track.ts";

/** One part of a transaction. */
export type Entry = RowChange | Keyframe | Occurrence;

/** The largest id that a host may send. It leaves a successor room to count on. */
export const MAX_ID = 2 ** 43;

/** The most events in one tick's transaction. */
export const MAX_EVENTS_PER_TICK = 10_000;

/** This peer's copy of the room's state: every table, stream and event, in declared order. */
export class Replica {
  readonly tables: TableStore[] = [];
  readonly streams: StreamStore[] = [];
  readonly events: EventChannel[] = [];

  isHost = false;
  isClosed = false;
  player: PlayerId | null = null;
  /** The tick that is shown. */
  tick = 0;
  /** On a client, the ticks by which the tables are behind that, while a transaction is overdue. */
  tableLag = 0;
  /** The moment to draw, between `tick - 1` and `tick`. */
  drawTick = 0;
  /** On the host, the tick whose transaction a write joins: this one, or between ticks the next. */
  openTick = 1;
  nextId = 1;
  /** The epoch of the host that this state came from. */
  epoch = 0;
  /** The host's `nextId` as of the last snapshot. */
  snapshotNextId = 1;
  /**
   * On the host, while a remote player's frames run: what that player was sent. It saw a tumbling
   * crate as a blend of every third tick, and its frames must meet the same crate.
   */
  witness: { shownAt(track: Track, tick: number): Track | undefined } | undefined;

  /** On the host, the open transaction, in the order written. */
  readonly journal = new Set<Entry>();

  /** On the host, how many of its entries are events. */
  openEvents = 0;

  #announcements: (() => void)[] = [];

  constructor(readonly log: Log) {}

  /** The tick that the tables show. */
  get tableTick(): number {
    return this.isHost ? this.tick : this.tick - this.tableLag;
  }

  newId<Key extends Id>(): Key {
    this.requireHost("newId()");
    return this.nextId++ as Key;
  }

  requireHost(call: string, instead?: string): void {
    if (this.isClosed) {
      throw new RopekitError("wrong-state", `${call} was called on a closed room.`);
    }
    if (this.isHost) return;
    const advice = instead ? `Use the request ${instead}` : "Check room.isHost first";
    throw new RopekitError("host-only", `Only the host may call ${call}. ${advice}.`);
  }

  /** Closes the open transaction, and returns what it holds. */
  commit(): Entry[] {
    this.openTick++;
    if (this.journal.size === 0) return [];

    const entries = [...this.journal];
    this.journal.clear();
    this.openEvents = 0;
    for (const table of this.tables) table.changes.clear();
    for (const stream of this.streams) stream.keyframes.clear();

    this.announce(entries);
    return entries;
  }

  /** Queues the listeners' calls for entries that are now in place. */
  announce(entries: readonly Entry[]): void {
    for (const entry of entries) {
      if (entry.kind === "row") this.defer(() => entry.table.announce(entry));
      if (entry.kind === "event") this.defer(() => entry.channel.announce(entry));
    }
  }

  /** How many announcements wait for `flush`. */
  get unannounced(): number {
    return this.#announcements.length;
  }

  defer(announce: () => void): void {
    this.#announcements.push(announce);
  }

  /**
   * Calls the listeners. What one announcement defers runs right after it, so that an event derived
   * from another keeps its place in the host's order.
   */
  flush(): void {
    const announcements = this.#announcements;
    if (announcements.length === 0) return;

    this.#announcements = [];
    for (const announce of announcements) {
      this.log.guard("A deferred call", announce);
      this.flush();
    }
  }
}
