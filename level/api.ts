import type { Listenable, PlayerId } from "../common/mod.ts";
import type { PhysicsWorld } from "../physics/mod.ts";

/** What a level's loader is given. */
export interface LevelLoading {
  /** The room's world. Level geometry that is added through this is removed when the level ends. */
  readonly physics: PhysicsWorld;
  /** Aborts when the level ends on this peer, whether or not it had loaded. */
  readonly signal: AbortSignal;
}

/** The settings of `levels()`. `Content` is whatever the game makes of a level, such as its scene. */
export interface LevelsOptions<Content> {
  /** Builds a level on this peer. The key comes from the host, so look it up; do not trust it as a URL. */
  load(key: string, loading: LevelLoading): Content | Promise<Content>;
  /** Frees what `load` returned: when the level ends, or at once if it ended while loading. */
  unload?(content: Content, key: string): void;
  /** Seconds that a load may take, and a loading peer may be silent. 1 to 3,600; default 120. */
  timeout?: number;
}

/** How far a peer has come with the present level. With no level, every peer is `ready`. */
export type LevelStatus = "loading" | "ready" | "failed";

/** What `room.levels` announces. */
export interface LevelEvents<Content> {
  /** The host set a level, or `null` for none. A late joiner hears of the present one. */
  changed: { readonly key: string | null; readonly previous: string | null };
  /** This peer has loaded the level. */
  loaded: { readonly key: string; readonly content: Content };
  /**
   * On the host, once for each `set`, whoever hosts by then: it has loaded, and nothing has moved
   * yet. Spawn the level's things and teleport the pawns in the listener, without awaiting.
   */
  populate: { readonly key: string; readonly content: Content };
  /** A player has loaded the level. */
  "player-ready": { readonly key: string; readonly player: PlayerId };
  /** Once for each `set`, after `populate`: every player has loaded, failed or been lost. */
  "everyone-ready": { readonly key: string };
  /**
   * A peer could not load, so its pawn waits. If it is the host, nothing moves until it calls
   * `retry` or `set`; after `timeout` without either, the room goes back to no level. `player` is
   * `null` for a host that does not play.
   */
  failed: {
    readonly key: string;
    readonly player: PlayerId | null;
    /** From that peer's machine: plain text, never markup. */
    readonly message: string;
  };
  /** A player's level geometry differs from the host's. It plays on, with corrections. */
  mismatched: { readonly key: string; readonly player: PlayerId };
}

/** The level being played. The host names it, and each peer builds its own copy. */
export interface Levels<Content = unknown> extends Listenable<LevelEvents<Content>> {
  /** The present level, or `null` for none, as in a lobby. */
  readonly key: string | null;
  /** What `load` returned for it on this peer, once it has. */
  readonly content: Content | undefined;
  /** How far this peer has come. */
  readonly status: LevelStatus;
  /** Whether `everyone-ready` has happened for this level. */
  readonly isEveryoneReady: boolean;
  /** How far a player has come, as the host last said, or `undefined` for a stale id. */
  statusOf(player: PlayerId): LevelStatus | undefined;
  /** Loads again on this peer, if its load failed. */
  retry(): void;

  /**
   * On the host: ends the present level, and begins this one, even if it is the same. A key has 1
   * to 200 characters. Rides and holds end. Bodies, ropes, interactables, triggers and pawns that no
   * player controls are removed. Players, their pawns and the game's tables stay.
   */
  set(key: string | null): void;
}
