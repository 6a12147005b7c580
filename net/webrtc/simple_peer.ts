// The types of simple-peer, as far as a link uses it.

/** The three classes that simple-peer needs of a WebRTC implementation. */
export type WebrtcClasses = Pick<
  typeof globalThis,
  "RTCPeerConnection" | "RTCSessionDescription" | "RTCIceCandidate"
>;

/** What simple-peer hands out for the other side, as far as a link without media uses it. */
export type Signal =
  | { type: "offer" | "answer"; sdp: string }
  | { type: "candidate"; candidate: { candidate: string; sdpMid: string } };

/** The part of a simple-peer that a link uses. The package ships no types. */
export interface Peer {
  /** Its connection. simple-peer has no public way to a second channel. `null` once destroyed. */
  readonly _pc: RTCPeerConnection | null | undefined;
  /** Its own channel: there from the start on the caller's side, later on the answerer's. */
  readonly _channel: RTCDataChannel | null;
  on(event: "signal", listener: (signal: Signal) => void): void;
  on(event: "close", listener: () => void): void;
  on(event: "error", listener: (error: unknown) => void): void;
  signal(signal: Signal): void;
  destroy(): void;
}

/** simple-peer's class, with the WebRTC that it is to run on. */
export interface PeerLibrary {
  SimplePeer: new (options: object) => Peer;
  wrtc: WebrtcClasses;
}
