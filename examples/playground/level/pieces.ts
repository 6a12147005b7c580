// What stations are made of, and made with.

import type { Bodies, BodyId, Carry, Joints, RopeId, Ropes, Vec3 } from "ropekit";
import { at } from "./ground.ts";

export interface Kit {
  readonly bodies: Bodies;
  readonly joints: Joints;
  readonly ropes: Ropes;
  readonly carry: Carry;
}

/** What one station is made of. */
export interface Pieces {
  readonly bodies: readonly BodyId[];
  readonly ropes: readonly RopeId[];
}

export const gap = (a: Vec3, b: Vec3) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

export const box = (
  x: number,
  y: number,
  z: number,
) => ({ kind: "box", size: at(x, y, z) } as const);
