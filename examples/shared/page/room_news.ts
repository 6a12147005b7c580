// What a room has to tell its player: who comes and goes, a lost link or server, and the end.

import type { PlayerId, Room } from "ropekit";
import type { Names } from "../names.ts";
import { showEnding, showOutage } from "./curtain.ts";
import { button, element, setText } from "./dom.ts";
import { notify, standingNotice } from "./notices.ts";

const ENDINGS = {
  "host-lost": "The host is gone",
  "removed": "You are out of the room",
  "replaced": "You joined from another page",
};

/** For each status of the server, what a player who hears no host is told. */
const WAITING = {
  reachable: [
    "Reconnecting",
    "If the host has gone, another player takes over and the game goes on.",
  ],
  unreachable: ["The server is out of reach", "Trying again. The host may still be playing."],
};

const PLAYING_ON =
  "The server is out of reach. You can play on, but nobody can join until it is back.";

/** `playAlone` is offered when the others cannot be reached, by a game that one can play. */
export function announceRoom(room: Room & { names: Names }, playAlone?: () => void): void {
  announcePlayers(room);
  announceOutages(room, playAlone);

  room.on("closed", ({ reason, message }) => {
    if (reason === "left") return;
    if (reason === "host-lost" && room.serverStatus === "unreachable") {
      showOutage(["The host may still be playing."], playAlone);
    } else showEnding(ENDINGS[reason], [message], playAlone);
  });
}

function announcePlayers(room: Room & { names: Names }): void {
  const tell = (id: PlayerId, news: string) =>
    id === room.player || notify(`${room.names.of(id)} ${news}`);

  const present = new Set<PlayerId>(room.players.list().map(({ id }) => id));
  room.on("player-joined", ({ id }) => present.has(id) || tell(id, "joined"));
  room.on("player-returned", ({ id }) => tell(id, "is back"));

  // Whoever closes a tab is lost at once, and has left only when the wait for a return is over.
  room.on("player-status", ({ id, status }) => status === "lost" && tell(id, "left"));
  room.on("player-left", ({ id, status }) => status === "lost" || tell(id, "left"));

  room.on("host-changed", ({ host }) => {
    if (room.isHost) notify("You are the host now");
    else notify(host ? `${room.names.of(host.id)} is the host now` : "The host has changed");
  });
}

function announceOutages(room: Room, playAlone?: () => void): void {
  const heading = element("strong", { className: "busy" }), advice = element("span");
  const alone = button("Play on alone", () => playAlone?.());
  const banner = element("div", { className: "banner", role: "status" }, heading, advice, alone);
  document.body.append(banner);
  const setNotice = standingNotice();

  function refresh(): void {
    const isCutOff = room.serverStatus === "unreachable";
    const [title, text] = WAITING[room.serverStatus ?? "reachable"];
    setText(heading, title);
    setText(advice, text);
    alone.hidden = !isCutOff || !playAlone;
    banner.hidden = room.status !== "reconnecting";
    setNotice(isCutOff && room.status === "playing" ? PLAYING_ON : "");
  }

  refresh();
  room.on("status", refresh);
  room.on("server-status", (status) => {
    refresh();
    if (status === "reachable") notify("The server is back");
  });
}
