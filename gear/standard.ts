import type { GearOptions } from "./definitions.ts";

/**
 * Ready-made definitions, to pass to `gear()` or to spread into a game's own.
 *
 * - `machete`: each use gives `attack` to the moveset `machete`, whose combo is `slash`, `backslash`
 *   and `chop`. Its `blade` socket takes `steel-blade` or `long-blade`.
 * - `grapple-gun`: each use fires a grapple, or lets go. Its `reel` socket takes `fast-reel`, and its
 *   `line` socket `long-line`.
 */
export const standardGear: Required<Pick<GearOptions, "tools" | "parts" | "movesets">> = {
  tools: {
    "machete": {
      stats: { reach: 0.9 },
      sockets: { blade: { takes: "blade", required: true, standard: "steel-blade" } },
      moveset: "machete",
      input: "attack",
      rest: { hilt: { x: 0.3, y: -0.42, z: -0.45 }, yaw: 0.1, pitch: 0.9 },
    },
    "grapple-gun": {
      stats: { reach: 30, reelSpeed: 8, interval: 0.25 },
      sockets: { reel: { takes: "reel" }, line: { takes: "line" } },
      grapple: "grapple",
      rest: { hilt: { x: 0.25, y: -0.28, z: -0.4 } },
    },
  },

  parts: {
    "steel-blade": { kind: "blade" },
    "long-blade": { kind: "blade", add: { reach: 0.4 } },
    "fast-reel": { kind: "reel", multiply: { reelSpeed: 2 } },
    "long-line": { kind: "line", add: { reach: 20 } },
  },

  movesets: {
    machete: {
      buffer: 0.35,
      modes: {
        standing: {
          openers: { attack: "slash" },
          moves: {
            // Down from the right through the middle of the view, so it cuts level and upright ropes.
            slash: {
              duration: 0.5,
              blade: [
                { at: 0.1, hilt: { x: 0.45, y: 0.1, z: -0.4 }, yaw: -1.1, pitch: 0.7, roll: 1 },
                { at: 0.18, hilt: { x: 0, y: -0.1, z: -0.7 }, yaw: 0, pitch: 0.05, roll: 1 },
                { at: 0.26, hilt: { x: -0.35, y: -0.4, z: -0.4 }, yaw: 1.2, pitch: -0.5, roll: 1 },
                { at: 0.38, hilt: { x: -0.35, y: -0.4, z: -0.4 }, yaw: 1.3, pitch: -0.4, roll: 0 },
              ],
              active: { from: 0.1, to: 0.26 },
              combo: { from: 0.3, to: 0.5 },
              next: { attack: "backslash" },
              effects: [{ name: "whoosh", at: 0.1 }],
            },
            backslash: {
              duration: 0.5,
              blade: [
                { at: 0, hilt: { x: -0.35, y: -0.4, z: -0.4 }, yaw: 1.25, pitch: -0.45, roll: 0.6 },
                {
                  at: 0.08,
                  hilt: { x: -0.4, y: -0.3, z: -0.4 },
                  yaw: 1.3,
                  pitch: -0.3,
                  roll: -1.8,
                },
                { at: 0.16, hilt: { x: 0, y: -0.1, z: -0.7 }, yaw: 0, pitch: 0.05, roll: -1.8 },
                { at: 0.24, hilt: { x: 0.45, y: 0, z: -0.4 }, yaw: -1.2, pitch: 0.4, roll: -1.8 },
                { at: 0.36, hilt: { x: 0.45, y: 0, z: -0.4 }, yaw: -1.2, pitch: 0.6, roll: -0.6 },
              ],
              active: { from: 0.08, to: 0.24 },
              combo: { from: 0.3, to: 0.5 },
              next: { attack: "chop" },
              effects: [{ name: "whoosh", at: 0.08 }],
            },
            chop: {
              duration: 0.7,
              blade: [
                { at: 0, hilt: { x: 0.45, y: 0, z: -0.4 }, yaw: -1.2, pitch: 0.5, roll: -1.2 },
                { at: 0.18, hilt: { x: 0.15, y: 0.35, z: -0.3 }, yaw: -0.1, pitch: 1.7 },
                { at: 0.27, hilt: { x: 0, y: -0.05, z: -0.75 }, pitch: 0.1 },
                { at: 0.34, hilt: { x: -0.05, y: -0.6, z: -0.6 }, yaw: 0.1, pitch: -0.9 },
                { at: 0.46, hilt: { x: -0.05, y: -0.6, z: -0.6 }, yaw: 0.1, pitch: -0.8 },
              ],
              active: { from: 0.18, to: 0.34 },
              effects: [{ name: "whoosh", at: 0.18 }, { name: "shake", at: 0.32, scope: "owner" }],
            },
          },
        },
      },
    },
  },
};
