// An animated figure and a name tag for every pawn.

import type { PawnId, Pawns, PlayerId } from "ropekit";
import type { Names } from "../names.ts";
import { element, setText } from "../page/dom.ts";
import { Animation, type Posture } from "./animation.ts";
import { createFigure, type Figure } from "./figure.ts";
import { discard } from "./sculpture.ts";
import * as THREE from "./three.ts";

const COLOURS = ["#ef5b45", "#22b3c9", "#ffc233", "#9a6bf2", "#ff85b5", "#3d7bf5", "#f4f1ea"];

const TAG_HEIGHT = 2.2;

/** A player's colour, which is the same on every page. */
export function colourOf(names: Names, player: PlayerId | null): string {
  return COLOURS[(player === null ? 0 : names.seatOf(player)) % COLOURS.length];
}

interface Character {
  readonly figure: Figure;
  readonly animation: Animation;
  readonly tag: HTMLElement;
}

export class Characters {
  readonly #room: { pawns: Pawns; names: Names };
  readonly #scene: THREE.Scene;
  readonly #tags = document.body.appendChild(element("div", { className: "tags" }));
  readonly #characters = new Map<PawnId, Character>();

  constructor(room: { pawns: Pawns; names: Names }, scene: THREE.Scene) {
    this.#room = room;
    this.#scene = scene;
  }

  figureOf(pawn: PawnId): Figure | undefined {
    return this.#characters.get(pawn)?.figure;
  }

  update(camera: THREE.Camera, seconds: number, gestureOf: (pawn: PawnId) => Posture): void {
    const { pawns, names } = this.#room;

    for (const [pawn, { figure, tag }] of this.#characters) {
      if (pawns.get(pawn)) continue;
      discard(figure.root);
      tag.remove();
      this.#characters.delete(pawn);
    }

    for (const pawn of pawns.ids()) {
      const view = pawns.view(pawn), { player } = pawns.get(pawn)!;
      if (!view) continue;
      const { animation, tag } = this.#characters.get(pawn) ?? this.#add(pawn, player);
      animation.update(view, gestureOf(pawn), seconds);

      const { x, y, z } = new THREE.Vector3(0, TAG_HEIGHT, 0).add(view.position).project(camera);
      tag.hidden = pawn === pawns.own || player === null || Math.abs(z) > 1;
      tag.style.translate = `${(1 + x) * 50}vw ${(1 - y) * 50}vh`;
      if (player !== null) setText(tag, names.of(player));
    }
  }

  #add(pawn: PawnId, player: PlayerId | null): Character {
    const colour = colourOf(this.#room.names, player);
    const figure = createFigure(colour), tag = element("span", { className: "tag" });
    tag.style.setProperty("--player", colour);
    this.#scene.add(figure.root);
    this.#tags.append(tag);

    const character = { figure, tag, animation: new Animation(figure) };
    this.#characters.set(pawn, character);
    return character;
  }
}
