import { type BodyId, describe, vec, type Vec3 } from "../../common/mod.ts";
import type { Backend, BackendBodyDefinition, BackendContact, BackendStatic } from "../backend.ts";
import type { Scene } from "../collision/scene.ts";
import type { Collider, StaticId } from "../world.ts";
import { AmmoBody, type Home } from "./body.ts";
import { bounceOf } from "./bounce.ts";
import type { BulletWorld } from "./bullet_world.ts";
import { Callbacks, type Owner } from "./callbacks.ts";
import type { Heap } from "./heap.ts";
import { passesNeeded } from "./passes.ts";
import { Manifold, PairCache, Point } from "./layout.ts";
import { Manifolds, pointOf } from "./manifolds.ts";
import { Member } from "./member.ts";

/** A bit above all layers, which dynamic bodies have. In the kit's own world the level looks for it. */
const DYNAMIC_BIT = 0x8000;

/**
 * Bullet as a back end. Bullet finds the contacts between bodies. Its contacts with the level are 32
 * bits wide, and are made a triangle at a time and a point a step, so the kit finds those instead.
 * The level is in Bullet's world all the same, for whatever the game itself puts there.
 */
export class AmmoBackend implements Backend, Home, Owner {
  readonly manifolds: Manifolds;
  readonly slop: number;
  readonly isShared: boolean;

  readonly #world: BulletWorld;
  readonly #scene: Scene;
  readonly #callbacks: Callbacks;
  readonly #statics = new Map<StaticId, Member>();
  readonly #bodies = new Map<BodyId, AmmoBody>();
  readonly #dynamic = new Set<AmmoBody>();
  /** By address. */
  readonly #staticAt = new Map<number, StaticId>();
  readonly #bodyAt = new Map<number, AmmoBody>();
  /** Of the step that is under way. */
  #seconds = 1;
  readonly #memberOf = (piece: Collider) => this.#statics.get(piece.static!)!;

  /** `scene` holds the level. */
  constructor(readonly heap: Heap, world: BulletWorld, scene: Scene, readonly gravity: Vec3) {
    this.#world = world;
    this.slop = world.slop;
    this.isShared = world.borrowed;
    this.#scene = scene;
    this.#callbacks = Callbacks.of(heap);
    this.manifolds = new Manifolds(heap, world.raw.getDispatcher());
    this.#setPairFilter(this.#callbacks.pairFilter);
  }

  addStatic(piece: BackendStatic): void {
    const purpose = piece.name === undefined ? "more level geometry" : describe(piece.name);
    const member = new Member(this.heap, piece.shape, piece, purpose);
    member.raw.setCenterOfMassTransform(this.heap.transform(piece));
    this.#statics.set(piece.static, member);
    this.#staticAt.set(member.address, piece.static);
    this.#callbacks.owners.set(member.address, this);
    this.#world.raw.addRigidBody(member.raw, piece.layer, this.#world.borrowed ? -1 : DYNAMIC_BIT);
    for (const body of this.#dynamic) body.hasStaleContacts = true;
  }

  removeStatic(id: StaticId): void {
    const member = this.#statics.get(id)!;
    for (const body of this.#dynamic) this.#dropContacts(body);
    this.#world.raw.removeRigidBody(member.raw);
    this.#statics.delete(id);
    this.#staticAt.delete(member.address);
    this.#callbacks.owners.delete(member.address);
    member.destroy();
  }

  addBody(definition: BackendBodyDefinition): AmmoBody {
    const body = new AmmoBody(this, definition), { raw } = this.#world;
    if (this.#world.borrowed) {
      // Only Bullet can see the game's own walls.
      body.raw.setCcdMotionThreshold(body.thickness / 4);
      body.raw.setCcdSweptSphereRadius(body.thickness / 4);
    }
    // Not before it is needed, as it replaces any callback that a game has set on its own ammo.js.
    if (body.restitution > 0) raw.setContactAddedCallback(this.#callbacks.contactAdded);

    this.#bodies.set(body.id, body);
    this.#bodyAt.set(body.address, body);
    this.#callbacks.owners.set(body.address, this);
    return body;
  }

  body(id: BodyId): AmmoBody {
    return this.#bodies.get(id)!;
  }

  enter(body: AmmoBody): void {
    const isDynamic = body.mode === "dynamic";
    this.#world.raw.addRigidBody(body.raw, body.layer | (isDynamic ? DYNAMIC_BIT : 0), body.mask);
    if (isDynamic) this.#dynamic.add(body);
  }

  leave(body: AmmoBody): void {
    this.#dropContacts(body);
    this.#world.raw.removeRigidBody(body.raw);
    this.#dynamic.delete(body);
    body.isStepping = false;
  }

  forget({ id, address }: AmmoBody): void {
    this.#bodies.delete(id);
    this.#bodyAt.delete(address);
    this.#callbacks.owners.delete(address);
  }

  setColliding(first: BodyId, second: BodyId, collide: boolean): void {
    const body = this.body(first), change = collide ? "delete" : "add";
    body.ignored[change](second);
    this.body(second).ignored[change](first);
    if (body.mode === "absent") return;

    // Bullet asks about a pair only as it forms.
    this.leave(body);
    this.enter(body);
  }

  step(seconds: number): void {
    let isAnyAwake = false;
    for (const body of this.#dynamic) {
      // One that sleeps needs its contacts too, since a blow wakes it in the middle of a step.
      const isAwake = body.isStepping = body.isAwake();
      if (!isAwake && !body.hasStaleContacts) continue;

      body.levelManifolds.write(body.findContacts(this.#scene, seconds), this.#memberOf, seconds);
      body.hasStaleContacts = isAwake;
      if (isAwake) body.watchForRest(seconds);
      isAnyAwake ||= isAwake;
    }
    if (!isAnyAwake && !this.isShared) return;
    this.#seconds = seconds;

    const settings = this.#world.raw.getSolverInfo(), usual = settings.get_m_numIterations();
    settings.set_m_numIterations(
      Math.max(usual, passesNeeded(this.heap, this.manifolds, this.#bodyAt, seconds)),
    );
    this.#world.raw.stepSimulation(seconds, 0);
    settings.set_m_numIterations(usual);
    for (const body of this.#dynamic) if (body.isStepping) body.endStep();
  }

  contacts(wanted: (body: BodyId, other: BodyId | null) => boolean): BackendContact[] {
    const { heap, manifolds } = this, contacts: BackendContact[] = [];
    for (let i = 0; i < manifolds.count; i++) {
      const manifold = manifolds.at(i), count = heap.word(manifold + Manifold.count);
      if (count === 0) continue;

      const second = heap.word(manifold + Manifold.objectB);
      const body = this.#bodyAt.get(heap.word(manifold + Manifold.objectA))?.id;
      const other = this.#bodyAt.get(second)?.id ?? null,
        level = this.#staticAt.get(second) ?? null;
      if (body === undefined || other === null && level === null || !wanted(body, other)) continue;

      for (let k = 0; k < count; k++) {
        const at = pointOf(manifold, k), impulse = heap.float(at + Point.impulse);
        if (impulse <= 0) continue;
        const point = heap.readVector(at + Point.onB, vec.of());
        const normal = heap.readVector(at + Point.normal, vec.of());
        contacts.push({ body, other, static: level, point, normal, impulse });
      }
    }
    return contacts;
  }

  dispose(): void {
    this.#setPairFilter(0);
    this.#world.destroy();
  }

  mayTouch(first: number, second: number): boolean {
    if (!this.#callbacks.owners.has(second)) return true;
    const body = this.#bodyAt.get(first), other = this.#bodyAt.get(second);
    return body !== undefined && other !== undefined && !body.ignored.has(other.id);
  }

  contactAdded(point: number, first: number, second: number): void {
    const { heap } = this, body = this.#bodyAt.get(first), other = this.#bodyAt.get(second);
    if (!body || !other) return;

    const place = heap.readVector(point + Point.onB, vec.of());
    const closing = vec.subtract(other.velocityAt(place), body.velocityAt(place));
    const speed = vec.dot(closing, heap.readVector(point + Point.normal, vec.of()));
    const gap = heap.float(point + Point.distance);
    heap.setFloat(point + Point.restitution, bounceOf(body, other, speed, gap, this.#seconds));
  }

  #dropContacts(body: AmmoBody): void {
    body.levelManifolds.clear();
    body.hasStaleContacts = true;
  }

  #setPairFilter(filter: number): void {
    const { heap } = this;
    heap.setWord(heap.ammo.getPointer(this.#world.raw.getPairCache()) + PairCache.filter, filter);
  }
}
