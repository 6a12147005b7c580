import type { Link } from "./transport.ts";

/** A STUN or TURN server, as `RTCPeerConnection` takes it. */
export interface IceServer {
  /** Such as `"stun:stun.example.com:3478"`. */
  urls: string | string[];
  /** For TURN. */
  username?: string;
  /** For TURN. */
  credential?: string;
}

/** How this peer may reach another over WebRTC, as `RTCPeerConnection` takes it. */
export interface IceSettings {
  readonly iceServers: IceServer[];
  readonly iceTransportPolicy: "all" | "relay";
}

/** Makes direct links. The session carries the two sides' signals through the server. */
export interface Linker {
  /**
   * Starts one side of a link, unless none can be made here. `iceServers` are those that the
   * signalling server handed out.
   */
  begin(side: "caller" | "answerer", iceServers: readonly IceServer[]): LinkAttempt | undefined;
  /** What it makes them with, if more than the servers that were handed out. */
  iceSettings?(iceServers: readonly IceServer[]): IceSettings;
}

/** One side of a link that is being made. The session polls it, and gives up when it is too slow. */
export interface LinkAttempt {
  /** The link once both channels are open, `"failed"` once it cannot be, else `undefined`. */
  readonly outcome: Link | "failed" | undefined;
  /** Why it failed, or why its link broke, as the end of a sentence. Closing is no failure. */
  readonly failure?: string;
  /** The next signal for the other side. Signals may still come after the link has opened. */
  takeSignal(): string | undefined;
  /** Passes in a signal from the other side. It is untrusted; a bad one fails the attempt. */
  giveSignal(signal: string): void;
  /** Gives up, and closes the link if there is one. */
  cancel(): void;
}
