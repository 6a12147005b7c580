// The players of a room, as a game reads them.

import type { PlayerId } from "../../common/mod.ts";

/** `stalled` has been silent for a moment. `lost` is away, and keeps its place for a while. */
export type PlayerStatus = "connected" | "stalled" | "lost";

/** One player, as they were when this was read. */
export interface Player<Profile = Readonly<Record<string, unknown>>> {
  /** It stays the same across reconnection and a change of host. */
  readonly id: PlayerId;
  /** What they joined with. It has passed its fields' checks, but text in it is never markup. */
  readonly profile: Profile;
  /** Whether the host hears them. */
  readonly status: PlayerStatus;
  /** Whether their machine is the host. */
  readonly isHost: boolean;
}

/** A player from a save, whose pawn and rows wait for someone to take their place. */
export interface SavedPlayer<Profile = Readonly<Record<string, unknown>>> {
  /** Whoever takes the place plays under this id. */
  readonly id: PlayerId;
  /** What they had joined with. */
  readonly profile: Profile;
}

/** Everyone in the room, the same on every peer. */
export interface Players<Profile = Readonly<Record<string, unknown>>> {
  /** A player, or `undefined` once they have left. */
  get(id: PlayerId): Player<Profile> | undefined;
  /** All of them, in the order that they joined. */
  list(): Player<Profile>[];
  /** The saved players whose places nobody has taken. The one who hosted comes first. */
  waiting(): SavedPlayer<Profile>[];
  /** Whether newcomers are refused. */
  readonly locked: boolean;
  /** On the host: refuses newcomers, or lets them in again. Lost players may still return. */
  lock(locked?: boolean): void;
  /** On the host: puts a player out of the room, or gives up waiting for a saved one. */
  remove(id: PlayerId): void;
}
