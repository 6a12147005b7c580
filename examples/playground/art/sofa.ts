// The sofa, and the line from each hand that holds it to the point that it holds.

import type { PawnId } from "ropekit";
import type { Characters } from "../../shared/scene/characters.ts";
import { discard, Sculpture } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import type { PlaygroundRoom } from "../level/setup.ts";
import { CREAM, GOLD, TEAL, TIMBER } from "./palette.ts";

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

/** Returns what to call each frame, once the characters are posed. */
export function showGrasps(
  { pawns, carry, bodies }: PlaygroundRoom,
  characters: Characters,
  scene: THREE.Scene,
): () => void {
  const straps = new Map<PawnId, THREE.Mesh>(), point = new THREE.Vector3();
  const turn = new THREE.Quaternion();

  return () => {
    for (const [pawn, strap] of straps) {
      if (carry.graspOf(pawn)) continue;
      discard(strap);
      straps.delete(pawn);
    }

    for (const pawn of pawns.ids()) {
      const grasp = carry.graspOf(pawn), figure = characters.figureOf(pawn);
      const pose = grasp && bodies.pose(carry.heldBy(pawn)!);
      if (!pose || !figure) continue;

      const strap = straps.get(pawn) ??
        new Sculpture().box(GOLD, [0.03, 0.03, 1], [0, 0, 0.5]).mesh();
      if (!straps.has(pawn)) scene.add(strap);
      straps.set(pawn, strap);

      point.copy(grasp.point).applyQuaternion(turn.copy(pose.rotation)).add(pose.position);
      figure.hand.getWorldPosition(strap.position);
      strap.lookAt(point);
      strap.scale.z = strap.position.distanceTo(point);
    }
  };
}
