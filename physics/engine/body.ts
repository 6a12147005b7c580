import { type BodyId, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import type { Backend, BackendBody } from "../backend.ts";
import type { BodyInfo } from "../bodies/api.ts";
import { Solid } from "../collision/solid.ts";
import { masked, motionBetween, stillness } from "../motion.ts";
import { halfExtent } from "../shapes/extent.ts";
import { inertiaPerKilogram } from "../shapes/inertia.ts";
import { centredOn, partsOf } from "../shapes/parts.ts";
import type { BodyMode, Motion } from "../world.ts";
import { TunnelGuard } from "./tunnel_guard.ts";

/** All that makes up a body. Values are already checked. */
export type BodyDefinition = Omit<BodyInfo, "kind" | "kinematic" | "suspended">;

/** The coefficient of rolling resistance, as on firm earth. Without it a barrel rolls for ever. */
const ROLLING_RESISTANCE = 0.03;

const STILL: Motion = { linear: vec.ZERO, angular: vec.ZERO };

/**
 * One rigid body. The back end moves its centre of mass. Queries, and everyone else, see its shape's
 * origin.
 */
export class Body {
  readonly id: BodyId;
  readonly mask: number;
  readonly solid: Solid;
  /** In metres: none of it is further than this from its origin. */
  readonly radius: number;
  readonly inBackend: BackendBody;
  readonly guard: TunnelGuard;
  /** In its own frame. */
  readonly centreOfMass: Vec3;
  /** 1 for each of the world's axes that it may move along or turn about, and 0 for the others. */
  readonly freedom: Motion;
  /** Where its centre of mass is. */
  readonly centre = pose.identity();
  /** Its centre's motion as the last step began. */
  readonly approach = stillness();
  /** Whether it had any. */
  wasMoving = false;
  /** Where a kinematic body's origin is to be after the next step. */
  target: Pose | null = null;

  #mode: BodyMode = "absent";
  #mass = 0;
  readonly #inertiaPerKilogram: Vec3;
  /** Of its widest round piece, or 0 when it has none. */
  readonly #rollingRadius: number;
  readonly #isCentred: boolean;
  readonly #damping: number;

  constructor(backend: Backend, id: BodyId, definition: BodyDefinition, at: Pose) {
    const { friction, restitution, layer, mask, centreOfMass, damping, locked } = definition;
    const shape = centredOn(definition.shape, centreOfMass);
    const freedom = { linear: freeAxes(locked.position), angular: freeAxes(locked.rotation) };

    this.id = id;
    this.mask = mask;
    this.radius = vec.length(halfExtent(definition.shape));
    this.centreOfMass = centreOfMass;
    this.freedom = freedom;
    this.#damping = damping.linear;
    this.#isCentred = shape === definition.shape;
    this.#inertiaPerKilogram = inertiaPerKilogram(shape);
    this.#rollingRadius = Math.max(
      ...partsOf(shape).map((part) => "radius" in part.shape ? part.shape.radius : 0),
    );
    this.guard = new TunnelGuard(shape, freedom.linear);
    this.solid = new Solid({
      body: id,
      static: null,
      shape: definition.shape,
      friction,
      layer,
      ...pose.identity(),
    });
    this.inBackend = backend.addBody({
      id,
      shape,
      friction,
      restitution,
      layer,
      mask,
      damping,
      freedom,
    });
    this.setMass(definition.mass);
    this.place(at);
  }

  get mode(): BodyMode {
    return this.#mode;
  }

  get isAwake(): boolean {
    return this.#mode === "dynamic" && this.inBackend.isAwake();
  }

  setMode(mode: BodyMode): void {
    this.#mode = mode;
    this.target = null;
    this.inBackend.setMode(mode);
    this.noteApproach();
  }

  setMass(mass: number): void {
    this.#mass = mass;
    this.inBackend.setMass(mass, vec.scale(this.#inertiaPerKilogram, mass));
  }

  setAwake(awake: boolean): void {
    if (this.#mode === "dynamic") this.inBackend.setAwake(awake);
  }

  inverseInertia(out: Vec3): Vec3 {
    const { x, y, z } = vec.scale(this.#inertiaPerKilogram, this.#mass);
    return vec.copy(vec.of(1 / x, 1 / y, 1 / z), out);
  }

  /** Puts its origin somewhere at once. */
  place(at: Pose): void {
    this.inBackend.place(pose.copy(this.#centreAt(at), this.centre));
    this.solid.place(at);
    this.guard.restart(this.centre);
  }

  /** Shows queries where `centre` has moved to. */
  followCentre(): void {
    const { centre } = this;
    if (this.#isCentred) return this.solid.place(centre);
    const position = pose.toWorld(centre, vec.scale(this.centreOfMass, -1));
    this.solid.place({ position, rotation: centre.rotation });
  }

  /** That of its origin. */
  motion(out: Motion): Motion {
    this.inBackend.motion(out);
    if (!this.#isCentred) vec.copy(this.velocityAt(this.solid.collider.position, out), out.linear);
    return out;
  }

  /** That of its origin. */
  setMotion({ linear, angular }: Motion): void {
    const arm = vec.subtract(this.centre.position, this.solid.collider.position);
    const swing = vec.cross(masked(angular, this.freedom.angular), arm);
    this.setCentreMotion({ linear: vec.add(linear, swing), angular });
  }

  /** What its locks forbid is left out. */
  setCentreMotion({ linear, angular }: Motion): void {
    const { freedom } = this;
    this.inBackend.setMotion({
      linear: masked(linear, freedom.linear),
      angular: masked(angular, freedom.angular),
    });
  }

  /** The velocity of a point of it, when its centre has this motion. */
  velocityAt(point: Vec3, { linear, angular }: Motion): Vec3 {
    return vec.add(linear, vec.cross(angular, vec.subtract(point, this.centre.position)));
  }

  /** The motion that an impulse at a point adds to its centre's. */
  responseTo(impulse: Vec3, point: Vec3): Motion {
    if (this.#mode !== "dynamic") return STILL;
    const { freedom, centre: { position, rotation } } = this;
    const torque = masked(vec.cross(vec.subtract(point, position), impulse), freedom.angular);
    const spin = masked(quat.rotateBack(rotation, torque), this.inverseInertia(vec.of()));
    return {
      linear: masked(vec.scale(impulse, 1 / this.#mass), freedom.linear),
      angular: masked(quat.rotate(rotation, spin), freedom.angular),
    };
  }

  applyImpulse(impulse: Vec3, point: Vec3): void {
    const now = this.inBackend.motion(stillness()), added = this.responseTo(impulse, point);
    this.inBackend.setMotion({
      linear: vec.add(now.linear, added.linear),
      angular: vec.add(now.angular, added.angular),
    });
  }

  /** Gives a kinematic body the velocity that takes it to its target. Returns whether it moves. */
  aim(seconds: number): boolean {
    if (!this.target && !this.wasMoving) return false;
    const { target, centre, inBackend } = this;
    inBackend.setMotion(target ? motionBetween(centre, this.#centreAt(target), seconds) : STILL);
    this.noteApproach();
    return this.wasMoving;
  }

  /** A step is about to begin. */
  noteApproach(): void {
    const { linear, angular } = this.inBackend.motion(this.approach);
    this.wasMoving = vec.length(linear) + vec.length(angular) > 1e-9;
  }

  /** Slows a round body's spin, by as much as its contacts bore it during the last step. */
  resistRolling(gravity: Vec3, seconds: number): void {
    if (this.#rollingRadius === 0) return;
    const { linear, angular } = this.inBackend.motion(stillness());
    const coasting = vec.scale(this.approach.linear, Math.exp(-this.#damping * seconds));
    const free = vec.addScaled(coasting, masked(gravity, this.freedom.linear), seconds);

    const axis = quat.rotateBack(this.centre.rotation, vec.normalize(angular));
    const inertia = vec.dot(axis, masked(axis, this.#inertiaPerKilogram));
    if (inertia === 0) return;
    const loss = ROLLING_RESISTANCE * this.#rollingRadius * vec.distance(linear, free) / inertia;
    this.inBackend.setMotion({ linear, angular: vec.subtract(angular, vec.limit(angular, loss)) });
  }

  #centreAt(origin: Pose): Pose {
    if (this.#isCentred) return origin;
    return { position: pose.toWorld(origin, this.centreOfMass), rotation: origin.rotation };
  }
}

function freeAxes(locked: readonly string[]): Vec3 {
  return vec.of(...["x", "y", "z"].map((axis) => locked.includes(axis) ? 0 : 1));
}
