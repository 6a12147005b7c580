// Keyboard, mouse, gamepad and touch, merged into a pawn's input and a game's own actions.

import type { Look, PawnInput } from "ropekit";
import type { Preferences } from "../page/preferences.ts";
import type { Bindings, DeviceKind, Poll, Press, Surface } from "./device.ts";
import { gamepad, PAD_BUTTONS } from "./gamepad.ts";
import { keyboard, keyName } from "./keyboard.ts";
import { touch } from "./touch.ts";

type Movement = "jump" | "sprint" | "crouch";

const MOVEMENT: Bindings<Movement> = {
  jump: { label: "Jump", keys: ["Space"], pad: 0, touch: "Jump" },
  sprint: { label: "Run", keys: ["ShiftLeft", "ShiftRight"], pad: 10, touch: "Run" },
  crouch: { label: "Crouch", keys: ["KeyC"], pad: 11, touch: "Duck" },
};

const MAX_PITCH = 1.5;

export class Controls<Action extends string> {
  /** Where the player looks. A game may set it. */
  readonly look: Look = { yaw: 0, pitch: 0 };
  readonly bindings: Bindings<Action | Movement>;
  /** The one that was used last. */
  device: DeviceKind = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";

  readonly #preferences: Preferences;
  readonly #polls: [DeviceKind, Poll][];
  readonly #down = new Set<Action | Movement>();
  #changes: [Action | Movement, boolean][] = [];

  constructor(surface: Surface, actions: Bindings<Action>, preferences: Preferences) {
    const bindings = this.bindings = { ...MOVEMENT, ...actions };
    this.#preferences = preferences;

    const pressOn = (device: DeviceKind): Press<Action | Movement> => (action, down) => {
      if (down === this.#down.has(action)) return;
      this.#down[down ? "add" : "delete"](action);
      this.#changes.push([action, down]);
      this.device = device;
    };
    this.#polls = [
      ["keyboard", keyboard(surface, bindings, pressOn("keyboard"))],
      ["gamepad", gamepad(bindings, pressOn("gamepad"))],
      ["touch", touch(surface.canvas, bindings, pressOn("touch"))],
    ];
  }

  /**
   * Reads the devices, once a frame. `changes` holds each press and release since the last, in
   * order, so that a tap between two frames is not lost.
   */
  poll(seconds: number): { input: PawnInput; changes: [Action | Movement, boolean][] } {
    const { look } = this, { sensitivity } = this.#preferences, move = { forward: 0, right: 0 };

    for (const [device, poll] of this.#polls) {
      const axes = { forward: 0, right: 0, yaw: 0, pitch: 0 };
      poll(axes, seconds);
      if (Object.values(axes).some((axis) => axis !== 0)) this.device = device;

      move.forward += axes.forward;
      move.right += axes.right;
      look.yaw += axes.yaw * sensitivity;
      look.pitch = Math.max(-MAX_PITCH, Math.min(MAX_PITCH, look.pitch + axes.pitch * sensitivity));
    }

    const changes = this.#changes.splice(0);
    const held = (action: Movement) =>
      this.#down.has(action) || changes.some(([changed, down]) => down && changed === action);

    const buttons = { jump: held("jump"), sprint: held("sprint"), crouch: held("crouch") };
    return { input: { move, look, ...buttons }, changes };
  }

  /** What to press for an action on the device in use, or `undefined` if it has no button there. */
  nameOf(action: Action | Movement): string | undefined {
    const { keys, pad = -1, touch } = this.bindings[action];
    return { keyboard: keyName(keys[0]), gamepad: PAD_BUTTONS[pad], touch }[this.device];
  }
}
