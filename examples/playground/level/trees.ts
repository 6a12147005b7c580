import type { Shape, Vec3 } from "ropekit";
import { at } from "./ground.ts";

/** The foot of each tree. */
export const TREES: readonly Vec3[] = [
  at(-8.4, 0, -5.6),
  at(-8.6, 0, 7.2),
  at(-6.6, 0, 8.8),
  at(8.5, 0, -5.8),
  at(16, 0, 7.6),
  at(15.8, 0, -6),
  at(36.4, 0, -1.6),
  at(36.8, 0, 7.6),
  at(14.6, -4, -28.8),
  at(14.8, -4, -43.6),
  at(12.6, -4, -45.6),
  at(-6, -4, -45.2),
  at(-0.2, -4, -46),
  at(-34.2, -4, -41.6),
  at(-31.6, -4, -42.8),
  at(-19.8, -4, -42),
  at(-34.6, 2, -25.6),
  at(-34.6, 2, -20),
  at(-26.4, 2, -25.6),
  at(-33.4, 1, 3.8),
  at(-30.8, 1, 4.8),
  at(-23, 1, -5.2),
];

/** A trunk to walk into, and a crown that stops the camera and takes a grapple. */
export const TREE_SHAPE: Shape = {
  kind: "compound",
  children: [
    { shape: { kind: "cylinder", radius: 0.2, height: 2.4 }, position: at(0, 1.2, 0) },
    { shape: { kind: "sphere", radius: 1.05 }, position: at(0, 2.9, 0) },
  ],
};
