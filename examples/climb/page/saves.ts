// The saved climb. The host keeps one in its browser, and opens the room again to go on from it.

import { RopekitError } from "ropekit";
import { addressOf } from "../../shared/page/address.ts";
import { showStage } from "../../shared/page/curtain.ts";
import { button } from "../../shared/page/dom.ts";
import { notify, standingNotice } from "../../shared/page/notices.ts";
import { saveFromText, saveToText } from "../../shared/page/save_text.ts";
import { recall, remember } from "../../shared/page/storage.ts";
import type { ClimbRoom } from "../rules/setup.ts";
import { clock, titleOf } from "./wording.ts";

const SAVE = "climb-save", LABEL = "climb-save-label", INTENT = "climb-continue";

/** In ms: how long the others stay away, and the longest that the host waits for them to go. */
const STEP_ASIDE = 2000, PATIENCE = 1500;

/** Where the saved climb had got to, if there is one. */
export function savedClimb(): string | undefined {
  if (!recall("localStorage", SAVE)) return undefined;
  return recall("localStorage", LABEL)?.slice(0, 80) || "the saved climb";
}

/** Hosts from the save, if the player asked for that. `fault` is why it could not be opened. */
export async function hostClimb(
  host: (restore?: Uint8Array) => Promise<ClimbRoom>,
): Promise<{ room: ClimbRoom; fault?: string }> {
  const text = recall("sessionStorage", INTENT) && recall("localStorage", SAVE);
  remember("sessionStorage", INTENT, "");
  if (!text) return { room: await host() };

  try {
    return { room: await host(saveFromText(text)) };
  } catch (error) {
    if (!(error instanceof RopekitError) || error.code !== "bad-save") throw error;
    return { room: await host(), fault: error.message };
  }
}

/** Saves at each flag, and follows the host to a saved climb. Returns what to call each frame. */
export function keepSaves(room: ClimbRoom): () => void {
  room.climb.onMilestone(() => room.isHost && save(room));

  // A host that reloads while alone keeps the room's code. So the others step out, and come back.
  let leaveBy = Infinity;
  room.climb.onReopening(() => {
    if (room.isHost) return void (leaveBy = performance.now() + PATIENCE);
    room.close();
    showStage("server", true);
    setTimeout(() => location.reload(), STEP_ASIDE);
  });

  function reopen(): void {
    leaveBy = Infinity;
    for (const { id } of room.players.list()) if (id !== room.player) room.players.remove(id);
    remember("sessionStorage", INTENT, "yes");
    // After the tick that sees the last of them out.
    setTimeout(() => location.replace(addressOf(null)), 100);
  }

  const goOn = button("Go on without them", () => {
    for (const id of room.climb.awaited()) room.players.remove(id);
  });
  const setNotice = standingNotice(goOn);

  return () => {
    const isDue = room.players.list().length === 1 || performance.now() > leaveBy;
    if (leaveBy !== Infinity && room.isHost && isDue) reopen();

    const names = room.climb.awaited().map((id) => room.names.of(id)).join(" and ");
    setNotice(names && `Waiting for ${names}. Send the invite link.`);
    goOn.hidden = !room.isHost;
  };
}

function save(room: ClimbRoom): void {
  const { camp, seconds, isFinished } = room.climb.progress();
  if (isFinished) return remember("localStorage", SAVE, "");

  const text = saveToText(room.save());
  remember("localStorage", SAVE, text);
  if (recall("localStorage", SAVE) !== text) {
    return void notify("This browser would not keep the save", "warning");
  }

  const place = camp === 0 ? "the start" : `flag ${camp}`;
  remember("localStorage", LABEL, `${titleOf(room.levels.key)}, ${place}, ${clock(seconds)}`);
  notify("Saved");
}
