// The chain between two climbers.

import type { LinkStyle } from "ropekit/three";
import * as THREE from "../../shared/scene/three.ts";

export const CHAIN_COLOR = 0xff5a3c;

/** In m: the radius of a link's wire, that of its two bends, and the straight between them. */
const WIRE = 0.013, BEND = 0.034, STRAIGHT = 0.06;

export function chainLinks(): LinkStyle {
  // A ring, with its halves drawn apart.
  const geometry = new THREE.TorusGeometry(BEND, WIRE, 6, 14);
  const { position } = geometry.rotateZ(Math.PI / 14).attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const y = position.getY(vertex);
    position.setY(vertex, y + Math.sign(y) * STRAIGHT / 2);
  }

  return {
    geometry,
    material: new THREE.MeshStandardMaterial({
      color: CHAIN_COLOR,
      roughness: 0.4,
      metalness: 0.3,
    }),
    // The length inside a link, so that each bears on the next.
    spacing: STRAIGHT + 2 * (BEND - WIRE),
  };
}
