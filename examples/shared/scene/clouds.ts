import { Chance } from "./chance.ts";
import { Sculpture, type Triple } from "./sculpture.ts";
import * as THREE from "./three.ts";

/** Two rings of them: one high and far, and one that lies below the ground. */
export function createClouds(): THREE.Mesh {
  const clouds = new Sculpture(), chance = new Chance(3);

  for (let cloud = 0; cloud < 34; cloud++) {
    const isHigh = cloud % 2 === 0, angle = cloud * 2.4;
    const distance = isHigh ? chance.between(110, 170) : chance.between(42, 90);
    const height = isHigh ? chance.between(28, 60) : chance.between(-22, -13);
    const at: Triple = [distance * Math.sin(angle) - 10, height, distance * Math.cos(angle) - 18];

    clouds.within({ at, turn: [0, angle, 0] }, () => {
      for (let puff = -2; puff <= 2; puff++) {
        const size = (3 - Math.abs(puff) * 0.7) * chance.between(0.8, 1.2) * distance / 60;
        const along = puff * distance / 24;
        clouds.lump("white", [size * 1.3, size * 0.6, size], [along, size * 0.3, 0]);
      }
    });
  }

  const material = new THREE.MeshLambertMaterial({ color: 0x9a9a9a, emissive: 0xd8c4c0 });
  return new THREE.Mesh(clouds.mesh().geometry, material);
}
