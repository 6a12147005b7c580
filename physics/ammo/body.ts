import { type BodyId, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { BackendBody, BackendBodyDefinition } from "../backend.ts";
import { findLevelContacts, type LevelContact } from "../collision/contacts/level_contacts.ts";
import type { Scene } from "../collision/scene.ts";
import { SkinnedPart } from "../collision/skinned_part.ts";
import { stillness } from "../motion.ts";
import { halfExtent } from "../shapes/extent.ts";
import type { BodyMode, Motion } from "../world.ts";
import type { Heap } from "./heap.ts";
import { CollisionObject } from "./layout.ts";
import { LevelManifolds } from "./level_manifolds.ts";
import type { Manifolds } from "./manifolds.ts";
import { Flag, Member } from "./member.ts";

/** Bullet's activation states. */
const Activation = { awake: 1, asleep: 2, disabled: 5 } as const;

/** In m/s and rad/s. Bullet's own 0.8 and 1 would freeze a crate that is being dragged. */
const SLEEP_SPEED = 0.06;
const SLEEP_SPIN = 0.12;

/**
 * A body that stays within this many metres and radians for this many seconds is only trembling on
 * its contacts. It may then sleep at speeds this many times as high.
 */
const TREMBLE = { distance: 0.01, angle: 0.04, seconds: 0.5, allowance: 10 };

/** In metres: the level makes a contact from this near, and as much further as a step can turn it. */
const CONTACT_REACH = 0.01;

const STILL: Motion = { linear: vec.ZERO, angular: vec.ZERO };

/** What a body needs of its world. */
export interface Home {
  readonly heap: Heap;
  readonly manifolds: Manifolds;
  readonly slop: number;
  /** Puts it into Bullet's world, as its mode is now, or takes it out. */
  enter(body: AmmoBody): void;
  leave(body: AmmoBody): void;
  /** It is about to be destroyed. */
  forget(body: AmmoBody): void;
}

/** One rigid body in Bullet. */
export class AmmoBody extends Member implements BackendBody {
  readonly id: BodyId;
  readonly layer: number;
  readonly mask: number;
  /** The bodies that it passes through. */
  readonly ignored = new Set<BodyId>();
  readonly levelManifolds: LevelManifolds;
  /** The least of its parts' thicknesses, in metres. */
  readonly thickness: number;
  /** Its pose and its motion when its contacts with the level were last found. */
  readonly start = pose.identity();
  readonly approach = stillness();
  /** Its spin as the last step ended. */
  readonly lastSpin = vec.of();
  /** Whether it, or the level, has changed since. */
  hasStaleContacts = true;
  /** Whether it was awake as the last step began. */
  isStepping = false;

  readonly #home: Home;
  readonly #parts: SkinnedPart[];
  /** In metres: how far its surface can move when it turns by a radian. */
  readonly #sweepRadius: number;
  #mode: BodyMode = "absent";
  #mass = 1;
  #inertia = vec.ZERO;
  readonly #restingPlace = pose.identity();
  #secondsInPlace = 0;
  readonly #poseAddress: number;
  readonly #linearAddress: number;
  readonly #angularAddress: number;
  readonly #gravityAddress: number;

  constructor(home: Home, definition: BackendBodyDefinition) {
    const { heap } = home, { shape, damping, freedom } = definition;
    super(heap, shape, definition, "another body");

    this.id = definition.id;
    this.layer = definition.layer;
    this.mask = definition.mask;
    this.levelManifolds = new LevelManifolds(home, this);
    this.#home = home;
    this.#parts = SkinnedPart.of(shape);
    this.thickness = Math.min(...this.#parts.map(({ thickness }) => thickness));
    this.#sweepRadius = shape.kind === "sphere" ? 0 : vec.length(halfExtent(shape));
    this.#poseAddress = heap.addressOf(this.raw.getWorldTransform());
    this.#linearAddress = heap.addressOf(this.raw.getLinearVelocity());
    this.#angularAddress = heap.addressOf(this.raw.getAngularVelocity());
    this.#gravityAddress = heap.addressOf(this.raw.getGravity());

    this.raw.setSleepingThresholds(SLEEP_SPEED, SLEEP_SPIN);
    // Bullet's damping is the share that is lost in a second.
    this.raw.setDamping(-Math.expm1(-damping.linear), -Math.expm1(-damping.angular));
    this.raw.setLinearFactor(heap.vector(freedom.linear));
    this.raw.setAngularFactor(heap.vector(freedom.angular));
  }

  get mode(): BodyMode {
    return this.#mode;
  }

  get mass(): number {
    return this.#mass;
  }

  setMode(mode: BodyMode): void {
    // Bullet's world sorts bodies by kind as they are added.
    if (this.#mode !== "absent") this.#home.leave(this);
    this.#mode = mode;
    this.setMass(this.#mass, this.#inertia);
    this.setMotion(STILL);

    // To Bullet a kinematic body is always asleep. Otherwise it would keep all that it touches
    // awake, and have its velocity replaced by a coarse difference of 32-bit poses.
    this.raw.forceActivationState(Activation.asleep);
    if (mode === "dynamic") this.setAwake(true);
    if (mode !== "absent") this.#home.enter(this);
  }

  setMass(mass: number, inertia: Vec3): void {
    const { raw, heap } = this, share = this.#mode === "dynamic" ? 1 : 0;
    this.#mass = mass;
    this.#inertia = inertia;
    raw.setMassProps(share * mass, heap.vector(vec.scale(inertia, share)));
    raw.updateInertiaTensor();
    raw.setCollisionFlags(
      (share ? 0 : Flag.kinematic) | (this.restitution > 0 ? Flag.contactCallback : 0),
    );
    // Bullet keeps gravity as a force, which it works out only when gravity is set.
    raw.setGravity(heap.vector(heap.readVector(this.#gravityAddress, vec.of())));
  }

  pose(out: Pose): Pose {
    return this.heap.readPose(this.#poseAddress, out);
  }

  place(at: Pose): void {
    this.raw.setCenterOfMassTransform(this.heap.transform(at));
    this.hasStaleContacts = true;
  }

  motion(out: Motion): Motion {
    this.heap.readVector(this.#linearAddress, out.linear);
    this.heap.readVector(this.#angularAddress, out.angular);
    return out;
  }

  setMotion({ linear, angular }: Motion): void {
    this.heap.writeVector(this.#linearAddress, linear);
    this.heap.writeVector(this.#angularAddress, angular);
  }

  /** The velocity of a point of it. */
  velocityAt(point: Vec3): Vec3 {
    const { linear, angular } = this.motion(stillness());
    return vec.add(
      linear,
      vec.cross(angular, vec.subtract(point, this.pose(pose.identity()).position)),
    );
  }

  isAwake(): boolean {
    const state = this.heap.word(this.address + CollisionObject.activation);
    return state !== Activation.asleep && state !== Activation.disabled;
  }

  setAwake(awake: boolean): void {
    if (awake) return this.raw.activate(true);
    this.setMotion(STILL);
    this.raw.forceActivationState(Activation.asleep);
  }

  override destroy(): void {
    this.#home.forget(this);
    super.destroy();
  }

  /** Where it touches the level, or may in a step of `seconds`. */
  findContacts(scene: Scene, seconds: number): LevelContact[] {
    const at = this.pose(this.start), { angular } = this.motion(this.approach);
    const reach = CONTACT_REACH + this.#sweepRadius * Math.min(1, vec.length(angular) * seconds);
    const find = (part: SkinnedPart) => findLevelContacts(scene, part.place(at), this.mask, reach);
    return this.#parts.length === 1 ? find(this.#parts[0]) : this.#parts.flatMap(find);
  }

  /** Called after each step that it was awake for. */
  endStep(): void {
    this.heap.readVector(this.#angularAddress, this.lastSpin);
  }

  /** Called for each step that it is awake for, once its contacts are found. */
  watchForRest(seconds: number): void {
    const { start } = this;
    const wasTrembling = this.#secondsInPlace >= TREMBLE.seconds;
    const isInPlace =
      vec.distance(start.position, this.#restingPlace.position) < TREMBLE.distance &&
      Math.abs(quat.dot(start.rotation, this.#restingPlace.rotation)) > Math.cos(TREMBLE.angle / 2);

    this.#secondsInPlace = isInPlace ? this.#secondsInPlace + seconds : 0;
    if (!isInPlace) pose.copy(start, this.#restingPlace);

    const isTrembling = this.#secondsInPlace >= TREMBLE.seconds;
    if (isTrembling === wasTrembling) return;
    const allowance = isTrembling ? TREMBLE.allowance : 1;
    this.raw.setSleepingThresholds(SLEEP_SPEED * allowance, SLEEP_SPIN * allowance);
  }
}
