import { seededRandom } from "../../common/mod.ts";
import type { DataTexture, MeshStandardMaterial, Three } from "./three.ts";

/** A rope laid from strands, each spun from finer threads. */
export interface Look {
  color: number;
  roughness: number;
  metalness: number;
  strands: number;
  /** The length in which a strand goes once round the rope, in diameters. */
  lay: number;
  /**
   * Threads crossed in going once round the rope, and once along a lay. Whole, so that it tiles.
   */
  threadsRound: number;
  threadsAlong: number;
  /** How uneven the shade is, from 0 to 1. */
  mottle: number;
}

export const LOOKS: Readonly<Record<"fibre" | "steel", Look>> = {
  fibre: {
    color: 0xd2ac72,
    roughness: 0.95,
    metalness: 0,
    strands: 3,
    lay: 3.4,
    threadsRound: 27,
    threadsAlong: 6,
    mottle: 0.3,
  },
  // Only partly metal: a full one is black in a scene that has no environment map.
  steel: {
    color: 0xb9c0c8,
    roughness: 0.38,
    metalness: 0.55,
    strands: 6,
    lay: 6,
    threadsRound: 24,
    threadsAlong: 6,
    mottle: 0.1,
  },
};

/** Texels round the rope, and along one lay. */
const WIDTH = 256, HEIGHT = 256;

export function createMaterial(three: Three, look: Look): MeshStandardMaterial {
  const shades = new Uint8Array(WIDTH * HEIGHT * 4), normals = new Uint8Array(shades.length);
  paint(look, shades, normals);

  return new three.MeshStandardMaterial({
    map: createTexture(three, shades),
    normalMap: createTexture(three, normals),
    roughness: look.roughness,
    metalness: look.metalness,
    vertexColors: true,
  });
}

function paint(look: Look, shades: Uint8Array, normals: Uint8Array): void {
  const random = seededRandom(look.strands);
  const threadShades = Array.from({ length: 3 * look.strands }, random);
  const strandWay = across(look.strands, -look.strands, look.lay);
  const threadWay = across(look.threadsRound, look.threadsAlong, look.lay);

  for (let texel = 0; texel < WIDTH * HEIGHT; texel++) {
    const u = (texel % WIDTH) / WIDTH, v = Math.floor(texel / WIDTH) / HEIGHT;
    const strandPhase = (u - v + 1) * look.strands;
    const threadPhase = u * look.threadsRound + v * look.threadsAlong;

    // From -1 to 1 across a strand or thread, each of which is round in section.
    const strand = 2 * (strandPhase % 1) - 1, thread = 2 * (threadPhase % 1) - 1;
    const groove = (0.16 + 0.84 * (1 - strand ** 4) ** 1.5) * (1 - 0.4 * thread ** 4);
    const which = Math.floor(threadPhase) % 3 + 3 * (Math.floor(strandPhase) % look.strands);
    const shade = groove * (1 - look.mottle * (0.55 * threadShades[which] + 0.45 * random()));
    shades.fill(255 * shade, texel * 4, texel * 4 + 3);

    const x = 0.9 * strand * strandWay.x + 0.45 * thread * threadWay.x;
    const y = 0.9 * strand * strandWay.y + 0.45 * thread * threadWay.y;
    const size = Math.sqrt(x * x + y * y + 1);
    normals[texel * 4] = 127.5 * (1 + x / size);
    normals[texel * 4 + 1] = 127.5 * (1 + y / size);
    normals[texel * 4 + 2] = 127.5 * (1 + 1 / size);
    shades[texel * 4 + 3] = normals[texel * 4 + 3] = 255;
  }
}

/** The unit direction on the surface that crosses stripes, given how many lie round and along. */
function across(round: number, along: number, lay: number): { x: number; y: number } {
  const x = round / Math.PI, y = along / lay, size = Math.sqrt(x * x + y * y);
  return { x: x / size, y: y / size };
}

function createTexture(three: Three, texels: Uint8Array): DataTexture {
  const texture = new three.DataTexture(texels, WIDTH, HEIGHT);
  texture.wrapS = texture.wrapT = three.RepeatWrapping;
  texture.magFilter = three.LinearFilter;
  texture.minFilter = three.LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 8;
  texture.needsUpdate = true;
  return texture;
}
