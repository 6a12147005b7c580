import { vec, type Vec3 } from "../../common/mod.ts";
import { ALONG, CAP, type Centreline, RING, TANGENT } from "./centreline.ts";

/** A vertex is its position, normal, texture coordinates and colour. */
export const VERTEX = 11;
export const NORMAL = 3, UV = 6, COLOR = 8;

/** How far a cap stands out, in radii. */
const CAP_HEIGHT = 0.4;

/** Turns one rope's centreline into vertices, and keeps it from spinning between frames. */
export class Tube {
  sides = 3;
  /** In metres. */
  radius = 0;
  /** How often the texture repeats over the whole rope. */
  repeats = 1;
  readonly color = { r: 1, g: 1, b: 1 };

  /** Where the seam pointed on the first ring, when last drawn. */
  readonly #seam = vec.of(0, 1, 0);

  /** Writes `sides + 1` vertices a ring, since the seam has two texture coordinates. */
  write(line: Centreline, origin: Vec3, out: Float32Array, firstVertex: number): void {
    const { sides, radius, color: { r, g, b } } = this;
    const { rings } = line;
    const stepCos = Math.cos(2 * Math.PI / sides), stepSin = Math.sin(2 * Math.PI / sides);
    let { x: ax, y: ay, z: az } = this.#seam;
    let at = firstVertex * VERTEX;

    for (let ring = 0; ring < line.count * RING; ring += RING) {
      const tx = rings[ring + TANGENT], ty = rings[ring + TANGENT + 1];
      const tz = rings[ring + TANGENT + 2];

      // Parallel transport: the seam turns only as much as it must to stay square to the rope.
      let lean = ax * tx + ay * ty + az * tz;
      if (Math.abs(lean) > 0.9999) {
        ax = Math.abs(tx) < 0.7 ? 1 : 0;
        ay = 1 - ax;
        az = 0;
        lean = ax * tx + ay * ty;
      }
      ax -= lean * tx;
      ay -= lean * ty;
      az -= lean * tz;
      const toUnit = 1 / Math.sqrt(ax * ax + ay * ay + az * az);
      ax *= toUnit;
      ay *= toUnit;
      az *= toUnit;
      if (ring === 0) {
        this.#seam.x = ax;
        this.#seam.y = ay;
        this.#seam.z = az;
      }
      const bx = ty * az - tz * ay, by = tz * ax - tx * az, bz = tx * ay - ty * ax;

      const cap = rings[ring + CAP], reach = cap === 0 ? radius : radius * CAP_HEIGHT;
      const x = rings[ring] - origin.x, y = rings[ring + 1] - origin.y;
      const z = rings[ring + 2] - origin.z;
      const v = (rings[ring + ALONG] + cap * radius) / line.length * this.repeats;

      let cos = cap === 0 ? 1 : 0, sin = 0;
      for (let side = 0; side <= sides; side++, at += VERTEX) {
        const nx = cos * ax + sin * bx + cap * tx;
        const ny = cos * ay + sin * by + cap * ty;
        const nz = cos * az + sin * bz + cap * tz;
        out[at] = x + nx * reach;
        out[at + 1] = y + ny * reach;
        out[at + 2] = z + nz * reach;
        out[at + NORMAL] = nx;
        out[at + NORMAL + 1] = ny;
        out[at + NORMAL + 2] = nz;
        out[at + UV] = side / sides;
        out[at + UV + 1] = v;
        out[at + COLOR] = r;
        out[at + COLOR + 1] = g;
        out[at + COLOR + 2] = b;

        const turned = cos * stepCos - sin * stepSin;
        sin = sin * stepCos + cos * stepSin;
        cos = turned;
      }
    }
  }
}

/** Writes the triangles of a tube, wound to face outward. */
export function writeTriangles(
  rings: number,
  sides: number,
  firstVertex: number,
  out: Uint32Array,
  at: number,
): void {
  for (let ring = 0; ring < rings - 1; ring++) {
    for (let side = 0; side < sides; side++) {
      const here = firstVertex + ring * (sides + 1) + side, next = here + sides + 1;
      out[at++] = here;
      out[at++] = here + 1;
      out[at++] = next;
      out[at++] = here + 1;
      out[at++] = next + 1;
      out[at++] = next;
    }
  }
}
