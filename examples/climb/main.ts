// The climbing game's page. Opening it hosts a lobby, and its invite link joins one.

import { hostRoom, joinRoom, webrtc } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";
import { roomInAddress } from "../shared/page/address.ts";
import { hideCurtain, showFailure, showStage } from "../shared/page/curtain.ts";
import { button } from "../shared/page/dom.ts";
import { enterRoom } from "../shared/page/entry.ts";
import { notify, withWarning } from "../shared/page/notices.ts";
import { loadPreferences } from "../shared/page/preferences.ts";
import { announceRoom } from "../shared/page/room_news.ts";
import { addRoomPanel } from "../shared/page/room_panel.ts";
import { openSettings } from "../shared/page/settings_panel.ts";
import { createStage } from "../shared/scene/stage.ts";
import { showRoom } from "./art/view.ts";
import { addLoadingScreen } from "./page/loading.ts";
import { addLobby } from "./page/lobby.ts";
import { addProgress } from "./page/progress.ts";
import { hostClimb, keepSaves } from "./page/saves.ts";
import { Player } from "./player.ts";
import { setup } from "./rules/setup.ts";

async function fetchLevel(name: string, signal: AbortSignal): Promise<ArrayBuffer> {
  const response = await fetch(`levels/${name}`, { signal });
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${name}.`);
  return await response.arrayBuffer();
}

async function start(): Promise<void> {
  showStage("level", roomInAddress() !== null);
  const preferences = loadPreferences(), stage = createStage(preferences);
  const physics = await ammoPhysics();

  let saveFault: string | undefined;
  const room = await enterRoom(webrtc({ server: location.origin }), async ({ code, ...way }) => {
    const options = { ...setup(physics, preferences.name, fetchLevel), ...way };
    if (code !== undefined) return joinRoom({ ...options, code });

    const { room, fault } = await hostClimb((restore) => hostRoom({ ...options, restore }));
    saveFault = fault;
    return room;
  });
  hideCurtain();

  // A saved climber's place comes with that climber's name.
  const isMisnamed = room.pawns.own !== null && room.names.of(room.player!) !== preferences.name;
  if (isMisnamed && preferences.name) room.names.rename(preferences.name);

  const player = new Player(room, physics, stage, preferences);
  const show = showRoom(room, stage);
  const panels = [
    addLobby(room, preferences, saveFault),
    addLoadingScreen(room),
    addProgress(room),
    keepSaves(room),
  ];

  announceRoom(room);
  room.climb.onAbandoned(({ player }) =>
    notify(`${room.names.of(player)} took everyone back to the lobby`)
  );

  const abandon = withWarning(room, "This ends the climb for everyone.", room.climb.abandon);
  addRoomPanel(room, "Roped together", [
    button("Back to the lobby", abandon),
    button("Settings", () => openSettings(preferences, room.names.rename)),
  ]);

  // For the console, and for tests.
  Object.assign(globalThis, { room, player, stage });

  let before = performance.now();
  requestAnimationFrame(function frame(now) {
    if (room.status === "closed") return;
    requestAnimationFrame(frame);

    player.play(Math.min(0.1, Math.max(0, now - before) / 1000));
    before = now;
    room.update(now);
    for (const refresh of panels) refresh();

    // Until then a screen covers the canvas.
    if (room.pawns.own === null) return;
    stage.draw(now, (seconds) => {
      player.show(seconds);
      show(seconds, player.camera.isInsideHead);
    });
  });
}

start().catch(showFailure);
