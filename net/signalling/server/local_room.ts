import type { PeerId } from "../../transport/transport.ts";
import type { Refusal, ServerMessage, Ticket } from "../protocol/messages.ts";
import type { ServerContext } from "./context.ts";
import {
  type Act,
  act,
  belongs,
  enter,
  type Entry,
  isContested,
  isRoom,
  renew,
  type Room,
  ROOM_ENDED,
} from "./room_rules.ts";
import type { RoomWatcher } from "./room_store.ts";
import type { Frame } from "../protocol/socket.ts";

// Milliseconds between renewals of this instance's seats.
const RENEW_INTERVAL = 4000;
const CONTESTED_RENEW_INTERVAL = 250;

/** Milliseconds after which a room that has not changed gets a fresh ticket. */
const TICKET_INTERVAL = 300_000;

/** A socket that has a seat in a room, or has asked for one. */
export interface Occupant {
  readonly connection: string;
  readonly peer: PeerId;
  /** Shows it the room as it now is. The first call means that it has its seat. */
  show(view: ServerMessage & { type: "room" }): void;
  deliver(frame: Frame): void;
  /** Closes its socket. Without a refusal, its session will come back. */
  dismiss(refusal?: Refusal): void;
}

/** One instance's share of a room: its own sockets, and the room's latest state. */
export class LocalRoom implements RoomWatcher {
  readonly code: string;

  readonly #context: ServerContext;
  readonly #vacated: () => void;
  readonly #unwatch: () => void;
  readonly #occupants = new Set<Occupant>();
  readonly #seated = new Map<PeerId, Occupant>();
  #room: Room | undefined;
  #ticket: Ticket | undefined;
  #renewedAt: number;

  /** `vacated` is called when the last socket has gone, and this object is of no more use. */
  constructor(context: ServerContext, code: string, vacated: () => void) {
    this.code = code;
    this.#context = context;
    this.#vacated = vacated;
    this.#renewedAt = context.now();
    this.#unwatch = context.store.watch(code, this);
  }

  get host(): PeerId | undefined {
    return this.#room?.host;
  }

  /** Asks for a seat. The occupant is then either shown the room or dismissed. */
  enter(occupant: Occupant, entry: Entry): void {
    const { store, limits, now } = this.#context;
    const sitter = { peer: occupant.peer, connection: occupant.connection };

    this.#occupants.add(occupant);
    store.change(
      this.code,
      (room, hasSpace) =>
        enter(room, sitter, entry, { now: now(), hasSpace, seatLimit: limits.peersPerRoom }),
      (verdict) => {
        if (!isRoom(verdict)) occupant.dismiss(verdict === "later" ? undefined : verdict);
      },
    );
  }

  /** Applies what an occupant did. */
  act(occupant: Occupant, what: Act): void {
    this.#context.store.change(
      this.code,
      (room) => act(room, occupant.connection, what, this.#context.now()),
      (verdict) => {
        if (verdict === "later") occupant.dismiss();
      },
    );
  }

  /** Gives up an occupant's seat, for good or until it resumes. */
  remove(occupant: Occupant, how: "leave" | "disconnect"): void {
    if (!this.#occupants.delete(occupant)) return;
    if (this.#seated.get(occupant.peer) === occupant) this.#seated.delete(occupant.peer);

    if (this.#occupants.size === 0) {
      this.#unwatch();
      this.#vacated();
    }
    this.act(occupant, { type: how });
  }

  /** Sends a frame to a peer, wherever its socket is. False if it has none. */
  forward(to: PeerId, frame: Frame): boolean {
    const occupant = this.#seated.get(to);
    if (occupant) occupant.deliver(frame);
    else if (!this.#room?.seats.some((seat) => seat.peer === to)) return false;
    else this.#context.store.carry(this.code, to, frame);
    return true;
  }

  /** Renews this instance's seats when that is due. */
  tick(now: number): void {
    const interval = this.#room && isContested(this.#room)
      ? CONTESTED_RENEW_INTERVAL
      : RENEW_INTERVAL;
    if (now - this.#renewedAt < interval) return;
    this.#renewedAt = now;

    const connections = new Set(Array.from(this.#occupants, ({ connection }) => connection));
    this.#context.store.change(this.code, (room) => renew(room, connections, now), (verdict) => {
      if (verdict === "later") this.interrupted();
    });
  }

  changed(room: Room): void {
    const before = this.#room;
    this.#room = room;

    const connections = new Set(room.seats.map((seat) => seat.connection));
    const departed = before?.seats.filter((seat) => !connections.has(seat.connection)) ?? [];
    const now = this.#context.now();
    const isNews = !this.#ticket || summary(this.#ticket) !== summary(room) ||
      now - this.#ticket.issuedAt > TICKET_INTERVAL;
    if (isNews) this.#ticket = this.#context.tokens.ticket(room, now);
    if (before && room.epoch > before.epoch) {
      this.#context.log("host changed", { room: this.code, epoch: room.epoch, host: room.host });
    }

    // Dismissing an occupant may change the room again at once, so that is left until last.
    const unseated: Occupant[] = [];
    for (const occupant of this.#occupants) {
      const wasSeated = this.#seated.get(occupant.peer) === occupant;
      if (room.state === "ended" || !connections.has(occupant.connection)) {
        if (wasSeated) unseated.push(occupant);
        continue;
      }

      this.#seated.set(occupant.peer, occupant);
      if (isNews || !wasSeated) this.#show(occupant, room);
      if (!wasSeated) continue;
      for (const { peer } of departed) occupant.deliver(JSON.stringify({ type: "away", peer }));
    }

    for (const occupant of unseated) {
      occupant.dismiss(room.state === "ended" ? ROOM_ENDED : undefined);
    }
  }

  carried(to: PeerId, frame: Frame): void {
    this.#seated.get(to)?.deliver(frame);
  }

  interrupted(): void {
    for (const occupant of [...this.#occupants]) occupant.dismiss();
  }

  #show(occupant: Occupant, room: Room): void {
    const ticket = belongs(room, occupant.peer) ? this.#ticket : undefined;
    occupant.show({ type: "room", epoch: room.epoch, host: room.host, ticket });
  }
}

/** What sessions are told of a room. */
function summary({ key, epoch, host, members }: Room | Ticket): string {
  return [key, epoch, host, ...members].join();
}
