// Short messages over the game.

import type { Room } from "ropekit";
import { element, setText } from "./dom.ts";
import { hud } from "./hud.ts";

const NOTICE_MILLISECONDS = 5000;

/** More would reach down over the game. */
const MAX_NOTICES = 4;

function list(): Element {
  return document.querySelector(".notices") ??
    hud().appendChild(element("div", { className: "notices", role: "log" }));
}

export function notify(text: string, className = ""): HTMLElement {
  const notice = list().appendChild(element("p", { className }, text));
  setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);

  const passing = [...list().querySelectorAll("p:not(.standing)")];
  for (const old of passing.slice(0, -MAX_NOTICES)) old.remove();
  return notice;
}

/** A notice that stays for as long as something is so. Call the result with its text, or with "". */
export function standingNotice(...controls: Node[]): (text: string) => void {
  const words = element("span");
  const notice = element("p", { className: "standing", hidden: true }, words, ...controls);
  list().prepend(notice);

  return (text) => {
    setText(words, text);
    notice.hidden = text === "";
  };
}

/**
 * For what acts on everyone. With others in the room the result warns, and acts only if it is called
 * again while the warning shows. Unlike a dialog, that works from a gamepad or a locked mouse.
 */
export function withWarning(room: Room, warning: string, act: () => void): () => void {
  let shown: HTMLElement | undefined;

  return () => {
    if (!shown?.isConnected && room.players.list().length > 1) {
      shown = notify(`${warning} Press again to go ahead.`, "warning");
      return;
    }
    shown?.remove();
    act();
  };
}
