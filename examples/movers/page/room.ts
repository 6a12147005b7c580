// How this page opens its room, and the hooks that read it.

import { hostRoom, joinRoom, type PhysicsWorld, RopekitError, webrtc } from "ropekit";
import { createRoomContext } from "ropekit/react";
import { spatialVoice } from "ropekit/voice";
import { hideCurtain, showStage } from "../../shared/page/curtain.ts";
import { enterRoom } from "../../shared/page/entry.ts";
import { notify } from "../../shared/page/notices.ts";
import { announceRoom } from "../../shared/page/room_news.ts";
import { recall, remember } from "../../shared/page/storage.ts";
import { loadWorld } from "../level/world.ts";
import { type MoversRoom, setup } from "../rules/setup.ts";
import { preferences } from "./preferences.ts";
import { saveOf } from "./saves.ts";

/** A crew to host. One that this browser has saved goes on from there. */
export interface Crew {
  readonly id: string;
  readonly name: string;
  readonly isListed: boolean;
}

/** In m: a voice is at full volume across a sofa, and does not carry from the kitchen to the van. */
const EARSHOT = { near: 3, far: 18 };

const LAST_CREW = "movers-crew";

export const transport = webrtc({ server: location.origin });

let world: Promise<PhysicsWorld> | undefined;

/** Hosts `crew`, or without one joins the room in the address. */
async function open(crew: Crew | undefined, signal: AbortSignal): Promise<MoversRoom> {
  showStage("level", !crew);
  const physics = await (world ??= loadWorld());

  // Whoever reloads while alone is the host again, by either call, and goes on from the save.
  const own = crew ?? lastCrew();
  const enter = (restore?: Uint8Array) =>
    enterRoom(transport, ({ code, ...way }) => {
      const listing = own?.isListed ? { name: own.name } : undefined;
      const options = { ...setup(physics, preferences.name), ...way, signal, listing, restore };
      return code === undefined ? hostRoom(options) : joinRoom({ ...options, code });
    });

  let room: MoversRoom;
  try {
    room = await enter(own && saveOf(own.id));
  } catch (error) {
    if (!(error instanceof RopekitError) || error.code !== "bad-save") throw error;
    room = await enter();
    if (room.isHost) notify(`The crew starts afresh. ${error.message}`, "warning");
  }
  if (room.isHost && own && room.movers.tally().id === "") room.movers.found(own);

  const { id, name } = room.movers.tally();
  remember("sessionStorage", LAST_CREW, JSON.stringify({ id, name, isListed: !!room.listing }));
  hideCurtain();
  announceRoom(room);
  const voices = spatialVoice(room, EARSHOT);

  // For the console, and for tests.
  Object.assign(globalThis, { room, voices });
  return room;
}

/** The crew that this tab was in before a reload. */
function lastCrew(): Crew | undefined {
  return JSON.parse(recall("sessionStorage", LAST_CREW) ?? "null") ?? undefined;
}

export const { RoomProvider, useRoom, useRoomValue } = createRoomContext(open);
