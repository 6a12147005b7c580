// The person at this page: their controls, their camera, and what their presses ask of the room.

import type { PhysicsWorld } from "ropekit";
import { Controls } from "../shared/controls/controls.ts";
import type { Bindings } from "../shared/controls/device.ts";
import { addLegend } from "../shared/controls/legend.ts";
import { Crosshair, type Prompt } from "../shared/page/crosshair.ts";
import type { Preferences } from "../shared/page/preferences.ts";
import { FollowCamera } from "../shared/scene/camera.ts";
import type { Stage } from "../shared/scene/stage.ts";
import { choicesOf } from "./choices.ts";
import type { ClimbRoom } from "./rules/setup.ts";

const BINDINGS = {
  interact: { label: "Use", keys: ["KeyE"], pad: 2, touch: "Use" },
  pull: { label: "Pull the rope", keys: ["KeyF", "Mouse0"], pad: 7, touch: "Pull" },
  retreat: { label: "Back to the flag", keys: ["KeyR"], pad: 8, touch: "Flag" },
} satisfies Bindings<string>;

/** In radians: the camera starts a little above the climber, to show the gaps ahead. */
const OPENING_PITCH = -0.2;

export class Player {
  readonly controls: Controls<keyof typeof BINDINGS>;
  readonly camera: FollowCamera;

  readonly #room: ClimbRoom;
  readonly #crosshair = new Crosshair();
  readonly #updateLegend: () => void;

  constructor(room: ClimbRoom, physics: PhysicsWorld, stage: Stage, preferences: Preferences) {
    this.#room = room;
    this.controls = new Controls(stage, BINDINGS, preferences);
    this.camera = new FollowCamera(stage.camera, physics, preferences);
    this.#updateLegend = addLegend(this.controls);

    room.pawns.on("turned", ({ look: { yaw } }) => {
      Object.assign(this.controls.look, { yaw, pitch: OPENING_PITCH });
    });
  }

  /** Gives this frame's input, and makes its requests. Call it before `room.update`. */
  play(seconds: number): void {
    const room = this.#room, { input, changes } = this.controls.poll(seconds);
    room.pawns.input(input);

    for (const [action, isDown] of changes) {
      if (action === "pull") room.hauling.input({ pull: Number(isDown) });
      else if (isDown && action === "retreat") room.climb.retreat();
      else if (isDown) choicesOf(room).find((choice) => choice.action === action)?.act?.();
    }
  }

  /** Places the camera and the prompts. Call it after `room.update`. */
  show(seconds: number): void {
    const { pawns } = this.#room, view = pawns.own === null ? undefined : pawns.view(pawns.own);
    if (view) this.camera.follow(view, this.controls.look, seconds);

    this.#crosshair.show(
      choicesOf(this.#room).flatMap(({ action, label }): Prompt[] => {
        const key = this.controls.nameOf(action);
        return key ? [[key, label]] : [];
      }),
    );
    this.#updateLegend();
  }
}
