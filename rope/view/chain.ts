// Places the links of one rope. Link `k` spans `k` to `k + 1` spacings of a coordinate that is fixed
// in the rope's material, so it keeps its place and its turn through winching and cuts.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";
import { ALONG, CAP, type Centreline, RING, TANGENT } from "./centreline.ts";
import { type LinkStyle, QUARTER_TURN } from "./settings.ts";
import type { RopeFacts } from "./source.ts";

/** The numbers in one link's matrix. */
export const MATRIX = 16;

/** In rad: how far a link twists against the one before it, before it is made to turn with it. */
const PLAY = 0.05;

/** Rope is paid out at the end whose anchor comes first here, or at `from` if they are alike. */
const FIRMNESS = ["world", "moving", "rope", "body", "pawn", "free"];

const head = vec.of(), tail = vec.of(), axis = vec.of(), lastAxis = vec.of();
const normal = vec.of(), side = vec.of();

export class Chain {
  /** One for each link that is drawn, relative to the origin that they were laid from. */
  matrices = new Float32Array(0);
  count = 0;

  /** In m of material: the coordinate of the `from` end, and how much rope is out. */
  #start = 0;
  #length: number | null = null;

  /** The way that each link from `#firstLink` on faced when last laid, before its turn. */
  #normals: number[] = [];
  #spareNormals: number[] = [];
  #firstLink = 0;
  /** The ring that the last look along the line stopped at. */
  #ring = 0;

  /** The chain of the piece between two shares of this one. */
  piece(from: number, to: number): Chain {
    const piece = new Chain();
    if (this.#length === null) return piece;

    piece.#start = this.#start + from * this.#length;
    piece.#length = (to - from) * this.#length;
    piece.#normals = [...this.#normals];
    piece.#firstLink = this.#firstLink;
    return piece;
  }

  /** After frames in which it was not drawn, the way that its links faced means nothing. */
  forgetTwist(): void {
    this.#normals.length = 0;
  }

  lay(line: Centreline, facts: RopeFacts, style: LinkStyle, origin: Vec3): void {
    this.count = this.#ring = 0;
    if (line.count === 0) return;

    const { spacing, turn = QUARTER_TURN } = style,
      length = this.#wind(line, facts),
      start = this.#start;
    const first = Math.round(start / spacing), end = Math.round((start + length) / spacing);
    if (this.matrices.length < (end - first) * MATRIX) {
      this.matrices = new Float32Array(Math.ceil((end - first) * 1.25) * MATRIX);
    }

    const normals = this.#spareNormals, stretch = line.length / length;
    normals.length = 0;
    this.#pointAt(line, (first * spacing - start) * stretch, head);
    for (let link = first; link < end; link++) {
      vec.copy(head, tail);
      const isInGap = this.#pointAt(line, ((link + 0.5) * spacing - start) * stretch, head);
      this.#pointAt(line, ((link + 1) * spacing - start) * stretch, head);

      this.#aim(line);
      this.#face(link, link === first);
      normals.push(normal.x, normal.y, normal.z);
      if (!isInGap) this.#write(link * turn, origin);
    }

    this.#spareNormals = this.#normals;
    this.#normals = normals;
    this.#firstLink = first;
  }

  /** Pays out or takes in at the winch, as far as the drawn rope has followed its new length. */
  #wind(line: Centreline, { length: asked, from, to }: RopeFacts): number {
    const before = this.#length ?? asked;
    const length = clamp(line.length, Math.min(before, asked), Math.max(before, asked));
    if (FIRMNESS.indexOf(from?.kind ?? "") <= FIRMNESS.indexOf(to?.kind ?? "")) {
      this.#start -= length - (this.#length ?? 0);
    }
    return this.#length = length;
  }

  /** Finds a point no nearer the start than the last, and says whether it is in a gap. */
  #pointAt({ rings, count }: Centreline, along: number, out: Vec3): boolean {
    while (this.#ring < count - 1 && rings[(this.#ring + 1) * RING + ALONG] <= along) this.#ring++;
    const at = this.#ring * RING, next = at + RING, beyond = along - rings[at + ALONG];

    // Past either end, the line goes straight on.
    const isPast = beyond < 0 || this.#ring === count - 1;
    const share = beyond / (rings[next + ALONG] - rings[at + ALONG]);
    const coordinate = (index: number) =>
      rings[at + index] +
      (isPast
        ? beyond * rings[at + TANGENT + index]
        : share * (rings[next + index] - rings[at + index]));
    out.x = coordinate(0);
    out.y = coordinate(1);
    out.z = coordinate(2);
    return !isPast && rings[at + CAP] === 1;
  }

  /** Points `axis` from `tail` to `head`, or along the line where that folds back on itself. */
  #aim({ rings }: Centreline): void {
    const at = this.#ring * RING + TANGENT;
    vec.copy(axis, lastAxis);
    if (setUnit(axis, head.x - tail.x, head.y - tail.y, head.z - tail.z)) return;
    setUnit(axis, rings[at], rings[at + 1], rings[at + 2]);
  }

  /** Turns `normal` from the link before to this one: as it last faced, within `PLAY` of that link. */
  #face(link: number, isFirst: boolean): void {
    const old = this.#normals, at = clamp((link - this.#firstLink) * 3, 0, old.length - 3);
    const x = old[at] ?? 0, y = old[at + 1] ?? 0, z = old[at + 2] ?? 0;

    if (isFirst) {
      if (!setSquare(x, y, z) && !setSquare(0, 0, 1)) setSquare(1, 0, 0);
      return;
    }

    // Parallel transport: the least rotation that takes the last axis to this one.
    const lean = vec.dot(normal, axis) / Math.max(1 + vec.dot(lastAxis, axis), 1e-6);
    const isCarried = setSquare(
      normal.x - lean * (lastAxis.x + axis.x),
      normal.y - lean * (lastAxis.y + axis.y),
      normal.z - lean * (lastAxis.z + axis.z),
    );
    if (!isCarried && !setSquare(0, 0, 1)) setSquare(1, 0, 0);
    if (old.length === 0) return;

    const twist = Math.atan2(
      x * side.x + y * side.y + z * side.z,
      x * normal.x + y * normal.y + z * normal.z,
    );
    const cos = Math.cos(clamp(twist, -PLAY, PLAY)), sin = Math.sin(clamp(twist, -PLAY, PLAY));
    setSquare(
      cos * normal.x + sin * side.x,
      cos * normal.y + sin * side.y,
      cos * normal.z + sin * side.z,
    );
  }

  /** The mesh's Y goes along `axis`, and its Z along `normal` once that is turned by `angle`. */
  #write(angle: number, origin: Vec3): void {
    const out = this.matrices, at = this.count++ * MATRIX;
    const cos = Math.cos(angle), sin = Math.sin(angle);

    out[at] = cos * side.x - sin * normal.x;
    out[at + 1] = cos * side.y - sin * normal.y;
    out[at + 2] = cos * side.z - sin * normal.z;
    out[at + 4] = axis.x;
    out[at + 5] = axis.y;
    out[at + 6] = axis.z;
    out[at + 8] = cos * normal.x + sin * side.x;
    out[at + 9] = cos * normal.y + sin * side.y;
    out[at + 10] = cos * normal.z + sin * side.z;
    out[at + 12] = (head.x + tail.x) / 2 - origin.x;
    out[at + 13] = (head.y + tail.y) / 2 - origin.y;
    out[at + 14] = (head.z + tail.z) / 2 - origin.z;
    out[at + 15] = 1;
  }
}

/** Sets `out` to a vector's direction, and says whether it has one. */
function setUnit(out: Vec3, x: number, y: number, z: number): boolean {
  const size = Math.sqrt(x * x + y * y + z * z);
  if (size < 1e-4) return false;
  out.x = x / size;
  out.y = y / size;
  out.z = z / size;
  return true;
}

/** Sets `normal` to the part of a vector that is square to `axis`, if any, and `side` square to both. */
function setSquare(x: number, y: number, z: number): boolean {
  const lean = x * axis.x + y * axis.y + z * axis.z;
  if (!setUnit(normal, x - lean * axis.x, y - lean * axis.y, z - lean * axis.z)) return false;
  side.x = axis.y * normal.z - axis.z * normal.y;
  side.y = axis.z * normal.x - axis.x * normal.z;
  side.z = axis.x * normal.y - axis.y * normal.x;
  return true;
}
