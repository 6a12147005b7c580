// The corner that shows the room: its invite link, who is in it, and the game's buttons.

import type { Room } from "ropekit";
import type { Names } from "../names.ts";
import { colourOf } from "../scene/characters.ts";
import { inviteLink } from "./address.ts";
import { button, element } from "./dom.ts";
import { hud } from "./hud.ts";
import { notify } from "./notices.ts";

const REFRESH_MILLISECONDS = 500;

/** The link to a room, and a button that copies it. */
export function inviteRow(code: string): HTMLElement {
  const link = element("input", {
    value: inviteLink(code),
    readOnly: true,
    ariaLabel: "Invite link",
    onfocus: () => link.select(),
  });

  const copy = button("Copy invite", async () => {
    try {
      await navigator.clipboard.writeText(link.value);
      notify("Copied. Open it in another window, or send it to a friend.");
    } catch {
      // The clipboard is only for pages served over HTTPS or from this machine.
      link.focus();
      notify("Copy the selected link.");
    }
  });
  copy.className = "primary";

  return element("div", { className: "row invite" }, link, copy);
}

/** A solo game has no code, and so no invite. */
export function addRoomPanel(
  room: Room & { names: Names },
  title: string,
  buttons: readonly HTMLElement[],
): void {
  const roster = element("ul", { className: "roster" });
  hud().append(element(
    "aside",
    { className: "room panel" },
    element("h1", {}, title, element("code", {}, room.code ?? "alone")),
    ...room.code === null ? [] : [inviteRow(room.code)],
    roster,
    element("div", { className: "row actions" }, ...buttons),
  ));

  function refresh(): void {
    roster.replaceChildren(
      ...room.players.list().map(({ id, isHost, status }) => {
        const link = id === room.player ? room.stats().link : null;
        const notes = [
          id === room.player && "you",
          isHost && "host",
          status !== "connected" && (status === "lost" ? "away" : status),
          link && `${Math.round(link.roundTrip * 1000)} ms ${link.route}`,
        ];

        const note = element("small", {}, notes.filter(Boolean).join(" · "));
        const row = element("li", {}, element("span", {}, room.names.of(id)), note);
        row.style.setProperty("--player", colourOf(room.names, id));
        return row;
      }),
    );
  }

  refresh();
  const timer = setInterval(refresh, REFRESH_MILLISECONDS);
  room.on("closed", () => clearInterval(timer));
}
