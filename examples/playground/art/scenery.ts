// Everything that never moves.

import { Chance } from "../../shared/scene/chance.ts";
import { createClouds } from "../../shared/scene/clouds.ts";
import { PATH } from "../../shared/scene/palette.ts";
import { sculptMeadow, sculptTree } from "../../shared/scene/plants.ts";
import { Sculpture, type Triple, triple } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import { MESAS } from "../level/ground.ts";
import { TREES } from "../level/trees.ts";
import { sculptBuildings } from "./buildings.ts";
import { sculptHinges } from "./jointed.ts";
import { sculptMesa } from "./mesa.ts";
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
