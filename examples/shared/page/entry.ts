// The way in: host if the address names no room, and else join it.

import { RopekitError, type Transport } from "ropekit";
import { addressOf, roomInAddress } from "./address.ts";
import { showStage } from "./curtain.ts";
import { recall, remember } from "./storage.ts";

/** What a game passes on to `joinRoom`, or without a `code` to `hostRoom`. */
export interface Way {
  transport: Transport;
  code: string | undefined;
  onStage(stage: "server" | "link" | "handshake"): void;
}

/** Opens a room and puts it in the address, so that a reload returns to it. */
export async function enterRoom<Room extends { code: string | null }>(
  transport: Transport,
  open: (way: Way) => Promise<Room>,
): Promise<Room> {
  const attempt = (code?: string) =>
    open({ transport, code, onStage: (stage) => showStage(stage, code !== undefined) });

  const code = roomInAddress() ?? undefined;
  const room = await attempt(code).catch((error) => {
    // Whoever reloads into a room that has ended meanwhile just wants to play on.
    const isGone = error instanceof RopekitError && error.code === "no-such-room";
    if (isGone && code === recall("sessionStorage", "room")) return attempt();
    throw error;
  });

  remember("sessionStorage", "room", room.code!);
  history.replaceState(null, "", addressOf(room.code));
  return room;
}
