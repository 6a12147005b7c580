import type { Bindings } from "../shared/controls/device.ts";

export const BINDINGS = {
  interact: { label: "Grab, ride", keys: ["KeyE"], pad: 2, touch: "Grab" },
  use: { label: "Throw, haul, use", keys: ["Mouse0", "KeyQ"], pad: 7, touch: "Use" },
  cut: { label: "Cut", keys: ["KeyF"], pad: 1, touch: "Cut" },
  machete: { label: "Machete", keys: ["Digit1"], pad: 4, touch: "Blade" },
  grapple: { label: "Grapple", keys: ["Digit2"], pad: 5, touch: "Hook" },
  nearer: { keys: ["KeyZ"], pad: 13 },
  further: { keys: ["KeyX"], pad: 12 },
  turn: { keys: ["KeyT"], pad: 14 },
  tilt: { keys: ["KeyG"], pad: 15 },
  view: { label: "View", keys: ["KeyV"], pad: 3 },
  reset: { label: "Reset", keys: ["KeyR"], pad: 8 },
  overlay: { label: "Overlay", keys: ["KeyO"], pad: 9, touch: "Overlay" },
} satisfies Bindings<string>;

export type Action = keyof typeof BINDINGS | "jump" | "sprint" | "crouch";
