// What there is to move. Each piece is a box to the physics, and faces +z before it is turned.

import type { Vec3 } from "ropekit";
import { at, COUNTER, HOIST, UPSTAIRS } from "./plan.ts";

export interface Piece {
  readonly name: string;
  /** In dollars, unharmed. */
  readonly value: number;
  /** The share of that which a blow takes for each m/s too many. */
  readonly fragility: number;
  readonly mass: number;
  readonly size: Vec3;
  /** The middle of its underside, and its turn about the upright. */
  readonly foot: Vec3;
  readonly yaw: number;
  /** Its preset in `carry()`. */
  readonly grip: "one" | "two" | "piano";
}

const counterTop = COUNTER.size.y, QUARTER = Math.PI / 2;

// deno-fmt-ignore
const PIECES = {
  sofa:       ["Sofa",       400,  0.02, 60,  at(2, 0.9, 0.9),      at(2, 0, -4),                      -QUARTER, "two"],
  piano:      ["Piano",      1200, 0.1,  130, at(1.5, 1.2, 0.65),   at(HOIST.pulley.x, UPSTAIRS, 0.1), 0,        "piano"],
  clock:      ["Clock",      450,  0.12, 18,  at(0.5, 1.7, 0.4),    at(-1.2, 0, -7.2),                 0,        "one"],
  television: ["Television", 300,  0.15, 14,  at(0.8, 0.65, 0.5),   at(-1.2, 0, -1.4),                 QUARTER,  "one"],
  vase:       ["Vase",       350,  0.35, 5,   at(0.4, 0.7, 0.4),    at(4.9, 0, -1.2),                  0,        "one"],
  armchair:   ["Armchair",   150,  0.02, 20,  at(0.85, 0.9, 0.85),  at(4.9, 0, -6),                    -QUARTER, "one"],
  china:      ["China",      250,  0.25, 8,   at(0.6, 0.45, 0.45),  at(-5, counterTop, -7.45),         0,        "one"],
  books:      ["Books",      60,   0,    15,  at(0.6, 0.5, 0.5),    at(-6.6, 0, -1.6),                 0.3,      "one"],
} as const;

export type Kind = keyof typeof PIECES;

export const KINDS = Object.keys(PIECES) as Kind[];

export function pieceOf(kind: Kind): Piece {
  const [name, value, fragility, mass, size, foot, yaw, grip] = PIECES[kind];
  return { name, value, fragility, mass, size, foot, yaw, grip };
}

/** Whether a player should be warned. */
export const isFragile = (kind: Kind): boolean => pieceOf(kind).fragility >= 0.1;
