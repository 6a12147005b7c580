import { type Pose, pose, vec, type Vec3 } from "../../common/mod.ts";
import type { MeshShape } from "../shapes/shape.ts";
import { type Bounds, emptyBounds, include, type SweptBounds } from "./bounds.ts";
import { BoundsTree } from "./bounds_tree.ts";
import { assign } from "./convex.ts";

export type Triangle = readonly [Vec3, Vec3, Vec3];

export function emptyTriangle(): Triangle {
  return [vec.of(), vec.of(), vec.of()];
}

/** Three point numbers for each of a mesh's triangles, leaving out those with no area. */
export function solidTriangles({ positions, indices }: MeshShape): Uint32Array {
  const kept = new Uint32Array(indices ? indices.length : positions.length / 3);
  let count = 0;

  for (let i = 0; i < kept.length; i += 3) {
    for (let k = 0; k < 3; k++) kept[count + k] = indices ? indices[i + k] : i + k;
    const a = 3 * kept[count], b = 3 * kept[count + 1], c = 3 * kept[count + 2];
    const ux = positions[b] - positions[a], vx = positions[c] - positions[a];
    const uy = positions[b + 1] - positions[a + 1], vy = positions[c + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2], vz = positions[c + 2] - positions[a + 2];
    const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
    if (nx * nx + ny * ny + nz * nz > 1e-16) count += 3;
  }
  return kept.subarray(0, count);
}

/** A mesh's triangles where they stand in the world, searchable by place. They have two sides. */
export class Triangles {
  readonly bounds: Bounds = emptyBounds();
  /** Three point numbers for each triangle. */
  readonly corners: Uint32Array;

  readonly #points: Float64Array;
  readonly #tree: BoundsTree;
  readonly #box = emptyBounds();

  constructor(mesh: MeshShape, at: Pose) {
    const { positions } = mesh;
    this.corners = solidTriangles(mesh);
    this.#points = new Float64Array(positions.length);
    for (let i = 0; i < positions.length; i += 3) {
      const point = pose.toWorld(at, vec.of(positions[i], positions[i + 1], positions[i + 2]));
      this.#points[i] = point.x;
      this.#points[i + 1] = point.y;
      this.#points[i + 2] = point.z;
    }

    const boxes = new Float64Array(2 * this.corners.length);
    for (let index = 0; 3 * index < this.corners.length; index++) {
      this.#boundsOf(index, boxes, 6 * index);
      include(this.bounds, boxes, 6 * index);
    }
    this.#tree = new BoundsTree(boxes);
  }

  /** Fills `triangle` with each one whose bounds the path meets, and calls `visit`. */
  search(path: SweptBounds, triangle: Triangle, visit: () => void): void {
    const points = this.#points;
    this.#tree.search(path, (index) => {
      this.#boundsOf(index, this.#box, 0);
      if (!path.meets(this.#box)) return;
      for (let k = 0; k < 3; k++) {
        const at = 3 * this.corners[3 * index + k];
        assign(triangle[k], points[at], points[at + 1], points[at + 2]);
      }
      visit();
    });
  }

  #boundsOf(index: number, out: Float64Array, at: number): void {
    for (let axis = 0; axis < 3; axis++) {
      const a = this.#points[3 * this.corners[3 * index] + axis];
      const b = this.#points[3 * this.corners[3 * index + 1] + axis];
      const c = this.#points[3 * this.corners[3 * index + 2] + axis];
      out[at + axis] = Math.min(a, b, c);
      out[at + axis + 3] = Math.max(a, b, c);
    }
  }
}
