// Loads what a direct link is made of: simple-peer, and outside a browser a native WebRTC under it.

import { RopekitError } from "../../common/mod.ts";
import { loadNativeParts } from "./native.ts";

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
  on(event: "close" | "error", listener: () => void): void;
  signal(signal: Signal): void;
  destroy(): void;
}

/** A connection's settings. Browsers ignore `bindAddress`. */
export type PeerConfig = RTCConfiguration & { bindAddress?: string };

/** Makes one side of a connection. */
export type Engine = (side: "caller" | "answerer", config: PeerConfig) => Peer;

/** simple-peer's class, with the WebRTC that it is to run on. */
export interface EngineParts {
  SimplePeer: new (options: object) => Peer;
  wrtc: WebrtcClasses;
}

/** Loads the engine for this runtime. Rejects with `unavailable` when there is none. */
export async function loadEngine(): Promise<Engine> {
  const isBrowser = typeof document !== "undefined" || !("process" in globalThis);
  const { SimplePeer, wrtc } = await (isBrowser ? loadBrowserParts() : loadNativeParts());

  return (side, config) =>
    new SimplePeer({
      initiator: side === "caller",
      channelName: "reliable",
      config,
      wrtc,
      // Trickled candidates have no use for this timer. It is never cleared, and at its default it
      // would keep a process alive for 5 s.
      iceCompleteTimeout: 1,
    });
}

async function loadBrowserParts(): Promise<EngineParts> {
  if (typeof RTCPeerConnection !== "function") {
    throw new RopekitError("unavailable", "WebRTC is missing here, or is turned off.");
  }

  // The prebuilt bundle: the main entry needs Node's streams, which browser bundlers do not supply.
  // The npm package and the browser bundles get a leaner build instead: see tools/simple_peer/.
  const { default: SimplePeer } = await import("npm:simple-peer@9.11.1/simplepeer.min.js");
  return { SimplePeer, wrtc: globalThis };
}
