// The machete and the grapple gun, and the arms that hold them, a crate or a rope.

import type { PawnId } from "ropekit";
import { CARRYING, isHanging, type Posture } from "../../shared/scene/animation.ts";
import type { Characters } from "../../shared/scene/characters.ts";
import { GOLD, IRON, STEEL, TEAL, TIMBER } from "../../shared/scene/palette.ts";
import { discard, Sculpture } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import type { PlaygroundRoom } from "../level/setup.ts";

const LYING = [Math.PI / 2, 0, 0] as const;

/** Each points along -Z from its hilt. */
const MODELS: Readonly<Record<string, () => Sculpture>> = {
  "machete": () =>
    new Sculpture().drum(TIMBER, [0.025, 0.03, 0.2], [0, 0, 0.02], LYING)
      .box(GOLD, [0.05, 0.13, 0.03], [0, 0, -0.09])
      .box(STEEL, [0.015, 0.08, 0.5], [0, 0, -0.34])
      .box(STEEL, [0.015, 0.115, 0.3], [0, 0.005, -0.72], [0.14, 0, 0]),
  "grapple-gun": () =>
    new Sculpture().box(TIMBER, [0.05, 0.16, 0.07], [0, -0.04, 0], [-0.3, 0, 0])
      .drum(TEAL, [0.05, 0.05, 0.36], [0, 0.07, -0.12], LYING)
      .drum(GOLD, [0.07, 0.07, 0.13], [0, 0, -0.14], [0, 0, Math.PI / 2])
      .drum(IRON, [0.08, 0, 0.14], [0, 0.07, -0.37], LYING, 3),
};

/** Leaning back, with both hands on the rope. */
const HAULING: Posture = { chest: [0.2, 0, 0], leftArm: [1.3, 0, 0.5], rightArm: [0.8, 0, -0.5] };

export function gestureOf(room: PlaygroundRoom, pawn: PawnId): Posture {
  if (room.hauling.heldBy(pawn)) return HAULING;
  if ((room.carry.heldBy(pawn) ?? room.interactables.heldBy(pawn)) !== null) return CARRYING;

  const wielded = room.gear.view(pawn), view = room.pawns.view(pawn);
  if (!wielded?.tool || !view || isHanging(view)) return {};

  // The arm points from the shoulder to the hilt, and the chest turns after it.
  const { x, y, z } = new THREE.Vector3().subVectors(wielded.position, view.eye)
    .applyAxisAngle(THREE.Object3D.DEFAULT_UP, -view.yaw)
    .sub({ x: 0.31, y: -0.25, z: 0 }).normalize();
  return { rightArm: [Math.atan2(-z, -y), 0, Math.asin(x)], chest: [0, -x * 0.4, 0] };
}

/** Returns what to call each frame, once the characters are posed. */
export function showTools(
  room: PlaygroundRoom,
  characters: Characters,
  scene: THREE.Scene,
): () => void {
  const shown = new Map<PawnId, THREE.Mesh>();

  return () => {
    for (const [pawn, mesh] of shown) {
      if (room.gear.view(pawn)?.tool === mesh.name) continue;
      discard(mesh);
      shown.delete(pawn);
    }

    for (const pawn of room.pawns.ids()) {
      const wielded = room.gear.view(pawn), figure = characters.figureOf(pawn);
      if (!wielded?.tool || !figure) continue;

      const mesh = shown.get(pawn) ?? MODELS[wielded.tool]().mesh();
      if (!shown.has(pawn)) scene.add(Object.assign(mesh, { name: wielded.tool }));
      shown.set(pawn, mesh);

      mesh.visible = room.carry.heldBy(pawn) === null && !room.hauling.heldBy(pawn);
      mesh.quaternion.copy(wielded.rotation);
      if (figure.root.visible) figure.hand.getWorldPosition(mesh.position);
      else mesh.position.copy(wielded.position);
    }
  };
}
