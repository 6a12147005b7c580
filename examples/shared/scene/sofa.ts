import { CREAM, TEAL, TIMBER } from "./palette.ts";
import type { Sculpture } from "./sculpture.ts";

const CUSHION = 0x4cc3c6;

export function sculptSofa(sculpture: Sculpture): Sculpture {
  sculpture.box(TEAL, [0.9, 0.22, 2], [0, -0.24, 0]).box(TEAL, [0.18, 0.6, 2], [-0.36, 0.15, 0]);
  for (const side of [-1, 1]) {
    sculpture.box(TEAL, [0.72, 0.33, 0.2], [0.09, 0.035, 0.9 * side])
      .box(CUSHION, [0.72, 0.13, 0.77], [0.1, -0.065, 0.4 * side])
      .box(CUSHION, [0.12, 0.4, 0.75], [-0.24, 0.2, 0.4 * side], [0, 0, 0.12]);
    for (const x of [-0.37, 0.37]) sculpture.box(TIMBER, [0.1, 0.1, 0.1], [x, -0.4, 0.9 * side]);
  }
  return sculpture.box(CREAM, [0.1, 0.3, 0.3], [-0.1, 0.15, 0.58], [0.2, 0, 0.3]);
}
