// WebRTC for Deno and Node: node-datachannel, mended where it differs from a browser's.

// Only a type, so it costs a bundle nothing; yet it puts the package in the cache and the lock file.
import type {} from "npm:node-datachannel@0.33.4/polyfill";
import { RopekitError } from "../../common/mod.ts";
import type { EngineParts, WebrtcClasses } from "./engine.ts";

/** Loads the native library. Rejects with `unavailable`, saying what would let it load. */
export async function loadNativeParts(): Promise<EngineParts> {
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
    return { SimplePeer: peer.default, wrtc: mend(native) };
  } catch (cause) {
    const advice = ["WebRTC outside a browser needs node-datachannel, which did not load."];
    if (!byUrl) advice.push("Install it with `npm install node-datachannel`.");
    if (inDeno) advice.push("Run with --allow-ffi, --allow-read, --allow-env and --allow-sys.");
    throw new RopekitError("unavailable", advice.join(" "), { cause });
  }
}

function mend(native: WebrtcClasses): WebrtcClasses {
  class Connection extends native.RTCPeerConnection {
    constructor(config: RTCConfiguration = {}) {
      super({ ...config, iceServers: config.iceServers?.map(escapeCredentials) });

      // simple-peer writes to a description's `sdp`, which is read-only in this library.
      const offer = this.createOffer();
      const answer = this.createAnswer();
      Object.assign(this, {
        createOffer: () => offer.then(plainCopy),
        createAnswer: () => answer.then(plainCopy),
      });

      // The library may reject the answer that a caller never asks for.
      answer.catch(() => {});
    }
  }

  const { RTCSessionDescription, RTCIceCandidate } = native;
  return { RTCPeerConnection: Connection, RTCSessionDescription, RTCIceCandidate };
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
