// WebRTC for Deno and Node: node-datachannel, mended where it differs from a browser's.

// Only a type, so it costs a bundle nothing; yet it puts the package in the cache and the lock file.
import type {} from "npm:node-datachannel@0.33.4/polyfill";
import { RopekitError } from "../../common/mod.ts";
import type { IceServer } from "../transport/linker.ts";
import type { PeerLibrary, WebrtcClasses } from "./simple_peer.ts";

/** Milliseconds that a closing connection is given to close its channels. */
const CHANNEL_CLOSING_MS = 200;

/** Loads the native library. Rejects with `unavailable`, saying what would let it load. */
export async function loadNativeParts(): Promise<PeerLibrary> {
  // Inside an npm package even Deno takes only bare names.
  const inDeno = "Deno" in globalThis;
  const byUrl = inDeno && !import.meta.url.includes("/node_modules/");

  // The specifier is computed so that no bundler follows it into native code.
  function load(name: string, version: string, path = "") {
    const specifier = byUrl ? `npm:${name}@${version}${path}` : name + path;
    return import(/* @vite-ignore */ /* webpackIgnore: true */ specifier);
  }

  try {
    // The main entry, since the browser bundle complains of Deno's missing `__proto__`.
    const peer = await load("simple-peer", "9.11.1");
    const native = await load("node-datachannel", "0.33.4", "/polyfill");

    // The library's threads must end before Deno discards their runtime, as it does between test
    // files, or they crash the process. Adding the same listener again does nothing.
    if (inDeno) addEventListener("unload", (await load("node-datachannel", "0.33.4")).cleanup);

    return { SimplePeer: peer.default, wrtc: mend(native) };
  } catch (cause) {
    const advice = ["WebRTC outside a browser needs node-datachannel, which did not load."];
    if (!byUrl) advice.push("Install it with `npm install node-datachannel`.");
    if (inDeno) advice.push("Run with --allow-ffi, --allow-read, --allow-env and --allow-sys.");
    throw new RopekitError("unavailable", advice.join(" "), { cause });
  }
}

/**
 * The same servers, for STUN alone. The library can deadlock the process when it sends through a TURN
 * allocation of its own, but not through the other side's. That one admits this side by its public
 * address, which a TURN server over UDP tells as any STUN server does.
 */
export function withoutTurn(servers: readonly IceServer[]): IceServer[] {
  const urls = servers.flatMap(({ urls }) => urls)
    .map((url) => url.replace(/^turn:([^?]+)(\?transport=udp)?$/, "stun:$1"))
    .filter((url) => url.startsWith("stun"));
  return [...new Set(urls)].map((url) => ({ urls: url }));
}

function mend(native: WebrtcClasses): WebrtcClasses {
  class Connection extends native.RTCPeerConnection {
    /**
     * The library's `"relay"` policy only keeps quiet about this side's own addresses, and still
     * tries the other's directly. So it is told of none but those on a TURN server.
     */
    readonly #turnOnly: boolean;

    /**
     * This side's candidates, until it has the other's description. If the other side knew them
     * sooner, its handshake could beat the library's noting of its fingerprint, and be refused.
     */
    #withheld: Event[] | undefined = [];

    constructor(config: RTCConfiguration = {}) {
      super({ ...config, iceServers: config.iceServers?.map(escapeCredentials) });
      this.#turnOnly = config.iceTransportPolicy === "relay";
      this.addEventListener("datachannel", ({ channel }) => closeWithConnection(channel));

      // simple-peer writes to a description's `sdp`, which is read-only in this library.
      const offer = this.createOffer();
      const answer = this.createAnswer();
      Object.assign(this, {
        createOffer: () => offer.then(plainCopy),
        createAnswer: () => answer.then(plainCopy),
      });

      // Without this one, which holds candidates, simple-peer sends the description as it was made.
      Object.defineProperty(this, "localDescription", { value: null });

      // The library may reject the answer that a caller never asks for.
      answer.catch(() => {});
    }

    override createDataChannel(label: string, settings?: RTCDataChannelInit): RTCDataChannel {
      return closeWithConnection(super.createDataChannel(label, settings));
    }

    override async addIceCandidate(given?: RTCIceCandidateInit | null): Promise<void> {
      if (this.#allows(given?.candidate ?? "")) await super.addIceCandidate(given);
    }

    override dispatchEvent(event: Event): boolean {
      if (event.type !== "icecandidate" || !this.#withheld) return super.dispatchEvent(event);
      this.#withheld.push(event);
      return true;
    }

    override async setRemoteDescription(
      { type, sdp = "" }: RTCSessionDescriptionInit,
    ): Promise<void> {
      const lines = sdp.split("\n").filter((line) => this.#allows(line));
      await super.setRemoteDescription({ type, sdp: lines.join("\n") });

      const withheld = this.#withheld ?? [];
      this.#withheld = undefined;
      for (const event of withheld) this.dispatchEvent(event);
    }

    #allows(line: string): boolean {
      return !this.#turnOnly || !line.includes("candidate:") || line.includes(" typ relay");
    }
  }

  const { RTCSessionDescription, RTCIceCandidate } = native;
  return { RTCPeerConnection: Connection, RTCSessionDescription, RTCIceCandidate };
}

/**
 * A closing connection closes its channels, on a thread of its own. Closing one from here at that
 * moment can lose its last callback, and then the process never exits. So `close` waits, and acts
 * only on a channel that the connection has left behind, as it does one that never opened.
 */
function closeWithConnection(channel: RTCDataChannel): RTCDataChannel {
  const closeNow = channel.close.bind(channel);
  let timer: ReturnType<typeof setTimeout> | undefined;

  channel.addEventListener("close", () => clearTimeout(timer));
  channel.close = () => {
    if (channel.readyState !== "closed") timer ??= setTimeout(closeNow, CHANNEL_CLOSING_MS);
  };
  return channel;
}

function plainCopy({ type, sdp }: RTCSessionDescriptionInit): RTCSessionDescriptionInit {
  return { type, sdp };
}

/** The library pastes credentials into a URL, and coturn's short-lived ones hold `:` and `/`. */
function escapeCredentials({ urls, username, credential }: RTCIceServer): RTCIceServer {
  if (username === undefined || credential === undefined) return { urls };
  return {
    urls,
    username: encodeURIComponent(username),
    credential: encodeURIComponent(credential),
  };
}
