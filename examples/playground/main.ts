// The playground's page. Opening it hosts a game, and its invite link joins one.

import { hostRoom, joinRoom, webrtc } from "ropekit";
import { withConditions } from "ropekit/overlay";
import { addressOf, goTo, roomInAddress } from "../shared/page/address.ts";
import { hideCurtain, showFailure, showStage } from "../shared/page/curtain.ts";
import { button } from "../shared/page/dom.ts";
import { enterRoom } from "../shared/page/entry.ts";
import { notify, withWarning } from "../shared/page/notices.ts";
import { loadPreferences } from "../shared/page/preferences.ts";
import { announceRoom } from "../shared/page/room_news.ts";
import { addRoomPanel } from "../shared/page/room_panel.ts";
import { openSettings } from "../shared/page/settings_panel.ts";
import { createStage } from "../shared/scene/stage.ts";
import { createScenery } from "./art/scenery.ts";
import { showRoom } from "./art/view.ts";
import { Bots } from "./bot/bots.ts";
import { botButtons } from "./bot/buttons.ts";
import { addOverlay } from "./debugging.ts";
import { setup } from "./level/setup.ts";
import { loadWorld } from "./level/world.ts";
import { Player } from "./player.ts";

/** Plays in the room that the address names or a new one, or with no server and no download. */
async function start(company: "online" | "alone"): Promise<void> {
  showStage("level", company === "online" && roomInAddress() !== null);
  const preferences = loadPreferences(), stage = createStage(preferences);
  const physics = await loadWorld(), options = setup(physics, preferences.name);
  stage.scene.add(createScenery());

  // This listens before the room does, so the bots are gone when a host hands over.
  const bots = new Bots();
  addEventListener("pagehide", () => bots.dismiss(), { signal: stage.signal });

  function playAlone(): void {
    stage.dispose();
    physics.dispose();
    document.body.replaceChildren();
    start("alone").catch(showFailure);
  }

  // The wrapper lets the overlay make the network worse.
  const transport = company === "online"
    ? withConditions(webrtc({ server: location.origin }))
    : undefined;
  const opening = !transport
    ? hostRoom(options)
    : enterRoom(transport, ({ code, ...way }) =>
      code === undefined
        ? hostRoom({ ...options, ...way })
        : joinRoom({ ...options, ...way, code }));
  const room = await opening.catch((error) => showFailure(error, playAlone));
  if (!room) return;
  hideCurtain();

  const { overlay, cycle: cycleOverlay, warnOfLag } = addOverlay(room, transport);
  const reset = withWarning(room, "This resets the level for everyone.", room.playground.reset);
  const player = new Player({ room, physics, stage, preferences, cycleOverlay, reset });
  const show = showRoom(room, stage);

  announceRoom(room, () => {
    bots.dismiss();
    room.close();
    playAlone();
  });
  room.playground.onReset(({ player }) => notify(`${room.names.of(player)} reset the level`));
  addRoomPanel(room, "ropekit playground", [
    ...transport ? botButtons(bots, room) : [button("Go online", goOnline)],
    button("Reset", reset),
    button("Settings", () => openSettings(preferences, room.names.rename)),
  ]);

  if (player.controls.device === "keyboard") notify("Click to look with the mouse. Esc frees it.");

  // For the console, and for tests.
  Object.assign(globalThis, { room, player, stage, overlay, preferences });

  let before = performance.now();
  requestAnimationFrame(function frame(now) {
    if (room.status === "closed") return bots.dismiss();
    requestAnimationFrame(frame);

    player.play(Math.min(0.1, Math.max(0, now - before) / 1000));
    before = now;
    room.update(now);
    bots.update(now);
    warnOfLag();

    stage.draw(now, (seconds) => {
      player.show(seconds);
      show(seconds, player.camera.isInsideHead);
      overlay.update(now, stage.camera);
    });
  });
}

async function goOnline(): Promise<void> {
  if (await goTo(addressOf(roomInAddress())) === "no-answer") notify("The server did not answer");
}

start("online").catch(showFailure);
