import type { RelayPolicy } from "../signalling/client/session.ts";
import type { IceServer, Linker } from "../transport/linker.ts";
import { WebrtcAttempt } from "./attempt.ts";
import { withoutTurn } from "./native.ts";
import { isBrowser, loadPeerFactory, type PeerFactory } from "./peer_factory.ts";

/** How direct links are made. */
export interface LinkerSettings {
  /** Used beside those that the signalling server hands out. */
  iceServers: readonly IceServer[];
  iceTransportPolicy: "all" | "relay";
  bindAddress: string | undefined;
  /** Whether the server's relay stands in for a link that cannot be made. */
  relay?: RelayPolicy;
}

/**
 * Makes links over WebRTC, and starts loading what that takes. If it cannot be loaded,
 * `onUnavailable` hears why, and no more are begun.
 */
export function webrtcLinker(
  settings: LinkerSettings,
  onUnavailable: (error: unknown) => void,
): Linker {
  const { iceServers, iceTransportPolicy, bindAddress } = settings;
  const factory: Promise<PeerFactory> = loadPeerFactory();
  let isAvailable = true;
  factory.catch((error) => {
    isAvailable = false;
    onUnavailable(error);
  });

  // A native peer risks an allocation only where the game has left it no other way.
  const mayAllocate = isBrowser() || iceTransportPolicy === "relay" || settings.relay === "never";
  const usable = (servers: IceServer[]) => mayAllocate ? servers : withoutTurn(servers);

  const iceSettings = (handedOut: readonly IceServer[]) => ({
    // Always given, even when empty: simple-peer's default is public STUN servers.
    iceServers: usable([...iceServers, ...handedOut]),
    iceTransportPolicy,
  });

  return {
    iceSettings,
    begin: (side, handedOut) =>
      !isAvailable ? undefined : new WebrtcAttempt(factory, side, {
        ...iceSettings(handedOut),
        ...(bindAddress === undefined ? {} : { bindAddress }),
      }),
  };
}
