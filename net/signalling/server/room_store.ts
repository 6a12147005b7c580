import type { PeerId } from "../../transport/transport.ts";
import type { ListedRoom } from "../protocol/listing.ts";
import type { ListQuery } from "../protocol/messages.ts";
import { advertOf, isRoom, lifetime, type Room, type Verdict } from "./room_rules.ts";
import type { Frame } from "../protocol/socket.ts";

/** Decides a room's next state. It may be run more than once, so it must have no effects. */
export type Change = (room: Room | undefined, hasSpace: boolean) => Verdict;

/** Hears what happens in one room, on any instance, in one order. */
export interface RoomWatcher {
  changed(room: Room): void;
  carried(to: PeerId, frame: Frame): void;
  /** Something may have been missed. */
  interrupted(): void;
}

/** Where rooms are kept. Callbacks may come before a method returns, or later. */
export interface RoomStore {
  /** Whether it can be used now. */
  readonly available: boolean;
  /** Changes a room atomically. Watchers hear a new state; `done` gets the verdict in any case. */
  change(code: string, change: Change, done: (verdict: Verdict) => void): void;
  /** Sets this instance's one watcher of a room, until the returned function is called. */
  watch(code: string, watcher: RoomWatcher): () => void;
  /** Gives a page of a game's listed rooms, in the order of their codes, or nothing if it cannot. */
  list(query: ListQuery, done: (rooms: ListedRoom[] | undefined) => void): void;
  /** Takes a frame to a peer whose socket is on another instance. */
  carry(code: string, to: PeerId, frame: Frame): void;
  /** Frees what it holds. */
  close(): void | Promise<void>;
}

/** A room as the list of a game has it, if it does. */
export function listedAs(
  code: string,
  room: Room,
  game: string,
  now: number,
): ListedRoom | undefined {
  const advert = room.advert?.game === game ? advertOf(room, now) : undefined;
  if (!advert) return undefined;
  const { name, players, maxPlayers, data } = advert;
  return { code, name, players, maxPlayers, data };
}

/** Keeps the rooms of a single instance, and answers at once. */
export class MemoryStore implements RoomStore {
  readonly available = true;

  /** In order of expiry: a room that changes moves to the end. */
  readonly #rooms = new Map<string, { room: Room; expiresAt: number }>();
  readonly #watchers = new Map<string, RoomWatcher>();
  readonly #roomLimit: number;
  readonly #now: () => number;

  constructor(roomLimit: number, now: () => number) {
    this.#roomLimit = roomLimit;
    this.#now = now;
  }

  change(code: string, change: Change, done: (verdict: Verdict) => void): void {
    const now = this.#now();
    for (const [oldest, { expiresAt }] of this.#rooms) {
      if (expiresAt > now) break;
      this.#rooms.delete(oldest);
    }

    const room = change(this.#rooms.get(code)?.room, this.#rooms.size < this.#roomLimit);
    if (isRoom(room)) {
      this.#rooms.delete(code);
      if (lifetime(room) > 0) this.#rooms.set(code, { room, expiresAt: now + lifetime(room) });
      this.#watchers.get(code)?.changed(room);
    }
    done(room);
  }

  watch(code: string, watcher: RoomWatcher): () => void {
    this.#watchers.set(code, watcher);
    return () => this.#watchers.delete(code);
  }

  list({ game, after = "", limit }: ListQuery, done: (rooms: ListedRoom[]) => void): void {
    const now = this.#now(), codes: string[] = [], page: ListedRoom[] = [];
    for (const [code, { room }] of this.#rooms) {
      if (room.advert?.game === game && code > after) codes.push(code);
    }
    for (const code of codes.sort()) {
      const listed = listedAs(code, this.#rooms.get(code)!.room, game, now);
      if (listed && page.push(listed) === limit) break;
    }
    done(page);
  }

  carry(code: string, to: PeerId, frame: Frame): void {
    this.#watchers.get(code)?.carried(to, frame);
  }

  close(): void {
    this.#rooms.clear();
  }
}
