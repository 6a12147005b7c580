import type { Centreline } from "./centreline.ts";
import type { BufferAttribute, InterleavedBuffer, Material, Mesh, Three } from "./three.ts";
import { COLOR, NORMAL, type Tube, UV, VERTEX, writeTriangles } from "./tube.ts";

/** A tube has fewer indices than this for each vertex, so one offset serves both buffers. */
const INDICES = 6;
const FIRST_CAPACITY = 4096;

interface Range {
  start: number;
  count: number;
}

/** One rope's stretch of a batch's buffers. */
export class Slot {
  /** The shape that its indices describe. */
  rings = 0;
  sides = 0;
  readonly vertexRange: Range = { start: 0, count: 0 };
  readonly indexRange: Range = { start: 0, count: 0 };

  /** `start` and `size` count vertices. */
  constructor(readonly batch: Batch, public start: number, readonly size: number) {}

  /** Whether it holds this many vertices without much waste. */
  suits(vertices: number): boolean {
    return vertices <= this.size && vertices * 2 > this.size;
  }
}

/** All the tubes of one material, in one draw call. Only the slots that changed are uploaded. */
export class Batch {
  readonly mesh: Mesh;

  readonly #three: Three;
  readonly #slots = new Set<Slot>();
  readonly #spare: Slot[] = [];
  /** In vertices: where the next new slot goes, and how many before that are in spare ones. */
  #end = 0;
  #wasted = 0;

  #vertices = new Float32Array(0);
  #indices = new Uint32Array(0);
  #vertexBuffer!: InterleavedBuffer;
  #indexBuffer!: BufferAttribute;

  constructor(three: Three, material: Material, shadows: boolean) {
    this.#three = three;
    this.mesh = new three.Mesh(undefined, material);
    enlist(this.mesh, "ropes", shadows);
    this.#repack(0);
  }

  get isEmpty(): boolean {
    return this.#slots.size === 0;
  }

  claim(vertices: number): Slot {
    const found = this.#spare.findIndex((slot) => slot.suits(vertices));
    let slot: Slot;
    if (found >= 0) {
      [slot] = this.#spare.splice(found, 1);
      this.#wasted -= slot.size;
    } else {
      // Some room to grow, for a rope whose point count wavers.
      const size = Math.ceil(vertices * 1.125);
      if ((this.#end + size) * VERTEX > this.#vertices.length) this.#repack(size);
      slot = new Slot(this, this.#end, size);
      this.#end += size;
    }

    this.#slots.add(slot);
    this.mesh.geometry.setDrawRange(0, this.#end * INDICES);
    return slot;
  }

  release(slot: Slot): void {
    this.#slots.delete(slot);
    this.#shape(slot, 0, 0);
    this.#spare.push(slot);
    this.#wasted += slot.size;
    if (this.#wasted > Math.max(this.#end / 2, FIRST_CAPACITY)) this.#repack(0);
  }

  /** Positions are kept relative to the mesh, which the view keeps near the camera. */
  draw(slot: Slot, tube: Tube, line: Centreline): void {
    if (slot.rings !== line.count || slot.sides !== tube.sides) {
      this.#shape(slot, line.count, tube.sides);
    }
    tube.write(line, this.mesh.position, this.#vertices, slot.start);
    const count = line.count * (tube.sides + 1) * VERTEX;
    upload(this.#vertexBuffer, slot.vertexRange, slot.start * VERTEX, count);
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.mesh.geometry.dispose();
  }

  #shape(slot: Slot, rings: number, sides: number): void {
    const start = slot.start * INDICES, count = slot.size * INDICES;
    slot.rings = rings;
    slot.sides = sides;
    this.#indices.fill(0, start, start + count);
    writeTriangles(rings, sides, slot.start, this.#indices, start);
    upload(this.#indexBuffer, slot.indexRange, start, count);
  }

  /**
   * Moves the slots in use, side by side, into new buffers with room for `extra` vertices and more.
   */
  #repack(extra: number): void {
    const capacity = Math.max(FIRST_CAPACITY, 2 * (this.#end - this.#wasted + extra));
    const old = this.#vertices;
    this.#vertices = new Float32Array(capacity * VERTEX);
    this.#indices = new Uint32Array(capacity * INDICES);
    this.#end = this.#wasted = this.#spare.length = 0;

    for (const slot of this.#slots) {
      const kept = old.subarray(slot.start * VERTEX, (slot.start + slot.size) * VERTEX);
      slot.start = this.#end;
      this.#end += slot.size;
      this.#vertices.set(kept, slot.start * VERTEX);
      writeTriangles(slot.rings, slot.sides, slot.start, this.#indices, slot.start * INDICES);
    }
    this.#replaceGeometry();
  }

  #replaceGeometry(): void {
    const three = this.#three;
    const buffer = new three.InterleavedBuffer(this.#vertices, VERTEX);
    this.#vertexBuffer = buffer.setUsage(three.DynamicDrawUsage);
    this.#indexBuffer = new three.BufferAttribute(this.#indices, 1);

    const geometry = new three.BufferGeometry()
      .setIndex(this.#indexBuffer)
      .setAttribute("position", new three.InterleavedBufferAttribute(buffer, 3, 0))
      .setAttribute("normal", new three.InterleavedBufferAttribute(buffer, 3, NORMAL))
      .setAttribute("uv", new three.InterleavedBufferAttribute(buffer, 2, UV))
      .setAttribute("color", new three.InterleavedBufferAttribute(buffer, 3, COLOR));
    geometry.setDrawRange(0, this.#end * INDICES);
    geometry.boundingSphere = new three.Sphere(new three.Vector3(), 0);

    this.mesh.geometry.dispose();
    this.mesh.geometry = geometry;
  }
}

/** Makes a mesh one of the view's own. */
export function enlist(mesh: Mesh, name: string, shadows: boolean): void {
  mesh.name = name;
  mesh.userData.isRopeView = true;
  mesh.castShadow = mesh.receiveShadow = shadows;

  // Its ropes lie all over the level, so bounds would cull nothing.
  mesh.frustumCulled = false;
  mesh.raycast = () => {};
}

/** The renderer empties the list as it uploads. Until then, a slot's range is in it only once. */
function upload(
  buffer: InterleavedBuffer | BufferAttribute,
  range: Range,
  start: number,
  count: number,
): void {
  range.start = start;
  range.count = count;
  if (!buffer.updateRanges.includes(range)) buffer.updateRanges.push(range);
  buffer.needsUpdate = true;
}
