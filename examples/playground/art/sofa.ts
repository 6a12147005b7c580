// The line from each hand that holds the sofa to the point that it holds.

import type { PawnId } from "ropekit";
import type { Characters } from "../../shared/scene/characters.ts";
import { GOLD } from "../../shared/scene/palette.ts";
import { discard, Sculpture } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import type { PlaygroundRoom } from "../level/setup.ts";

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
