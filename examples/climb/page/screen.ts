// A card that covers the game, and the list of players that it shows.

import type { PlayerId } from "ropekit";
import { element } from "../../shared/page/dom.ts";
import { colourOf } from "../../shared/scene/characters.ts";
import type { ClimbRoom } from "../rules/setup.ts";

/** Returns what shows or hides it. */
export function addScreen(label: string, ...content: Node[]): (isShown: boolean) => void {
  const card = element("section", { className: "card", ariaLabel: label }, ...content);
  const screen = document.body.appendChild(
    element("div", { className: "camp", hidden: true }, card),
  );

  return (isShown) => {
    if (screen.hidden !== isShown) return;
    screen.hidden = !isShown;
    if (isShown) document.exitPointerLock?.();
  };
}

export class Roster {
  readonly list = element("ul", { className: "roster" });
  #shown = "";

  /** Lists each player with a word on how they stand. */
  show({ players, names, player: own }: ClimbRoom, stateOf: (player: PlayerId) => string): void {
    const rows = players.list().map(({ id, status }) => ({
      name: names.of(id) + (id === own ? " (you)" : ""),
      colour: colourOf(names, id),
      state: status === "lost" ? "disconnected" : stateOf(id),
    }));
    if (JSON.stringify(rows) === this.#shown) return;
    this.#shown = JSON.stringify(rows);

    this.list.replaceChildren(...rows.map(({ name, colour, state }) => {
      const note = element("small", { className: state === "loading" ? "busy" : "" }, state);
      const row = element("li", {}, element("span", {}, name), note);
      note.dataset.state = state;
      row.style.setProperty("--player", colour);
      return row;
    }));
  }
}
