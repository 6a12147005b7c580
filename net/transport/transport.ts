import { type JoinFailure, type Log, type Rule, rule } from "../../common/mod.ts";
import type { Advert } from "../signalling/protocol/listing.ts";
import type { Socket } from "../signalling/protocol/socket.ts";
import type { IceSettings } from "./linker.ts";

// A transport moves bytes and finds the host; it knows nothing of what the bytes mean. It never calls
// into the room when data arrives: it queues, and the room polls.

/**
 * How a room reaches other peers. A game takes one from `webrtc()` or the test network and passes it
 * on: its members are the kit's own, and may change.
 */
export interface Transport {
  /** @internal Keeps the room running while it joins, and while the game's own frames have stopped. */
  readonly clock: Clock;
  /** @internal Keeps the secret that lets a player return after a page reload. */
  readonly memory: Memory;
  /** @internal Opens a new room, with this peer as its host. */
  host(options?: SessionOptions): Session;
  /** @internal Enters the room with this code, given as a person typed or pasted it. */
  join(code: string, options?: SessionOptions): Session;
  /** @internal Opens a socket to the server, outside any room. */
  connect(): Socket;
}

export const transportRule: Rule<Transport> = (value, key) =>
  rule.instance<Transport>("a transport, such as webrtc({ server })", ["host", "join"])(value, key);

/** What a room gives its session. */
export interface SessionOptions {
  /** Hears why links failed. */
  readonly log?: Pick<Log, "warn">;
  /**
   * From {@link Session.credentials}, before a reload. The session is that room's host again, if it
   * was asked to host or to join that very room, and the server agrees. If not, it enters afresh.
   */
  readonly credentials?: string;
}

/** Time from outside the room. */
export interface Clock {
  /** Milliseconds, never going back. */
  now(): number;
  /**
   * Calls `pulse` about 60 times a second, also in a hidden tab, and `suspend` just before the page
   * is frozen or unloaded. Returns a function that stops both and frees the timer.
   */
  start(handlers: { pulse(): void; suspend(): void }): () => void;
}

/** A few strings that outlive a page reload, private to one tab. It never throws. */
export interface Memory {
  /** What is kept under `key`. */
  get(key: string): string | undefined;
  /** Keeps `value` under `key`, or forgets it. */
  set(key: string, value: string | undefined): void;
}

/** Names one session to the signalling server and to other peers. It is not a secret. */
export type PeerId = string;

/**
 * One peer's presence in one room. It outlasts links, hosts and server restarts.
 *
 * A room has one host per *epoch*. The server grants the next epoch to the first connected member
 * in the host's order, when the host resigns or most connected members report it lost.
 */
export interface Session {
  /** The next thing that happened, oldest first. */
  poll(): SessionEvent | undefined;
  /** Whether the server had been heard of late, at the last `poll`. */
  reachesServer(): boolean;
  /** What direct links are made with just now, or `undefined` if this peer may make none. */
  iceSettings(): IceSettings | undefined;
  /**
   * Gets a fresh link to the present host, giving up any attempt under way. It is answered by one
   * `link` or `no-route`, unless `host-changed` comes first.
   */
  dial(): void;
  /** For the host: the admitted peers, best successor first. Only they may vote or succeed. */
  setMembers(peers: readonly PeerId[]): void;
  /** For the host: what the room list says of the room in this epoch, if anything. */
  advertise(advert: Advert | null): void;
  /** Whether the host has named this peer, so that its vote counts. */
  isMember(): boolean;
  /**
   * For a member: whether it has lost the host of the present epoch. One that `abstains` leaves the
   * decision to the others.
   */
  reportHost(lost: boolean, abstains?: boolean): void;
  /** For the host: hands the room to its successor now, and stays in it as an ordinary peer. */
  resign(): void;
  /** For the host: the secret text with which a later session can take its place. */
  credentials(): string | undefined;
  /** Leaves, and frees every socket and link. A host's room ends, unless it has resigned. */
  close(): void;
}

/** What a session reports. */
export type SessionEvent =
  /** The server let this peer in. It comes once, and first. `code` is in its canonical form. */
  | { kind: "entered"; code: string; self: PeerId; host: PeerId; epoch: number }
  /** It could not enter, or the room has ended. Nothing follows. */
  | { kind: "failed"; cause: JoinFailure; message: string }
  /** A link is open on both channels: from a client, on the host; else to the host. */
  | { kind: "link"; peer: PeerId; link: Link }
  /** The last `dial` found no way to the host. One that was silent may be about to be replaced. */
  | { kind: "no-route"; isHostSilent: boolean }
  /**
   * A later epoch was granted, perhaps to this peer. A former host hears it too. The new host and
   * its members are told the order of succession that it inherits.
   */
  | { kind: "host-changed"; host: PeerId; epoch: number; members: readonly PeerId[] };

/** `unreliable` is unordered and never retransmits. `reliable` is ordered and loses nothing. */
export type Channel = "unreliable" | "reliable";

/** Two channels of messages between a client and its host. */
export interface Link {
  /** How the bytes travel: peer to peer, through a TURN server, or through the signalling server. It can change. */
  readonly route: "direct" | "turn" | "relay";
  /** Whether either side has closed it. What arrived before that can still be received. */
  readonly closed: boolean;
  /** Sends one message, and takes ownership of `bytes`. On a closed link it does nothing. */
  send(channel: Channel, bytes: Uint8Array): void;
  /** The oldest message not yet taken from a channel. */
  receive(channel: Channel): Uint8Array | undefined;
  /** Bytes sent on a channel that have not left this machine. */
  buffered(channel: Channel): number;
  /** Closes it, after a brief try at delivering what the reliable channel still holds. */
  close(): void;
}

/** The largest message on each channel, in bytes. */
export const MAX_MESSAGE_BYTES: Readonly<Record<Channel, number>> = {
  unreliable: 1100,
  reliable: 16 * 1024,
};
