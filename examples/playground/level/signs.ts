import type { Vec3 } from "ropekit";
import { at } from "./ground.ts";

export interface Sign {
  readonly foot: Vec3;
  /** At 0 it is read from the south, and at π/2 from the east. */
  readonly yaw: number;
  readonly title: string;
  readonly text: string;
  /** Its last line, which says what to have in hand. */
  readonly tool?: keyof typeof TOOL_NOTES;
}

export const TOOL_NOTES = {
  "machete": "Tool: the machete, or none",
  "grapple-gun": "Tool: the grapple",
};

/** A sign's board, and how high its middle is above the foot. */
export const BOARD = { size: at(1.82, 0.87, 0.1), height: 1.25 };

function sign(foot: Vec3, yaw: number, title: string, text: string, tool?: Sign["tool"]): Sign {
  return { foot, yaw, title, text, tool };
}

export const SIGNS: readonly Sign[] = [
  sign(at(-6.9, 0, -0.2), 0.45, "Cut it down", "Aim at the rope", "machete"),
  sign(at(7.1, 0, -2.8), -0.4, "Zipline", "It runs both ways"),
  sign(at(8.3, 0, 3.4), -1.1, "Crates", "Heavy ones slow you"),
  sign(at(-8.7, 0, 1.3), 1.1, "Sofa", "It takes two. Add a bot"),
  sign(at(8.9, 0, -0.9), -0.5, "One pulley", "200 kg is too much"),
  sign(at(15.8, 0, -1.6), -0.7, "Block and tackle", "The same 200 kg. Haul!"),
  sign(at(9.6, 0, 8.3), -1.9, "Cargo net", "Throw a crate in"),
  sign(at(16.4, 0, 0.6), -1.3, "Drawbridge", "Hold the wheel to wind it"),
  sign(at(25.2, 0, 5.3), -1.8, "Door", "Walk into it"),
  sign(at(33.6, 0, 6.3), -2, "Ragdoll", "Cut both ropes, pick it up", "machete"),
  sign(at(9, -4, -31), -1.2, "Wrecking ball", "Cut its tether", "machete"),
  sign(at(8, -4, -44.6), -0.2, "Frayed rope", "Load the tray"),
  sign(at(-5.6, -4, -41.6), 0.6, "Rubber cord", "Pull, and let go"),
  sign(at(-0.2, -4, -28), 2.6, "Over a beam", "Walk through it"),
  sign(at(-6.6, -4, -32.9), 1.4, "Hanging bridge", "Cut both red cables", "machete"),
  sign(at(-22.4, -4, -41.2), 1.4, "Winch", "Hold to raise the gate"),
  sign(at(-33.8, -4, -31.4), 2.4, "Lift", "The lever starts it"),
  sign(at(-27, 2, -17.6), 3.5, "Swing", "Jump, and take hold"),
  sign(at(-33.4, 1, -3.2), 2.5, "Pillar", "Hook it high, run round", "grapple-gun"),
  sign(at(-22.8, 1, 2.6), -1.9, "Grapple", "Hook the balloon", "grapple-gun"),
];
