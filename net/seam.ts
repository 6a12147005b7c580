// What a feature is given, and what it can declare. All that a new host would need lives in tables
// and streams, so late join, reconnection and host migration are the same thing to a feature: its
// state is there.

import type { Id, Listenable, Log, PlayerId, Unsubscribe, Vec3 } from "../common/mod.ts";
import type { Input, Turn } from "./input/turn.ts";
import type { Field, Fields, Values } from "./schema/field.ts";
import type { Request, RequestDefinition, Requests } from "./input/request.ts";
import type { Players } from "./room/players.ts";
import type { IceSettings } from "./transport/linker.ts";

/** The net layer, as one feature sees it. Declarations are allowed during `setup` only. */
export interface Net {
  /** Whether this peer decides. It changes when the host migrates, so read it each time. */
  readonly isHost: boolean;
  /** This peer's player. It is `null` on a host that does not play, and during `setup`. */
  readonly player: PlayerId | null;
  /** Everyone in the room. */
  readonly players: Players;
  /** This player's requests, of every feature. */
  readonly requests: Requests;
  /** The tick that is shown. On a client it runs a short delay behind the host's. */
  readonly tick: number;
  /** The tick that tables show. It is `tick`, except on a client while a transaction is overdue. */
  readonly tableTick: number;
  /** The moment to draw: between `tick - 1` and `tick`. */
  readonly drawTick: number;
  /** How far to blend this player's previous input frame into its latest, from 0 to 1. */
  readonly frameBlend: number;
  /** Seconds that the room has run on this peer. */
  readonly time: number;
  /** Warnings, once for each cause, and a guard for the game's own code. */
  readonly log: Log;

  /** Declares lasting facts: rows that every tick's transaction keeps alike on all peers. */
  table<Key extends Id, const S extends Fields>(
    name: string,
    options: TableOptions<Key, S>,
  ): Table<Key, Values<S>>;
  /** Declares motion: one value for each row of a table, where only the newest matters. */
  stream<Key extends Id, T>(name: string, options: StreamOptions<Key, T>): Stream<Key, T>;
  /** Declares something that happens. */
  event<const S extends Fields>(name: string, fields: S): NetEvent<Values<S>>;
  /** Declares something that a player may ask for. */
  request<const S extends Fields, const Reason extends string = never>(
    verb: string,
    definition: RequestDefinition<S, Reason>,
  ): Request<Values<S>, Reason>;
  /** Declares part of each player's input frame. Fields named in `keep` outlast a silence. */
  input<const S extends Fields>(
    name: string,
    fields: S,
    options?: { keep?: readonly (keyof S)[] },
  ): Input<Values<S>>;
  /** Declares a share of each tick. Within a phase, a feature runs after those that it needs. */
  step(phase: Phase, step: { host?(): void; client?(): void }): void;
  /** Declares code that runs at once, inside the tick, unlike a listener. */
  hook<Name extends keyof Hooks>(name: Name, hook: Hooks[Name]): void;
  /** Declares where each player looks from, which decides what motion is sent to them. */
  viewpoint(locate: (player: PlayerId) => Vec3 | undefined): void;

  /** On the host: an id that nothing in this room has had. */
  newId<Key extends Id>(): Key;
  /** Throws `host-only` on a client. `instead` is the request that a client could make. */
  requireHost(call: string, instead?: string): void;
  /** On the host: empties the world, by running every feature's `clear` hook. */
  clear(): void;
  /** Runs `announce` with this tick's listeners, once its state is in place. */
  defer(announce: () => void): void;
  /** On a client: runs its input frames after `frame` again, with the role `replay`. */
  replay(frame: number): void;
  /** On the host: the number of the last of a player's input frames that was run. */
  lastFrame(player: PlayerId): number;
  /** @internal For a feature that makes WebRTC connections of its own. A solo game has none. */
  connectivity(): Connectivity | undefined;
}

/** How this peer reaches others just now. */
export interface Connectivity {
  /** What a connection must be made with, or `undefined` if the game allows none. */
  readonly ice: IceSettings | undefined;
  /** On a client, its link to the host, if it has one. */
  readonly link: { readonly route: "direct" | "turn" | "relay"; readonly roundTrip: number } | null;
}

/** The parts of a tick, in order. Players' requests and input run before the first. */
export type Phase = "prepare" | "simulate" | "follow" | "finish";

/** Moments that a feature can act in. */
export interface Hooks {
  /** One input frame, after its requests: for each player on the host, for itself on a client. */
  frame(turn: Turn): void;
  /** On a client: a newer packet has come, so streams may have newer samples. */
  received(): void;
  /** On the host: a player was lost, or has left. `gone` is false while they may still return. */
  "player-lost"(player: PlayerId, gone: boolean): void;
  /**
   * State was replaced at a stroke or `isHost` changed. Only a feature that keeps something outside
   * tables and streams, such as a physics engine, needs this.
   */
  resync(): void;
  /**
   * On the host: the world is being emptied, as between levels. Remove what the feature has put in
   * it. A feature runs before those that it needs.
   */
  clear(): void;
  /**
   * How many seconds of silence to forgive a peer whose link is open, if more than the room's
   * timeouts do. The host asks of each player; a client asks of the `"host"`.
   */
  patience(peer: PlayerId | "host"): number;
  /**
   * On the host of a restored room, before each tick: whether the feature is still getting ready, as
   * by loading a level. No step runs until every feature has said no.
   */
  restoring(): boolean;
  /** The room is closing. Free what the feature holds. */
  close(): void;
}

/** How a table is declared. */
export interface TableOptions<Key extends Id, S extends Fields> {
  /** What its ids name, such as `field.id<PlayerId>()`. With it, the table's type is inferred. */
  key?: Field<Key>;
  /** The fields of a row. */
  row: S;
  /** Who gets the rows: everyone (the default), the host alone, or the one player returned. */
  audience?: "everyone" | "host" | ((id: Key, row: Values<S>) => PlayerId | null);
  /** The most rows at once, from 1 to 1,000,000. Default 10,000. */
  limit?: number;
  /** True leaves it and its streams out of saves, as for who is ready in a lobby. Default false. */
  transient?: boolean;
}

/** What a table's listeners hear. */
export interface TableEvents<Key, Row> {
  /** A row is new to this peer. */
  added: { id: Key; row: Row };
  /** A row differs from the tick before. */
  changed: { id: Key; row: Row; previous: Row };
  /** A row is gone. `row` is how it last was. */
  removed: { id: Key; row: Row };
}

/** Rows by id. Every peer reads; only the host writes. Rows are frozen. */
export interface Table<Key extends Id, Row>
  extends Listenable<TableEvents<Key, Row>>, Iterable<[Key, Row]> {
  /** How many rows this peer has. */
  readonly size: number;
  /** A row, or `undefined` for a stale id. */
  get(id: Key): Row | undefined;
  /** Whether there is such a row. */
  has(id: Key): boolean;
  /** The ids of the rows. */
  ids(): Iterable<Key>;
  /** Adds a row under a new id. */
  add(row: Row): Key;
  /** Adds or replaces the row under an id, or under any whole number below 2³². */
  set(id: Key, row: Row): void;
  /** Changes some fields of a row. A stale id throws. */
  update(id: Key, change: Partial<Row>): void;
  /** Removes a row, and says whether there was one. */
  remove(id: Key): boolean;
  /**
   * Keeps something of the feature's own in step with the rows. `follow` runs before any listener:
   * on the host at each write, on a client once the tick's changes are all in. It must not write.
   */
  mirror(follow: (id: Key, row: Row | undefined, previous: Row | undefined) => void): void;
}

/** How a stream is declared. */
export interface StreamOptions<Key extends Id, T> {
  /** The table whose rows it describes. A row's values go when the row does. */
  of: Table<Key, unknown>;
  /** The value's field. A function is called once every feature is set up. */
  value: Field<T> | (() => Field<T>);
  /** The value a share `t` of the way between two samples. Without it, values step. */
  blend?(from: T, to: T, t: number): T;
  /** Whether a player gets this row's values. Default: everyone does. */
  audience?(id: Key, player: PlayerId): boolean;
  /** Metres from a viewpoint to the thing. Without it, the stream is always relevant, and first. */
  distance?(id: Key, viewpoint: Vec3): number;
  /** The distance within which a row is relevant, if not the room's `relevance`. */
  range?(id: Key): number | undefined;
  /** Seconds after which a row that has waited for room in a packet goes before others. */
  deadline?: number;
}

/** A stream's value on one tick. */
export interface Sample<T> {
  /** The host's tick that it describes. */
  readonly tick: number;
  /** Rounded as it travels, so the same on every peer. */
  readonly value: T;
  /** Changes at each `place`. Samples that differ in it are not blended. */
  readonly generation: number;
  /** Whether it was given to `rest`. */
  readonly resting: boolean;
}

/** Values that change from tick to tick. The host writes; a value must not be changed afterwards. */
export interface Stream<Key extends Id, T> {
  /** Gives this tick's value. It is sent when it is due, and may be lost or skipped. */
  set(id: Key, value: T): void;
  /** Gives a value that reaches its whole audience with this tick, and is not glided to. */
  place(id: Key, value: T): void;
  /** Gives the last value for now. It reaches its whole audience with this tick. */
  rest(id: Key, value: T): void;
  /** Has this tick's value reach whoever would take over as host, along with its table changes. */
  checkpoint(id: Key): void;
  /** The newest sample that this peer has, or the newest that is no later than `tick`. */
  sample(id: Key, tick?: number): Sample<T> | undefined;
  /**
   * The value at a moment in the last second, blended between samples. While the host runs a remote
   * player's frame, it blends the samples that that player had.
   */
  at(id: Key, tick: number): T | undefined;
  /** Has `notice` run at once for each sample written or received, so that idle rows need no polling. */
  watch(notice: (id: Key, tick: number) => void): void;
  /**
   * Has a save ask `read` for each row's present value, where the samples are too few or too coarse.
   * `undefined` means that the newest sample will do.
   */
  saveFrom(read: (id: Key) => T | undefined): void;
  /** The value to draw now. On the host it is not rounded. */
  drawn(id: Key): T | undefined;
}

/** A declared event. */
export interface NetEvent<T> {
  /** On the host: tells everyone (the default), the host alone, or one player. */
  emit(value: T, audience?: "everyone" | "host" | PlayerId): void;
  /** Calls `listener` for each one that reaches this peer, in the host's order. */
  on(listener: (value: T) => void): Unsubscribe;
}
