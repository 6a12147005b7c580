// The person at this page: their controls, their camera, and what their presses ask of the room.

import type { PawnId, PhysicsWorld } from "ropekit";
import { Controls } from "../shared/controls/controls.ts";
import { addLegend } from "../shared/controls/legend.ts";
import { Crosshair, type Prompt } from "../shared/page/crosshair.ts";
import { type Preferences, setPreference } from "../shared/page/preferences.ts";
import { FollowCamera } from "../shared/scene/camera.ts";
import type { Stage } from "../shared/scene/stage.ts";
import { type Action, BINDINGS } from "./bindings.ts";
import { choicesOf, longShot } from "./choices.ts";
import { HINTS } from "./hints.ts";
import { TOOLS } from "./level/players.ts";
import type { PlaygroundRoom } from "./level/setup.ts";

export interface Game {
  readonly room: PlaygroundRoom;
  readonly physics: PhysicsWorld;
  readonly stage: Stage;
  readonly preferences: Preferences;
  cycleOverlay(): void;
  reset(): void;
}

export class Player {
  readonly controls: Controls<keyof typeof BINDINGS>;
  readonly camera: FollowCamera;

  readonly #game: Game;
  readonly #crosshair = new Crosshair();
  readonly #updateLegend: () => void;
  #pawn: PawnId | null = null;
  /** Whoever runs at a rope still has that key down, and does not mean to climb. */
  #mayClimb = false;
  readonly #down = new Set<Action>();

  constructor(game: Game) {
    const { room, physics, stage, preferences } = this.#game = game;
    this.controls = new Controls(stage, BINDINGS, preferences);
    this.camera = new FollowCamera(stage.camera, physics, preferences);
    this.#updateLegend = addLegend(this.controls);

    room.pawns.on("turned", ({ look }) => Object.assign(this.controls.look, look));
    room.requests.on("result", ({ reason = "" }) => {
      if (reason in HINTS) this.#crosshair.hint(HINTS[reason]);
    });
  }

  /** Gives this frame's input, and makes its requests. Call it before `room.update`. */
  play(seconds: number): void {
    const { pawns, carry, swings, gear, hauling, interactables } = this.#game.room,
      pawn = pawns.own;
    const view = pawn === null ? undefined : pawns.view(pawn);
    const { input, changes } = this.controls.poll(seconds), { look } = this.controls;
    if (pawn === null || !view) return;

    // After a reload the pawn already faces somewhere.
    if (pawn !== this.#pawn) Object.assign(look, { yaw: view.yaw, pitch: view.pitch || -0.08 });
    this.#pawn = pawn;
    this.camera.follow(view, look, 0);

    const tool = gear.active(pawn);
    const isAiming = tool?.build.base === "grapple-gun" && !swings.swingOf(pawn);
    const aim = isAiming ? this.camera.converge(view.eye, tool.stats.reach) : look;
    pawns.input({ ...input, look: aim });

    const isNewPress = changes.some(([action, isDown]) => isDown && action === "sprint");
    this.#mayClimb = swings.swingOf(pawn) !== undefined && (this.#mayClimb || isNewPress);
    swings.input({ reel: Number(this.#mayClimb && input.sprint) - Number(input.crouch) });

    for (const [action, isDown] of changes) {
      if (isDown) this.#press(action, pawn);
      else if (action === "interact") interactables.release();
      this.#down[isDown ? "add" : "delete"](action);
    }

    const held = (action: Action) => Number(this.#down.has(action));
    carry.input({ push: held("further") - held("nearer"), turn: held("turn"), tilt: held("tilt") });

    const pull = held("use") - Number(input.crouch);
    hauling.input({ pull: hauling.heldBy(pawn) ? pull : 0 });
  }

  /** Places the camera and the prompts. Call it after `room.update`. */
  show(seconds: number): void {
    const { room } = this.#game, view = this.#pawn === null ? null : room.pawns.view(this.#pawn);
    if (view) this.camera.follow(view, this.controls.look, seconds);

    const prompts = new Map<Action, Prompt>();
    for (const { action, label } of choicesOf(room, this.camera.ray)) {
      const key = this.controls.nameOf(action);
      if (key && label && !prompts.has(action)) prompts.set(action, [key, label]);
    }
    const winch = room.interactables.heldBy();
    this.#crosshair.show([...prompts.values()], winch ? room.interactables.get(winch)?.gauge : 0);
    this.#updateLegend();
  }

  #press(action: Action, pawn: PawnId): void {
    const { room, physics, preferences, cycleOverlay, reset } = this.#game;

    switch (action) {
      case "machete":
      case "grapple": {
        const slot = TOOLS.indexOf(action === "machete" ? "machete" : "grapple-gun");
        const isInHand = room.gear.active(pawn)?.slot === slot;
        return void (isInHand ? room.gear.unequip() : room.gear.equip(slot));
      }
      case "view":
        return setPreference(preferences, "view", preferences.view === "first" ? "third" : "first");
      case "reset":
        return reset();
      case "overlay":
        return cycleOverlay();
    }

    const choice = choicesOf(room, this.camera.ray).find((choice) => choice.action === action);
    if (choice) choice.act?.();
    else if (action === "use") this.#crosshair.hint("Take out a tool first");
    else longShot(room, action, this.camera.ray, physics);
  }
}
