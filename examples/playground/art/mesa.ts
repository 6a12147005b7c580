import type { Chance } from "../../shared/scene/chance.ts";
import { GRASS, ROCK } from "../../shared/scene/palette.ts";
import type { Sculpture, Triple } from "../../shared/scene/sculpture.ts";
import { type Mesa, rimOf } from "../level/ground.ts";

const FOOT = -38;

/** A grassy top that matches the collider, on layers of rock that keep inside it. */
export function sculptMesa(
  sculpture: Sculpture,
  mesa: Omit<Mesa, "landing">,
  chance: Chance,
  grain = 1,
): void {
  const [midX, midZ] = [(mesa.west + mesa.east) / 2, (mesa.north + mesa.south) / 2];
  const rim = rimOf(mesa).flatMap(([x, z], index, all) => {
    const [toX, toZ] = all[(index + 1) % all.length];
    const count = Math.ceil(Math.hypot(toX - x, toZ - z) / (2.4 * grain));
    return Array.from({ length: count }, (_, i) => [
      x + (toX - x) * i / count,
      z + (toZ - z) * i / count,
    ]);
  });

  const flutes = rim.map(() => chance.between(0, 0.6));
  const ring = (y: number, inset: (index: number) => number, rough: number) =>
    rim.map(([x, z], index): Triple => {
      const share = 1 - inset(index) * grain / Math.hypot(x - midX, z - midZ);
      const height = y + chance.between(-rough, rough);
      return [midX + (x - midX) * share, height, midZ + (z - midZ) * share];
    });

  let above = ring(mesa.top, () => 0, 0);
  above.forEach((point, index) => {
    const next = above[(index + 1) % above.length];
    sculpture.triangle(GRASS[0], [midX, mesa.top, midZ], point, next);
  });

  function band(colour: number, below: Triple[]): void {
    below.forEach((point, index) => {
      const next = (index + 1) % below.length;
      sculpture.triangle(colour, above[index], point, below[next]);
      sculpture.triangle(colour, above[index], below[next], above[next]);
    });
    above = below;
  }

  band(GRASS[1], ring(mesa.top - 0.4 * grain, () => 0, 0.16 * grain));
  for (let y = mesa.top - 0.8 * grain, layer = 0; y > FOOT; layer++) {
    const ledge = layer === 0 ? 0 : chance.between(0, 0.45);
    const inset = (index: number) => ledge + flutes[index] + chance.between(0, 0.15);
    band(ROCK[layer % ROCK.length], ring(y, inset, 0.22 * grain));
    y -= chance.between(0.8, 2.8) * grain;
  }
}
