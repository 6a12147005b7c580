// A sofa that is held by force. One player lifts an end of it, and two lift it all.

import type { Shape } from "ropekit";
import { at } from "./ground.ts";
import { box, type Kit, type Pieces } from "./pieces.ts";

/** It is long along z, and faces +x. */
export const SOFA = { centre: at(-7.2, 0.45, 3.6), mass: 60 };

const SHAPE: Shape = {
  kind: "compound",
  children: [
    { shape: box(0.9, 0.45, 2), position: at(0, -0.225, 0) },
    { shape: box(0.22, 0.45, 2), position: at(-0.34, 0.225, 0) },
    ...[-0.9, 0.9].map((z) => ({ shape: box(0.68, 0.2, 0.2), position: at(0.11, 0.1, z) })),
  ],
};

export function sofa({ carry }: Kit): Pieces {
  const body = carry.spawn({
    preset: "furniture",
    kind: "sofa",
    shape: SHAPE,
    mass: SOFA.mass,
    centreOfMass: at(-0.04, -0.15, 0),
    position: SOFA.centre,
  });
  return { bodies: [body], ropes: [] };
}
