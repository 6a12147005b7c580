/** One WebSocket message: JSON text for signalling, bytes for the relay. */
export type Frame = string | Uint8Array;

/** A connection to the signalling server. It queues what arrives, and the session polls it. */
export interface Socket {
  /** It only ever moves forward. A failure of any kind is `"closed"`. */
  readonly state: "connecting" | "open" | "closed";
  /** Bytes sent that have not left this machine. */
  readonly buffered: number;
  /** Sends one frame. Unless the socket is open it does nothing. */
  send(frame: Frame): void;
  /** The oldest frame not yet taken. What arrived before the socket closed can still be taken. */
  receive(): Frame | undefined;
  /** Closes it, after what has been sent. */
  close(): void;
}

/** The size of a frame for limits and counters. The protocol's own text is ASCII. */
export function frameSize(frame: Frame): number {
  return frame.length;
}
