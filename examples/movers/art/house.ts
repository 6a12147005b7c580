// The house, outside and in.

import {
  CREAM,
  GOLD,
  IRON,
  LEAVES,
  PLANK,
  RED,
  STONE,
  TEAL,
  TIMBER,
} from "../../shared/scene/palette.ts";
import { type Colour, type Sculpture, type Triple, triple } from "../../shared/scene/sculpture.ts";
import * as plan from "../level/plan.ts";
import { type Block, block, HOUSE, type Opening, type Span, type Wall } from "../level/plan.ts";

const PLASTER = 0xf6dfb8,
  BOARDS = [0x8fc2c9, 0x83b7c0],
  TILES = [0xc9523a, 0xd8613f],
  BRICK = 0xb5573b;
const FLOORBOARDS = [0xe0a565, 0xd69a5b, 0xe8b070];
const WALLPAPER = { living: [0xffe6b8, 0xf5d3a0], kitchen: [0xd6ecc8, 0xc2dfb6] };

const { west, east, north, south, partition, ceiling } = HOUSE, HALF = plan.WALL_THICKNESS / 2;

/** One on the ceiling of each room. */
export const LAMPS: Triple[] = [[2, ceiling, -4], [-5, ceiling, -4]];

export function fill(sculpture: Sculpture, colour: Colour, { size, centre }: Block): void {
  sculpture.box(colour, triple(size), triple(centre));
}

export function sculptHouse(house: Sculpture): void {
  for (const wall of plan.WALLS) sculptWall(house, wall);
  for (const floor of plan.FLOORS) fill(house, CREAM, floor);
  sculptUpstairs(house);
  sculptBalcony(house);
  sculptLivingRoom(house);
  sculptKitchen(house);
  for (const [x, y, z] of LAMPS) {
    house.drum(GOLD, [0.45, 0.45, 0.08], [x, y - 0.04, z], undefined, 10)
      .lump("white", [0.38, 0.24, 0.38], [x, y - 0.06, z]);
  }
}

function sculptWall(house: Sculpture, wall: Wall): void {
  const isAlongX = wall.axis === "x";

  for (const piece of plan.piecesOf(wall, wall.openings)) {
    fill(house, PLASTER, piece);

    // Each face is covered in strips: paper indoors, and a brick plinth outdoors.
    const { centre, size } = piece, length = size[wall.axis], count = Math.ceil(length / 0.4);
    const isGrounded = centre.y - size.y / 2 < 0.01;
    for (const side of [-1, 1]) {
      for (let strip = 0; strip < count; strip++) {
        const along = centre[wall.axis] + length * ((strip + 0.5) / count - 0.5);
        const across = wall.across + side * HALF,
          [x, z] = isAlongX ? [along, across] : [across, along];
        const slab = (colour: Colour, y: number, height: number, depth: number) =>
          house.box(colour, [length / count, height, depth], [x, y, z], [
            0,
            isAlongX ? 0 : Math.PI / 2,
            0,
          ]);

        const isIndoors = x > west && x < east && z > north && z < south;
        const paper = WALLPAPER[x < partition ? "kitchen" : "living"];
        if (isIndoors) slab(paper[strip % 2], centre.y, size.y, 0.01);
        if (isGrounded && isIndoors) slab(TIMBER, 0.09, 0.18, 0.05);
        if (isGrounded && !isIndoors) slab(strip % 2 ? BRICK : 0xc4663f, 0.3, 0.6, 0.06);
      }
    }
  }

  const at: Triple = isAlongX ? [0, 0, wall.across] : [wall.across, 0, 0];
  house.within({ at, turn: [0, isAlongX ? 0 : -Math.PI / 2, 0] }, () => {
    for (const opening of wall.openings) {
      sculptFrame(house, opening, wall.across === south && isAlongX);
    }
  });
}

/** In a wall that runs along x at z = 0. */
function sculptFrame(house: Sculpture, { kind, along, up }: Opening, isFront: boolean): void {
  const [left, right] = along, [low, high] = up, middle = (left + right) / 2;
  const deep: Span = [-HALF - 0.04, HALF + 0.04], thin: Span = [-0.025, 0.025];

  fill(house, "white", block([left - 0.1, left + 0.01], up, deep));
  fill(house, "white", block([right - 0.01, right + 0.1], up, deep));
  fill(
    house,
    "white",
    block([left - 0.14, right + 0.14], [high - 0.01, high + 0.13], [-0.18, 0.18]),
  );
  if (kind === "door") return;

  fill(house, "white", block([left - 0.14, right + 0.14], [low - 0.08, low + 0.01], [-0.2, 0.2]));
  fill(house, "white", block([middle - 0.03, middle + 0.03], up, thin));
  fill(house, "white", block(along, [low + 0.9, low + 0.96], thin));
  if (!isFront) return;

  for (const x of [left - 0.3, right + 0.3]) {
    house.box(TEAL, [0.36, high - low, 0.05], [x, (low + high) / 2, 0.15]);
  }
  house.box(TIMBER, [right - left, 0.18, 0.14], [middle, low - 0.18, 0.2]);
  for (let x = left + 0.14, index = 0; x < right; x += 0.28, index++) {
    house.lump(LEAVES[1], [0.16, 0.1, 0.09], [x, low - 0.04, 0.24], 0)
      .lump(index % 2 ? RED : GOLD, [0.07, 0.07, 0.07], [x, low + 0.07, 0.26], 0);
  }
}

function sculptUpstairs(house: Sculpture): void {
  for (const { centre, size } of plan.BEDROOMS) {
    const front = centre.z + size.z / 2, boards = 10, height = size.y / boards;
    for (let board = 0; board < boards; board++) {
      const y = plan.UPSTAIRS + (board + 0.5) * height;
      house.box(BOARDS[board % 2], [size.x, height, size.z], [centre.x, y, centre.z]);
    }
    for (const x of [-1, 1]) {
      house.box("white", [0.16, size.y, 0.16], [
        centre.x + x * (size.x / 2 - 0.05),
        centre.y,
        front - 0.05,
      ]);
      house.within({ at: [centre.x + x * size.x / 4, 0, front - 0.1] }, () => {
        const up: Span = [plan.UPSTAIRS + 0.8, plan.UPSTAIRS + 2.3];
        fill(house, 0x4a6f9c, block([-0.6, 0.6], up, [0.1, 0.11]));
        house.within({ at: [0, 0, 0.11], scale: [1, 1, 0.6] }, () => {
          sculptFrame(house, { kind: "window", along: [-0.6, 0.6], up }, true);
        });
      });
    }
    house.within({ at: [centre.x, plan.EAVES, centre.z] }, () => sculptRoof(house, size.x, size.z));
  }
  house.box(BRICK, [0.9, 3, 0.9], [4, plan.EAVES + 1.7, -5.5])
    .box(STONE[0], [1.1, 0.2, 1.1], [4, plan.EAVES + 3.25, -5.5]);
}

/** Its gable faces +z. */
function sculptRoof(house: Sculpture, width: number, depth: number): void {
  const pitch = 0.56, rise = Math.tan(pitch) * width / 2, slope = width / 2 / Math.cos(pitch) + 0.5;

  for (const side of [-1, 1]) {
    const z = side * depth / 2, x = side * width / 2, rows = 8;
    house.triangle(PLASTER, [-x, 0, z], [x, 0, z], [0, rise, z]);
    house.within({ at: [0, rise, 0], turn: [0, 0, -side * pitch] }, () => {
      for (let row = 0; row < rows; row++) {
        const at: Triple = [side * (row + 0.5) * slope / rows, 0.1, 0];
        house.box(TILES[row % 2], [slope / rows + 0.06, 0.12, depth + 0.8], at, [
          0,
          0,
          side * 0.09,
        ]);
      }
      house.box("white", [slope, 0.2, 0.08], [side * slope / 2, -0.04, depth / 2 + 0.38]);
    });
  }
  house.box("white", [width, 0.14, 0.1], [0, 0, depth / 2])
    .drum("white", [0.42, 0.42, 0.08], [0, rise * 0.4, depth / 2], [Math.PI / 2, 0, 0], 12)
    .drum(0x4a6f9c, [0.32, 0.32, 0.1], [0, rise * 0.4, depth / 2], [Math.PI / 2, 0, 0], 12);
}

function sculptBalcony(house: Sculpture): void {
  const { UPSTAIRS, BALCONY } = plan, { pulley, fairlead, cleat } = plan.HOIST;
  fill(
    house,
    PLANK,
    block([west, partition], [UPSTAIRS, UPSTAIRS + 0.01], [BALCONY.north, BALCONY.south]),
  );
  plan.STAIRS.forEach((step, index) => fill(house, STONE[index % 3], step));

  for (const { centre, size } of plan.RAILINGS) {
    const axis = size.x > size.z ? "x" : "z", count = Math.round(size[axis] / 0.25);
    house.box("white", [size.x, 0.08, size.z], [centre.x, UPSTAIRS + size.y, centre.z]);
    for (let post = 0; post <= count; post++) {
      const at = { ...centre, [axis]: centre[axis] + (size[axis] - 0.07) * (post / count - 0.5) };
      house.box("white", [0.06, size.y, 0.06], triple(at));
    }
  }

  const beam = pulley.y + 0.3, wall = BALCONY.north;
  house.strut(TIMBER, [pulley.x, beam, wall], [pulley.x, beam, pulley.z + 0.4], 0.24)
    .strut(TIMBER, [pulley.x, 5.6, wall], [pulley.x, beam, -0.8], 0.16)
    .box(IRON, [0.08, 0.4, 0.16], [pulley.x, pulley.y + 0.08, pulley.z])
    .drum(
      RED,
      [0.2, 0.2, 0.1],
      [pulley.x - 0.1, pulley.y - 0.08, pulley.z],
      [Math.PI / 2, 0, 0],
      10,
    )
    .drum(RED, [0.16, 0.16, 0.1], triple(fairlead), [0, 0, Math.PI / 2], 10)
    .box(IRON, [0.3, 0.06, 0.06], triple(cleat));
  for (const { x, y, z } of [fairlead, cleat]) {
    house.box(TIMBER, [0.16, y + 0.2, 0.16], [x - 0.14, y / 2 + 0.1, z])
      .box(GOLD, [0.2, 0.06, 0.2], [x - 0.14, y + 0.22, z]);
  }
}

function sculptLivingRoom(house: Sculpture): void {
  for (let x = partition, index = 0; x < east; x += 0.4, index++) {
    const joint = north + 1.5 + (index * 2.3) % 5;
    fill(house, FLOORBOARDS[index % 3], block([x, x + 0.4], [0, 0.01], [north, joint]));
    fill(
      house,
      FLOORBOARDS[(index + 1) % 3],
      block([x, x + 0.4], [0, 0.01], [joint, south + HALF]),
    );
  }
  [RED, CREAM, 0xc4443a].forEach((colour, ring) => {
    const radius = 2 - ring * 0.2;
    house.drum(colour, [radius, radius, 0.026 + ring * 0.004], [2, 0, -4], undefined, 16);
  });
  for (let z = north + 1; z < south; z += 2) {
    fill(house, TIMBER, block([west, east], [ceiling - 0.14, ceiling], [z - 0.09, z + 0.09]));
  }

  const { centre, size } = plan.HEARTH, face = centre.z + size.z / 2;
  fill(house, BRICK, plan.HEARTH);
  house.box(0x33222a, [1, 0.9, 0.02], [centre.x, 0.5, face])
    .box(CREAM, [size.x + 0.2, 0.1, 0.3], [centre.x, 1.3, face]);
  sculptPicture(house, [centre.x, 2.15, face], 0);
  sculptPicture(house, [partition + HALF, 1.9, -5.8], Math.PI / 2);
  sculptPicture(house, [east - HALF, 1.9, -4], -Math.PI / 2);
}

function sculptPicture(house: Sculpture, at: Triple, yaw: number): void {
  house.within({ at, turn: [0, yaw, 0] }, () => {
    house.box(GOLD, [1.1, 0.8, 0.06]).box(0x9fd0f0, [0.96, 0.66, 0.07])
      .triangle(LEAVES[0], [-0.48, -0.33, 0.04], [0.25, -0.33, 0.04], [-0.15, 0.2, 0.04])
      .triangle(0xd9814e, [-0.1, -0.33, 0.045], [0.48, -0.33, 0.045], [0.22, 0.05, 0.045]);
  });
}

function sculptKitchen(house: Sculpture): void {
  for (let x = west; x < partition; x++) {
    for (let z = north; z < south; z++) {
      fill(house, (x + z) % 2 ? CREAM : 0xd9814e, block([x, x + 1], [0, 0.01], [z, z + 1]));
    }
  }

  const { centre, size } = plan.COUNTER, face = centre.z + size.z / 2;
  fill(house, TEAL, plan.COUNTER);
  house.box(CREAM, [size.x + 0.06, 0.06, size.z + 0.08], [centre.x, size.y - 0.025, centre.z]);
  for (let door = -2; door <= 2; door++) {
    const x = centre.x + door * size.x / 5;
    house.box(0x4cc3c6, [0.78, 0.68, 0.03], [x, 0.47, face]).box(GOLD, [0.2, 0.04, 0.08], [
      x,
      0.72,
      face,
    ]);
  }
  sculptPicture(house, [west + HALF, 1.9, -3.5], Math.PI / 2);
}
