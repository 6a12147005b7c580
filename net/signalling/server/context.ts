import type { IceServer } from "../../transport/linker.ts";
import type { PeerId } from "../../transport/transport.ts";
import type { ServerLimits } from "./limits.ts";
import type { Tokens } from "./tokens.ts";
import type { RoomStore } from "./room_store.ts";

/** What every part of one server instance works with. Nothing in it does I/O but the store. */
export interface ServerContext {
  readonly store: RoomStore;
  readonly tokens: Tokens;
  readonly limits: ServerLimits;
  /** Milliseconds, on a clock that all instances share. */
  now(): number;
  /** STUN and TURN servers for a peer, with fresh credentials. */
  iceServers(peer: PeerId): IceServer[];
  /** Records an event. Nothing in `details` is a secret or a peer's own text. */
  log(event: string, details: Record<string, string | number>): void;
}
