// What every input device has in common.

import type { Look } from "ropekit";

export type DeviceKind = "keyboard" | "gamepad" | "touch";

/** What is played on, and a signal that aborts when it is taken off the page. */
export interface Surface {
  readonly canvas: HTMLElement;
  readonly signal: AbortSignal;
}

/** How one action is reached on each device. */
export interface Binding {
  /** What the legend calls it. Without one it is left to the prompts. */
  label?: string;
  /** `KeyboardEvent.code`s, or `Mouse0` and `Mouse2`. The first is shown. */
  keys: readonly string[];
  /** A button of the standard gamepad layout. */
  pad?: number;
  /** The text of its touch button. Without one it has none. */
  touch?: string;
}

export type Bindings<Action extends string> = Readonly<Record<Action, Binding>>;

/** One frame's movement, which each device adds to. */
export interface Axes extends Look {
  forward: number;
  right: number;
}

/** Reports that an action's button went down or came up. */
export type Press<Action> = (action: Action, down: boolean) => void;

/** Adds what a device did since the last frame to `axes`. */
export type Poll = (axes: Axes, seconds: number) => void;

export function entriesOf<Action extends string>(bindings: Bindings<Action>): [Action, Binding][] {
  return Object.entries(bindings) as [Action, Binding][];
}
