// A model for each kind of body, kept where the room says that the body is.

import type { Bodies, BodyId, BodyInfo } from "ropekit";
import { GOLD, IRON, PLANK, RED, TIMBER } from "../../shared/scene/palette.ts";
import { discard, Sculpture, type Triple, triple } from "../../shared/scene/sculpture.ts";
import { sculptSofa } from "../../shared/scene/sofa.ts";
import type * as THREE from "../../shared/scene/three.ts";
import { HOISTS } from "../level/structures.ts";
import { sculptDeckEyes, sculptDoor, sculptDummy } from "./jointed.ts";
import { sculptStone } from "./rigging.ts";

/** The boards and the frame of each crate. */
const CRATES: Readonly<Record<string, [number, number]>> = {
  "light-crate": [0xf0c47e, 0xc08a4a],
  "medium-crate": [0xd9904c, TIMBER],
  "heavy-crate": [0xb9493a, IRON],
};

/** Returns what to call each frame. */
export function showProps(bodies: Bodies, scene: THREE.Scene): () => void {
  const meshes = new Map<BodyId, THREE.Mesh>();

  return () => {
    for (const [body, mesh] of meshes) {
      if (bodies.get(body)) continue;
      discard(mesh);
      meshes.delete(body);
    }

    for (const body of bodies.ids()) {
      const pose = bodies.pose(body);
      if (!pose) continue;

      const mesh = meshes.get(body) ?? model(bodies.get(body)!).mesh();
      if (!meshes.has(body)) scene.add(mesh);
      meshes.set(body, mesh);
      mesh.position.copy(pose.position);
      mesh.quaternion.copy(pose.rotation);
    }
  };
}

function model({ kind, shape }: BodyInfo): Sculpture {
  const sculpture = new Sculpture();
  if (kind.startsWith("dummy-")) return sculptDummy(sculpture, kind.slice("dummy-".length), shape);
  if (kind === "sofa") return sculptSofa(sculpture);

  if (shape.kind === "sphere") {
    const { radius } = shape;
    return sculpture.lump(IRON, [radius, radius, radius], undefined, 2)
      .drum(GOLD, [radius + 0.01, radius + 0.01, 0.16], undefined, [-0.9, 0, 0], 18);
  }

  if (shape.kind === "compound") {
    for (const { shape: part, position } of shape.children) {
      if (part.kind !== "box") continue;
      sculpture.box(position?.y ? RED : PLANK, triple(part.size), position && triple(position));
    }
    for (const [x, z] of CORNERS) {
      sculpture.strut(IRON, [x * 0.85, 0.2, z * 0.85], [0, 2.2, 0], 0.03);
    }
    return sculpture;
  }

  if (shape.kind !== "box") return sculpture;
  if (kind === "stone") return sculptStone(sculpture, HOISTS.pulley.parts);
  if (kind === "stone-with-block") return sculptStone(sculpture, HOISTS.tackle.parts);
  if (kind === "door") return sculptDoor(sculpture);
  if (kind === "drawbridge") return sculptDeckEyes(decking(sculpture, triple(shape.size)));
  if (kind in CRATES) return crate(sculpture, shape.size.x, ...CRATES[kind]);
  return (kind === "gate" ? portcullis : decking)(sculpture, triple(shape.size));
}

const CORNERS = [[-1, -1], [-1, 1], [1, -1], [1, 1]];

function crate(sculpture: Sculpture, side: number, boards: number, frame: number): Sculpture {
  const bar = side * 0.14, edge = (side - bar) / 2, inner = side - bar * 0.6;
  sculpture.box(boards, [inner, inner, inner]);

  for (const [a, b] of CORNERS) {
    sculpture.box(frame, [side, bar, bar], [0, a * edge, b * edge])
      .box(frame, [bar, side, bar], [a * edge, 0, b * edge])
      .box(frame, [bar, bar, side], [a * edge, b * edge, 0]);
  }
  for (const face of [-edge, edge]) {
    sculpture.strut(frame, [-edge, -edge, face], [edge, edge, face], bar * 0.8)
      .strut(frame, [face, -edge, -edge], [face, edge, edge], bar * 0.8);
  }
  return sculpture;
}

function decking(sculpture: Sculpture, [x, y, z]: Triple): Sculpture {
  const boards = Math.round(x / 0.42), width = x / boards;
  for (let board = 0; board < boards; board++) {
    const at: Triple = [(board + 0.5) * width - x / 2, 0, 0];
    sculpture.box(board % 2 ? 0xb9824c : PLANK, [width - 0.03, y, z], at);
  }
  for (const side of [-1, 1]) {
    sculpture.box(TIMBER, [x, y + 0.04, 0.12], [0, 0, side * (z / 2 - 0.09)]);
  }
  return sculpture;
}

function portcullis(sculpture: Sculpture, [x, y, z]: Triple): Sculpture {
  for (let bar = -3; bar <= 3; bar++) {
    sculpture.box(TIMBER, [x * 0.6, y, 0.18], [0, 0, bar * z / 7]);
  }
  for (const level of [-0.35, 0, 0.35]) sculpture.box(IRON, [x, 0.16, z], [0, level * y, 0]);
  return sculpture;
}
