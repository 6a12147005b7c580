// The pieces that a level is put together from. Each has a plain collider and a richer look.

import { seededRandom } from "../../common/mod.ts";
import { Sculpture, type Triple } from "../../examples/shared/scene/sculpture.ts";
import { type Marker, writeGlb } from "./glb.ts";

export interface Palette {
  readonly turf: readonly number[];
  readonly rock: readonly number[];
  readonly leaves: readonly number[];
}

const TIMBER = 0x7d4f35, PLANKS = [0x9c6440, 0xb57c4c], IRON = 0x5f6478, PAINT = 0xffc23d;

/** In m: where the rocks end, deep in the mist. */
const FOOT = -36;

export class Landscape {
  readonly #solid = new Sculpture();
  readonly #scenery = new Sculpture();
  readonly #markers: Marker[] = [];
  readonly #palette: Palette;
  readonly #random: () => number;
  #trail = 0;

  constructor(palette: Palette, seed: number) {
    this.#palette = palette;
    this.#random = seededRandom(seed);
  }

  mark(name: string, translation: Triple, scale?: Triple): void {
    this.#markers.push({ name, translation, scale });
  }

  /** The next point of the way through the level, with a dab of paint on it. */
  trail([x, y, z]: Triple): void {
    this.mark(`trail-${++this.#trail}`, [x, y, z]);
    this.#scenery.drum(PAINT, [0.16, 0.16, 0.04], [x, y + 0.01, z], undefined, 6);
  }

  /** A flat-topped rock, given the middle of its top. */
  rock(top: Triple, width: number, depth: number): void {
    const { turf, rock } = this.#palette, [x, y, z] = top, rim = outline(top, width, depth);
    cap(this.#solid, 0, top, rim);
    band(this.#solid, 0, rim, rim.map(([x, _, z]) => [x, FOOT, z]));

    let above = rim.flatMap((corner, index) => [corner, halfway(corner, rim[(index + 1) % 8])]);
    cap(this.#scenery, turf[0], top, above);

    const edge = above;
    for (
      let level = y - 0.3, layer = 0;
      level > FOOT;
      level -= this.#between(0.7, 1.4) + layer++ / 3
    ) {
      const below = edge.map(([edgeX, _, edgeZ]): Triple => {
        const inset = layer === 0 ? 0 : this.#between(0, 0.4) / Math.hypot(edgeX - x, edgeZ - z);
        const height = level + this.#between(-0.15, 0.15);
        return [edgeX + (x - edgeX) * inset, height, edgeZ + (z - edgeZ) * inset];
      });
      band(this.#scenery, layer === 0 ? turf[1] : rock[layer % rock.length], above, below);
      above = below;
    }
    this.#strew(top, width, depth);
  }

  /** A rock on the way, with the trail across its middle. */
  step(top: Triple, width: number, depth = width): void {
    this.rock(top, width, depth);
    this.trail(top);
  }

  /** A walkway with no rail. It runs along z, between two points on its surface. */
  planks([x, fromY, fromZ]: Triple, [_, toY, toZ]: Triple, width: number): void {
    const length = Math.hypot(toY - fromY, toZ - fromZ), count = Math.round(length / 0.42);
    const at: Triple = [x, (fromY + toY) / 2, (fromZ + toZ) / 2];
    const turn: Triple = [Math.atan2(toY - fromY, fromZ - toZ), 0, 0];

    this.#solid.within({ at, turn }, () => this.#solid.box(0, [width, 0.24, length], [0, -0.1, 0]));
    this.#scenery.within({ at, turn }, () => {
      for (let plank = 0; plank < count; plank++) {
        const along = ((plank + 0.5) / count - 0.5) * length;
        const size: Triple = [width + this.#between(0, 0.12), 0.08, 0.38];
        this.#scenery.box(PLANKS[plank % 2], size, [0, -0.01, along]);
      }
      for (const side of [-0.3, 0.3]) {
        this.#scenery.box(TIMBER, [0.16, 0.18, length], [side * width, -0.14, 0]);
      }
    });
  }

  /** A round beam along x, on two legs that reach down to `ground`. */
  gantry([x, y, z]: Triple, ground: number): void {
    for (const sculpture of [this.#solid, this.#scenery]) {
      sculpture.drum(PLANKS[1], [0.22, 0.22, 5.6], [x, y, z], [0, 0, Math.PI / 2], 12);
      for (const side of [-1, 1]) {
        sculpture.strut(
          TIMBER,
          [x + side * 2.7, ground, z],
          [x + side * 2.4, y + 0.4, z + 0.01],
          0.3,
        );
      }
    }
    for (const side of [-1, 1]) {
      this.#scenery.strut(TIMBER, [x + side * 2.45, y - 1.3, z], [x + side * 1.3, y, z], 0.16)
        .drum(IRON, [0.32, 0.32, 0.08], [x + side * 0.45, y, z], [0, 0, Math.PI / 2], 12);
    }
  }

  /** A short post to make a rope fast to, given its head. */
  cleat([x, y, z]: Triple): void {
    this.#scenery.drum(TIMBER, [0.09, 0.12, 0.9], [x, y - 0.45, z]).box(IRON, [0.5, 0.08, 0.08], [
      x,
      y - 0.08,
      z,
    ]);
  }

  /** A painted square on the ground. */
  pad([x, y, z]: Triple, size: number): void {
    for (const side of [-size / 2, size / 2]) {
      this.#scenery.box(PAINT, [size + 0.2, 0.04, 0.2], [x, y, z + side])
        .box(PAINT, [0.2, 0.04, size - 0.2], [x + side, y, z]);
    }
  }

  tree([x, y, z]: Triple, size = 1): void {
    this.#solid.drum(0, [0.2, 0.2, 3], [x, y + 1.5, z], undefined, 5);
    this.#scenery.within({ at: [x, y, z], scale: [size, size, size] }, () => {
      this.#scenery.drum(TIMBER, [0.12, 0.2, 2], [0, 1, 0], undefined, 5);
      this.#palette.leaves.forEach((colour, tier) => {
        const height = 2.4 + tier * 0.8;
        this.#scenery.drum(colour, [0, 1.2 - tier * 0.3, 1.6], [0, height, 0], [0, tier, 0], 7);
      });
    });
  }

  /** Peaks all round a point, too far off to reach. */
  horizon([x, _, z]: Triple): void {
    const { rock, turf } = this.#palette;
    for (let peak = 0; peak < 26; peak++) {
      const angle = peak / 26 * 2 * Math.PI, distance = this.#between(75, 125);
      const height = this.#between(40, 72), radius = this.#between(17, 27);
      const at: Triple = [
        x + Math.sin(angle) * distance,
        FOOT,
        z + Math.cos(angle) * distance * 1.2,
      ];

      this.#scenery.within({ at, turn: [0, this.#between(0, 6), 0] }, () => {
        this.#scenery
          .drum(
            rock[peak % rock.length],
            [radius * 0.2, radius, height * 0.8],
            [0, height * 0.4, 0],
            undefined,
            6,
          )
          .drum(turf[2], [0, radius * 0.2, height * 0.14], [0, height * 0.87, 0], undefined, 6);
      });
    }
  }

  glb(): Uint8Array {
    const [solid, scenery] = [this.#solid, this.#scenery].map((one) => one.mesh().geometry);
    return writeGlb({ solid, scenery }, this.#markers);
  }

  /** Tufts and pebbles. */
  #strew([x, y, z]: Triple, width: number, depth: number): void {
    const { leaves, rock } = this.#palette;
    for (let count = 0; count < width * depth / 5; count++) {
      const at: Triple = [
        x + width * this.#between(-0.4, 0.4),
        y,
        z + depth * this.#between(-0.4, 0.4),
      ];
      this.#scenery.within({ at, turn: [0, this.#between(0, 6), 0] }, () => {
        const size = this.#between(0.1, 0.2);
        if (count % 4 === 0) {
          this.#scenery.lump(rock[2], [size * 1.4, size * 0.7, size], undefined, 0);
        } else {
          for (const lean of [-0.4, 0.1, 0.5]) {
            this.#scenery.drum(
              leaves[2],
              [0, 0.04, 2 * size],
              [-lean * 0.2, size, 0],
              [0, 0, lean],
              3,
            );
          }
        }
      });
    }
  }

  #between(min: number, max: number): number {
    return min + (max - min) * this.#random();
  }
}

/** A rectangle with its corners cut off, anticlockwise from above. */
function outline([x, y, z]: Triple, width: number, depth: number): Triple[] {
  const [a, b, cut] = [width / 2, depth / 2, Math.min(width, depth) / 7];
  const half = [[a, b - cut], [a, cut - b], [a - cut, -b], [cut - a, -b]];
  return [1, -1].flatMap((sign) => half.map(([u, v]): Triple => [x + sign * u, y, z + sign * v]));
}

function halfway(a: Triple, b: Triple): Triple {
  return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2];
}

function cap(sculpture: Sculpture, colour: number, middle: Triple, rim: Triple[]): void {
  rim.forEach((point, index) =>
    sculpture.triangle(colour, middle, point, rim[(index + 1) % rim.length])
  );
}

function band(sculpture: Sculpture, colour: number, above: Triple[], below: Triple[]): void {
  below.forEach((point, index) => {
    const next = (index + 1) % below.length;
    sculpture.triangle(colour, above[index], point, below[next])
      .triangle(colour, above[index], below[next], above[next]);
  });
}
