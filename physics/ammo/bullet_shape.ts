import { vec, type Vec3 } from "../../common/mod.ts";
import { solidTriangles } from "../collision/triangles.ts";
import { inset, thickness } from "../shapes/inset.ts";
import { partsOf } from "../shapes/parts.ts";
import type { ConvexShape, MeshShape, StaticShape } from "../shapes/shape.ts";
import type { Heap } from "./heap.ts";
import type { Ammo } from "./load.ts";

/** How much Bullet may round a shape's edges, in metres. It needs some to find contacts cheaply. */
const MAX_MARGIN = 0.02;

/** With room for the arrays to double as they grow, and for the tree. */
const BYTES_PER_TRIANGLE = 256;

/** A shape in Bullet, and the owner of all the memory behind it. */
export class BulletShape {
  readonly root: Ammo.btCollisionShape;

  readonly #heap: Heap;
  readonly #owned: object[] = [];

  /** `purpose` names it, should there be no memory for it. */
  constructor(heap: Heap, shape: StaticShape, purpose: string) {
    const corners = shape.kind === "mesh" ? solidTriangles(shape) : [];
    heap.reserve(BYTES_PER_TRIANGLE * corners.length / 3, purpose);
    this.#heap = heap;
    this.root = this.#build(shape, corners);
  }

  destroy(): void {
    for (const object of this.#owned.splice(0).reverse()) this.#heap.ammo.destroy(object);
  }

  #build(shape: StaticShape, corners: ArrayLike<number>): Ammo.btCollisionShape {
    if (shape.kind === "mesh") return this.#mesh(shape, corners);
    if (shape.kind !== "compound") return this.#piece(shape);

    // Without its tree, a compound passes through every other compound.
    const compound = this.#own(new this.#heap.ammo.btCompoundShape(true));
    for (const part of partsOf(shape)) {
      const piece = this.#piece(part.shape);
      compound.addChildShape(this.#heap.transform(part), piece);
    }
    return compound;
  }

  #piece(shape: ConvexShape): Ammo.btCollisionShape {
    const isRound = shape.kind === "sphere" || shape.kind === "capsule";
    const margin = isRound ? shape.radius : Math.min(MAX_MARGIN, thickness(shape) / 10);
    const piece = this.#own(this.#convex(shape, margin));
    piece.setMargin(margin);
    return piece;
  }

  #convex(shape: ConvexShape, margin: number): Ammo.btCollisionShape {
    const heap = this.#heap, { ammo } = heap;
    switch (shape.kind) {
      case "box":
        return new ammo.btBoxShape(heap.vector(vec.scale(shape.size, 0.5)));
      case "sphere":
        return new ammo.btSphereShape(shape.radius);
      case "capsule": {
        // A segment with a wide margin is exact, where Bullet's own capsule is found by iteration.
        const end = shape.height / 2 - shape.radius;
        return this.#hull([vec.of(0, -end, 0), vec.of(0, end, 0)], margin);
      }
      case "cylinder":
        return new ammo.btCylinderShape(
          heap.vector(vec.of(shape.radius, shape.height / 2, shape.radius)),
        );
      case "hull":
        // Only a hull wears its margin on the outside.
        return this.#hull(inset(shape, margin).points, margin);
    }
  }

  #hull(points: readonly Vec3[], margin: number): Ammo.btCollisionShape {
    const hull = new this.#heap.ammo.btConvexHullShape();
    hull.setMargin(margin);
    for (const point of points) hull.addPoint(this.#heap.vector(point), true);
    return hull;
  }

  #mesh({ positions }: MeshShape, corners: ArrayLike<number>): Ammo.btCollisionShape {
    const heap = this.#heap, { ammo } = heap;
    if (corners.length === 0) return this.#own(new ammo.btEmptyShape());

    const mesh = this.#own(new ammo.btTriangleMesh(true, false));
    const point = (corner: number): Vec3 => {
      const at = 3 * corners[corner];
      return vec.of(positions[at], positions[at + 1], positions[at + 2]);
    };
    for (let i = 0; i < corners.length; i += 3) {
      mesh.addTriangle(
        heap.vector(point(i), 0),
        heap.vector(point(i + 1), 1),
        heap.vector(point(i + 2), 2),
        false,
      );
    }
    return this.#own(new ammo.btBvhTriangleMeshShape(mesh, true, true));
  }

  #own<T extends object>(object: T): T {
    this.#owned.push(object);
    return object;
  }
}
