// A model for each kind of body. Each fills its box, about its centre, and faces +z.

import type { Vec3 } from "ropekit";
import { CREAM, GOLD, IRON, PLANK, RED, TEAL, TIMBER } from "../../shared/scene/palette.ts";
import { Sculpture, triple } from "../../shared/scene/sculpture.ts";
import { sculptSofa } from "../../shared/scene/sofa.ts";
import type * as THREE from "../../shared/scene/three.ts";
import type { Kind } from "../level/furniture.ts";

const EBONY = 0x3a2c38, WALNUT = 0x7a4526, COBALT = 0x2f5fc0, MUSTARD = 0xf0a03a, TAPE = 0xf3d9a4;

const FACING: [number, number, number] = [Math.PI / 2, 0, 0];

const MODELS: Record<Kind | "door", (model: Sculpture, size: Vec3) => void> = {
  sofa: (model) => model.within({ turn: [0, -Math.PI / 2, 0] }, () => sculptSofa(model)),

  piano(model) {
    model.box(EBONY, [1.46, 1.08, 0.36], [0, 0.02, -0.14]).box(0x4d3b4a, [1.5, 0.05, 0.42], [
      0,
      0.575,
      -0.12,
    ])
      .box(EBONY, [1.46, 0.1, 0.3], [0, -0.02, 0.17]).box("white", [1.32, 0.03, 0.2], [
        0,
        0.04,
        0.21,
      ])
      .box(CREAM, [0.4, 0.26, 0.02], [0, 0.3, 0.06], [-0.15, 0, 0]).box(GOLD, [0.24, 0.03, 0.12], [
        0,
        -0.5,
        0.09,
      ]);
    for (let key = 0; key < 20; key++) {
      if (key % 7 !== 2 && key % 7 !== 6) {
        model.box(0x15101a, [0.035, 0.03, 0.12], [key * 0.064 - 0.6, 0.06, 0.17]);
      }
    }
    for (const x of [-0.68, 0.68]) {
      model.box(EBONY, [0.08, 0.46, 0.08], [x, -0.29, 0.27]);
      for (const z of [-0.26, 0.27]) model.lump(GOLD, [0.05, 0.05, 0.05], [x, -0.55, z], 0);
    }
  },

  clock(model) {
    model.box(WALNUT, [0.5, 0.35, 0.4], [0, -0.675, 0]).box(TIMBER, [0.38, 0.9, 0.3], [0, -0.05, 0])
      .box(WALNUT, [0.5, 0.45, 0.4], [0, 0.625, 0]).box(EBONY, [0.24, 0.72, 0.02], [0, -0.05, 0.15])
      .box(GOLD, [0.02, 0.5, 0.02], [0, 0.05, 0.16]).drum(GOLD, [0.08, 0.08, 0.02], [
        0,
        -0.22,
        0.17,
      ], FACING)
      .drum(CREAM, [0.18, 0.18, 0.02], [0, 0.625, 0.2], FACING, 12)
      .box(EBONY, [0.02, 0.14, 0.02], [0, 0.69, 0.21]).box(EBONY, [0.1, 0.02, 0.02], [
        0.05,
        0.625,
        0.21,
      ]);
  },

  television(model) {
    model.box(WALNUT, [0.8, 0.55, 0.48], [0, 0.05, 0]).box(CREAM, [0.74, 0.49, 0.02], [
      0,
      0.05,
      0.24,
    ])
      .box(0x4a6f9c, [0.52, 0.41, 0.03], [-0.07, 0.05, 0.245]);
    for (const side of [-1, 1]) {
      model.box(EBONY, [0.06, 0.1, 0.4], [side * 0.3, -0.275, 0])
        .drum(EBONY, [0.035, 0.035, 0.04], [0.28, 0.1 + side * 0.07, 0.26], FACING)
        .strut(IRON, [0, 0.32, 0], [side * 0.18, 0.58, 0], 0.015);
    }
  },

  vase(model) {
    const radii = [0.12, 0.17, 0.2, 0.2, 0.15, 0.08, 0.08, 0.13];
    radii.slice(1).forEach((top, band) => {
      model.drum(
        band % 2 ? "white" : COBALT,
        [top, radii[band], 0.1],
        [0, band * 0.1 - 0.3, 0],
        undefined,
        10,
      );
    });
  },

  armchair(model) {
    model.box(MUSTARD, [0.83, 0.22, 0.83], [0, -0.24, 0]).box(MUSTARD, [0.85, 0.62, 0.18], [
      0,
      0.14,
      -0.335,
    ])
      .box(GOLD, [0.52, 0.13, 0.66], [0, -0.07, 0.09]).box(GOLD, [0.5, 0.4, 0.1], [0, 0.2, -0.22]);
    for (const x of [-0.345, 0.345]) {
      model.box(MUSTARD, [0.16, 0.3, 0.67], [x, 0.02, 0.09]);
      for (const z of [-0.35, 0.35]) model.box(WALNUT, [0.08, 0.1, 0.08], [x, -0.4, z]);
    }
  },

  china(model, size) {
    sculptCarton(model, size, CREAM, RED);
    for (const z of [-1, 1]) {
      model.drum(COBALT, [0.13, 0.13, 0.01], [-0.17, 0, z * size.z / 2], FACING, 10)
        .drum("white", [0.08, 0.08, 0.02], [-0.17, 0, z * size.z / 2], FACING, 10);
    }
  },

  books: (model, size) => sculptCarton(model, size, PLANK, TAPE),

  door(model, { x, y, z }) {
    model.box(TEAL, [x, y, z]).box(GOLD, [0.06, 0.24, z + 0.1], [x / 2 - 0.09, -0.15, 0])
      .box(0x4cc3c6, [x - 0.36, 0.8, z + 0.02], [0, -0.68, 0])
      .box("white", [x - 0.3, 1.06, z + 0.02], [0, 0.55, 0]);
    for (const across of [-1, 1]) {
      for (const up of [0.3, 0.8]) {
        model.box(0xb4dcf0, [(x - 0.44) / 2, 0.45, z + 0.03], [across * (x - 0.36) / 4, up, 0]);
      }
    }
  },
};

function sculptCarton(model: Sculpture, size: Vec3, card: number, tape: number): void {
  model.box(card, triple(size)).box(tape, [0.08, size.y + 0.01, size.z + 0.01]);
}

export function createModel(kind: string, size: Vec3): THREE.Mesh {
  const model = new Sculpture();
  MODELS[kind as keyof typeof MODELS](model, size);
  return model.mesh();
}
