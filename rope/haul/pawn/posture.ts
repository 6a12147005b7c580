// How a pawn stands, and what its player wants, as of its latest step.

import type { PawnReading, PawnStep } from "../../../bridge/mod.ts";
import { vec, type Vec3 } from "../../../common/mod.ts";

/** In m: ground this near under a pawn's feet bears it. */
const FOOTING_REACH = 0.15;

/** What the host notes of each step. Every step replaces it, so a new host needs none of it. */
export interface Posture {
  readonly isFooted: boolean;
  readonly isBraced: boolean;
  readonly wish: Vec3;
  /** From -1, paying out, to 1, pulling in. */
  readonly pull: number;
  /** Seconds from the host's telling it something to its steps' acting on that. */
  readonly lag: number;
}

export const IDLE: Posture = { isFooted: true, isBraced: false, wish: vec.ZERO, pull: 0, lag: 0 };

/** Whether it stands on something. A simple pawn, such as a drone, always holds its place. */
export function isFooted(step: PawnStep): boolean {
  const { info, motion: { position, mode } } = step;
  if (info.shape) return true;
  if (info.bridge === "character" && mode === "walking") return true;
  if (info.bridge === "character" && mode === "falling") return false;

  const [above, below] = [1, -1].map((side) => raised(position, side * FOOTING_REACH));
  return step.world.raycast(above, below) !== null;
}

/** Whether a rope can move it. A ride, or the lack of a bridge, makes it as good as a post. */
export function isMovable({ riding, info }: PawnReading): boolean {
  return riding === null && info.bridge !== null;
}

export function raised(point: Vec3, metres: number): Vec3 {
  return vec.addScaled(point, vec.UP, metres);
}

export function level({ x, z }: Vec3): Vec3 {
  return vec.of(x, 0, z);
}
