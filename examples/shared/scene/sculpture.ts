// Flat-shaded, vertex-coloured shapes, gathered into one mesh so that a whole level is one draw call.

import type { Vec3 } from "ropekit";
import { misty } from "./mist.ts";
import * as THREE from "./three.ts";

/** x, y and z, where writing them out as a `Vec3` would hide the shape of a model. */
export type Triple = readonly [number, number, number];

export type Colour = THREE.ColorRepresentation;

/** Where a part goes. `turn` is in radians about x, y and z. */
export interface Placement {
  at?: Triple;
  turn?: Triple;
  scale?: Triple;
}

export const triple = ({ x, y, z }: Vec3): Triple => [x, y, z];

let clay: THREE.Material | undefined;

export class Sculpture {
  readonly #positions: number[] = [];
  readonly #colours: number[] = [];
  #frame = new THREE.Matrix4();

  /** Adds a triangle, whose corners run anticlockwise as seen from outside. */
  triangle(colour: Colour, ...corners: [Triple, Triple, Triple]): this {
    const { r, g, b } = new THREE.Color(colour);
    for (const corner of corners) {
      this.#positions.push(...new THREE.Vector3(...corner).applyMatrix4(this.#frame));
      this.#colours.push(r, g, b);
    }
    return this;
  }

  /** Runs `build` with its coordinates relative to a placement. */
  within({ at = [0, 0, 0], turn = [0, 0, 0], scale = [1, 1, 1] }: Placement, build: () => void) {
    const outer = this.#frame;
    this.#frame = outer.clone().multiply(
      new THREE.Matrix4().compose(
        new THREE.Vector3(...at),
        new THREE.Quaternion().setFromEuler(new THREE.Euler(...turn, "YXZ")),
        new THREE.Vector3(...scale),
      ),
    );
    build();
    this.#frame = outer;
    return this;
  }

  add(colour: Colour, geometry: THREE.BufferGeometry, placement: Placement = {}): this {
    const points = (geometry.index ? geometry.toNonIndexed() : geometry).getAttribute("position");
    const corner = (i: number): Triple => [points.getX(i), points.getY(i), points.getZ(i)];

    return this.within(placement, () => {
      for (let i = 0; i < points.count; i += 3) {
        this.triangle(colour, corner(i), corner(i + 1), corner(i + 2));
      }
    });
  }

  box(colour: Colour, size: Triple, at?: Triple, turn?: Triple): this {
    return this.add(colour, new THREE.BoxGeometry(...size), { at, turn });
  }

  /** An upright cylinder or cone, given as its top radius, bottom radius and height. */
  drum(colour: Colour, size: Triple, at?: Triple, turn?: Triple, sides = 8): this {
    return this.add(colour, new THREE.CylinderGeometry(...size, sides), { at, turn });
  }

  /** An ellipsoid with these radii. At `detail` 0 it has 20 faces. */
  lump(colour: Colour, radii: Triple, at?: Triple, detail = 1, turn?: Triple): this {
    return this.add(colour, new THREE.IcosahedronGeometry(1, detail), { at, turn, scale: radii });
  }

  /** A square beam between two points. */
  strut(colour: Colour, from: Triple, to: Triple, thickness: number): this {
    const start = new THREE.Vector3(...from), span = new THREE.Vector3(...to).sub(start);
    const beam = new THREE.BoxGeometry(thickness, thickness, span.length()).lookAt(span);
    return this.add(colour, beam, { at: triple(start.addScaledVector(span, 0.5)) });
  }

  mesh(): THREE.Mesh {
    const geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.Float32BufferAttribute(this.#positions, 3))
      .setAttribute("color", new THREE.Float32BufferAttribute(this.#colours, 3));
    geometry.computeVertexNormals();

    clay ??= misty(new THREE.MeshLambertMaterial({ vertexColors: true }));
    return Object.assign(new THREE.Mesh(geometry, clay), { castShadow: true, receiveShadow: true });
  }
}

/** Takes an object out of the scene and frees its geometry. Materials are shared, and stay. */
export function discard(object: THREE.Object3D): void {
  object.removeFromParent();
  object.traverse((part) => part instanceof THREE.Mesh && part.geometry.dispose());
}
