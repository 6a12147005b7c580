import { describe, RopekitError, rule, vec, type Vec3 } from "../../common/mod.ts";
import type { BufferAttribute, InstancedMesh, Matrix4, Mesh } from "./three.ts";

/** Triangles in a piece. Changing it changes the level's hash, so peers must agree on it. */
const PIECE_TRIANGLES = 4096;

/** Part of a mesh, with its points relative to `position` so that floats keep their precision. */
export interface Piece {
  position: Vec3;
  positions: Float32Array;
  indices: Uint32Array;
}

type Points = Pick<BufferAttribute, "count" | "itemSize" | "getX" | "getY" | "getZ">;

/** A mesh as it stood when the build began, so that moving it meanwhile changes nothing. */
export class PlacedMesh {
  readonly name: string;

  readonly #points: Points;
  readonly #index: Mesh["geometry"]["index"];
  readonly #start: number;
  readonly #triangles: number;
  readonly #world: Matrix4;
  readonly #instances: ArrayLike<number> | null;
  readonly #copies: number;

  constructor(mesh: Mesh) {
    const { geometry } = mesh;
    this.name = nameOf(mesh);
    if ("isBatchedMesh" in mesh || "isInstancedBufferGeometry" in geometry) {
      throw this.fault("is placed by its shader; use a Mesh or an InstancedMesh");
    }

    this.#points = "isSkinnedMesh" in mesh ? posedPoints(mesh) : geometry.attributes.position;
    this.#index = geometry.index;
    const { start, count } = geometry.drawRange;
    const corners = this.#points ? (this.#index ?? this.#points).count : 0;
    this.#start = Math.max(0, start);
    this.#triangles = Math.max(0, Math.floor((Math.min(corners, start + count) - this.#start) / 3));

    this.#world = mesh.matrixWorld.clone();
    this.#instances = isInstanced(mesh) ? mesh.instanceMatrix.array.slice() : null;
    this.#copies = isInstanced(mesh) ? mesh.count : 1;
  }

  /** Cuts it up by triangle count alone. A run of triangles that have no area gives `null`. */
  *pieces(): Generator<Piece | null> {
    const total = this.#triangles * this.#copies;
    for (let first = 0; first < total; first += PIECE_TRIANGLES) {
      yield this.#cut(first, Math.min(first + PIECE_TRIANGLES, total));
    }
  }

  #cut(first: number, end: number): Piece | null {
    const points: Vec3[] = [], indices: number[] = [];
    const placed = new Map<number, number>();
    const matrix = this.#world.clone();
    let mirrored = false;

    const place = (corner: number): number => {
      const vertex = this.#index ? this.#index.getX(corner) : corner;
      if (!placed.has(vertex)) placed.set(vertex, points.push(this.#toWorld(vertex, matrix)) - 1);
      return placed.get(vertex)!;
    };

    for (let triangle = first; triangle < end; triangle++) {
      const within = triangle % this.#triangles;
      if (within === 0 || triangle === first) {
        const copy = Math.floor(triangle / this.#triangles);
        if (this.#instances) matrix.fromArray(this.#instances, copy * 16).premultiply(this.#world);
        mirrored = matrix.determinant() < 0;
        placed.clear();
      }

      const corner = this.#start + within * 3;
      const a = place(corner), b = place(corner + 1), c = place(corner + 2);
      if (hasArea(points[a], points[b], points[c])) {
        indices.push(a, mirrored ? c : b, mirrored ? b : c);
      }
    }
    return indices.length > 0 ? pack(points, indices) : null;
  }

  #toWorld(vertex: number, { elements: m }: Matrix4): Vec3 {
    const points = this.#points;
    if (vertex >= points.count) {
      throw this.fault(`has an index, ${vertex}, beyond its last vertex`);
    }

    const x = points.getX(vertex), y = points.getY(vertex);
    const z = points.itemSize > 2 ? points.getZ(vertex) : 0;
    const point = vec.of(
      m[0] * x + m[4] * y + m[8] * z + m[12],
      m[1] * x + m[5] * y + m[9] * z + m[13],
      m[2] * x + m[6] * y + m[10] * z + m[14],
    );
    const farthest = Math.max(Math.abs(point.x), Math.abs(point.y), Math.abs(point.z));
    if (farthest <= rule.WORLD_LIMIT) return point;
    throw this.fault(
      `has a position, at vertex ${vertex}, that is not finite or is beyond ${rule.WORLD_LIMIT} m`,
    );
  }

  /** An error that names it. */
  fault(problem: string): RopekitError {
    const message = `The mesh ${describe(this.name)} ${problem}. Mend it, or filter it out.`;
    return new RopekitError("invalid-value", message);
  }
}

/** Where a skinned mesh's vertices are drawn, in its own frame. */
function posedPoints(mesh: Mesh): Points {
  const count = mesh.geometry.attributes.position?.count ?? 0;
  const posed = Array.from(
    { length: count },
    (_, vertex) => mesh.getVertexPosition(vertex, mesh.position.clone()),
  );
  return {
    count,
    itemSize: 3,
    getX: (vertex) => posed[vertex].x,
    getY: (vertex) => posed[vertex].y,
    getZ: (vertex) => posed[vertex].z,
  };
}

function isInstanced(mesh: Mesh): mesh is InstancedMesh {
  return "isInstancedMesh" in mesh;
}

/** A mesh's name, or else where it is in the scene. */
export function nameOf(mesh: Mesh): string {
  let path = "", node: Mesh["parent"] = mesh;
  for (; !node.name && node.parent; node = node.parent) {
    path = `/${node.parent.children.indexOf(node)}${path}`;
  }
  return (node.name || node.type) + path;
}

function hasArea(a: Vec3, b: Vec3, c: Vec3): boolean {
  return vec.length(vec.cross(vec.subtract(b, a), vec.subtract(c, a))) > 1e-12;
}

function pack(points: readonly Vec3[], indices: readonly number[]): Piece {
  // A coarse grid, so that neighbouring pieces mostly share an origin and round their seam alike.
  const snap = (value: number) => Math.trunc(value / 256) * 256 + 0;
  const near = points[indices[0]];
  const position = vec.of(snap(near.x), snap(near.y), snap(near.z));

  const positions = new Float32Array(points.length * 3);
  points.forEach(({ x, y, z }, index) => {
    positions[index * 3] = x - position.x;
    positions[index * 3 + 1] = y - position.y;
    positions[index * 3 + 2] = z - position.z;
  });
  return { position, positions, indices: Uint32Array.from(indices) };
}
