import { pose, vec, type Vec3 } from "../../common/mod.ts";
import type { LevelContact } from "../collision/contacts/level_contacts.ts";
import { addScaled, combine, cross, normalize } from "../in_place.ts";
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

/** A contact that Bullet is given, and that the next step may carry on from. */
class Written {
  /** From the body's centre of mass. */
  readonly arm = vec.of();
  readonly normal = vec.of();
  /** The line of its friction, or zero if that is not to be carried on. */
  readonly direction = vec.of();
  address = 0;
}

/** A new contact's arm, and the N·s that it inherits from the last step. */
class Heir {
  readonly arm = vec.of();
  readonly friction = vec.of();
  impulse = 0;
}

// All bodies share these, since each is done with them when its contacts are written.
const heirs: Heir[] = [];
const onBody = /* @__PURE__ */ vec.of(), local = /* @__PURE__ */ vec.of();
const velocity = /* @__PURE__ */ vec.of(), slide = /* @__PURE__ */ vec.of();

const ACROSS = /* @__PURE__ */ vec.of(1, 0, 0);

/** One body's contacts with the level, as manifolds in Bullet's list. */
export class LevelManifolds {
  readonly #heap: Heap;
  readonly #list: Manifolds;
  readonly #slop: number;
  readonly #body: AmmoBody;
  readonly #manifolds: number[] = [];
  /** Only the first `#count` are in use. */
  readonly #written: Written[] = [];
  #count = 0;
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
    const heap = this.#heap;
    this.#carryOver(contacts, seconds / this.#seconds);
    this.#count = contacts.length;
    this.#seconds = seconds;
    this.#isOnFace = contacts.length >= 3;

    let used = 0, count = 0, manifold = 0;
    for (let i = 0; i < contacts.length; i++) {
      const contact = contacts[i];
      const level = memberOf(contact.collider);
      if (i === 0 || count === Manifold.capacity || contact.collider !== contacts[i - 1].collider) {
        manifold = this.#manifolds[used++] ??= this.#list.add();
        heap.setWord(manifold + Manifold.objectA, this.#body.address);
        heap.setWord(manifold + Manifold.objectB, level.address);
        count = 0;
      }
      const written = this.#written[i] ??= new Written();
      written.address = pointOf(manifold, count++);
      heap.setWord(manifold + Manifold.count, count);
      this.#writePoint(written, contact, level, heirs[i]);
    }
    while (this.#manifolds.length > used) this.#list.remove(this.#manifolds.pop()!);
  }

  clear(): void {
    for (const manifold of this.#manifolds.splice(0)) this.#list.remove(manifold);
    this.#count = 0;
  }

  /** Hands each old contact's impulses to the new one that is nearest to it. */
  #carryOver(contacts: LevelContact[], scale: number): void {
    const heap = this.#heap, { position } = this.#body.start;
    for (let i = 0; i < contacts.length; i++) {
      const heir = heirs[i] ??= new Heir();
      combine(contacts[i].point, position, -1, heir.arm);
      heir.impulse =
        heir.friction.x =
        heir.friction.y =
        heir.friction.z =
          0;
    }

    for (let i = 0; i < this.#count; i++) {
      const old = this.#written[i], { direction, address } = old;
      const impulse = heap.float(address + Point.impulse);
      const heir = impulse > 0 && heirOf(old, contacts);
      if (!heir) continue;

      heir.impulse += scale * impulse;
      addScaled(heir.friction, direction, scale * heap.float(address + Point.frictionImpulse));
    }
  }

  #writePoint(written: Written, contact: LevelContact, level: Member, heir: Heir): void {
    const heap = this.#heap, body = this.#body, { point, normal, gap, collider } = contact;
    const { address, direction } = written, { arm, friction } = heir;
    vec.copy(arm, written.arm);
    vec.copy(normal, written.normal);

    heap.writeVector(address + Point.onA, combine(point, normal, gap, onBody));
    heap.writeVector(address + Point.onB, point);
    heap.writeVector(address + Point.localA, pose.toLocal(body.start, onBody, local));
    heap.writeVector(address + Point.localB, pose.toLocal(collider, point, local));
    heap.writeVector(address + Point.normal, normal);
    // These contacts need no overlap, so a body rests at its true height.
    heap.setFloat(address + Point.distance, gap - this.#slop);

    const { linear, angular } = body.approach;
    addScaled(cross(angular, arm, velocity), linear, 1);
    const speed = -vec.dot(velocity, normal);
    heap.setFloat(address + Point.restitution, bounceOf(body, level, speed, gap, this.#seconds));
    heap.setFloat(
      address + Point.friction,
      Math.min(body.friction * level.friction, MOST_FRICTION),
    );
    heap.setFloat(address + Point.impulse, heir.impulse);

    // Friction acts along one line. Bullet takes that of the slide, which at rest is noise, and lets
    // a crate creep down a slope. This is the last impulse, with what more would stop the slide.
    const isHolding = vec.length(velocity) < HOLDING_SPEED;
    // On a face, the spin that a load has just given it will be stopped by the normals, and is no slide.
    if (isHolding && this.#isOnFace) addScaled(cross(body.lastSpin, arm, velocity), linear, 1);
    combine(velocity, normal, -vec.dot(velocity, normal), slide);
    makeTangent(combine(friction, slide, -POINT_SHARE * body.mass, direction), normal);

    heap.setWord(address + Point.hasFrictionDirection, 1);
    heap.writeVector(address + Point.frictionDirection, direction);
    heap.setFloat(address + Point.frictionImpulse, vec.dot(friction, direction));
    // Where a contact lets go, Bullet leaves the friction that it started from. So that of a blow or
    // a skid, which can be any size, is not carried on.
    if (!isHolding) vec.copy(vec.ZERO, direction);
  }
}

/** That of the contact of like normal whose arm is nearest to the old one's. */
function heirOf({ arm, normal }: Written, contacts: LevelContact[]): Heir | undefined {
  let found: Heir | undefined, least = Infinity;
  for (let i = 0; i < contacts.length; i++) {
    const heir = heirs[i];
    const x = heir.arm.x - arm.x, y = heir.arm.y - arm.y, z = heir.arm.z - arm.z;
    const squared = x * x + y * y + z * z;
    if (squared >= least || vec.dot(contacts[i].normal, normal) < SAME_NORMAL) continue;
    least = squared;
    found = heir;
  }
  return found;
}

/** Turns `lead` into the unit vector square to `normal` that is as near to it as may be. */
function makeTangent(lead: Vec3, normal: Vec3): void {
  if (vec.length(cross(normal, lead, lead)) > 1e-9) cross(lead, normal, lead);
  else cross(normal, Math.abs(normal.y) < 0.5 ? vec.UP : ACROSS, lead);
  normalize(lead);
}
