// Short messages over the game, and what a room has to say through them.

import type { PlayerId, Room } from "ropekit";
import type { Names } from "../names.ts";
import { showEnding } from "./curtain.ts";
import { element } from "./dom.ts";

const NOTICE_MILLISECONDS = 5000;

const ENDINGS = {
  "host-lost": "The host is gone",
  "removed": "You are out of the room",
  "replaced": "You joined from another page",
};

let list: HTMLElement | undefined;

export function notify(text: string): void {
  list ??= document.body.appendChild(element("div", { className: "notices", role: "log" }));
  const notice = list.appendChild(element("p", {}, text));
  setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}

/** Tells the player who comes and goes, of a lost link, of a new host, and of the end. */
export function announceRoom(room: Room & { names: Names }): void {
  const banner = element(
    "div",
    { className: "banner", role: "status", hidden: true },
    element("strong", { className: "busy" }, "Reconnecting"),
    "If the host has gone, another player takes over and the game goes on.",
  );
  document.body.append(banner);

  const present = new Set<PlayerId>(room.players.list().map(({ id }) => id));
  room.on("player-joined", ({ id }) => present.has(id) || notify(`${room.names.of(id)} joined`));
  room.on("player-returned", ({ id }) => notify(`${room.names.of(id)} is back`));
  room.on("player-left", ({ profile }) => notify(`${profile.name || "A player"} left`));

  room.on("status", (status) => banner.hidden = status !== "reconnecting");
  room.on("host-changed", ({ host }) => {
    if (room.isHost) notify("You are the host now");
    else notify(host ? `${room.names.of(host.id)} is the host now` : "The host has changed");
  });
  room.on("closed", ({ reason, message }) => {
    if (reason !== "left") showEnding(ENDINGS[reason], message);
  });
}
