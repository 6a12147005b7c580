import { type BodyId, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { BodyDefinition } from "../backend.ts";
import { motionBetween, stillness } from "../motion.ts";
import type { BodyMode, Hit, Motion } from "../world.ts";
import type { Heap } from "./heap.ts";
import { inertiaPerKilogram } from "./inertia.ts";
import { Activation, Flag, Member } from "./member.ts";
import { partsOf, Solid } from "../collision/solid.ts";
import { TunnelGuard } from "./tunnel_guard.ts";

/** In m/s and rad/s. Bullet's own 0.8 and 1 would freeze a crate that is being dragged. */
const SLEEP_SPEED = 0.06;
const SLEEP_SPIN = 0.12;

/**
 * A body that stays within this many metres and radians for this many seconds is only trembling on
 * its contacts. It may then sleep at speeds this many times as high.
 */
const TREMBLE = { distance: 0.01, angle: 0.04, seconds: 0.5, allowance: 10 };

/** The share of its spin that a body loses each second. */
const SPIN_DAMPING = 0.05;

/** The coefficient of rolling resistance, as on firm earth. Without it a barrel rolls for ever. */
const ROLLING_RESISTANCE = 0.03;

/** A step cut to less than this share went nowhere. */
const STALLED = 1e-3;

const STILL: Motion = { linear: vec.ZERO, angular: vec.ZERO };

/** One rigid body. */
export class Body extends Member {
  readonly id: BodyId;
  readonly mask: number;
  readonly guard: TunnelGuard;
  /** Where the last step found it. */
  readonly departure: Vec3 = vec.of();
  /** Where a kinematic body is to be after the next step. */
  target: Pose | null = null;

  #mode: BodyMode = "absent";
  #mass: number;
  readonly #restingPlace = pose.identity();
  #secondsInPlace = 0;
  /** Whether `approach` is all zeros. It is known only while the body is dynamic. */
  #wasStill = false;
  readonly #inertiaPerKilogram: Vec3;
  /** Of its widest round piece, or 0 when it has none. */
  readonly #rollingRadius: number;
  readonly #poseAddress: number;
  readonly #linearAddress: number;
  readonly #angularAddress: number;
  readonly #gravityAddress: number;

  constructor(heap: Heap, id: BodyId, definition: BodyDefinition, at: Pose) {
    const { shape, friction, layer, restitution } = definition;
    const solid = new Solid({ body: id, static: null, shape, friction, layer, ...pose.copy(at) });
    super(heap, solid, restitution, "another body");

    this.id = id;
    this.mask = definition.mask;
    this.guard = new TunnelGuard(shape);
    this.#mass = definition.mass;
    this.#inertiaPerKilogram = inertiaPerKilogram(shape);
    this.#rollingRadius = Math.max(
      ...partsOf(shape).map((part) => "radius" in part.shape ? part.shape.radius : 0),
    );
    this.#poseAddress = heap.addressOf(this.raw.getWorldTransform());
    this.#linearAddress = heap.addressOf(this.raw.getLinearVelocity());
    this.#angularAddress = heap.addressOf(this.raw.getAngularVelocity());
    this.#gravityAddress = heap.addressOf(this.raw.getGravity());

    this.raw.setSleepingThresholds(SLEEP_SPEED, SLEEP_SPIN);
    this.raw.setDamping(0, SPIN_DAMPING);
  }

  get mode(): BodyMode {
    return this.#mode;
  }

  get isAwake(): boolean {
    return this.#mode === "dynamic" && this.raw.isActive();
  }

  /** The body must be out of Bullet's world, which sorts bodies by kind as they are added. */
  setMode(mode: BodyMode): void {
    this.#mode = mode;
    this.target = null;
    this.setMass(this.#mass);
    this.setVelocity(STILL);
    this.readMotion(this.approach);
    this.#wasStill = true;

    // To Bullet a kinematic body is always asleep. Otherwise it would keep all that it touches
    // awake, and have its velocity replaced by a coarse difference of 32-bit poses.
    this.raw.forceActivationState(mode === "dynamic" ? Activation.awake : Activation.asleep);
    this.wake();
  }

  setMass(mass: number): void {
    const simulated = this.#mode === "dynamic" ? mass : 0;
    this.#mass = mass;
    this.raw.setMassProps(
      simulated,
      this.heap.vector(vec.scale(this.#inertiaPerKilogram, simulated)),
    );
    this.raw.updateInertiaTensor();
    this.setFlags(this.#mode === "dynamic" ? 0 : Flag.kinematic);
    // Bullet keeps gravity as a force, which it works out only when gravity is set.
    this.raw.setGravity(this.heap.vector(this.heap.readVector(this.#gravityAddress, vec.of())));
  }

  inverseInertia(out: Vec3): Vec3 {
    const { x, y, z } = vec.scale(this.#inertiaPerKilogram, this.#mass);
    return vec.copy(vec.of(1 / x, 1 / y, 1 / z), out);
  }

  place(at: Pose): void {
    this.raw.setCenterOfMassTransform(this.heap.transform(at));
    this.solid.place(at);
  }

  /** Shows queries where Bullet has moved it. */
  readPose(): void {
    this.solid.place(this.heap.readPose(this.#poseAddress, this.solid.collider));
  }

  /** Takes back the part of the last step that lay beyond an obstacle. */
  stopAt({ fraction, normal, body }: Hit): void {
    const { position, rotation } = this.solid.collider;
    const travel = vec.subtract(position, this.departure);
    this.place({ position: vec.addScaled(this.departure, travel, fraction), rotation });
    if (fraction > STALLED || body !== null) return;

    // It began the step against the obstacle, and Bullet did not hold it. Left with its speed, it
    // would hang there, falling ever faster.
    const { linear, angular } = this.readMotion(stillness());
    this.setVelocity({
      linear: vec.addScaled(linear, normal, -Math.min(0, vec.dot(linear, normal))),
      angular,
    });
  }

  /** Slows a round body's spin, by as much as its contacts bore it during the last step. */
  resistRolling(seconds: number): void {
    if (this.#rollingRadius === 0) return;
    const { linear, angular } = this.readMotion(stillness());
    const gravity = this.heap.readVector(this.#gravityAddress, vec.of());
    const borne = vec.distance(linear, vec.addScaled(this.approach.linear, gravity, seconds));

    const { x, y, z } = this.#inertiaPerKilogram;
    const loss = ROLLING_RESISTANCE * this.#rollingRadius * borne / Math.min(x, y, z);
    this.setVelocity({ linear, angular: vec.subtract(angular, vec.limit(angular, loss)) });
  }

  /** Called after each step that it was awake for. */
  watchForRest(seconds: number): void {
    const { collider } = this.solid;
    const wasTrembling = this.#secondsInPlace >= TREMBLE.seconds;
    const isInPlace =
      vec.distance(collider.position, this.#restingPlace.position) < TREMBLE.distance &&
      Math.abs(quat.dot(collider.rotation, this.#restingPlace.rotation)) >
        Math.cos(TREMBLE.angle / 2);

    this.#secondsInPlace = isInPlace ? this.#secondsInPlace + seconds : 0;
    if (!isInPlace) pose.copy(collider, this.#restingPlace);

    const isTrembling = this.#secondsInPlace >= TREMBLE.seconds;
    if (isTrembling === wasTrembling) return;
    const allowance = isTrembling ? TREMBLE.allowance : 1;
    this.raw.setSleepingThresholds(SLEEP_SPEED * allowance, SLEEP_SPIN * allowance);
  }

  /** Called before each step. Most bodies are asleep, and have nothing new to note. */
  noteApproach(): void {
    const isStill = this.heap.isZero(this.#linearAddress) && this.heap.isZero(this.#angularAddress);
    if (!(isStill && this.#wasStill)) this.readMotion(this.approach);
    this.#wasStill = isStill;
  }

  readMotion(out: Motion): Motion {
    this.heap.readVector(this.#linearAddress, out.linear);
    this.heap.readVector(this.#angularAddress, out.angular);
    return out;
  }

  setVelocity({ linear, angular }: Motion): void {
    this.heap.writeVector(this.#linearAddress, linear);
    this.heap.writeVector(this.#angularAddress, angular);
  }

  /** Gives a kinematic body the velocity that takes it to its target. Returns whether it moves. */
  aim(seconds: number): boolean {
    const motion = this.target ? motionBetween(this.solid.collider, this.target, seconds) : STILL;
    this.setVelocity(motion);
    this.readMotion(this.approach);
    return vec.length(motion.linear) + vec.length(motion.angular) > 1e-9;
  }

  wake(): void {
    if (this.#mode === "dynamic") this.raw.activate(true);
  }

  sleep(): void {
    if (this.#mode !== "dynamic") return;
    this.setVelocity(STILL);
    this.raw.forceActivationState(Activation.asleep);
  }
}
