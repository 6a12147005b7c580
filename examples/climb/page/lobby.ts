// Where players meet: their names, the invite link, the ready button, and the saved or last climb.

import { MAX_NAME_LENGTH } from "../../shared/names.ts";
import { button, element, setText } from "../../shared/page/dom.ts";
import { type Preferences, setPreference } from "../../shared/page/preferences.ts";
import { inviteRow } from "../../shared/page/room_panel.ts";
import { PLAYERS } from "../rules/lobby.ts";
import type { ClimbRoom } from "../rules/setup.ts";
import { savedClimb } from "./saves.ts";
import { addScreen, Roster } from "./screen.ts";
import { clock } from "./wording.ts";

const PITCH = "Two to four climbers share one rope. If you slip, the others can hold you. " +
  "Cross the ridge, then get a crate over the canyon.";

/** Returns what to call each frame. `saveFault` is why the saved climb could not be opened. */
export function addLobby(
  room: ClimbRoom,
  preferences: Preferences,
  saveFault?: string,
): () => void {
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
  const resume = button("", () => climb.reopen());
  const warning = element(
    "p",
    { className: "fault", role: "alert", hidden: !saveFault },
    `The saved climb could not be opened. ${saveFault}`,
  );
  const show = addScreen(
    "Lobby",
    element("h1", {}, "Roped together"),
    element("p", {}, PITCH),
    result,
    element("label", {}, "Your name", name),
    inviteRow(room.code!),
    roster.list,
    ready,
    resume,
    warning,
    advice,
  );

  let saved = saveFault ? undefined : savedClimb();
  room.levels.on("changed", () => {
    saved = savedClimb();
    warning.hidden = true;
  });

  return () => {
    show(room.levels.key === null);
    if (room.levels.key !== null) return;

    resume.hidden = !room.isHost || saved === undefined || climb.progress().isFinished;
    setText(resume, `Continue: ${saved}`);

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
