// The playground's page. Opening it hosts a game, and its invite link joins one.

import { hostRoom, joinRoom, webrtc } from "ropekit";
import { withConditions } from "ropekit/overlay";
import { roomInAddress } from "../shared/page/address.ts";
import { showFailure, showStage } from "../shared/page/curtain.ts";
import { enterRoom } from "../shared/page/entry.ts";
import { announceRoom, notify } from "../shared/page/notices.ts";
import { loadPreferences } from "../shared/page/preferences.ts";
import { addRoomPanel } from "../shared/page/room_panel.ts";
import { openSettings } from "../shared/page/settings_panel.ts";
import { createStage } from "../shared/scene/stage.ts";
import { createScenery } from "./art/scenery.ts";
import { showRoom } from "./art/view.ts";
import { Bots } from "./bot/bots.ts";
import { addOverlay } from "./debugging.ts";
import { setup } from "./level/setup.ts";
import { loadWorld } from "./level/world.ts";
import { Player } from "./player.ts";

async function start(): Promise<void> {
  showStage("level", roomInAddress() !== null);
  const preferences = loadPreferences(), stage = createStage(preferences);
  const physics = await loadWorld();
  stage.scene.add(createScenery());

  // This listens before the room does, so the bots are gone when a host hands over.
  const bots = new Bots();
  addEventListener("pagehide", () => bots.dismiss());

  // The wrapper lets the overlay make the network worse.
  const transport = withConditions(webrtc({ server: location.origin }));
  const room = await enterRoom(transport, ({ code, ...way }) => {
    const options = { ...setup(physics, preferences.name), ...way };
    return code === undefined ? hostRoom(options) : joinRoom({ ...options, code });
  });

  const { overlay, cycle: cycleOverlay } = addOverlay(room, transport);
  const player = new Player({ room, physics, stage, preferences, cycleOverlay });
  const show = showRoom(room, stage);

  announceRoom(room);
  addRoomPanel(room, "ropekit playground", {
    "Add a bot": () => bots.add(room).catch((error) => notify(`No bot: ${error.message}`)),
    "Reset": () => room.playground.reset(),
    "Settings": () => openSettings(preferences, room.names.rename),
  });

  if (player.controls.device === "keyboard") notify("Click to look with the mouse. Esc frees it.");

  // For the console, and for tests.
  Object.assign(globalThis, { room, player, stage, overlay });

  let before = performance.now();
  requestAnimationFrame(function frame(now) {
    if (room.status === "closed") return bots.dismiss();
    requestAnimationFrame(frame);

    player.play(Math.min(0.1, Math.max(0, now - before) / 1000));
    before = now;
    room.update(now);
    bots.update(now);

    stage.draw(now, (seconds) => {
      player.show(seconds);
      show(seconds, player.camera.isInsideHead);
      overlay.update(now, stage.camera);
    });
  });
}

start().catch(showFailure);
