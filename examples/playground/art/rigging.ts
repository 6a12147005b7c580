// The ironwork of the hoists, the net and the bridge, and the stones that are hoisted.

import { CREAM, GOLD, IRON, RED, STEEL, STONE, TEAL } from "../../shared/scene/palette.ts";
import { type Sculpture, type Triple, triple } from "../../shared/scene/sculpture.ts";
import {
  CABLE_SPREAD,
  GANTRIES,
  HOISTS,
  NET,
  NET_POSTS,
  SHEAVE_RADIUS,
  sheavesOf,
  STONE as LOAD,
} from "../level/structures.ts";

const ALONG_Z = [Math.PI / 2, 0, 0] as const;

export function sculptRigging(sculpture: Sculpture): void {
  for (const { head, parts } of Object.values(HOISTS)) {
    const sheaves = sheavesOf(parts), rise = GANTRIES.hoists.hook.y - head.y + 0.05;

    sculpture.within({ at: triple(head) }, () => {
      for (const { x, isFixed } of sheaves) if (isFixed) sheave(sculpture, [x, 0, 0], rise);
      if (!sheaves[0].isFixed) eyebolt(sculpture, [sheaves[0].x - SHEAVE_RADIUS, 0, 0], rise);
    });
  }

  const { centre, side } = NET, out = side / 2 + 0.08;
  for (const [x, z] of [[-out, -out], [-out, out], [out, -out], [out, out]]) {
    const rise = x < 0 ? NET_POSTS.west : NET_POSTS.east;
    const top: Triple = [centre.x + x, centre.y + rise + 0.11, centre.z + z];
    sculpture.drum(RED, [0, 0.27, 0.22], top, [0, Math.PI / 4, 0], 4);
  }
  [RED, CREAM, RED].forEach((colour, ring) => {
    const radius = 0.6 - 0.2 * ring, at: Triple = [centre.x + out, centre.y + 1.2, centre.z];
    sculpture.drum(colour, [radius, radius, 0.12 + 0.02 * ring], at, [0, 0, Math.PI / 2], 16);
  });

  for (const [{ hook, ground }, inland] of BRIDGE_ENDS) {
    for (const side of [-1, 1]) {
      const z = hook.z + side * CABLE_SPREAD;
      const stake: Triple = [hook.x + 1.9 * inland, ground + 0.1, hook.z + side * 1.6];
      sculpture.box(IRON, [0.42, 0.5, 0.16], [hook.x, hook.y + 0.15, z])
        .strut(IRON, [hook.x, hook.y + 0.2, stake[2]], stake, 0.05)
        .drum(STONE[1], [0.18, 0.28, 0.3], stake, [0, Math.PI / 4, 0], 4);
    }
  }
}

/** Each gantry, and which way along x the land lies from it. */
const BRIDGE_ENDS = [[GANTRIES.bridgeEast, 1], [GANTRIES.bridgeWest, -1]] as const;

/** A stone in iron straps, with what a hoist of so many parts takes it by. */
export function sculptStone(sculpture: Sculpture, parts: number): Sculpture {
  const { x, y, z } = LOAD.size, sheaves = sheavesOf(parts), drop = y / 2 - LOAD.eye;
  sculpture.box(STONE[1], [x, y - 0.12, z]).box(STONE[2], [x - 0.1, y, z - 0.1])
    .box(IRON, [0.8, 0.06, 0.26], [0, y / 2 + 0.03, 0]);
  for (const side of [-0.32, 0.32]) sculpture.box(IRON, [0.1, y + 0.02, z + 0.03], [side, 0, 0]);

  for (const { x, isFixed } of sheaves) if (!isFixed) sheave(sculpture, [x, LOAD.eye, 0], drop);
  if (sheaves[0].isFixed) eyebolt(sculpture, [sheaves[0].x - SHEAVE_RADIUS, LOAD.eye, 0], drop);
  return sculpture;
}

/** A flanged wheel in a fork, whose foot is `reach` metres above its axle. */
function sheave(sculpture: Sculpture, at: Triple, reach: number): void {
  const flange = SHEAVE_RADIUS + 0.035;

  sculpture.within({ at }, () => {
    sculpture.drum(TEAL, [SHEAVE_RADIUS, SHEAVE_RADIUS, 0.08], undefined, ALONG_Z, 14)
      .drum(STEEL, [0.035, 0.035, 0.22], undefined, ALONG_Z);
    for (const side of [-1, 1]) {
      sculpture.drum(GOLD, [flange, flange, 0.025], [0, 0, side * 0.05], ALONG_Z, 14)
        .drum(IRON, [0.075, 0.075, 0.03], [0, 0, side * 0.08], ALONG_Z)
        .box(IRON, [0.1, Math.abs(reach), 0.03], [0, reach / 2, side * 0.08]);
    }
  });
}

function eyebolt(sculpture: Sculpture, [x, y, z]: Triple, reach: number): void {
  sculpture.strut(IRON, [x, y, z], [x, y + reach, z + 0.001], 0.06)
    .lump(GOLD, [0.07, 0.07, 0.07], [x, y, z]);
}
