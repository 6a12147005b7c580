// The crate, and the trolley that it hangs from.

import { Sculpture } from "../../shared/scene/sculpture.ts";
import type * as THREE from "../../shared/scene/three.ts";
import { CRATE_SIZE } from "../rules/freight.ts";
import type { ClimbRoom } from "../rules/setup.ts";

const BOARDS = 0x2aa9b0, FRAME = 0xfff3dc, IRON = 0x4a4e60, WHEEL = 0xffc23d;

/** Returns what to call each frame. */
export function showFreight({ bodies, climb, hauling }: ClimbRoom, scene: THREE.Scene): () => void {
  const crate = sculptCrate().mesh();
  const trolley = new Sculpture().drum(
    WHEEL,
    [0.17, 0.17, 0.08],
    [0, 0.1, 0],
    [0, 0, Math.PI / 2],
    10,
  )
    .box(IRON, [0.14, 0.3, 0.1]).mesh();
  scene.add(crate, trolley);

  return () => {
    const body = climb.freight()?.crate;
    const pose = body === undefined ? undefined : bodies.pose(body), [cargo] = hauling.cargo();

    crate.visible = pose !== undefined;
    if (pose) {
      crate.position.copy(pose.position);
      crate.quaternion.copy(pose.rotation);
    }

    trolley.visible = cargo !== undefined;
    if (cargo) trolley.position.copy(cargo.trolley);
  };
}

function sculptCrate(): Sculpture {
  const sculpture = new Sculpture(), edge = 0.44;

  return sculpture.within({ scale: [CRATE_SIZE, CRATE_SIZE, CRATE_SIZE] }, () => {
    sculpture.box(BOARDS, [0.94, 0.94, 0.94]).lump(IRON, [0.1, 0.08, 0.1], [0, 0.5, 0], 0);
    for (const a of [-edge, edge]) {
      for (const b of [-edge, edge]) {
        sculpture.box(FRAME, [1, 0.12, 0.12], [0, a, b])
          .box(FRAME, [0.12, 1, 0.12], [a, 0, b])
          .box(FRAME, [0.12, 0.12, 1], [a, b, 0]);
      }
    }
  });
}
