import type { Listenable, PlayerId, Unsubscribe } from "../../common/mod.ts";
import type { Feature, Namespaces } from "../feature.ts";
import type { Requests } from "../input/request.ts";
import type { Fields, Values } from "../schema/field.ts";
import type { Phase } from "../seam.ts";
import type { Listing } from "../signalling/protocol/listing.ts";
import type { RosterEvents } from "./roster.ts";
import type { Player, Players } from "./players.ts";

/** `reconnecting` lasts from the loss of a host, or of the link to it, until play goes on. */
export type RoomStatus = "playing" | "reconnecting" | "closed";

/** Whether this peer hears the signalling server. A game on direct links goes on without it. */
export type ServerStatus = "reachable" | "unreachable";

/** Why a room closed on this peer. */
export type CloseReason =
  /** The game called `close()`. */
  | "left"
  /** The host is gone, and nobody took over. */
  | "host-lost"
  /** The host removed this player, or it was away too long. */
  | "removed"
  /** The same player joined from another page. */
  | "replaced";

/** What a room announces. */
export interface RoomEvents<Profile> extends RosterEvents<Profile> {
  /** Another machine hosts, perhaps this one. It fires once this peer is playing again. */
  "host-changed": { readonly host: Player<Profile> | null };
  /** The room's `status` changed. */
  "status": RoomStatus;
  /** The room's `serverStatus` changed. */
  "server-status": ServerStatus;
  /** The last event. `message` is plain text for the player. */
  "closed": { readonly reason: CloseReason; readonly message: string };
}

/** One link, as measured from this end. Counts start at 0 with each link. */
export interface LinkStats {
  /** Peer to peer, through a TURN server, or through the signalling server. */
  readonly route: "direct" | "turn" | "relay";
  /** In seconds, smoothed. */
  readonly roundTrip: number;
  /** The mean deviation of the round trip, in seconds. */
  readonly jitter: number;
  /** The recent share of the host's packets that were lost or overtaken, from 0 to 1. */
  readonly loss: number;
  /** Handed to the transport, on both channels. */
  readonly bytesSent: number;
  /** Taken from the transport, on both channels. */
  readonly bytesReceived: number;
  /** Each feature's share of what went from host to client, without snapshots or repeats. */
  readonly bytesByFeature: Readonly<Record<string, number>>;
  /** Messages that were dropped because they broke the protocol or its limits. */
  readonly malformed: number;
}

/** The host's link to one client. */
export interface ClientStats extends LinkStats {
  /** Who it is. */
  readonly player: PlayerId;
  /** Whether it is sent all that a new host would need. */
  readonly standby: boolean;
  /** The size of its transactions, each counted once. */
  readonly transactionBytes: number;
}

/** How the network is doing. */
export interface RoomStats {
  /** On a client, its link to the host, if it has one. */
  readonly link: LinkStats | null;
  /** On a client, how far behind the newest packet the world is shown, in seconds. */
  readonly delay: number;
  /** On the host, its links. */
  readonly clients: readonly ClientStats[];
}

/** Times features' code, for a profiler. The room has no clock of its own. */
export interface Stopwatch {
  /** The time, in any unit. */
  now(): number;
  /** A feature's share of a phase took this long. `input` is players' frames, with any replays. */
  record(phase: Phase | "input", feature: string, elapsed: number): void;
}

/** What every room has, whatever its features. */
export interface BareRoom<Profile = Readonly<Record<string, unknown>>>
  extends Listenable<RoomEvents<Profile>> {
  /** What others join with. A solo game has none. */
  readonly code: string | null;
  /** Whether this peer decides. It can change, so read it when it matters. */
  readonly isHost: boolean;
  /** This peer's player. It is `null` only on a host that does not play. */
  readonly player: PlayerId | null;
  /** Everyone in the room. */
  readonly players: Players<Profile>;
  /** What the room list shows of it while it is not locked, or `null` if it is unlisted. */
  readonly listing: Required<Listing> | null;
  /** On the host: lists the room, changes its listing, or with `null` takes it off the list. */
  setListing(listing: Listing | null): void;
  /** This player's requests, of every feature. */
  readonly requests: Requests;
  /** Whether the game is going on. */
  readonly status: RoomStatus;
  /**
   * While it is `unreachable`, nobody can join this host and no host can be replaced. A closed room
   * keeps its last value, which tells a lost server from a lost host. A solo game has none.
   */
  readonly serverStatus: ServerStatus | null;
  /** The tick that this peer shows. */
  readonly tick: number;
  /**
   * Runs the ticks that are due, and calls the listeners. Call it once a frame, before drawing.
   * `now` is in milliseconds from any origin, such as the time given to `requestAnimationFrame`.
   */
  update(now: number): void;
  /**
   * On the host: the whole room as it is now, for `hostRoom`'s `restore`. Call it between ticks or
   * from a listener, and not from a step.
   */
  save(): Uint8Array<ArrayBuffer>;
  /** How the network is doing. */
  stats(): RoomStats;
  /** Has a stopwatch time each feature's steps, until the returned function is called. */
  measure(stopwatch: Stopwatch): Unsubscribe;
  /** Leaves, and frees all that the room holds. A host hands over first. It is safe to call twice. */
  close(): void;
}

/** A room, with a namespace for each of its features and for those that they need. */
export type Room<List extends readonly Feature[] = [], Profile extends Fields = Fields> =
  & BareRoom<Values<Profile>>
  & Namespaces<List>;
