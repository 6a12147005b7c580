// Everything that never moves.

import { Chance } from "../../shared/scene/chance.ts";
import { createClouds } from "../../shared/scene/clouds.ts";
import { CREAM, GRASS, LEAVES, PATH, STONE, TIMBER } from "../../shared/scene/palette.ts";
import { sculptMeadow, sculptTree } from "../../shared/scene/plants.ts";
import { Sculpture, triple } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import { block, GARDEN, HOIST, TREES, VAN } from "../level/plan.ts";
import { fill, sculptHouse } from "./house.ts";
import { createLettering } from "./lettering.ts";
import { sculptVan } from "./van.ts";

export function createScenery(): THREE.Object3D {
  const level = new Sculpture(), chance = new Chance(7);
  sculptHouse(level);
  sculptVan(level);
  sculptGarden(level, chance);

  const liveries = [-1, 1].map((side) => {
    const livery = createPaintwork("HEAVE & HO", 5.4);
    livery.position.set(VAN.x + side * (VAN.width / 2 + 0.11), 2.35, (VAN.rear + VAN.front) / 2);
    return livery.rotateY(side * Math.PI / 2);
  });
  const sign = createHoistSign();
  return new THREE.Group().add(
    level.mesh(),
    ...liveries,
    sign,
    createCountry(chance),
    createClouds(),
  );
}

function createPaintwork(text: string, width: number): THREE.Mesh {
  const map = createLettering(text, "#d8452f");
  const material = new THREE.MeshLambertMaterial({ map, transparent: true });
  return new THREE.Mesh(new THREE.PlaneGeometry(width, width / 4), material);
}

/** It stands behind the rope, and faces the path. */
function createHoistSign(): THREE.Object3D {
  const board = new Sculpture().box(CREAM, [2, 0.6, 0.06], [0, 1.6, 0])
    .box(TIMBER, [2.14, 0.74, 0.04], [0, 1.6, -0.02]);
  for (const x of [-0.85, 0.85]) board.box(TIMBER, [0.1, 1.9, 0.1], [x, 0.95, -0.08]);

  const words = createPaintwork("PIANO ROPE", 2);
  words.position.set(0, 1.6, 0.04);
  const sign = board.mesh().add(words).rotateY(1.1);
  sign.position.set(HOIST.cleat.x - 1.4, 0, HOIST.cleat.z - 1);
  return sign;
}

function sculptGarden(garden: Sculpture, chance: Chance): void {
  const { west, east, north, south } = GARDEN;
  fill(garden, GRASS[0], block([-200, 200], [-1, 0], [-200, 200]));
  fill(garden, PATH, block([VAN.x - 2.6, VAN.x + 2.6], [0, 0.008], [6, south + 2]));
  fill(garden, 0x8d8791, block([-200, 200], [0, 0.012], [south + 2, south + 8]));
  for (let x = -60; x < 60; x += 4) {
    fill(garden, CREAM, block([x, x + 2], [0, 0.02], [south + 4.9, south + 5.1]));
  }

  for (let z = 0.6; z < 6; z++) {
    for (const x of [-1, 0, 1]) {
      garden.box(chance.oneOf(STONE), [0.92, 0.03, 0.92], [VAN.x + x, 0, z]);
    }
  }

  sculptMeadow(garden, { west, east: 0.4, north: 0, south, top: 0 }, chance);
  sculptMeadow(garden, { west: 4.4, east, north: 0, south, top: 0 }, chance);
  sculptMeadow(garden, { west: 6, east, north, south: 1, top: 0 }, chance);
  for (const tree of TREES) sculptTree(garden, triple(tree), chance.between(1.3, 1.6), chance);

  const corners = [[west, north], [east, north], [east, south], [west, south], [west, north]];
  corners.slice(1).forEach(([x, z], side) => {
    const [fromX, fromZ] = corners[side], pickets = Math.hypot(x - fromX, z - fromZ) * 2;
    for (const y of [0.35, 0.8]) garden.strut(CREAM, [fromX, y, fromZ], [x, y, z], 0.06);
    for (let picket = 0; picket < pickets; picket++) {
      const share = picket / pickets;
      garden.box("white", [0.12, 1.1, 0.12], [
        fromX + (x - fromX) * share,
        0.55,
        fromZ + (z - fromZ) * share,
      ]);
    }
  });
}

/** Woods and hills, out of reach, all round. */
function createCountry(chance: Chance): THREE.Mesh {
  const country = new Sculpture();

  for (let tree = 0; tree < 90; tree++) {
    const angle = tree * 2.4, distance = chance.between(25, 60);
    const x = distance * Math.sin(angle), z = 4 + distance * Math.cos(angle);
    const isOnRoad = z > GARDEN.south && z < GARDEN.south + 10;
    if (!isOnRoad) sculptTree(country, [x, 0, z], chance.between(1.3, 2.4), chance);
  }
  for (let hill = 0; hill < 18; hill++) {
    const angle = hill * Math.PI / 9,
      distance = chance.between(95, 135),
      radius = chance.between(24, 38);
    const colour = chance.oneOf([...GRASS, LEAVES[1]]), height = chance.between(10, 24);
    country.lump(colour, [radius, height, radius], [
      distance * Math.sin(angle),
      -2,
      distance * Math.cos(angle),
    ]);
  }
  return Object.assign(country.mesh(), { castShadow: false, receiveShadow: false });
}
