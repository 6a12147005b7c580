import { element } from "./dom.ts";

/** The grid over the game. Panels and notices each have a cell of it, so none covers another. */
export function hud(): Element {
  return document.querySelector(".hud") ??
    document.body.appendChild(element("div", { className: "hud" }));
}
