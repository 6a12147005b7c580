import { type Pose, RopekitError, type Vec3 } from "../../common/mod.ts";
import type { Ammo, AmmoModule } from "./load.ts";

/** Bytes kept free for what Bullet allocates during a step, where running out would abort it. */
const HEADROOM = 8 << 20;

const heaps = new WeakMap<AmmoModule, Heap>();

/**
 * The memory of one copy of ammo.js, shared by all of its worlds. Values are read and written in
 * place: that is several times as fast as the bindings, and makes no wrapper objects.
 */
export class Heap {
  readonly ammo: AmmoModule;

  readonly #vectors: Ammo.btVector3[];
  readonly #transform: Ammo.btTransform;
  /** A block that is never freed, from which `bytesInUse` walks. */
  readonly #firstBlock: number;

  static of(ammo: AmmoModule): Heap {
    const heap = heaps.get(ammo) ?? new Heap(ammo);
    heaps.set(ammo, heap);
    return heap;
  }

  private constructor(ammo: AmmoModule) {
    this.ammo = ammo;
    this.reserve(0, "a physics world");
    this.#firstBlock = ammo._malloc(64);
    this.#vectors = [0, 1, 2].map(() => new ammo.btVector3(0, 0, 0));
    this.#transform = new ammo.btTransform();
  }

  /** One of three scratch vectors, valid until its slot is used again. */
  vector(value: Vec3, slot: 0 | 1 | 2 = 0): Ammo.btVector3 {
    this.writeVector(this.ammo.getPointer(this.#vectors[slot]), value);
    return this.#vectors[slot];
  }

  /** The scratch transform, valid until the next call. */
  transform({ position, rotation: { x, y, z, w } }: Pose): Ammo.btTransform {
    const address = this.ammo.getPointer(this.#transform);
    const floats = this.ammo.HEAPF32, at = address >>> 2;
    floats[at] = 1 - 2 * (y * y + z * z);
    floats[at + 1] = 2 * (x * y - z * w);
    floats[at + 2] = 2 * (x * z + y * w);
    floats[at + 4] = 2 * (x * y + z * w);
    floats[at + 5] = 1 - 2 * (x * x + z * z);
    floats[at + 6] = 2 * (y * z - x * w);
    floats[at + 8] = 2 * (x * z - y * w);
    floats[at + 9] = 2 * (y * z + x * w);
    floats[at + 10] = 1 - 2 * (x * x + y * y);
    this.writeVector(address + 48, position);
    return this.#transform;
  }

  /**
   * The address of a member that a getter has returned. The bindings would keep its wrapper for
   * ever, since only its owner is destroyed.
   */
  addressOf(member: Ammo.btVector3 | Ammo.btTransform): number {
    const address = this.ammo.getPointer(member);
    // The package's types leave these two out.
    const type = Reflect.get(this.ammo, "getClass")(member);
    delete Reflect.get(this.ammo, "getCache")(type)[address];
    return address;
  }

  word(address: number): number {
    return this.ammo.HEAPU32[address >>> 2];
  }

  setWord(address: number, value: number): void {
    this.ammo.HEAPU32[address >>> 2] = value;
  }

  float(address: number): number {
    return this.ammo.HEAPF32[address >>> 2];
  }

  setFloat(address: number, value: number): void {
    this.ammo.HEAPF32[address >>> 2] = value;
  }

  readVector(address: number, out: Vec3): Vec3 {
    const floats = this.ammo.HEAPF32, at = address >>> 2;
    out.x = floats[at];
    out.y = floats[at + 1];
    out.z = floats[at + 2];
    return out;
  }

  writeVector(address: number, { x, y, z }: Vec3): void {
    const floats = this.ammo.HEAPF32, at = address >>> 2;
    floats[at] = x;
    floats[at + 1] = y;
    floats[at + 2] = z;
  }

  /** Reads a `btTransform`: three rows of four floats, then the origin. */
  readPose(address: number, out: Pose): Pose {
    const floats = this.ammo.HEAPF32, at = address >>> 2;
    const xx = floats[at], xy = floats[at + 1], xz = floats[at + 2];
    const yx = floats[at + 4], yy = floats[at + 5], yz = floats[at + 6];
    const zx = floats[at + 8], zy = floats[at + 9], zz = floats[at + 10];

    // Each form is the rotation times one of its own components. The largest loses least.
    let x, y, z, w;
    if (xx + yy + zz > 0) x = zy - yz, y = xz - zx, z = yx - xy, w = 1 + xx + yy + zz;
    else if (xx >= yy && xx >= zz) x = 1 + xx - yy - zz, y = xy + yx, z = xz + zx, w = zy - yz;
    else if (yy >= zz) x = xy + yx, y = 1 - xx + yy - zz, z = yz + zy, w = xz - zx;
    else x = xz + zx, y = yz + zy, z = 1 - xx - yy + zz, w = yx - xy;

    const { rotation } = out, size = Math.sqrt(x * x + y * y + z * z + w * w);
    rotation.x = x / size;
    rotation.y = y / size;
    rotation.z = z / size;
    rotation.w = w / size;
    this.readVector(address + 48, out.position);
    return out;
  }

  /** Throws unless `bytes` more will fit. Bullet itself never checks an allocation. */
  reserve(bytes: number, purpose: string): void {
    const block = this.ammo._malloc(bytes + HEADROOM);
    if (block === 0) {
      throw new RopekitError(
        "limit",
        `ammo.js has no memory left for ${purpose}; it can use 2 GiB at most. ` +
          `Call dispose() on worlds that are done with, and remove unused level geometry.`,
      );
    }
    this.free(block);
  }

  free(block: number): void {
    // This build exports no `free`. Destroying an untyped pointer does the same.
    this.ammo.destroy(this.ammo.wrapPointer(block, Reflect.get(this.ammo, "VoidPtr")));
  }

  /** A function pointer that takes so many integers and returns one. It is never freed. */
  callback(count: number, run: (...values: number[]) => number): number {
    // The package's types leave `addFunction` out.
    return Reflect.get(this.ammo, "addFunction")(run, "i".repeat(count + 1));
  }

  /** Walks dlmalloc's blocks. Each follows a word that holds its size and two in-use bits. */
  bytesInUse(): number {
    const words = this.ammo.HEAPU32;
    let total = 0;
    for (let at = (this.#firstBlock >>> 2) - 1; (words[at] & 3) !== 0 && words[at] >= 8;) {
      const size = words[at] - (words[at] & 7);
      if (words[at] & 2) total += size;
      at += size / 4;
    }
    return total;
  }
}
