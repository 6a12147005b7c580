// Trees, grass, flowers and stones.

import type { Chance } from "./chance.ts";
import { AUTUMN, CREAM, GOLD, GRASS, LEAVES, RED, STONE, TIMBER } from "./palette.ts";
import type { Sculpture, Triple } from "./sculpture.ts";
import { CircleGeometry } from "./three.ts";

/** A level rectangle of ground, by its edges and its height. */
export type Plot = Readonly<Record<"west" | "east" | "north" | "south" | "top", number>>;

export function sculptTree(sculpture: Sculpture, at: Triple, size: number, chance: Chance): void {
  const turn: Triple = [0, chance.between(0, 6), 0];

  sculpture.within({ at, turn, scale: [size, size, size] }, () => {
    sculpture.drum(TIMBER, [0.12, 0.2, 2], [0, 1, 0], undefined, 5);

    if (chance.between(0, 1) < 0.6) {
      LEAVES.forEach((colour, tier) => {
        const radius = 1.25 - tier * 0.3;
        sculpture.drum(colour, [0, radius, 1.7], [0, 2.3 + tier * 0.85, 0], [0, tier, 0], 7);
      });
    } else {
      sculpture.lump(AUTUMN[0], [1.15, 1, 1.15], [0, 2.7, 0], 0)
        .lump(AUTUMN[1], [0.8, 0.7, 0.8], [0.75, 2.15, 0.2], 0)
        .lump(AUTUMN[2], [0.75, 0.65, 0.75], [-0.6, 2.3, -0.45], 0);
    }
  });
}

export function sculptMeadow(sculpture: Sculpture, plot: Plot, chance: Chance): void {
  const { west, east, north, south, top } = plot, area = (east - west) * (south - north);

  function scatter(count: number, margin: number, build: () => void): void {
    for (let i = 0; i < count; i++) {
      const x = chance.between(west + margin, east - margin);
      const z = chance.between(north + margin, south - margin);
      sculpture.within({ at: [x, top, z], turn: [0, chance.between(0, 6), 0] }, build);
    }
  }

  let layer = 0;
  scatter(area / 22, 3, () => {
    // Each patch has a height of its own, so that none flickers through another.
    const radius = chance.between(0.9, 2.1), height = 0.003 + layer++ * 0.0006;
    const patch = new CircleGeometry(radius, 7);
    sculpture.add(chance.oneOf(GRASS), patch, { at: [0, height, 0], turn: [-Math.PI / 2, 0, 0] });
  });

  scatter(area / 3, 1.2, () => {
    const colour = chance.oneOf([0x9fca52, 0xc3dc66, 0xb0d25a]);
    for (const lean of [-0.45, 0, 0.4]) {
      const height = chance.between(0.16, 0.34);
      sculpture.drum(colour, [0, 0.04, height], [-lean * 0.2, height / 2, 0], [0, 0, lean], 3);
    }
  });

  scatter(area / 9, 1.2, () => {
    sculpture.drum(LEAVES[1], [0.008, 0.008, 0.2], [0, 0.1, 0], undefined, 3)
      .lump(chance.oneOf([CREAM, GOLD, RED]), [0.055, 0.035, 0.055], [0, 0.21, 0], 0);
  });

  scatter(area / 35, 1.3, () => {
    const size = chance.between(0.1, 0.26);
    sculpture.lump(chance.oneOf(STONE), [size * 1.3, size * 0.7, size], undefined, 0);
  });
}
