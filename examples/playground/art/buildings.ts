// The structures as they are seen: each collider, with braces, bunting and battlements added.

import type { Chance } from "../../shared/scene/chance.ts";
import { CREAM, GOLD, IRON, PLANK, RED, STONE, TEAL, TIMBER } from "../../shared/scene/palette.ts";
import { type Sculpture, type Triple, triple } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import { BALLOON, type Block, BLOCKS, GANTRIES, type Gantry, PILLAR } from "../level/structures.ts";

export function sculptBuildings(sculpture: Sculpture, chance: Chance): void {
  for (const block of BLOCKS) {
    if (block.look === "stone") masonry(sculpture, block, chance);
    else sculpture.box(TIMBER, triple(block.size), triple(block.centre));
  }
  for (const gantry of Object.values(GANTRIES)) trim(sculpture, gantry);

  bunting(sculpture, [-1.7, 4.6, -1], [2.5, 3.75, -3.5]);
  bunting(sculpture, [-7.5, 0, -34.4], [2.5, -0.2, -33]);
  bunting(sculpture, [-32, 11, -16], [-32, 11, -6]);
  pillar(sculpture);
  balloon(sculpture);
}

function masonry(sculpture: Sculpture, { centre, size }: Block, chance: Chance): void {
  const rows = Math.round(size.y / 0.6), columns = Math.round(size.z / 0.9);
  const [height, length] = [size.y / rows, size.z / columns];

  // A tower has a roof. A wall has one more row, of battlements.
  const isTower = size.y > 5;
  for (let row = 0; row < rows + (isTower ? 0 : 1); row++) {
    for (let column = 0; column < columns; column += row === rows ? 2 : 1) {
      const y = centre.y - size.y / 2 + (row + 0.5) * height;
      const z = centre.z - size.z / 2 + (column + 0.5) * length;
      const depth = size.x + chance.between(0, 0.12);
      sculpture.box(chance.oneOf(STONE), [depth, height, length], [centre.x, y, z]);
    }
  }

  if (!isTower) return;
  const roof: Triple = [centre.x, centre.y + size.y / 2 + 1.1, centre.z];
  sculpture.drum(RED, [0, 1.6, 2.2], roof, [0, Math.PI / 4, 0], 4);
}

function trim(sculpture: Sculpture, { hook, ground, width, along }: Gantry): void {
  const turn: Triple = [0, along === "x" ? 0 : Math.PI / 2, 0];

  sculpture.within({ at: triple(hook), turn }, () => {
    sculpture.box(IRON, [0.2, 0.38, 0.4], [0, 0.19, 0]);
    for (const side of [-1, 1]) {
      const x = side * width / 2;
      sculpture.strut(PLANK, [x, -0.7, 0], [x - side * 0.8, 0.15, 0], 0.16)
        .drum(STONE[1], [0.3, 0.4, 0.36], [x, ground - hook.y + 0.18, 0], [0, Math.PI / 4, 0], 4)
        .drum(RED, [0, 0.27, 0.22], [x, 0.66, 0], [0, Math.PI / 4, 0], 4);
    }
  });
}

function bunting(sculpture: Sculpture, from: Triple, to: Triple): void {
  const start = new THREE.Vector3(...from), end = new THREE.Vector3(...to);
  const flags = Math.round(start.distanceTo(end) / 0.45);

  function point(flag: number, below = 0): Triple {
    const share = flag / flags, { x, y, z } = start.clone().lerp(end, share);
    return [x, y - below - 2 * share * (1 - share), z];
  }

  for (let flag = 0; flag < flags; flag++) {
    const colour = [RED, CREAM, TEAL, GOLD][flag % 4];
    const [left, tip, right] = [point(flag + 0.1), point(flag + 0.5, 0.38), point(flag + 0.9)];
    sculpture.strut(CREAM, point(flag), point(flag + 1), 0.015)
      .triangle(colour, left, tip, right).triangle(colour, right, tip, left);
  }
}

function pillar(sculpture: Sculpture): void {
  const { centre, radius, height } = PILLAR, courses = 10, course = height / courses;

  sculpture.within({ at: [centre.x, centre.y - height / 2, centre.z] }, () => {
    for (let row = 0; row < courses; row++) {
      const colour = row % 3 === 2 ? TEAL : STONE[row % 3];
      sculpture.drum(colour, [radius, radius, course], [0, (row + 0.5) * course, 0], undefined, 16);
    }
    sculpture.drum(STONE[1], [radius + 0.1, radius + 0.25, 0.2], [0, 0.1, 0], undefined, 16)
      .drum(STONE[2], [radius + 0.2, radius, 0.25], [0, height, 0], undefined, 16)
      .drum(RED, [0, radius + 0.3, 1.1], [0, height + 0.67, 0], undefined, 16)
      .lump(GOLD, [0.13, 0.13, 0.13], [0, height + 1.25, 0]);
  });
}

function balloon(sculpture: Sculpture): void {
  const { centre, radius } = BALLOON, gores = 14, slice = 2 * Math.PI / gores;
  const profile = [[0.2, -1.3], [0.45, -0.98], [0.8, -0.6], [0.98, -0.2], [0.98, 0.2], [0.83, 0.56]]
    .concat([[0.5, 0.87], [0, 1]])
    .map(([out, up]) => new THREE.Vector2(out * radius, up * radius));

  sculpture.within({ at: triple(centre) }, () => {
    for (let gore = 0; gore < gores; gore++) {
      const cloth = new THREE.LatheGeometry(profile, 1, gore * slice, slice);
      sculpture.add(gore % 2 ? CREAM : RED, cloth);
    }

    const neck = -1.3 * radius;
    sculpture.drum(TEAL, [0.7, 0.62, 0.3], [0, neck - 0.1, 0])
      .drum(PLANK, [0.62, 0.5, 0.65], [0, neck - 1.4, 0]);
    for (const [x, z] of [[0.55, 0], [-0.55, 0], [0, 0.55], [0, -0.55]]) {
      sculpture.strut(TIMBER, [x, neck, z], [x, neck - 1.2, z], 0.04);
    }
  });
}
