import { Emitter, type PawnId } from "../../common/mod.ts";
import { ticksIn } from "../../net/mod.ts";
import type { ActivityEnding, ActivityEvents } from "../seam.ts";
import type { PawnState } from "../state.ts";

/** Frames by which the host may end something later than its owner did, as with moving anchors. */
const END_GRACE = ticksIn(1);

/** A start, or with no row an end. */
export interface Transition<Row, Reason extends string> {
  readonly pawn: PawnId;
  row: Row | null;
  readonly reason?: ActivityEnding<Reason>;
  /** Whether it is learnt of from a snapshot. */
  readonly inProgress?: boolean;
}

/** What the announcer reads of its activity. */
export interface ActivitySource<Row, Reason extends string> {
  same(a: Row, b: Row): boolean;
  isExclusive(row: Row): boolean;
  /** By the host's table. */
  truth(pawn: PawnId): { readonly row: Row | null; readonly ending: ActivityEnding<Reason> };
  pawns(): Iterable<PawnId>;
  isEmpty(): boolean;
  /** By this player's predicted part. */
  predicted(pawn: PawnId): Row | null;
}

/**
 * Turns the host's word and this player's predictions into one run of events in which each pawn's
 * starts and ends alternate.
 *
 * A prediction is announced at once, and waits. When the host says the same, that is passed over.
 * When the host has run its frame and said nothing, or after a snapshot, whatever brings the
 * listeners' picture back to the table's is announced.
 */
export class Announcer<Row, Reason extends string> {
  readonly events: Emitter<ActivityEvents<Row, Reason>>;

  readonly #state: PawnState;
  readonly #source: ActivitySource<Row, Reason>;
  /** What listeners believe. */
  readonly #announced = new Map<PawnId, Row>();
  /** Oldest first. */
  #unconfirmed: (Transition<Row, Reason> & { readonly frame: number })[] = [];

  constructor(state: PawnState, source: ActivitySource<Row, Reason>) {
    const { net } = state;
    this.#state = state;
    this.#source = source;
    this.events = new Emitter(net.log, ["began", "ended"]);

    // Deferred, so that the host's events for this tick are heard first.
    net.step("finish", {
      client: () => this.#unconfirmed.length > 0 && net.defer(() => this.#expire()),
    });
    net.hook("resync", () => {
      this.#unconfirmed = [];
      net.defer(() => {
        for (const pawn of new Set([...this.#announced.keys(), ...source.pawns()])) {
          const row = this.current(pawn) ?? null;
          this.#announce({ pawn, row, reason: source.truth(pawn).ending, inProgress: true });
        }
      });
    });
  }

  current(pawn: PawnId): Row | undefined {
    const latest = this.#unconfirmed.findLast((prediction) => prediction.pawn === pawn);
    return (latest ?? this.#source.truth(pawn)).row ?? undefined;
  }

  entries(): [PawnId, Row][] {
    const entries: [PawnId, Row][] = [];
    if (this.#source.isEmpty() && this.#unconfirmed.length === 0) return entries;

    const pawns = new Set(this.#source.pawns());
    for (const { pawn } of this.#unconfirmed) pawns.add(pawn);
    for (const pawn of pawns) {
      const row = this.current(pawn);
      if (row !== undefined) entries.push([pawn, row]);
    }
    return entries;
  }

  predict(frame: number, transition: Transition<Row, Reason>): void {
    // The host began it and this peer has not heard yet. It will hear both ends from the host.
    if (transition.row === null && this.current(transition.pawn) === undefined) return;

    this.#unconfirmed.push({ ...transition, frame });
    this.#state.net.defer(() => this.#announce(transition));
  }

  amend(row: Row): void {
    const latest = this.#unconfirmed.at(-1);
    if (latest?.row) latest.row = row;
  }

  hear(transition: Transition<Row, Reason>): void {
    const { pawn, row } = transition;
    if (row && this.#source.isExclusive(row)) this.#giveWay(pawn, row);

    const match = this.#unconfirmed.findIndex((prediction) =>
      prediction.pawn === pawn &&
      (prediction.row && row ? this.#source.same(prediction.row, row) : prediction.row === row)
    );

    if (match >= 0) {
      this.#unconfirmed.splice(0, match + 1);
    } else if (row === null && this.#unconfirmed.some((prediction) => prediction.pawn === pawn)) {
      // It ends something that listeners already count as over, since a later start is predicted.
    } else {
      this.#unconfirmed = this.#unconfirmed.filter((prediction) => prediction.pawn !== pawn);
      this.#announce(transition);
    }
  }

  /** Undoes this player's predicted start on something that another pawn got to first. */
  #giveWay(winner: PawnId, row: Row): void {
    const latest = this.#unconfirmed.at(-1);
    if (!latest?.row || latest.pawn === winner || !this.#source.same(latest.row, row)) return;

    this.#unconfirmed.pop();
    this.#announce({ pawn: latest.pawn, row: null, reason: "undone" });
  }

  /** Drops the predictions that the host has run past without a word. */
  #expire(): void {
    const { net, reports } = this.#state, own = this.#state.pawnOf(net.player);

    for (let oldest; (oldest = this.#unconfirmed[0]);) {
      const { pawn, row, frame } = oldest;
      if (pawn === own) {
        const isOnItsWay = row === null && this.#unconfirmed.length === 1 &&
          this.#source.predicted(pawn) === null &&
          this.#source.truth(pawn).row !== null;
        const confirmed = reports.sample(pawn, net.tableTick)?.value.frame ?? -1;
        if (confirmed < frame + (isOnItsWay ? END_GRACE : 0)) return;
      }

      this.#unconfirmed.shift();
      if (!this.#unconfirmed.some((prediction) => prediction.pawn === pawn)) {
        this.#announce({ pawn, row: this.current(pawn) ?? null, reason: "undone" });
      }
    }
  }

  #announce({ pawn, row, reason = "undone", inProgress = false }: Transition<Row, Reason>): void {
    const believed = this.#announced.get(pawn);
    if (believed !== undefined && row !== null && this.#source.same(believed, row)) return;

    if (believed !== undefined) {
      this.#announced.delete(pawn);
      this.events.emit("ended", { pawn, row: believed, reason });
    }
    if (row !== null) {
      this.#announced.set(pawn, row);
      this.events.emit("began", { pawn, row, inProgress });
    }
  }
}
