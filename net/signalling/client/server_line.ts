import type { PeerId } from "../../transport/transport.ts";
import {
  type ClientMessage,
  type Greeting,
  readServerMessage,
  type ServerMessage,
} from "../protocol/messages.ts";
import { readRelayFrame, type RelayFrame } from "../protocol/relay_frame.ts";
import type { Socket } from "../protocol/socket.ts";

// All in milliseconds.
const PING_INTERVAL = 750;
/** Three missed heartbeats. It is below the 3 s after which a client reports a silent host. */
const OUT_OF_REACH_AFTER = 2500;
const SILENCE_LIMIT = 5000;
const FIRST_RETRY = 250;
const LONGEST_RETRY = 3000;

/** Hang-ups kept for the next socket. Past this the other side finds out by its own time-out. */
const MAX_UNSENT_HANG_UPS = 128;

/** What a line needs from its session, and tells it. */
export interface LineOwner {
  connect(): Socket;
  /** In [0, 1). Spreads out the retries of sessions that lost the same server. */
  random(): number;
  /** The first message for a socket that has just opened. */
  greeting(): Greeting;
  heard(message: ServerMessage): void;
  relayed(frame: RelayFrame): void;
  /** The socket is gone, and with it whatever was on its way. */
  dropped(): void;
}

/** A session's connection to the server: one socket after another, with heartbeat and back-off. */
export class ServerLine {
  readonly #owner: LineOwner;
  readonly #unsentHangUps: ClientMessage[] = [];
  #socket: Socket | undefined;
  #stage: "waiting" | "connecting" | "greeted" | "ready" | "closed" = "waiting";
  #retryAt = -Infinity;
  #retryDelay = FIRST_RETRY;
  #heardAt = 0;
  /** When it was last heard while seated. Unlike `#heardAt`, a fresh socket does not renew it. */
  #servedAt = 0;
  #pingedAt = 0;
  #polledAt = 0;

  constructor(owner: LineOwner) {
    this.#owner = owner;
  }

  /** Whether the server has seated this session, so that messages reach the room. */
  get ready(): boolean {
    return this.#stage === "ready";
  }

  /** Whether the server has been heard of late. A socket that is soon replaced does not count. */
  get isReachable(): boolean {
    return this.#polledAt - this.#servedAt <= OUT_OF_REACH_AFTER;
  }

  /** Bytes that have not left this machine. */
  get buffered(): number {
    return this.#socket?.buffered ?? 0;
  }

  /** Connects, reads and keeps the heartbeat. */
  poll(now: number): void {
    // Time in which this page was frozen is not the server's silence.
    const pause = now - this.#polledAt;
    if (pause > SILENCE_LIMIT / 2) this.#heardAt = now;
    if (pause > PING_INTERVAL) this.#servedAt += pause;
    this.#polledAt = now;

    if (this.#stage === "waiting" && now >= this.#retryAt) {
      this.#socket = this.#owner.connect();
      this.#stage = "connecting";
      this.#heardAt = now;
    }

    if (this.#stage === "connecting" && this.#socket?.state === "open") {
      this.#socket.send(JSON.stringify(this.#owner.greeting()));
      this.#stage = "greeted";
    }

    this.#read(now);
    if (!this.#socket) return;

    if (this.#socket.state === "closed" || now - this.#heardAt > SILENCE_LIMIT) {
      this.#drop(now);
    } else if (now - this.#pingedAt >= PING_INTERVAL) {
      this.#pingedAt = now;
      this.send({ type: "ping" });
    }
  }

  /** Notes that the server has answered the greeting with a room. */
  seated(): void {
    this.#stage = "ready";
    this.#retryDelay = FIRST_RETRY;
    for (const message of this.#unsentHangUps.splice(0)) this.send(message);
  }

  /** Sends a message at once if the line is ready, and otherwise drops it. */
  send(message: ClientMessage): void {
    if (this.ready) this.#socket?.send(JSON.stringify(message));
  }

  /** Sends a relay frame at once if the line is ready, and otherwise drops it. */
  relay(frame: Uint8Array): void {
    if (this.ready) this.#socket?.send(frame);
  }

  /** Tells a peer that a link is over, now or on the next socket. */
  hangUp(peer: PeerId, link: number): void {
    const message: ClientMessage = { type: "hang-up", peer, link };
    if (this.ready) this.send(message);
    else if (this.#unsentHangUps.length < MAX_UNSENT_HANG_UPS) this.#unsentHangUps.push(message);
  }

  /** Gives up this socket for a fresh one. */
  restart(): void {
    this.#drop(this.#polledAt);
  }

  /** Says goodbye, and never connects again. */
  close(): void {
    // Also when only greeted: the server may have opened a room that nobody will hear of.
    if (this.#stage !== "connecting") this.#socket?.send(JSON.stringify({ type: "leave" }));
    this.#socket?.close();
    this.#socket = undefined;
    this.#stage = "closed";
  }

  #read(now: number): void {
    for (let frame; (frame = this.#socket?.receive()) !== undefined;) {
      this.#heardAt = now;
      if (typeof frame === "string") {
        const message = readServerMessage(frame);
        if (message) this.#owner.heard(message);
      } else {
        const relayed = readRelayFrame(frame);
        if (relayed) this.#owner.relayed(relayed);
      }
      if (this.ready || this.#stage === "closed") this.#servedAt = now;
    }
  }

  #drop(now: number): void {
    this.#socket?.close();
    this.#socket = undefined;
    this.#stage = "waiting";
    this.#retryAt = now + this.#retryDelay * (0.5 + this.#owner.random() / 2);
    this.#retryDelay = Math.min(this.#retryDelay * 2, LONGEST_RETRY);
    this.#owner.dropped();
  }
}
