/**
 * The transport for real games: WebRTC data channels, found through the signalling server, which
 * also relays where they cannot connect. It runs in browsers, in Deno and in Node. This folder owns
 * all that touches the runtime: the connection, the timers and the tab's storage.
 *
 * @module
 */

import { Log } from "../../common/mod.ts";
import { type Intent, openSession } from "../signalling/client/session.ts";
import { connectWebSocket } from "../signalling/client/web_socket.ts";
import type { Session, Transport } from "../transport/transport.ts";
import { systemClock } from "./clock.ts";
import { webrtcLinker } from "./linker.ts";
import { tabMemory } from "./memory.ts";
import { readWebrtcOptions, type WebrtcOptions } from "./options.ts";

export type { WebrtcOptions };

/**
 * A transport over WebRTC, to pass to `hostRoom` or `joinRoom`. It opens and loads nothing until a
 * room uses it. It never asks for the camera or the microphone.
 *
 * Outside a browser it runs on node-datachannel, an optional dependency. Only one
 * runtime in a process may load that: not two workers, nor two files of one `deno test` run.
 */
export function webrtc(options: WebrtcOptions): Transport {
  const settings = readWebrtcOptions(options);
  const { server, relay } = settings;
  const clock = systemClock();
  const log = new Log(settings.logger);

  function warnUnavailable(error: unknown): void {
    const reason = error instanceof Error ? error.message : String(error);
    const result = relay === "never" ? "No link can be made." : "Links will use the relay.";
    log.warn("webrtc-unavailable", `${reason} ${result}`);
  }

  const connect = () => connectWebSocket(server);

  function open(intent: Intent): Session {
    const linker = relay === "always" ? undefined : webrtcLinker(settings, warnUnavailable);
    return openSession({ connect, linker, clock, relay }, intent);
  }

  return {
    clock,
    connect,
    memory: settings.remember ? tabMemory() : new Map(),
    host: (options) => open({ ...options, kind: "host" }),
    join: (code, options) => open({ ...options, kind: "join", code }),
  };
}
