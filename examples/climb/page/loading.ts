// The wait for a level and a pawn: who has loaded the level, and what went wrong.

import { button, element, setText } from "../../shared/page/dom.ts";
import { notify } from "../../shared/page/notices.ts";
import type { ClimbRoom } from "../rules/setup.ts";
import { addScreen, Roster } from "./screen.ts";
import { titleOf } from "./wording.ts";

/** Returns what to call each frame. */
export function addLoadingScreen(room: ClimbRoom): () => void {
  const { levels } = room;
  const heading = element("h1"), advice = element("p", { role: "status" }), roster = new Roster();
  const retry = Object.assign(button("Try again", () => levels.retry()), { className: "primary" });
  const leave = button("Take everyone back to the lobby", () => room.climb.abandon());
  const show = addScreen("Loading", heading, roster.list, advice, retry, leave);

  let fault = "";
  levels.on("failed", ({ player, message }) => {
    if (player === room.player) fault = message;
    else if (player !== null) notify(`${room.names.of(player)} could not load the level`);
  });

  function explain(): string {
    const host = room.players.list().find(({ isHost }) => isHost);
    if (levels.status === "failed") return `The level could not be loaded. ${fault}`;
    if (levels.status === "loading") return "Loading the level.";
    if (host && levels.statusOf(host.id) === "failed") return "Waiting for the host to try again.";
    return levels.isEveryoneReady ? "Tying you on to the rope." : "Waiting for the others.";
  }

  return () => {
    const isWaiting = levels.key !== null && (room.pawns.own === null || levels.status !== "ready");
    show(isWaiting);
    if (!isWaiting) return;

    setText(heading, titleOf(levels.key));
    setText(advice, explain());
    roster.show(room, (player) => levels.statusOf(player) ?? "loading");
    retry.hidden = levels.status !== "failed";
    // Someone who is only late should not end the others' climb.
    leave.hidden = levels.isEveryoneReady;
  };
}
