// Makes the levels of examples/climb. Run it after changing them, and commit the files:
//
//   deno run -A tools/make_climb_levels.ts
//
// examples/climb/README.md lists the nodes that the game looks for.

import { Landscape } from "./climb/landscape.ts";

function ridge(): Landscape {
  const land = new Landscape({
    turf: [0x8fbd5a, 0x7aa84c, 0xfdfbff],
    rock: [0x8e8ca3, 0x7b7a94, 0xb3aebd, 0x6d6c86, 0x9c97ab],
    leaves: [0x35704f, 0x3f8054, 0x62a552],
  }, 1);

  land.rock([0, 0, 0], 12, 12);
  land.mark("start", [0, 0, -1]);
  land.trail([0, 0, -3]);
  land.tree([-4.2, 0, -3.4], 1.2);
  land.tree([4.4, 0, -2], 0.9);
  land.tree([-4.4, 0, 2.5]);

  land.step([0, 0.5, -9.7], 5);
  land.step([1.5, 1.1, -15.9], 5);
  land.step([0, 1.7, -23.6], 8);
  land.mark("checkpoint-1", [0, 1.7, -23.6], [8, 4, 5]);
  land.tree([-3, 1.7, -25.5]);

  land.planks([0, 1.7, -27.4], [0, 1.7, -37.8], 1);
  land.trail([0, 1.7, -32.6]);
  land.step([0, 1.7, -41.6], 8);
  land.mark("checkpoint-2", [0, 1.7, -41.6], [8, 4, 5]);
  land.tree([3, 1.7, -43.4], 1.1);

  land.step([0, 2.4, -48.6], 4);
  land.step([-5, 3.1, -49.6], 4);
  land.step([-6, 3.8, -54.6], 4);
  land.step([-5, 4.5, -59.6], 4);
  land.step([-4, 5.2, -67], 9);
  land.mark("goal", [-4, 5.2, -67], [6, 4, 6]);

  land.rock([11, 4, -34], 5, 6);
  land.tree([11, 4, -34], 1.3);
  land.rock([-13, -2, -18], 6, 5);
  land.tree([-13, -2, -18], 1.4);
  land.rock([8, 9, -62], 6, 7);
  land.tree([8, 9, -62], 1.2);
  land.horizon([0, 0, -33]);
  return land;
}

function canyon(): Landscape {
  const land = new Landscape({
    turf: [0xe6c384, 0xd3a965, 0xf3d9a8],
    rock: [0xd9814e, 0xc4663f, 0xe8a46a, 0xb5573b, 0xd27447],
    leaves: [0x5d8a4a, 0x6f9a4e, 0x9aab4f],
  }, 2);

  land.rock([0, 0, 0], 10, 10);
  land.mark("start", [0, 0, 0]);
  land.trail([0, 0, -2.5]);
  land.tree([3.6, 0, -2.6]);

  land.step([-1, 0.7, -8.6], 5);
  land.step([0.5, 1.4, -14.6], 5);
  land.step([0, 2.2, -20.1], 5, 4);
  land.rock([0, 3, -29], 14, 12);
  land.trail([0, 3, -26]);
  land.mark("checkpoint-1", [0, 3, -26], [14, 4, 5]);
  land.tree([-5.5, 3, -26], 1.1);

  // The hoist. The crate lies on a shelf, too far below the line to be hung on it from there.
  land.rock([-2, 2.3, -37], 7, 5);
  land.gantry([-2, 8.5, -36.5], 2.3);
  land.cleat([-2, 3.9, -31.8]);
  land.mark("crate", [-2, 2.8, -36.75]);
  land.mark("beam", [-2, 8.5, -36.5]);
  land.mark("cleat", [-2, 3.9, -31.8]);

  land.mark("line-from", [-2, 8.25, -36.6]);
  land.mark("line-to", [-2, 3.3, -64.8]);
  land.gantry([-2, 3.4, -65], 0);
  land.pad([-2, 0, -63], 3.4);
  land.mark("depot", [-2, 0, -63], [7, 8, 8]);

  // The climbers' own way over.
  land.trail([4.5, 3, -32]);
  land.step([4.5, 2.5, -38.1], 3.6, 4);
  land.planks([4.5, 2.5, -40], [4.5, 1.6, -46.1], 1);
  land.step([4.5, 1.6, -48], 4);
  land.step([4.5, 0.8, -53.4], 4, 4.6);
  land.rock([0, 0, -64], 16, 14);
  land.trail([4, 0, -60]);
  land.mark("checkpoint-2", [4, 0, -60], [8, 4, 5]);
  land.tree([-6.4, 0, -68], 1.2);

  land.trail([4, 0, -68]);
  land.step([4, 0.7, -74], 4);
  land.step([3, 1.4, -81.5], 9);
  land.mark("goal", [3, 1.4, -81.5], [6, 4, 6]);

  land.rock([-17, 6, -46], 7, 9);
  land.rock([18, 8, -55], 8, 7);
  land.rock([14, -1, -18], 5, 5);
  land.tree([14, -1, -18], 1.3);
  land.horizon([0, 0, -40]);
  return land;
}

/** Each level's file, by its key. */
export function makeLevels(): Record<string, Uint8Array> {
  return { ridge: ridge().glb(), canyon: canyon().glb() };
}

if (import.meta.main) {
  for (const [key, bytes] of Object.entries(makeLevels())) {
    await Deno.writeFile(new URL(`../examples/climb/levels/${key}.glb`, import.meta.url), bytes);
    console.log(`${key}.glb: ${bytes.length} bytes`);
  }
}
