import { type BodyId, type Pose, pose, RopekitError, vec, type Vec3 } from "../../common/mod.ts";
import type { Backend, BodyDefinition } from "../backend.ts";
import type {
  BodyMode,
  Collider,
  Impact,
  Motion,
  Queries,
  QueryFilter,
  StaticId,
  StaticOptions,
} from "../world.ts";
import { Body } from "./body.ts";
import type { BulletWorld } from "./bullet_world.ts";
import { ContactMender } from "./contacts.ts";
import type { Heap } from "./heap.ts";
import { readImpacts } from "./impacts.ts";
import { hashStatic } from "./level_hash.ts";
import { Member } from "./member.ts";
import { boundsBetween, emptyBounds, SweptBounds } from "../collision/bounds.ts";
import { SceneQueries } from "../collision/queries.ts";
import { Scene } from "../collision/scene.ts";
import { Solid } from "../collision/solid.ts";

/** A bit above all layers. Level geometry looks for it alone, so two pieces never form a pair. */
const DYNAMIC_BIT = 0x8000;

/** Bodies this near to something, in metres, may be resting on it. */
const WAKE_REACH = 0.05;

/** Keeps Bullet's world, which moves bodies, in step with the scene, which answers queries. */
export class AmmoEngine implements Backend {
  readonly scene: Scene = new Scene();

  readonly #heap: Heap;
  readonly #world: BulletWorld;
  readonly #mender: ContactMender;
  readonly #members = new Map<number, Member>();
  readonly #statics = new Map<StaticId, { member: Member; hash: number }>();
  readonly #bodies = new Map<BodyId, Body>();
  readonly #dynamic = new Set<Body>();
  readonly #kinematic = new Set<Body>();
  readonly #reach = new SweptBounds();
  readonly #bounds = emptyBounds();
  /** The true poses of the bodies that seem to be elsewhere. It is a stack, since queries can nest. */
  readonly #homes: Pose[] = [];
  #homesInUse = 0;
  #staticsVersion = 0;
  #disposed = false;

  constructor(heap: Heap, world: BulletWorld) {
    this.#heap = heap;
    this.#world = world;
    this.#mender = ContactMender.of(heap);
  }

  get staticsVersion(): number {
    return this.#staticsVersion;
  }

  addStatic(options: Required<Omit<StaticOptions, "name">>, purpose: string): StaticId {
    this.assertLive();
    const { shape, position, rotation, friction, restitution, layer } = options;
    const id = this.#staticsVersion + 1 as StaticId;
    const solid = new Solid({ body: null, static: id, shape, position, rotation, friction, layer });
    const member = new Member(this.#heap, solid, restitution, purpose);

    this.#enrol(member);
    this.#statics.set(id, { member, hash: hashStatic(solid.collider, restitution) });
    this.#world.raw.addRigidBody(member.raw, layer, this.#world.borrowed ? -1 : DYNAMIC_BIT);
    this.scene.add(solid);
    this.#wakeAround(solid);
    this.#staticsVersion++;
    return id;
  }

  removeStatic(id: StaticId): void {
    this.assertLive();
    const member = this.#statics.get(id)?.member;
    if (!member) throw new RopekitError("stale-id", `This world has no level geometry ${id}.`);

    this.#withdraw(member);
    this.#statics.delete(id);
    this.#members.delete(member.address);
    member.destroy();
    this.#staticsVersion++;
  }

  staticsHash(): number {
    let sum = 0;
    for (const { hash } of this.#statics.values()) sum = (sum + hash) >>> 0;
    return sum;
  }

  addBody(id: BodyId, definition: BodyDefinition, at: Pose, mode: BodyMode): void {
    this.assertLive();
    if (this.#bodies.has(id)) {
      throw new RopekitError(
        "wrong-state",
        `Body ${id} is already in this world, which serves one room at a time.`,
      );
    }

    const body = new Body(this.#heap, id, definition, at);
    if (this.#world.borrowed) {
      // Only Bullet can see the game's own walls.
      body.raw.setCcdMotionThreshold(body.guard.safeTravel);
      body.raw.setCcdSweptSphereRadius(body.guard.safeTravel);
    }
    this.#enrol(body);
    this.#bodies.set(id, body);
    this.setMode(id, mode);
  }

  removeBody(id: BodyId): void {
    // A game may dispose of its world before it closes the room.
    if (this.#disposed) return;

    const body = this.body(id);
    this.setMode(id, "absent");
    this.#bodies.delete(id);
    this.#members.delete(body.address);
    body.destroy();
  }

  setMode(id: BodyId, mode: BodyMode): void {
    const body = this.body(id);
    if (body.mode === mode) return;

    this.#dynamic.delete(body);
    this.#kinematic.delete(body);
    if (body.mode !== "absent") this.#withdraw(body);
    body.setMode(mode);
    if (mode === "absent") return;

    const { layer } = body.solid.collider;
    this.#world.raw.addRigidBody(
      body.raw,
      mode === "dynamic" ? layer | DYNAMIC_BIT : layer,
      body.mask,
    );
    this.scene.add(body.solid);
    if (mode === "kinematic") this.#wakeAround(body.solid);
    (mode === "dynamic" ? this.#dynamic : this.#kinematic).add(body);
  }

  setMass(id: BodyId, mass: number): void {
    this.body(id).setMass(mass);
    this.body(id).wake();
  }

  pose(id: BodyId, out: Pose): Pose {
    return pose.copy(this.body(id).solid.collider, out);
  }

  place(id: BodyId, at: Pose): void {
    const body = this.body(id);
    const present = body.mode !== "absent";
    if (present) this.#wakeAround(body.solid);
    body.target = null;
    body.place(at);
    if (present) this.#wakeAround(body.solid);
  }

  moveTo(id: BodyId, at: Pose): void {
    const body = this.body(id);
    if (body.mode === "kinematic") body.target = pose.copy(at);
    else this.place(id, at);
  }

  motion(id: BodyId, out: Motion): Motion {
    return this.body(id).readMotion(out);
  }

  setMotion(id: BodyId, motion: Motion): void {
    const body = this.body(id);
    body.setVelocity(motion);
    body.wake();
  }

  applyImpulse(id: BodyId, impulse: Vec3, point?: Vec3): void {
    const body = this.body(id);
    const arm = point ? vec.subtract(point, body.solid.collider.position) : vec.ZERO;
    body.raw.applyImpulse(this.#heap.vector(impulse, 0), this.#heap.vector(arm, 1));
    body.wake();
  }

  lean(id: BodyId, impulse: Vec3, point: Vec3): void {
    const body = this.body(id);
    if (!body.isAwake) return;
    const arm = vec.subtract(point, body.solid.collider.position);
    // Not as a force: friction does not see a force's torque, and a crate under one walks away.
    body.raw.applyImpulse(this.#heap.vector(impulse, 0), this.#heap.vector(arm, 1));
  }

  inverseInertia(id: BodyId, out: Vec3): Vec3 {
    return this.body(id).inverseInertia(out);
  }

  isAwake(id: BodyId): boolean {
    const body = this.body(id);
    if (body.mode !== "kinematic") return body.isAwake;
    return vec.length(body.approach.linear) + vec.length(body.approach.angular) > 1e-9;
  }

  awakeBodies(): BodyId[] {
    return this.#awake().map(({ id }) => id);
  }

  setAwake(id: BodyId, awake: boolean): void {
    if (awake) this.body(id).wake();
    else this.body(id).sleep();
  }

  step(seconds: number): void {
    this.assertLive();
    if (!(seconds > 0)) return;

    // A kinematic body moves after the solver has run, as dynamic ones do, so that what stands on
    // it keeps exactly its place.
    for (const body of this.#kinematic) if (body.aim(seconds)) this.#wakeAround(body.solid);
    this.#dynamic.forEach((body) => body.noteApproach());

    this.#mender.stepping = { seconds, scene: this.scene, members: this.#members };
    try {
      this.#world.raw.stepSimulation(seconds, 0);
    } finally {
      this.#mender.stepping = null;
    }

    for (const body of this.#kinematic) {
      if (body.target) body.place(body.target);
      body.target = null;
    }
    this.#followDynamicBodies(seconds);
  }

  impacts(minImpulse: number): Impact[] {
    this.assertLive();
    return readImpacts(this.#heap, this.#world.raw.getDispatcher(), this.#members, minImpulse);
  }

  withPoses<T>(poses: ReadonlyMap<BodyId, Pose>, query: () => T): T {
    const moved: Solid[] = [], homes = this.#homes, first = this.#homesInUse;
    try {
      poses.forEach((at, id) => {
        const solid = this.#bodies.get(id)?.solid;
        if (!solid) return;
        pose.copy(solid.collider, homes[this.#homesInUse++] ??= pose.identity());
        moved.push(solid);
        solid.place(at);
      });
      return query();
    } finally {
      moved.forEach((solid, index) => solid.place(homes[first + index]));
      this.#homesInUse = first;
    }
  }

  among(colliders: readonly Collider[]): Queries {
    const scene = new Scene();
    for (const collider of colliders) scene.add(new Solid(collider));
    return new SceneQueries(scene, () => this.assertLive());
  }

  collidersIn(min: Vec3, max: Vec3, filter: QueryFilter = {}): Collider[] {
    this.assertLive();
    return this.scene.near(boundsBetween(min, max, this.#bounds), vec.ZERO, filter)
      .map(({ collider }) => ({ ...collider, ...pose.copy(collider) }));
  }

  /** The bytes of wasm memory in use. The tests for leaks read it. */
  memoryInUse(): number {
    return this.#heap.bytesInUse();
  }

  dispose(): void {
    if (this.#disposed) return;
    for (const id of this.#bodies.keys()) this.removeBody(id);
    for (const id of this.#statics.keys()) this.removeStatic(id);
    this.#world.destroy();
    this.#disposed = true;
  }

  assertLive(): void {
    if (this.#disposed) {
      throw new RopekitError("wrong-state", "This physics world was disposed of.");
    }
  }

  body(id: BodyId): Body {
    const body = this.#bodies.get(id);
    if (body) return body;
    this.assertLive();
    throw new RopekitError("stale-id", `This world has no body ${id}.`);
  }

  #awake(): Body[] {
    const awake: Body[] = [];
    this.#dynamic.forEach((body) => body.isAwake && awake.push(body));
    return awake;
  }

  /** Brings the scene up to date with Bullet, and takes back any move through a wall. */
  #followDynamicBodies(seconds: number): void {
    const fast = new Set<BodyId>(), guarded: Body[] = [];
    for (const body of this.#awake()) {
      const { position } = body.solid.collider;
      vec.copy(position, body.departure);
      body.readPose();
      body.resistRolling(seconds);
      body.watchForRest(seconds);

      const isFast = vec.distance(position, body.departure) > body.guard.safeTravel;
      if (isFast) fast.add(body.id);
      if (isFast || body.guard.isThin) guarded.push(body);
    }

    for (const body of guarded) {
      const { id, guard, solid, departure, mask } = body;

      // Only what stood nearly still can be swept against where it is now.
      const blocks = (other: BodyId) =>
        !fast.has(other) && (this.body(other).mask & solid.collider.layer) !== 0;
      const filter = { mask, bodies: fast.has(id) && blocks };
      const obstacle = guard.obstacle(this.scene, departure, solid.collider, filter);
      if (obstacle) body.stopAt(obstacle);
    }
  }

  #enrol(member: Member): void {
    this.#members.set(member.address, member);
    // Not before it is needed, as it replaces any callback that a game has set on its own ammo.js.
    if (member.needsMending) this.#world.raw.setContactAddedCallback(this.#mender.callback);
  }

  #withdraw(member: Member): void {
    this.#world.raw.removeRigidBody(member.raw);
    this.scene.remove(member.solid);
    this.#wakeAround(member.solid);
  }

  /** Bullet does not notice when a sleeping body's support moves or goes. */
  #wakeAround(solid: Solid): void {
    if (this.#dynamic.size === 0) return;
    const reach = this.#reach.set(solid.bounds, vec.ZERO, WAKE_REACH);
    for (const body of this.#dynamic) if (reach.meets(body.solid.bounds)) body.wake();
  }
}
