import { type BodyId, type Pose, pose, RopekitError, vec, type Vec3 } from "../../common/mod.ts";
import type { Backend } from "../backend.ts";
import { boundsAround, boundsBetween, emptyBounds, SweptBounds } from "../collision/bounds.ts";
import { SceneQueries } from "../collision/queries.ts";
import { Scene } from "../collision/scene.ts";
import { Solid } from "../collision/solid.ts";
import { stillness } from "../motion.ts";
import type {
  BodyMode,
  Collider,
  Engine,
  Impact,
  Motion,
  Queries,
  QueryFilter,
  StaticId,
  StaticOptions,
} from "../world.ts";
import { Body, type BodyDefinition } from "./body.ts";
import { readImpacts } from "./impacts.ts";
import { hashStatic } from "./level_hash.ts";
import { alongSurface } from "./tunnel_guard.ts";

/** Bodies this near to something, in metres, may be resting on it. */
const WAKE_REACH = 0.05;

/** Keeps a back end, which moves bodies, in step with the scene, which answers queries. */
export class WorldEngine implements Engine {
  /** All that queries can find. */
  readonly scene: Scene;

  readonly #backend: Backend;
  readonly #statics = new Map<StaticId, { solid: Solid; hash: number }>();
  readonly #bodies = new Map<BodyId, Body>();
  readonly #dynamic = new Set<Body>();
  readonly #kinematic = new Set<Body>();
  /** For a body, those that it passes through. */
  readonly #ignored = new Map<BodyId, Set<BodyId>>();
  readonly #reach = new SweptBounds();
  readonly #bounds = emptyBounds();
  /** The true poses of the bodies that seem to be elsewhere. It is a stack, since queries can nest. */
  readonly #homes: Pose[] = [];
  #homesInUse = 0;
  #staticsVersion = 0;
  #disposed = false;

  constructor(backend: Backend, scene: Scene) {
    this.#backend = backend;
    this.scene = scene;
  }

  get isShared(): boolean {
    return this.#backend.isShared === true;
  }

  get staticsVersion(): number {
    return this.#staticsVersion;
  }

  addStatic(
    options: Required<Omit<StaticOptions, "name">> & Pick<StaticOptions, "name">,
  ): StaticId {
    this.assertLive();
    const { shape, position, rotation, friction, restitution, layer, name } = options;
    const id = this.#staticsVersion + 1 as StaticId;
    const collider = { body: null, static: id, shape, position, rotation, friction, layer };
    this.#backend.addStatic({ ...collider, restitution, name });

    const solid = new Solid(collider);
    this.#statics.set(id, { solid, hash: hashStatic(collider, restitution) });
    this.scene.add(solid);
    this.#wakeAround(solid);
    this.#staticsVersion++;
    return id;
  }

  removeStatic(id: StaticId): void {
    this.assertLive();
    const solid = this.#statics.get(id)?.solid;
    if (!solid) throw new RopekitError("stale-id", `This world has no level geometry ${id}.`);

    this.#statics.delete(id);
    this.#backend.removeStatic(id);
    this.scene.remove(solid);
    this.#wakeAround(solid);
    this.#staticsVersion++;
  }

  staticsHash(): number {
    let sum = 0;
    for (const { hash } of this.#statics.values()) sum = (sum + hash) >>> 0;
    return sum;
  }

  /** Adds a body under the id that the room gave it. */
  addBody(id: BodyId, definition: BodyDefinition, at: Pose, mode: BodyMode): void {
    this.assertLive();
    if (this.#bodies.has(id)) {
      throw new RopekitError(
        "wrong-state",
        `Body ${id} is already in this world, which serves one room at a time.`,
      );
    }
    this.#bodies.set(id, new Body(this.#backend, id, definition, at));
    this.setMode(id, mode);
  }

  removeBody(id: BodyId): void {
    // A game may dispose of its world before it closes the room.
    if (this.#disposed) return;

    for (const other of this.#ignored.get(id) ?? []) this.setColliding(id, other, true);
    this.setMode(id, "absent");
    this.body(id).inBackend.destroy();
    this.#bodies.delete(id);
    this.#ignored.delete(id);
  }

  /** A body that becomes dynamic is awake and still. */
  setMode(id: BodyId, mode: BodyMode): void {
    const body = this.body(id), before = body.mode;
    if (before === mode) return;

    this.#dynamic.delete(body);
    this.#kinematic.delete(body);
    body.setMode(mode);
    if (before === "absent") this.scene.add(body.solid);
    if (before !== "absent" || mode === "kinematic") this.#wakeAround(body.solid);
    if (mode === "absent") this.scene.remove(body.solid);
    else (mode === "dynamic" ? this.#dynamic : this.#kinematic).add(body);
  }

  setMass(id: BodyId, mass: number): void {
    this.body(id).setMass(mass);
    this.setAwake(id, true);
  }

  setColliding(first: BodyId, second: BodyId, collide: boolean): void {
    // A pair is forgotten when either body is removed, so there may be nothing left to undo.
    if (collide === !this.#ignored.get(first)?.has(second)) return;

    for (const [id, other] of [[first, second], [second, first]]) {
      const ignored = this.#ignored.get(id) ?? new Set();
      if (collide) ignored.delete(other);
      else this.#ignored.set(id, ignored.add(other));
      this.setAwake(id, true);
    }
    this.#backend.setColliding(first, second, collide);
  }

  pose(id: BodyId, out: Pose): Pose {
    return pose.copy(this.body(id).solid.collider, out);
  }

  /** Puts a body somewhere at once. Queries see it there; its velocity is kept. */
  place(id: BodyId, at: Pose): void {
    const body = this.body(id);
    const present = body.mode !== "absent";
    if (present) this.#wakeAround(body.solid);
    body.target = null;
    body.place(at);
    if (present) this.#wakeAround(body.solid);
  }

  /** Has a kinematic body arrive at `at` by the end of the next step, carrying what is on it. */
  moveTo(id: BodyId, at: Pose): void {
    const body = this.body(id);
    if (body.mode === "kinematic") body.target = pose.copy(at);
    else this.place(id, at);
  }

  motion(id: BodyId, out: Motion): Motion {
    return this.body(id).motion(out);
  }

  setMotion(id: BodyId, motion: Motion): void {
    const body = this.body(id);
    body.setAwake(true);
    body.setMotion(motion);
  }

  /** Applies N·s at a point in the world, or at the centre of mass. Also wakes it. */
  applyImpulse(id: BodyId, impulse: Vec3, point?: Vec3): void {
    const body = this.body(id);
    body.setAwake(true);
    body.applyImpulse(impulse, point ?? body.centre.position);
  }

  lean(id: BodyId, impulse: Vec3, point: Vec3): void {
    // Not as a force: friction does not see a force's torque, and a crate under one walks away.
    const body = this.body(id);
    if (body.isAwake) body.applyImpulse(impulse, point);
  }

  inverseInertia(id: BodyId, out: Vec3): Vec3 {
    return this.body(id).inverseInertia(out);
  }

  responseAt(id: BodyId, point: Vec3, direction: Vec3): number {
    const body = this.body(id);
    return vec.dot(body.velocityAt(point, body.responseTo(direction, point)), direction);
  }

  isAwake(id: BodyId): boolean {
    const body = this.body(id);
    return body.mode === "kinematic" ? body.wasMoving : body.isAwake;
  }

  /** The dynamic bodies that are being simulated. */
  awakeBodies(): BodyId[] {
    return this.#awake().map(({ id }) => id);
  }

  /** The same, with no list made. */
  forEachAwake(visit: (id: BodyId) => void): void {
    for (const body of this.#dynamic) if (body.isAwake) visit(body.id);
  }

  setAwake(id: BodyId, awake: boolean): void {
    this.body(id).setAwake(awake);
  }

  /** Advances the simulation by exactly `seconds`, in one step. */
  step(seconds: number): void {
    this.assertLive();
    if (!(seconds > 0)) return;

    // A kinematic body moves after the solver has run, as dynamic ones do, so that what stands on
    // it keeps exactly its place.
    for (const body of this.#kinematic) if (body.aim(seconds)) this.#wakeAround(body.solid);
    for (const body of this.#dynamic) if (body.wasMoving || body.isAwake) body.noteApproach();

    this.#backend.step(seconds);

    for (const body of this.#kinematic) {
      if (body.target) body.place(body.target);
      body.target = null;
    }
    const awake = this.#awake();
    if (awake.length > 0) this.#follow(awake, seconds);
  }

  impacts(minImpulse: number): Impact[] {
    this.assertLive();
    return readImpacts(this.#backend, this.#bodies, minImpulse);
  }

  /** Runs `query` while some bodies seem to be elsewhere. The simulation is not disturbed. */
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

  hasBodyNear(point: Vec3, range: number): boolean {
    return this.scene.hasBodyIn(boundsAround(point, range, this.#bounds));
  }

  /** The bodies whose bounds are within `range` of a point on every axis. */
  bodiesNear(point: Vec3, range: number): BodyId[] {
    this.assertLive();
    return this.scene.near(boundsAround(point, range, this.#bounds), vec.ZERO, { statics: false })
      .map(({ collider }) => collider.body!);
  }

  dispose(): void {
    if (this.#disposed) return;
    for (const id of this.#bodies.keys()) this.removeBody(id);
    for (const id of this.#statics.keys()) this.removeStatic(id);
    this.#backend.dispose();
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
    for (const body of this.#dynamic) if (body.isAwake) awake.push(body);
    return awake;
  }

  /** Brings the scene up to date with the back end, and takes back any move through a wall. */
  #follow(awake: readonly Body[], seconds: number): void {
    const fast = new Set<BodyId>();
    for (const body of awake) {
      body.inBackend.pose(body.centre);
      body.followCentre();
      body.resistRolling(this.#backend.gravity, seconds);
      if (body.guard.isFast(body.centre)) fast.add(body.id);
    }

    for (const body of awake) {
      const { id, guard, centre, mask, inBackend } = body;
      if (guard.letsPass(centre)) continue;

      // Only what stood nearly still can be swept against where it is now.
      const blocks = (other: BodyId) =>
        !fast.has(other) && (this.body(other).mask & body.solid.collider.layer) !== 0 &&
        !this.#ignored.get(id)?.has(other);
      const stop = (normal: Vec3) => {
        const { linear, angular } = inBackend.motion(stillness());
        inBackend.setMotion({ linear: alongSurface(linear, normal, body.freedom.linear), angular });
      };
      if (!guard.correct(this.scene, centre, { mask, bodies: fast.has(id) && blocks }, stop)) {
        continue;
      }
      inBackend.place(centre);
      body.followCentre();
    }
  }

  /** An engine does not notice when a sleeping body's support moves or goes. */
  #wakeAround(solid: Solid): void {
    if (this.#dynamic.size === 0) return;
    const reach = this.#reach.set(solid.bounds, vec.ZERO, WAKE_REACH);
    for (const body of this.#dynamic) if (reach.meets(body.solid.bounds)) body.setAwake(true);
  }
}
