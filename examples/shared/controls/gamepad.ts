import { type Bindings, entriesOf, type Poll, type Press } from "./device.ts";

/** The buttons of the standard layout, by number. */
export const PAD_BUTTONS = "A B X Y LB RB LT RT Back Start L3 R3 ↑ ↓ ← →".split(" ");

const DEAD_ZONE = 0.15;

const RADIANS_PER_SECOND = 3;

/** A stick's axis from -1 to 1, rising from 0 at the edge of the dead zone. */
function live(axis = 0): number {
  return Math.sign(axis) * Math.max(0, Math.abs(axis) - DEAD_ZONE) / (1 - DEAD_ZONE);
}

/** A browser may have no such call, and it throws in an iframe that is not allowed gamepads. */
function mayReadGamepads(): boolean {
  try {
    navigator.getGamepads();
    return true;
  } catch {
    return false;
  }
}

export function gamepad<Action extends string>(
  bindings: Bindings<Action>,
  press: Press<Action>,
): Poll {
  if (!mayReadGamepads()) return () => {};
  const wasDown = new Map<Action, boolean>();

  return (axes, seconds) => {
    const pad = navigator.getGamepads().find((pad) => pad?.mapping === "standard");

    for (const [action, binding] of entriesOf(bindings)) {
      const isDown = pad?.buttons[binding.pad ?? -1]?.pressed ?? false;
      if (isDown !== (wasDown.get(action) ?? false)) press(action, isDown);
      wasDown.set(action, isDown);
    }

    // Squaring the look stick leaves most of its travel for fine aim.
    const [right, back, turn, dip] = [0, 1, 2, 3].map((axis) => live(pad?.axes[axis]));
    axes.right += right;
    axes.forward -= back;
    axes.yaw -= turn * Math.abs(turn) * RADIANS_PER_SECOND * seconds;
    axes.pitch -= dip * Math.abs(dip) * RADIANS_PER_SECOND * seconds;
  };
}
