import { type BodyId, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { BackendBody, BackendBodyDefinition } from "../backend.ts";
import { masked } from "../motion.ts";
import { partsOf } from "../shapes/parts.ts";
import type { BodyMode, Motion } from "../world.ts";
import { describeConvex, finish } from "./colliders.ts";
import { Footing } from "./footing.ts";
import { canYield, Guide } from "./guide.ts";
import type { Rapier } from "./load.ts";
import { Sleep } from "./sleep.ts";
import { MOST_TURN, type Rest, shareSpin, spinBefore } from "./spin.ts";
import type { Stepper } from "./stepper.ts";
import type { Tiles } from "./tiles.ts";
import { wayOutOfWedge } from "./wedge.ts";

/**
 * Rapier turns a contact's point with the body, so under one that rolls a gap of r·ω²·h²/2 seems to
 * open, and the body gains the speed to close it. Substeps keep that speed under this share of r·ω.
 */
const MOST_DIVE = 0.05;

/** In metres: it still sinks a little in each step, and is lifted back to this depth. */
const ROLLING_DEPTH = 0.003;

/** In m/s: a step that changes a velocity by less than this holds no bounce. */
const LEAST_BOUNCE = 1;

/** One convex part of a body. */
export interface BodyPart {
  readonly body: RapierBody;
  readonly collider: Rapier.Collider;
  /** Its place among the body's parts. */
  readonly index: number;
}

/** What a body needs of its world. */
export interface Home {
  readonly stepper: Stepper;
  readonly tiles: Tiles;
  /** It has been destroyed. */
  forget(body: RapierBody): void;
}

/** One rigid body in Rapier. */
export class RapierBody implements BackendBody {
  readonly id: BodyId;
  readonly raw: Rapier.RigidBody;
  readonly parts: readonly BodyPart[];
  readonly sleep: Sleep;
  readonly footing: Footing;
  /** The bodies that it passes through. */
  readonly ignored = new Set<BodyId>();
  mode: BodyMode = "absent";
  mass = 1;
  /** In substeps a second: what it needs for what it touched in the last step, but for the level. */
  rate = 0;
  /** The largest restitution of its contacts in this step. */
  bounciness = 0;

  readonly #home: Home;
  readonly #definition: BackendBodyDefinition;
  readonly #guide: Guide | null;
  readonly #isRound: boolean;
  readonly #pose = pose.identity();
  /** Its velocity as the step began. */
  readonly #approach = vec.of();
  #inertia = vec.of(1, 1, 1);
  #substeps = 1;
  /** Whether it took substeps to roll in the last step. */
  #wasRolling = false;
  #restOfSpin: Rest | null = null;
  /** The length of step that its damping is set for. */
  #dampedFor = 0;

  constructor(home: Home, definition: BackendBodyDefinition) {
    const { rapier, world } = home.stepper, { shape, freedom: { linear, angular } } = definition;
    this.id = definition.id;
    this.#home = home;
    this.#definition = definition;
    this.footing = new Footing(home.tiles, definition);
    this.#isRound = partsOf(shape).some((part) => "radius" in part.shape);

    const isGuided = Guide.isNeededFor(definition.freedom);
    this.raw = world.createRigidBody(
      rapier.RigidBodyDesc.kinematicVelocityBased()
        .setEnabled(false)
        .enabledTranslations(
          isGuided || linear.x > 0,
          isGuided || linear.y > 0,
          isGuided || linear.z > 0,
        )
        .enabledRotations(angular.x > 0, angular.y > 0, angular.z > 0),
    );
    this.#guide = isGuided ? new Guide(home.stepper, this.raw, linear) : null;
    this.sleep = new Sleep(this.raw, home.stepper.gravity);
    this.parts = partsOf(shape).map((part, index) => {
      const description = finish(rapier, describeConvex(rapier, part.shape), part, definition)
        .setActiveHooks(rapier.ActiveHooks.FILTER_CONTACT_PAIRS);
      const collider = world.createCollider(description, this.raw);
      return { body: this, collider, index };
    });
  }

  setMode(mode: BodyMode): void {
    const { raw } = this, { rapier: { RigidBodyType: types }, isFreed } = this.#home.stepper;
    this.mode = mode;
    this.rate = 0;
    this.footing.clear();
    if (isFreed) return;

    raw.setLinvel(vec.ZERO, false);
    raw.setAngvel(vec.ZERO, false);
    raw.setEnabled(mode !== "absent");
    if (mode === "absent") return;
    raw.setBodyType(mode === "dynamic" ? types.Dynamic : types.KinematicVelocityBased, true);
    this.sleep.wake();
  }

  setMass(mass: number, inertia: Vec3): void {
    this.mass = mass;
    this.#inertia = vec.copy(inertia);
    this.raw.setAdditionalMassProperties(mass, vec.ZERO, inertia, quat.IDENTITY, false);
    this.raw.recomputeMassPropertiesFromColliders();
  }

  pose(out: Pose): Pose {
    this.raw.translation(out.position);
    this.raw.rotation(out.rotation);
    return out;
  }

  place(at: Pose): void {
    // Rapier wakes a body that is moved, and all that it touches.
    if (this.mode === "dynamic" && !this.isAwake()) this.sleep.keepAsleep();
    this.raw.setTranslation(at.position, false);
    this.raw.setRotation(at.rotation, false);
    this.#guide?.place(at.position);
  }

  motion(out: Motion): Motion {
    if (this.#home.stepper.isFreed) return out;
    this.raw.linvel(out.linear);
    this.raw.angvel(out.angular);
    return out;
  }

  setMotion({ linear, angular }: Motion): void {
    // A kinematic body sleeps too, and would then push nothing.
    const wakes = this.mode === "kinematic" && vec.length(linear) + vec.length(angular) > 0;
    this.raw.setLinvel(linear, wakes);
    this.raw.setAngvel(angular, wakes);
  }

  isAwake(): boolean {
    return this.mode === "dynamic" && this.sleep.isAwake();
  }

  setAwake(awake: boolean): void {
    if (this.#home.stepper.isFreed) return;
    if (awake) this.sleep.wake();
    else this.sleep.fallAsleep();
  }

  destroy(): void {
    this.#home.stepper.discard(this.raw);
    this.#guide?.destroy();
    this.#home.forget(this);
  }

  get isGuided(): boolean {
    return this.#guide !== null && this.mode === "dynamic";
  }

  /** Whether a push along `normal` at `point` could move it. */
  yieldsTo(normal: Vec3, point: Vec3): boolean {
    const arm = vec.subtract(point, this.raw.translation());
    return this.mode === "dynamic" && canYield(this.#definition.freedom, normal, arm);
  }

  get restitution(): number {
    return this.#definition.restitution;
  }

  /** Whether it is awake, and was touching nothing. */
  get isFalling(): boolean {
    return this.rate === 0 && this.footing.isEmpty && this.isAwake();
  }

  /** Whether Rapier would slow its spin in a step. */
  turnsTooFar(seconds: number): boolean {
    return !this.isFalling && vec.length(this.raw.angvel()) * seconds > MOST_TURN;
  }

  addVelocity(change: Vec3): void {
    const { raw } = this;
    raw.setLinvel(vec.add(raw.linvel(), masked(change, this.#definition.freedom.linear)), false);
  }

  /** Notes where a dynamic body that Rapier is about to move stands, and what it touches there. */
  locate(): void {
    this.sleep.watch(this.pose(this.#pose));
    const contacts = this.footing.update(this.#pose), way = wayOutOfWedge(contacts);
    // The walls are known only where it touches them, so it goes no further than its own size.
    if (way) return this.#shift(vec.limit(way, this.footing.radius));
    if (!this.#wasRolling || contacts.length === 0) return;

    const { gap, normal } = contacts.reduce((a, b) => b.gap < a.gap ? b : a);
    if (gap < -ROLLING_DEPTH) this.#shift(vec.scale(normal, -gap - ROLLING_DEPTH));
  }

  /** Readies it for the step, and gives its speed in m/s. */
  startStep(seconds: number): number {
    const { raw } = this, spin = raw.angvel();
    const rolling = this.#isRound && !this.isFalling
      ? Math.min(vec.length(spin), MOST_TURN / seconds) / (2 * MOST_DIVE)
      : 0;
    const rate = Math.max(this.rate, rolling);
    const substeps = Math.max(1, Math.ceil(rate * seconds - 1e-6));
    if (substeps !== this.#substeps) raw.setAdditionalSolverIterations(substeps - 1);
    this.#substeps = substeps;
    this.#wasRolling = rolling * seconds > 1;
    if (seconds !== this.#dampedFor) this.#setDamping(seconds);

    const { given, rest } = this.isFalling
      ? shareSpin(spin, seconds)
      : { given: vec.limit(spin, MOST_TURN / seconds), rest: null };
    const before = spinBefore(given, this.#pose.rotation, this.#inertia, seconds) ?? given;
    if (!vec.equal(before, spin)) raw.setAngvel(before, false);
    this.#restOfSpin = rest;
    this.rate = 0;
    this.bounciness = 0;
    raw.linvel(this.#approach);
    return vec.length(this.#approach);
  }

  endStep(seconds: number, hasGuests: boolean): void {
    const { raw } = this, { damping, freedom: { angular } } = this.#definition;
    const rest = this.#restOfSpin;
    if (rest) {
      const kept = Math.exp(-damping.angular * seconds);
      raw.setRotation(quat.multiply(rest.turn, raw.rotation()), false);
      raw.setAngvel(vec.addScaled(raw.angvel(), rest.spin, kept), false);
    }
    // The gyroscopic term takes no notice of locks.
    if (angular.x + angular.y + angular.z < 3) raw.setAngvel(masked(raw.angvel(), angular), false);
    if (this.bounciness > 0) this.#rebound(seconds);
    this.#guide?.endStep();
    this.sleep.endStep(hasGuests);
  }

  /**
   * Rapier stops a body for the step in which it bounces, and only then gives it its new velocity. It
   * would lose that step's travel in height, so it is moved on, by more the more it bounces.
   */
  #rebound(seconds: number): void {
    const { raw } = this, velocity = raw.linvel();
    if (vec.distance(velocity, this.#approach) < LEAST_BOUNCE) return;
    const gone = vec.subtract(raw.translation(), this.#pose.position);
    this.#shift(vec.lerp(gone, vec.scale(velocity, seconds), this.bounciness));
  }

  /** Moves it from where it was located, as far as its locks allow. */
  #shift(way: Vec3): void {
    const { position } = this.#pose;
    vec.copy(vec.add(position, masked(way, this.#definition.freedom.linear)), position);
    this.raw.setTranslation(position, false);
  }

  /** Rapier divides a velocity by 1 + d·h in each step. */
  #setDamping(seconds: number): void {
    const { linear, angular } = this.#definition.damping;
    const coefficient = (rate: number) => Math.expm1(Math.min(rate * seconds, 20)) / seconds;
    this.raw.setLinearDamping(coefficient(linear));
    this.raw.setAngularDamping(coefficient(angular));
    this.#dampedFor = seconds;
  }
}
