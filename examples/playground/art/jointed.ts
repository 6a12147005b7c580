// The drawbridge's ironwork, the door and the straw dummy.

import type { Shape } from "ropekit";
import { CREAM, GOLD, IRON, RED, TEAL, TIMBER } from "../../shared/scene/palette.ts";
import { type Sculpture, triple } from "../../shared/scene/sculpture.ts";
import { DRAWBRIDGE_PULLEYS } from "../level/jointed.ts";
import { DOOR, DRAWBRIDGE } from "../level/structures.ts";

const STRAW = 0xf2cf6b, SACKING = 0xe8c99a, DENIM = 0x4a6fa5;
const TUFT = 0.12;
const ALONG_X = [0, 0, Math.PI / 2] as const, ALONG_Z = [Math.PI / 2, 0, 0] as const;

/** What stays still: the pins of the hinges, and the blocks that the ropes run through. */
export function sculptHinges(sculpture: Sculpture): void {
  const { hinge, size } = DRAWBRIDGE;
  for (const side of [-1, 1]) {
    const z = hinge.z + side * (size.z / 2 + 0.08);
    sculpture.drum(IRON, [0.14, 0.14, 0.14], [hinge.x, hinge.y, z], ALONG_Z)
      .box(IRON, [0.5, 0.1, 0.14], [hinge.x - 0.25, hinge.y, z]);
  }
  for (const { x, y, z } of DRAWBRIDGE_PULLEYS) {
    sculpture.drum(GOLD, [0.15, 0.15, 0.12], [x, y - 0.05, z], ALONG_Z, 12)
      .box(IRON, [0.1, 0.44, 0.18], [x, y + 0.14, z]);
  }
  for (const up of [-0.65, 0.65]) {
    const { x, y, z } = DOOR.centre;
    sculpture.drum(IRON, [0.09, 0.09, 0.2], [x, y + up, z - DOOR.size.z / 2 - 0.02]);
  }
}

/** Adds the eyes that the ropes are tied to, to a deck. */
export function sculptDeckEyes(sculpture: Sculpture): Sculpture {
  const { x, y, z } = DRAWBRIDGE.eye;
  for (const side of [-1, 1]) sculpture.lump(IRON, [0.09, 0.09, 0.09], [x, y, side * z]);
  return sculpture;
}

export function sculptDoor(sculpture: Sculpture): Sculpture {
  const { x, y, z } = DOOR.size, boards = 5;
  for (let board = 0; board < boards; board++) {
    const across = (board + 0.5) * z / boards - z / 2;
    sculpture.box(board % 2 ? 0x24959c : TEAL, [x, y, z / boards - 0.01], [0, 0, across]);
  }
  for (const up of [-0.65, 0.65]) sculpture.box(IRON, [x + 0.03, 0.12, 0.8 * z], [0, up, -0.1 * z]);
  return sculpture.drum(GOLD, [0.06, 0.06, x + 0.14], [0, 0, 0.38 * z], ALONG_X);
}

/** `part` is what follows "dummy-" in its body's kind. It faces -X. */
export function sculptDummy(sculpture: Sculpture, part: string, shape: Shape): Sculpture {
  if (shape.kind === "box") {
    const { x, y, z } = shape.size;
    if (part === "hips") {
      return sculpture.box(DENIM, triple(shape.size)).box(TIMBER, [x + 0.02, 0.06, z + 0.02], [
        0,
        y / 2,
        0,
      ]);
    }
    return sculpture.box(RED, triple(shape.size))
      .drum(CREAM, [0.13, 0.13, x + 0.02], undefined, ALONG_X, 12)
      .drum(RED, [0.06, 0.06, x + 0.04], undefined, ALONG_X, 12);
  }

  if (shape.kind === "sphere") {
    const { radius } = shape;
    for (const side of [-1, 1]) {
      sculpture.lump(IRON, [0.02, 0.03, 0.03], [0.015 - radius, 0.01, 0.06 * side]);
    }
    return sculpture.lump(SACKING, [radius, radius, radius])
      .box(IRON, [0.02, 0.015, 0.1], [0.02 - radius, -0.07, 0])
      .drum(STRAW, [0.02, 0.21, 0.2], [0, radius + 0.02, 0]);
  }

  if (shape.kind !== "capsule") return sculpture;
  const { radius, height } = shape, cloth = part === "arm" || part === "hand" ? RED : DENIM;
  if (part === "arm" || part === "leg") {
    return sculpture.drum(cloth, [radius, radius, height]).lump(cloth, [radius, radius, radius], [
      0,
      height / 2,
      0,
    ]);
  }

  // Straw sticks out of the far end. The hands are built raised, so theirs is the top.
  return sculpture.within({ turn: [part === "hand" ? Math.PI : 0, 0, 0] }, () => {
    sculpture.drum(cloth, [radius, radius, height - TUFT], [0, TUFT / 2, 0])
      .lump(cloth, [radius, radius, radius], [0, height / 2, 0])
      .drum(STRAW, [0.6 * radius, 1.2 * radius, TUFT], [0, (TUFT - height) / 2, 0]);
  });
}
