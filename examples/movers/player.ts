// The person at this page: their controls, and what their presses ask of the room.

import type { PawnId } from "ropekit";
import { Controls } from "../shared/controls/controls.ts";
import type { Bindings } from "../shared/controls/device.ts";
import { addLegend } from "../shared/controls/legend.ts";
import { Crosshair, type Prompt } from "../shared/page/crosshair.ts";
import { type Preferences, setPreference } from "../shared/page/preferences.ts";
import { type Aim, type Choice, choicesOf } from "./choices.ts";
import type { MoversRoom } from "./rules/setup.ts";

const BINDINGS = {
  grab: { label: "Lift, let go", keys: ["KeyE", "Mouse0"], pad: 2, touch: "Lift" },
  nearer: { label: "In", keys: ["KeyZ"], pad: 6, touch: "In" },
  further: { label: "Out", keys: ["KeyX"], pad: 7, touch: "Out" },
  turn: { keys: ["KeyT"], pad: 5, touch: "Turn" },
  view: { label: "View", keys: ["KeyV"], pad: 3 },
  next: { keys: ["KeyN"], pad: 9 },
  mute: { label: "Mute", keys: ["KeyM"], pad: 8 },
} satisfies Bindings<string>;

/** What to say when the host refuses what a prompt offered. */
const REFUSALS: Readonly<Record<string, string>> = {
  "out-of-reach": "Too far away",
  "no-line-of-sight": "Something is in the way",
  "already-held": "Somebody is holding that",
  "timeout": "The host did not answer",
};

/** In radians: the view starts a little down, where the furniture is. */
const OPENING_PITCH = -0.1;

/** A page has one, since it adds the crosshair, the legend and the touch buttons to the page. */
export class Player {
  readonly controls: Controls<keyof typeof BINDINGS>;

  readonly #preferences: Preferences;
  readonly #crosshair = new Crosshair();
  readonly #updateLegend: () => void;
  readonly #down = new Set<string>();
  #pawn: PawnId | null = null;
  #playedAt = performance.now();

  constructor(surface: HTMLElement, preferences: Preferences) {
    const { signal } = new AbortController();
    this.#preferences = preferences;
    this.controls = new Controls({ canvas: surface, signal }, BINDINGS, preferences);
    this.#updateLegend = addLegend(this.controls);
  }

  face(yaw: number): void {
    Object.assign(this.controls.look, { yaw, pitch: OPENING_PITCH });
  }

  /** Gives this frame's input, and makes its requests. Call it before `room.update`. */
  play(room: MoversRoom, aim: Aim): void {
    const { carry, hauling, pawns, voice } = room, now = performance.now();
    const { input, changes } = this.controls.poll(Math.min(0.1, (now - this.#playedAt) / 1000));
    this.#playedAt = now;

    const view = pawns.own === null ? undefined : pawns.view(pawns.own);
    if (!view) return;
    // After a reload the pawn already faces somewhere.
    if (pawns.own !== this.#pawn) this.face(view.yaw);
    this.#pawn = pawns.own;
    pawns.input(input);

    for (const [action, isDown] of changes) {
      this.#down[isDown ? "add" : "delete"](action);
      if (!isDown) continue;

      if (action === "view") this.#switchView();
      else if (action === "mute") voice.mute(!voice.muted);
      else this.#act(choicesOf(room, aim).find((choice) => choice.action === action));
    }

    const held = (action: keyof typeof BINDINGS) => Number(this.#down.has(action));
    carry.input({ push: held("further") - held("nearer"), turn: held("turn") });
    hauling.input({ pull: held("nearer") - held("further") });
  }

  /** Shows what the buttons would do. Call it after `room.update`. */
  prompt(room: MoversRoom, aim: Aim): void {
    this.#crosshair.show(
      choicesOf(room, aim).flatMap(({ action, label }): Prompt[] => {
        const key = this.controls.nameOf(action);
        return key ? [[key, label]] : [];
      }),
    );
    this.#updateLegend();
  }

  #act(choice: Choice | undefined): void {
    choice?.act?.().result.then(({ reason }) => {
      if (reason && reason in REFUSALS) this.#crosshair.hint(REFUSALS[reason]);
    });
  }

  #switchView(): void {
    const preferences = this.#preferences;
    setPreference(preferences, "view", preferences.view === "first" ? "third" : "first");
  }
}
