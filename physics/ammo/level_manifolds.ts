import { pose, vec, type Vec3 } from "../../common/mod.ts";
import type { LevelContact } from "../collision/contacts/level_contacts.ts";
import { addScaled } from "../constraints/in_place.ts";
import type { Collider } from "../world.ts";
import type { AmmoBody, Home } from "./body.ts";
import { bounceOf } from "./bounce.ts";
import type { Heap } from "./heap.ts";
import { Manifold, Point } from "./layout.ts";
import { type Manifolds, pointOf } from "./manifolds.ts";
import type { Member } from "./member.ts";

/** Bullet's own limit on the product of two frictions. */
const MOST_FRICTION = 10;

/** About how much of its mass a body sets against a sideways push at one of its contacts. */
const POINT_SHARE = 0.2;

/** A contact can carry on from one of the last step whose normal agrees this well. */
const SAME_NORMAL = 0.9;

/** In m/s: a contact that starts a step slower than this is holding a load, which has just pushed it. */
const HOLDING_SPEED = 2;

/** A contact that Bullet has been given, and that the next step may carry on from. */
interface Written {
  /** From the body's centre of mass. */
  readonly arm: Vec3;
  readonly normal: Vec3;
  /** The line of its friction, or zero if that is not to be carried on. */
  readonly direction: Vec3;
  readonly address: number;
}

/** What a contact gave in a step, in N·s. */
interface Impulses {
  normal: number;
  friction: Vec3;
}

/** One body's contacts with the level, as manifolds in Bullet's list. */
export class LevelManifolds {
  readonly #heap: Heap;
  readonly #list: Manifolds;
  readonly #slop: number;
  readonly #body: AmmoBody;
  readonly #manifolds: number[] = [];
  #written: Written[] = [];
  /** The length of the step that they were written for. */
  #seconds = 1;
  /** Whether they are enough to keep the body from tipping. */
  #isOnFace = false;

  constructor({ heap, manifolds, slop }: Home, body: AmmoBody) {
    this.#heap = heap;
    this.#list = manifolds;
    this.#slop = slop;
    this.#body = body;
  }

  /** Replaces them, for a step of `seconds`. The solver starts from the last step's impulses. */
  write(contacts: LevelContact[], memberOf: (piece: Collider) => Member, seconds: number): void {
    const heap = this.#heap, { position } = this.#body.start;
    const arms = contacts.map(({ point }) => vec.subtract(point, position));
    const impulses = this.#carryOver(contacts, arms, seconds / this.#seconds);
    this.#written = [];
    this.#seconds = seconds;
    this.#isOnFace = contacts.length >= 3;

    let used = 0, count = 0, manifold = 0;
    contacts.forEach((contact, i) => {
      const level = memberOf(contact.collider);
      if (i === 0 || count === Manifold.capacity || contact.collider !== contacts[i - 1].collider) {
        manifold = this.#manifolds[used++] ??= this.#list.add();
        heap.setWord(manifold + Manifold.objectA, this.#body.address);
        heap.setWord(manifold + Manifold.objectB, level.address);
        count = 0;
      }
      const address = pointOf(manifold, count++);
      heap.setWord(manifold + Manifold.count, count);
      this.#writePoint(address, contact, arms[i], level, impulses[i]);
    });
    while (this.#manifolds.length > used) this.#list.remove(this.#manifolds.pop()!);
  }

  clear(): void {
    for (const manifold of this.#manifolds.splice(0)) this.#list.remove(manifold);
    this.#written = [];
  }

  /** Hands each old contact's impulses to the new one that is nearest to it. */
  #carryOver(contacts: LevelContact[], arms: Vec3[], scale: number): Impulses[] {
    const heap = this.#heap, impulses = contacts.map(() => ({ normal: 0, friction: vec.of() }));

    for (const { arm, normal, direction, address } of this.#written) {
      const impulse = heap.float(address + Point.impulse);
      const heir = impulse > 0 && impulses[nearest(contacts, arms, arm, normal)];
      if (!heir) continue;

      heir.normal += scale * impulse;
      addScaled(heir.friction, direction, scale * heap.float(address + Point.frictionImpulse));
    }
    return impulses;
  }

  #writePoint(
    address: number,
    contact: LevelContact,
    arm: Vec3,
    level: Member,
    last: Impulses,
  ): void {
    const heap = this.#heap, body = this.#body, { point, normal, gap, collider } = contact;
    const onBody = vec.addScaled(point, normal, gap);
    heap.writeVector(address + Point.onA, onBody);
    heap.writeVector(address + Point.onB, point);
    heap.writeVector(address + Point.localA, pose.toLocal(body.start, onBody));
    heap.writeVector(address + Point.localB, pose.toLocal(collider, point));
    heap.writeVector(address + Point.normal, normal);
    // These contacts need no overlap, so a body rests at its true height.
    heap.setFloat(address + Point.distance, gap - this.#slop);

    const velocity = vec.add(body.approach.linear, vec.cross(body.approach.angular, arm));
    const speed = -vec.dot(velocity, normal);
    heap.setFloat(address + Point.restitution, bounceOf(body, level, speed, gap, this.#seconds));
    heap.setFloat(
      address + Point.friction,
      Math.min(body.friction * level.friction, MOST_FRICTION),
    );
    heap.setFloat(address + Point.impulse, last.normal);

    // Friction acts along one line. Bullet takes that of the slide, which at rest is noise, and lets
    // a crate creep down a slope. This is the last impulse, with what more would stop the slide.
    const isHolding = vec.length(velocity) < HOLDING_SPEED;
    // On a face, the spin that a load has just given it will be stopped by the normals, and is no slide.
    const slip = isHolding && this.#isOnFace
      ? vec.add(body.approach.linear, vec.cross(body.lastSpin, arm))
      : velocity;
    const slide = vec.addScaled(slip, normal, -vec.dot(slip, normal));
    const direction = tangentNear(
      normal,
      vec.addScaled(last.friction, slide, -POINT_SHARE * body.mass),
    );
    heap.setWord(address + Point.hasFrictionDirection, 1);
    heap.writeVector(address + Point.frictionDirection, direction);
    heap.setFloat(address + Point.frictionImpulse, vec.dot(last.friction, direction));
    // Where a contact lets go, Bullet leaves the friction that it started from. So that of a blow or
    // a skid, which can be any size, is not carried on.
    this.#written.push({ arm, normal, direction: isHolding ? direction : vec.ZERO, address });
  }
}

/** The index of the contact of like normal whose arm is nearest to `arm`, or -1. */
function nearest(contacts: LevelContact[], arms: Vec3[], arm: Vec3, normal: Vec3): number {
  let found = -1, least = Infinity;
  for (let i = 0; i < arms.length; i++) {
    const x = arms[i].x - arm.x, y = arms[i].y - arm.y, z = arms[i].z - arm.z;
    const squared = x * x + y * y + z * z;
    if (squared >= least || vec.dot(contacts[i].normal, normal) < SAME_NORMAL) continue;
    least = squared;
    found = i;
  }
  return found;
}

/** A unit vector square to `normal`, and as near to `lead` as may be. */
function tangentNear(normal: Vec3, lead: Vec3): Vec3 {
  const across = vec.cross(normal, lead);
  if (vec.length(across) > 1e-9) return vec.normalize(vec.cross(across, normal));
  return vec.normalize(vec.cross(normal, Math.abs(normal.y) < 0.5 ? vec.UP : vec.of(1, 0, 0)));
}
