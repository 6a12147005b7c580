// One collider, and its record in the heap.

import { type Quat, quat, vec, type Vec3 } from "../../../common/mod.ts";
import type { ColliderDefinition, ColliderShape } from "../definitions.ts";
import type { Heap } from "../storage/heap.ts";
import { hullPlanes } from "./hull.ts";
import * as at from "../kernel/layout.ts";
import { TELEPORT_SPEED } from "../steering.ts";
import { buildTree } from "./tree.ts";

export class Collider {
  readonly address: number;
  readonly layer: number;
  /** Where it is, or will be after the next step. */
  readonly position: Vec3;
  readonly rotation: Quat;
  /** Least and greatest x, y, z in the world, over all that it passes through in the next step. */
  readonly box = new Float64Array(6);
  hasMoved = false;
  isMoving = false;
  isInTree = false;

  readonly #heap: Heap;
  /** The same in its own frame. */
  readonly #extent = new Float64Array(6);
  /** The rotation in the record. */
  readonly #settled: Quat;
  /** No point of it is farther from its centre than the root of this. */
  #squaredArm = 0;
  #data = 0;

  constructor(heap: Heap, definition: Required<ColliderDefinition>) {
    const { shape, position, rotation, layer, friction } = definition;
    const planes = shape.kind === "hull" ? hullPlanes(shape.points) : [];

    this.#heap = heap;
    this.address = heap.allocate(at.COLLIDER);
    this.layer = layer | 0;
    this.position = position;
    this.rotation = rotation;
    this.#settled = { ...rotation };

    this.#writeShape(shape, planes);
    for (let axis = 0; axis < 3; axis++) {
      this.#squaredArm += Math.max(-this.#extent[axis], this.#extent[axis + 3]) ** 2;
    }
    heap.ints[(this.address + at.DATA) >> 2] = this.#data;
    heap.ints[(this.address + at.LAYER) >> 2] = layer;
    heap.ints[(this.address + at.GROUP) >> 2] = definition.group;
    heap.doubles[(this.address + at.ROUGHNESS) >> 3] = friction;
    this.settle();
  }

  free(): void {
    this.#heap.free(this.#data);
    this.#heap.free(this.address);
  }

  /** Sets the pose to reach in the next step, and returns whether that is a change. */
  aim(position: Vec3, rotation: Quat = this.rotation): boolean {
    const now = this.rotation, size = Math.sqrt(quat.dot(rotation, rotation));
    const isTurned = Math.abs(quat.dot(rotation, now)) < size * (1 - 1e-14);
    if (!isTurned && vec.equal(position, this.position)) return false;

    vec.copy(position, this.position);
    now.x = rotation.x / size;
    now.y = rotation.y / size;
    now.z = rotation.z / size;
    now.w = rotation.w / size;
    return true;
  }

  /** Puts it at `position` and `rotation`, standing still. */
  settle(): void {
    const { doubles } = this.#heap, record = this.address >> 3;
    this.#write(at.CENTRE, this.position);
    doubles.fill(0, record + at.LINEAR / 8, record + at.BOX_MIN / 8);
    doubles[record + at.TOP_SPEED / 8] = 0;

    const { x, y, z, w } = quat.copy(this.rotation, this.#settled);
    const axes = record + at.AXES / 8;
    doubles[axes] = 1 - 2 * (y * y + z * z);
    doubles[axes + 1] = 2 * (x * y + w * z);
    doubles[axes + 2] = 2 * (x * z - w * y);
    doubles[axes + 3] = 2 * (x * y - w * z);
    doubles[axes + 4] = 1 - 2 * (x * x + z * z);
    doubles[axes + 5] = 2 * (y * z + w * x);
    doubles[axes + 6] = 2 * (x * z + w * y);
    doubles[axes + 7] = 2 * (y * z - w * x);
    doubles[axes + 8] = 1 - 2 * (x * x + y * y);

    for (let axis = 0; axis < 3; axis++) {
      let min = doubles[record + axis], max = min;
      for (let own = 0; own < 3; own++) {
        const lean = doubles[axes + own * 3 + axis];
        min += Math.min(lean * this.#extent[own], lean * this.#extent[own + 3]);
        max += Math.max(lean * this.#extent[own], lean * this.#extent[own + 3]);
      }
      this.box[axis] = min;
      this.box[axis + 3] = max;
    }
    doubles.set(this.box, record + at.BOX_MIN / 8);
  }

  /** Gives it the velocities that reach its new pose in this step. False if that is a teleport. */
  setOff(): boolean {
    const { doubles, seconds } = this.#heap, record = this.address >> 3;
    const x = this.position.x - doubles[record], y = this.position.y - doubles[record + 1];
    const z = this.position.z - doubles[record + 2];

    // Twice the vector part of new·old⁻¹ is the turn, nearly enough for one step.
    const a = this.rotation, b = this.#settled;
    const twice = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -2 : 2;
    const turnX = twice * (a.x * b.w - a.w * b.x - a.y * b.z + a.z * b.y);
    const turnY = twice * (a.y * b.w - a.w * b.y - a.z * b.x + a.x * b.z);
    const turnZ = twice * (a.z * b.w - a.w * b.z - a.x * b.y + a.y * b.x);

    const travel = Math.sqrt(x * x + y * y + z * z) +
      Math.sqrt((turnX * turnX + turnY * turnY + turnZ * turnZ) * this.#squaredArm);
    if (travel > TELEPORT_SPEED * seconds) return false;

    const linear = record + at.LINEAR / 8, angular = record + at.ANGULAR / 8;
    doubles[linear] = x / seconds;
    doubles[linear + 1] = y / seconds;
    doubles[linear + 2] = z / seconds;
    doubles[angular] = turnX / seconds;
    doubles[angular + 1] = turnY / seconds;
    doubles[angular + 2] = turnZ / seconds;
    doubles[record + at.TOP_SPEED / 8] = travel / seconds;
    for (let axis = 0; axis < 3; axis++) {
      this.box[axis] -= travel;
      this.box[axis + 3] += travel;
    }
    doubles.set(this.box, record + at.BOX_MIN / 8);
    return true;
  }

  #write(field: number, { x, y, z }: Vec3): void {
    const { doubles } = this.#heap, index = (this.address + field) >> 3;
    doubles[index] = x;
    doubles[index + 1] = y;
    doubles[index + 2] = z;
  }

  #writeShape(shape: ColliderShape, planes: number[]): void {
    const heap = this.#heap;
    const setKind = (kind: number) => heap.ints[(this.address + at.KIND) >> 2] = kind;

    if (shape.kind === "mesh") {
      this.#data = buildMesh(heap, shape.positions, shape.indices);
      setKind(at.MESH);
      this.#extent.forEach((_, side) => this.#extent[side] = heap.floats[this.#data / 4 + side]);
      return;
    }

    let half: Vec3, rounding = 0;
    if (shape.kind === "hull") {
      this.#data = heap.allocate(planes.length * 4);
      heap.floats.set(planes, this.#data >> 2);
      heap.ints[(this.address + at.DATA_END) >> 2] = this.#data + planes.length * 4;
      setKind(at.HULL);
      const reach = (axis: keyof Vec3) => Math.max(...shape.points.map((p) => Math.abs(p[axis])));
      half = vec.of(reach("x"), reach("y"), reach("z"));
    } else if (shape.kind === "cylinder") {
      setKind(at.CYLINDER);
      half = vec.of(shape.radius, shape.height / 2, shape.radius);
    } else if (shape.kind === "box") {
      half = vec.scale(shape.size, 0.5);
    } else {
      rounding = shape.radius;
      half = vec.of(0, shape.kind === "capsule" ? Math.max(shape.height / 2 - rounding, 0) : 0, 0);
    }

    this.#write(at.HALF, half);
    heap.doubles[(this.address + at.ROUNDING) >> 3] = rounding;
    [half.x, half.y, half.z].forEach((reach, axis) => {
      this.#extent[axis] = -reach - rounding;
      this.#extent[axis + 3] = reach + rounding;
    });
  }
}

function buildMesh(heap: Heap, positions: ArrayLike<number>, indices?: ArrayLike<number>): number {
  const count = indices ? indices.length / 3 : positions.length / 9;
  const read = (corner: number, axis: number) =>
    positions[(indices ? indices[corner] : corner) * 3 + axis];

  const boxes = new Float32Array(count * 6);
  for (let corner = 0; corner < count * 3; corner += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const a = read(corner, axis), b = read(corner + 1, axis), c = read(corner + 2, axis);
      boxes[corner * 2 + axis] = Math.min(a, b, c);
      boxes[corner * 2 + axis + 3] = Math.max(a, b, c);
    }
  }

  return buildTree(heap, boxes, at.TRIANGLE, (triangle, address) => {
    for (let value = 0; value < 9; value++) {
      heap.floats[(address >> 2) + value] = read(triangle * 3 + Math.floor(value / 3), value % 3);
    }
  });
}
