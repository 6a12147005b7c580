// Loads what a direct link is made of: simple-peer, and outside a browser a native WebRTC under it.

import { RopekitError } from "../../common/mod.ts";
import { loadNativeParts } from "./native.ts";
import type { Peer, PeerLibrary } from "./simple_peer.ts";

/** A connection's settings. Browsers ignore `bindAddress`. */
export type PeerConfig = RTCConfiguration & { bindAddress?: string };

/** Makes one side of a connection. */
export type PeerFactory = (side: "caller" | "answerer", config: PeerConfig) => Peer;

/** Whether WebRTC here is a browser's own, and not the native library. */
export function isBrowser(): boolean {
  return typeof document !== "undefined" || !("process" in globalThis);
}

/** Loads the factory for this runtime. Rejects with `unavailable` when there is none. */
export async function loadPeerFactory(): Promise<PeerFactory> {
  const { SimplePeer, wrtc } = await (isBrowser() ? loadBrowserParts() : loadNativeParts());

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

async function loadBrowserParts(): Promise<PeerLibrary> {
  if (typeof RTCPeerConnection !== "function") {
    throw new RopekitError("unavailable", "WebRTC is missing here, or is turned off.");
  }

  // The prebuilt bundle: the main entry needs Node's streams, which browser bundlers do not supply.
  // The npm package and the browser bundles get a leaner build instead: see tools/simple_peer/.
  const { default: SimplePeer } = await import("npm:simple-peer@9.11.1/simplepeer.min.js");
  return { SimplePeer, wrtc: globalThis };
}
