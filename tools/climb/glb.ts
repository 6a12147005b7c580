// Writes binary glTF: vertex-coloured meshes and empty nodes, which is all that these levels need.

import type { Triple } from "../../examples/shared/scene/sculpture.ts";
import type { BufferGeometry } from "../../examples/shared/scene/three.ts";

/** A node with no mesh. Where it stands for a volume, `scale` is the volume's size. */
export interface Marker {
  name: string;
  translation: Triple;
  scale?: Triple;
}

const UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123, FLOAT = 5126;

/** Positions are rounded to this many steps a metre, so that every machine writes the same bytes. */
const GRID = 512;

export function writeGlb(shapes: Record<string, BufferGeometry>, markers: Marker[]): Uint8Array {
  const parts: Uint8Array[] = [], bufferViews: object[] = [], accessors: object[] = [];
  let byteOffset = 0;

  function store({ buffer, byteLength }: ArrayBufferView, accessor: object): number {
    parts.push(padded(new Uint8Array(buffer), 0));
    const bufferView = bufferViews.push({ buffer: 0, byteOffset, byteLength }) - 1;
    byteOffset += parts[bufferView].length;
    return accessors.push({ bufferView, ...accessor }) - 1;
  }

  const meshes = Object.values(shapes).map((geometry) => {
    const { vertices, indices } = weld(geometry), count = vertices.length;
    const bound = (pick: typeof Math.min) =>
      [0, 1, 2].map((axis) => pick(...vertices.map((vertex) => vertex[axis])));

    const positions = new Float32Array(vertices.flatMap((vertex) => vertex.slice(0, 3)));
    const colours = new Uint8Array(vertices.flatMap((vertex) => [...vertex.slice(3), 255]));
    const [min, max] = [bound(Math.min), bound(Math.max)];
    const primitive = {
      attributes: {
        POSITION: store(positions, { componentType: FLOAT, type: "VEC3", count, min, max }),
        COLOR_0: store(colours, {
          componentType: UNSIGNED_BYTE,
          normalized: true,
          type: "VEC4",
          count,
        }),
      },
      indices: store(indices, {
        componentType: UNSIGNED_SHORT,
        type: "SCALAR",
        count: indices.length,
      }),
    };
    return { primitives: [primitive] };
  });

  const nodes = [...Object.keys(shapes).map((name, mesh) => ({ name, mesh })), ...markers];
  const description = JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [...nodes.keys()] }],
    nodes,
    meshes,
    accessors,
    bufferViews,
    buffers: [{ byteLength: byteOffset }],
  });

  const json = padded(ascii(description), 0x20);
  const chunks = [
    word(json.length),
    ascii("JSON"),
    json,
    word(byteOffset),
    ascii("BIN\0"),
    ...parts,
  ];
  return joined([ascii("glTF"), word(2), word(28 + json.length + byteOffset), ...chunks]);
}

/** Shares equal corners. A vertex is x, y, z, red, green and blue. */
function weld(geometry: BufferGeometry): { vertices: number[][]; indices: Uint16Array } {
  const { position, color } = geometry.attributes;
  const vertices: number[][] = [], known = new Map<string, number>();

  const indices = Uint16Array.from({ length: position.count }, (_, corner) => {
    const vertex = [
      ...[0, 1, 2].map((axis) => Math.round(position.getComponent(corner, axis) * GRID) / GRID + 0),
      ...[0, 1, 2].map((channel) => Math.round(color.getComponent(corner, channel) * 255)),
    ];
    const key = vertex.join();
    if (!known.has(key)) known.set(key, vertices.push(vertex) - 1);
    return known.get(key)!;
  });

  if (vertices.length >= 0xffff) throw new Error(`${vertices.length} vertices are too many.`);
  return { vertices, indices };
}

const ascii = (text: string) => new TextEncoder().encode(text);
const word = (value: number) => new Uint8Array(Uint32Array.of(value).buffer);

function padded(bytes: Uint8Array, filler: number): Uint8Array {
  return joined([bytes, new Uint8Array(-bytes.length & 3).fill(filler)]);
}

function joined(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}
