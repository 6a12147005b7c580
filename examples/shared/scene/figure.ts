// A character's model: a climber 1.8 m tall who faces -Z, with a joint for each limb.

import { type Colour, Sculpture, type Triple } from "./sculpture.ts";
import * as THREE from "./three.ts";

const SKIN = 0xf0b98d, TROUSERS = 0x36425f, LEATHER = 0x6b4028, DARK = 0x23202b, CREAM = 0xfff3dc;

export const HIP_HEIGHT = 0.76;

export type Joint = "chest" | "head" | "leftArm" | "rightArm" | "leftLeg" | "rightLeg";

export interface Figure extends Record<Joint, THREE.Object3D> {
  /** At the feet. */
  readonly root: THREE.Object3D;
  readonly hips: THREE.Object3D;
  /** The right hand, for what it holds. */
  readonly hand: THREE.Object3D;
}

export function createFigure(colour: Colour): Figure {
  const root = new THREE.Group();
  const hips = attach(root, new THREE.Group(), [0, HIP_HEIGHT, 0]);
  const chest = attach(hips, torso(colour), [0, 0, 0]);
  const rightArm = attach(chest, arm(colour), [0.31, 0.55, 0]);

  return {
    root,
    hips,
    chest,
    rightArm,
    hand: attach(rightArm, new THREE.Group(), [0, -0.58, 0]),
    leftArm: attach(chest, arm(colour), [-0.31, 0.55, 0]),
    head: attach(chest, head(colour), [0, 0.63, 0]),
    leftLeg: attach(hips, leg(), [-0.125, 0, 0]),
    rightLeg: attach(hips, leg(), [0.125, 0, 0]),
  };
}

function attach(parent: THREE.Object3D, part: THREE.Object3D, at: Triple): THREE.Object3D {
  part.position.set(...at);
  parent.add(part);
  return part;
}

function torso(colour: Colour): THREE.Mesh {
  return new Sculpture()
    .add(colour, new THREE.CapsuleGeometry(0.26, 0.22, 2, 10), {
      at: [0, 0.3, 0],
      scale: [1, 1, 0.8],
    })
    .add(LEATHER, new THREE.CylinderGeometry(0.255, 0.24, 0.1, 10), {
      at: [0, 0.06, 0],
      scale: [1, 1, 0.8],
    })
    .box(0xffd166, [0.1, 0.08, 0.04], [0, 0.06, -0.2])
    .drum(CREAM, [0.15, 0.19, 0.08], [0, 0.62, 0])
    .box(LEATHER, [0.34, 0.38, 0.16], [0, 0.34, 0.25])
    .add(0xe9c98f, new THREE.TorusGeometry(0.12, 0.04, 5, 10), { at: [0, 0.31, 0.35] })
    .drum(CREAM, [0.075, 0.075, 0.42], [0, 0.58, 0.26], [0, 0, Math.PI / 2])
    .mesh();
}

function head(colour: Colour): THREE.Mesh {
  const helmet = new THREE.SphereGeometry(0.235, 10, 4, 0, 2 * Math.PI, 0, Math.PI / 2);

  return new Sculpture()
    .lump(SKIN, [0.21, 0.2, 0.2], [0, 0.18, 0], 2)
    .lump(0x54321f, [0.2, 0.16, 0.17], [0, 0.19, 0.06])
    .add(colour, helmet, { at: [0, 0.24, 0], scale: [1, 0.9, 1] })
    .drum(CREAM, [0.255, 0.275, 0.035], [0, 0.25, -0.01], undefined, 10)
    .drum(0xfff7b0, [0.05, 0.05, 0.06], [0, 0.34, -0.21], [Math.PI / 2, 0, 0])
    .box(DARK, [0.035, 0.06, 0.03], [-0.075, 0.175, -0.185])
    .box(DARK, [0.035, 0.06, 0.03], [0.075, 0.175, -0.185])
    .mesh();
}

function arm(colour: Colour): THREE.Mesh {
  return new Sculpture()
    .add(colour, new THREE.CapsuleGeometry(0.082, 0.38, 2, 7), { at: [0, -0.22, 0] })
    .lump(CREAM, [0.095, 0.1, 0.095], [0, -0.55, 0])
    .mesh();
}

function leg(): THREE.Mesh {
  return new Sculpture()
    .drum(TROUSERS, [0.12, 0.09, 0.62], [0, -0.28, 0])
    .drum(LEATHER, [0.105, 0.1, 0.14], [0, -0.6, 0])
    .box(LEATHER, [0.19, 0.12, 0.3], [0, -0.7, -0.045])
    .mesh();
}
