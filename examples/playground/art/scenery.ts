// Everything that never moves.

import { Sculpture, type Triple, triple } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import { MESAS } from "../level/ground.ts";
import { TREES } from "../level/trees.ts";
import { sculptBuildings } from "./buildings.ts";
import { Chance } from "./chance.ts";
import { sculptHinges } from "./jointed.ts";
import { sculptMesa } from "./mesa.ts";
import { PATH } from "./palette.ts";
import { sculptMeadow, sculptTree } from "./plants.ts";
import { sculptRigging } from "./rigging.ts";
import { createSigns } from "./signs.ts";

/** Stepping stones lead the way between these points. */
const TRAILS: [Triple, Triple][] = [
  [[0, 0, 7], [4, 0, -6.5]],
  [[3.4, 0, 4.2], [12.6, 0, 0.6]],
  [[13.4, 0, 1.4], [17, 0, 3]],
  [[23.4, 0, 3], [32.6, 0, 3]],
  [[4, -4, -29], [3.4, -4, -36]],
  [[2.2, -4, -36], [-7, -4, -36]],
  [[-19, -4, -36], [-30, -4, -36]],
  [[-30.5, -4, -35], [-30.5, -4, -31.8]],
  [[-30.5, 2, -27], [-30, 2, -16]],
  [[-29.5, 1, -5], [-22.5, 1, -0.5]],
];

export function createScenery(): THREE.Object3D {
  const level = new Sculpture(), chance = new Chance(11);

  for (const mesa of Object.values(MESAS)) {
    sculptMesa(level, mesa, chance);
    sculptMeadow(level, mesa, chance);
  }
  for (const tree of TREES) sculptTree(level, triple(tree), chance.between(1, 1.2), chance);
  for (const [from, to] of TRAILS) sculptTrail(level, from, to, chance);
  sculptBuildings(level, chance);
  sculptRigging(level);
  sculptHinges(level);

  return new THREE.Group().add(level.mesh(), createSigns(), createHorizon(), createClouds());
}

function sculptTrail(sculpture: Sculpture, from: Triple, to: Triple, chance: Chance): void {
  const start = new THREE.Vector3(...from), end = new THREE.Vector3(...to);
  const steps = Math.round(start.distanceTo(end) / 1.1);

  for (let step = 0; step <= steps; step++) {
    const { x, y, z } = start.clone().lerp(end, step / steps), radius = chance.between(0.36, 0.5);
    const at: Triple = [x + chance.between(-0.2, 0.2), y, z + chance.between(-0.2, 0.2)];
    sculpture.drum(PATH, [radius, radius + 0.04, 0.06], at, [0, chance.between(0, 6), 0], 6);
  }
}

/** More mesas, out of reach, all round. */
function createHorizon(): THREE.Mesh {
  const far = new Sculpture(), chance = new Chance(5), count = 26;

  for (let index = 0; index < count; index++) {
    const angle = (index + chance.between(0, 0.6)) * 2 * Math.PI / count;
    const distance = index % 2 ? chance.between(68, 90) : chance.between(115, 165);
    const [x, z] = [-10 + distance * Math.sin(angle), -18 + distance * Math.cos(angle)];
    const half = distance * chance.between(0.05, 0.11),
      top = chance.between(-0.12, 0.14) * distance;

    const mesa = { west: x - half, east: x + half, north: z - half, south: z + half, top };
    sculptMesa(far, mesa, chance, distance / 45);
    for (let tree = 0; tree < 3; tree++) {
      const [dx, dz] = [chance.between(-0.7, 0.7) * half, chance.between(-0.7, 0.7) * half];
      sculptTree(far, [x + dx, top, z + dz], chance.between(1, 1.6), chance);
    }
  }
  return Object.assign(far.mesh(), { castShadow: false, receiveShadow: false });
}

function createClouds(): THREE.Mesh {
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
