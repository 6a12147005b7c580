// Mends contacts as Bullet makes them, before its solver sees them.

import { pose, vec, type Vec3 } from "../../common/mod.ts";
import { faceOfBox } from "./large_box.ts";
import type { Heap } from "./heap.ts";
import { approachSpeed } from "./impacts.ts";
import type { Member } from "./member.ts";
import { heightOver } from "../collision/pair.ts";
import type { Scene } from "../collision/scene.ts";
import { surfaceBehindSeam } from "./seams.ts";

/** Byte offsets in a `btManifoldPoint`. The bindings cannot write the last two. */
const Point = {
  localA: 0,
  localB: 16,
  onB: 32,
  onA: 48,
  normal: 64,
  distance: 80,
  restitution: 92,
};

/** Where a contact keeps things when the body is its first object, and when it is its second. */
const A = {
  sign: 1,
  onBody: Point.onA,
  inBody: Point.localA,
  onLevel: Point.onB,
  inLevel: Point.localB,
};
const B = {
  sign: -1,
  onBody: Point.onB,
  inBody: Point.localB,
  onLevel: Point.onA,
  inLevel: Point.localA,
};
type Side = typeof A;

/** Byte offsets in a `btCollisionObjectWrapper`. */
const Wrapper = { shape: 4, object: 8 };

/** Slower impacts, in m/s, do not bounce, or a bouncy body would never come to rest. */
const BOUNCE_SPEED = 1;

/** A world in the middle of a step. */
export interface Stepping {
  seconds: number;
  scene: Scene;
  /** By address. */
  members: ReadonlyMap<number, Member>;
}

// Every body on the floor has its contacts mended at every step, so that is done in place.
const normal = /* @__PURE__ */ vec.of(), place = /* @__PURE__ */ vec.of();
const local = /* @__PURE__ */ vec.of();

const menders = new WeakMap<Heap, ContactMender>();

/** Bullet has one contact callback for all of its worlds, so they share this. */
export class ContactMender {
  /** The world whose contacts are being made. */
  stepping: Stepping | null = null;

  readonly #heap: Heap;
  #callback = 0;

  static of(heap: Heap): ContactMender {
    const mender = menders.get(heap) ?? new ContactMender(heap);
    menders.set(heap, mender);
    return mender;
  }

  private constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** The function pointer to give Bullet. */
  get callback(): number {
    // The package's types leave `addFunction` out.
    return this.#callback ||= Reflect.get(this.#heap.ammo, "addFunction")(
      (point: number, wrapperA: number, _part: number, _index: number, wrapperB: number) => {
        this.#mend(point, wrapperA, wrapperB);
        return 0;
      },
      "iiiiiiii",
    );
  }

  #mend(point: number, wrapperA: number, wrapperB: number): void {
    if (!this.stepping) return;
    const { members, scene, seconds } = this.stepping;
    const words = this.#heap.ammo.HEAPU32;
    const a = members.get(words[(wrapperA + Wrapper.object) >>> 2]);
    const b = members.get(words[(wrapperB + Wrapper.object) >>> 2]);
    if (!a || !b) return;

    if (b.hasRoughContacts) this.#smooth(point, A, a, wrapperA, b, scene);
    else if (a.hasRoughContacts) this.#smooth(point, B, b, wrapperB, a, scene);

    if (a.restitution > 0 || b.restitution > 0) this.#bounce(point, a, b, seconds);
  }

  /** Uses the bouncier of the two. Bullet multiplies them, so no ball would bounce on a plain floor. */
  #bounce(point: number, a: Member, b: Member, seconds: number): void {
    const floats = this.#heap.ammo.HEAPF32;
    const speed = approachSpeed(
      a,
      b,
      this.#read(point + Point.onB),
      this.#read(point + Point.normal),
    );

    // The solver takes the speed that would close a gap off the rebound, so that is added here.
    const closing = Math.max(0, floats[(point + Point.distance) >>> 2]) / seconds;
    const bounces = speed > Math.max(BOUNCE_SPEED, closing);
    floats[(point + Point.restitution) >>> 2] = bounces
      ? Math.max(a.restitution, b.restitution) + closing / speed
      : 0;
  }

  /** Makes a contact with the level anew, against the plane of the surface that is really there. */
  #smooth(
    point: number,
    side: Side,
    body: Member,
    wrapper: number,
    level: Member,
    scene: Scene,
  ): void {
    const heap = this.#heap, { collider } = body.solid;
    scaleBy(heap.readVector(point + Point.normal, normal), side.sign);
    heap.readVector(point + side.onLevel, place);
    const surface = level.solid.triangles
      ? surfaceBehindSeam(scene, vec.copy(place), vec.copy(normal), collider.position)
      : faceOfBox(level.solid.collider, place, collider.position);
    if (!surface) return;

    // On a round body, another normal means another point.
    const piece = heap.ammo.HEAPU32[(wrapper + Wrapper.shape) >>> 2];
    const rounding = body.shape.rounding.get(piece) ?? 0;
    heap.readVector(point + side.onBody, place);
    if (rounding > 0) shift(place, vec.subtract(normal, surface.normal), rounding);

    // Now and then Bullet's point lies outside the body, and would jolt it up off the surface.
    const height = heightOver(surface, place);
    const distance = Math.max(height, body.solid.heightAbove(surface));

    shift(place, surface.normal, distance - height);
    heap.writeVector(point + side.onBody, place);
    heap.writeVector(point + side.inBody, pose.toLocal(collider, place, local));

    shift(place, surface.normal, -distance);
    heap.writeVector(point + side.onLevel, place);
    heap.writeVector(point + side.inLevel, pose.toLocal(level.solid.collider, place, local));

    heap.writeVector(point + Point.normal, scaleBy(vec.copy(surface.normal, normal), side.sign));
    heap.ammo.HEAPF32[(point + Point.distance) >>> 2] = distance;
  }

  #read(address: number): Vec3 {
    return this.#heap.readVector(address, vec.of());
  }
}

function scaleBy(vector: Vec3, factor: number): Vec3 {
  vector.x *= factor;
  vector.y *= factor;
  vector.z *= factor;
  return vector;
}

function shift(point: Vec3, along: Vec3, by: number): void {
  point.x += along.x * by;
  point.y += along.y * by;
  point.z += along.z * by;
}
