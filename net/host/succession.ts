import type { PlayerId } from "../../common/mod.ts";
import type { Roster } from "../room/roster.ts";
import type { PeerId, Session } from "../transport/transport.ts";
import type { PlayerSlot } from "./player_slot.ts";

/** With two, the room survives its successor dying together with its host. */
const STANDBYS = 2;

/** On the host: chooses the standbys, and tells the server who should take over. */
export class Succession {
  readonly #roster: Roster;
  readonly #session: Session | undefined;
  readonly #slots: ReadonlyMap<PlayerId, PlayerSlot>;
  /** The last host's order. It stands until a standby has this host's state. */
  #inherited: readonly PeerId[];
  #isStale = true;

  constructor(
    roster: Roster,
    session: Session | undefined,
    slots: ReadonlyMap<PlayerId, PlayerSlot>,
    inherited: readonly PeerId[],
  ) {
    this.#roster = roster;
    this.#session = session;
    this.#slots = slots;
    this.#inherited = inherited;
  }

  /** Whether anyone could take over, if only a player that has not yet followed to this host. */
  get hasSuccessor(): boolean {
    return this.#ranking().length > 0;
  }

  /** Whether one of them is being heard, so that the room is sure to go on. */
  get hasReadySuccessor(): boolean {
    return this.#ranking().some(({ player, client }) =>
      client && this.#roster.rows.get(player)!.status === "connected"
    );
  }

  /** A player has come, gone or changed its link. */
  invalidate(): void {
    this.#isStale = true;
  }

  /** Call it before each commit. */
  review(): void {
    this.#slots.forEach(this.#reviewStanding);
    if (this.#isStale) this.#reorder();
  }

  readonly #reviewStanding = (slot: PlayerSlot) => slot.reviewStanding() && this.invalidate();

  #reorder(): void {
    this.#isStale = false;

    const ranking = this.#ranking();
    ranking.forEach(({ client }, place) => client && (client.standby = place < STANDBYS));

    const ready = ranking.filter(({ client }) => client?.isReadyStandby);
    if (ready.length > 0) this.#inherited = [];

    // Whoever has been let in is named at once, if only last: it may soon be the only one left.
    const peers = [...ready, ...ranking].map(({ player }) => this.#roster.rows.get(player)!.peer);
    this.#session?.setMembers([...new Set([...this.#inherited, ...peers])]);
  }

  /** By their handicaps, and then the earliest first. */
  #ranking(): PlayerSlot[] {
    if (!this.#roster.houseRules.migration) return [];
    return [...this.#slots.values()]
      .filter(({ handicap }) => handicap < Infinity)
      .sort((a, b) => a.handicap - b.handicap || a.player - b.player);
  }
}
