import type { Core } from "../room/core.ts";
import { ticksIn } from "../time.ts";
import type { Session } from "../transport/transport.ts";

/** The fewest ticks between two changes, since each costs the server a write. */
const INTERVAL = ticksIn(0.25);

/** On the host: keeps the server's room list up to date with the roster. */
export class Advertiser {
  /** The last advert as JSON. A new epoch starts with none. */
  #told: string | undefined;
  #toldAt = -Infinity;

  constructor(private readonly core: Core, private readonly session: Session) {}

  review(): void {
    const { roster, replica: { tick }, settings: { game } } = this.core;
    const { listing, locked, maxPlayers } = roster.houseRules;
    if (tick - this.#toldAt < INTERVAL) return;

    const advert = listing && !locked
      ? { ...listing, game, players: roster.rows.size, maxPlayers }
      : undefined;
    const text = JSON.stringify(advert);
    if (text === this.#told) return;

    this.#told = text;
    this.#toldAt = tick;
    this.session.advertise(advert ?? null);
  }
}
