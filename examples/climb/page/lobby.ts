// Where players meet: their names, the invite link, the ready button, and the last climb's time.

import { MAX_NAME_LENGTH } from "../../shared/names.ts";
import { button, element, setText } from "../../shared/page/dom.ts";
import { type Preferences, setPreference } from "../../shared/page/preferences.ts";
import { inviteRow } from "../../shared/page/room_panel.ts";
import { PLAYERS } from "../rules/lobby.ts";
import type { ClimbRoom } from "../rules/setup.ts";
import { addScreen, Roster } from "./screen.ts";
import { clock } from "./wording.ts";

const PITCH = "Two to four climbers share one rope. If you slip, the others can hold you. " +
  "Cross the ridge, then get a crate over the canyon.";

/** Returns what to call each frame. */
export function addLobby(room: ClimbRoom, preferences: Preferences): () => void {
  const { climb } = room, isReady = () => climb.isReady(room.player!);

  const name = element("input", {
    value: preferences.name,
    maxLength: MAX_NAME_LENGTH,
    placeholder: "Type a name",
  });
  name.onchange = () => {
    setPreference(preferences, "name", name.value.toWellFormed());
    room.names.rename(preferences.name);
  };

  const result = element("p", { className: "result" }), advice = element("p", { role: "status" });
  const roster = new Roster(), ready = button("", () => climb.setReady(!isReady()));
  const show = addScreen(
    "Lobby",
    element("h1", {}, "Roped together"),
    element("p", {}, PITCH),
    result,
    element("label", {}, "Your name", name),
    inviteRow(room.code!),
    roster.list,
    ready,
    advice,
  );

  return () => {
    show(room.levels.key === null);
    if (room.levels.key !== null) return;

    const { isFinished, seconds, falls } = climb.progress();
    result.hidden = !isFinished;
    setText(result, `Summit in ${clock(seconds)}, with ${falls} ${falls === 1 ? "fall" : "falls"}`);

    roster.show(room, (player) => climb.isReady(player) ? "ready" : "not ready");
    setText(ready, isReady() ? "Not ready after all" : "Ready");
    ready.className = isReady() ? "large" : "large primary";

    const isAlone = room.players.list().length < PLAYERS.min;
    setText(
      advice,
      isAlone
        ? "You need a partner. Send the link, or open it in another window."
        : "The climb begins when everyone is ready.",
    );
  };
}
