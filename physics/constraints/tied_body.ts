import { type BodyId, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import { stillness } from "../motion.ts";
import type { BodyMode, Motion } from "../world.ts";
import { FREE, type Masses } from "./masses.ts";
import { Flight } from "./flight.ts";
import { addScaled, mask, scale } from "../in_place.ts";

/** How a body takes part now, and its mass in kg. */
export interface BodyFacts {
  readonly mode: BodyMode;
  readonly mass: number;
}

/** `undefined` means that the body is gone. */
export type BodyLookup = (body: BodyId) => BodyFacts | undefined;

/** What weighs on a body, in kg, that the engine does not know as bodies. */
export interface Burdens {
  /** Those who stand on it and move with it. Their weight is applied to it elsewhere. */
  riders(body: BodyId): number;
  /** The ropes that hang on it. */
  ropes(body: BodyId): number;
}

export const NO_BURDENS: Burdens = { riders: () => 0, ropes: () => 0 };

/** Below these speeds, in m/s and rad/s, a body counts as still. */
const STILL_SPEED = 0.015;
const STILL_SPIN = 0.04;
/**
 * Joints and contacts pass a part to and fro, so its speed at any moment says little. It is still if
 * it takes more than these seconds to go this many metres or radians.
 */
const CREEP = { seconds: 0.25, distance: 0.01, angle: 0.03 };

/**
 * A rope's inner friction, in m/s² and rad/s², for a drag of `USUAL_DRAG` or more. Unlike drag, it
 * ends a swing in a finite time.
 */
const FRICTION = 0.02, SPIN_FRICTION = 0.15, USUAL_DRAG = 0.2;

/** In m/s²: a body that the engine moves otherwise than gravity by this much has met something. */
const LIGHTEST_TOUCH = 0.2;

/** In rad/s. An engine turns a body by only so much in one step, which must not be a whole tick. */
const FASTEST_FLYING_SPIN = 30;

export function isStill({ linear, angular }: Motion): boolean {
  return vec.length(linear) < STILL_SPEED && vec.length(angular) < STILL_SPIN;
}

/** The solver's copy of a body: read once in a substep, and written at most once. */
export class TiedBody {
  /** That of its centre of mass. */
  readonly pose: Pose = pose.identity();
  carriage = FREE;
  /** After `predict`, the motion that it will have once the engine has added gravity. */
  readonly motion: Motion = stillness();
  mode: BodyMode = "absent";
  mass = 0;
  /** In kg: those who stand on it, whose inertia it shares while it hangs. */
  riders = 0;
  inverseMass = 0;

  /** Whether something changed that must wake it. */
  disturbed = true;
  /** In seconds. */
  stillFor = 0;
  /** In seconds: how much longer its island is calmed. */
  calmFor = 0;
  /** In m/s: how fast it would go in this substep if no rope pulled. */
  freeSpeed = 0;
  /** Whether a constraint pulled on it in this substep. */
  pulled = false;

  /** How hard its taut ropes resist its moving across them, in N/m, and its turning, in N·m/rad. */
  swayStiffness = 0;
  turnStiffness = 0;
  /** The greatest drag of its taut ropes, or -1 when none is taut. */
  drag = -1;
  /** The sum of the velocities of the anchors that it hangs from, and their count. */
  readonly anchorVelocity: Vec3 = vec.of();
  anchors = 0;
  /** The way that motors are drawing it, in which it has no drag. */
  readonly drawn: Vec3 = vec.of();

  /** For a kinematic body: whether the last tick moved it. */
  hasMoved = false;
  /** Its poses as the last two ticks started, the older first, and a tick's length in seconds. */
  readonly #earlier = [pose.identity(), pose.identity()];
  #tick = 1;

  /** In m/s and rad/s: how far its motion is from what the last substep was to leave it with. */
  pushed = 0;
  spun = 0;
  readonly expected: Motion = stillness();
  /** In seconds: how long the engine's steps have found it touching nothing, and fit to fly. */
  clearFor = 0;
  readonly flight: Flight;
  #wasPulled = false;
  readonly #lastPlace = pose.identity();
  #inPlaceFor = 0;

  readonly #ownInverseInertia = vec.of();
  readonly #inverseInertia = vec.of();

  constructor(readonly id: BodyId, private readonly masses: Masses) {
    this.flight = new Flight(id, masses);
  }

  /** Takes in any change of mode or mass, and says whether there was one. */
  refresh(lookup: BodyLookup): boolean {
    const facts = lookup(this.id);
    const mode = facts?.mode ?? "absent", mass = facts?.mass ?? 0;
    if (mode === this.mode && mass === this.mass) return false;

    this.mode = mode;
    this.mass = mass;
    this.inverseMass = 0;
    this.disturbed = true;
    this.#wasPulled = false;
    if (mode !== "absent") this.carriage = this.masses.carriage(this.id);
    if (mode === "dynamic") this.masses.inverseInertia(this.id, this.#ownInverseInertia);
    if (mode === "kinematic") {
      for (const at of [this.pose, ...this.#earlier]) this.masses.pose(this.id, at);
    }
    return true;
  }

  /** Notes where a kinematic body is as a tick starts. */
  follow(seconds: number): void {
    const [oldest, last] = this.#earlier, now = this.pose;
    pose.copy(last, oldest);
    pose.copy(now, last);
    this.masses.pose(this.id, now);
    this.hasMoved = !pose.equal(last, now);
    this.#tick = seconds;
  }

  /**
   * Where a point of a kinematic body is, and how it goes on. The engine's velocity depends on how
   * and when in the tick the body is moved, so the point's own way is used. The lesser of two ticks'
   * travel leaves out a teleport.
   */
  track(point: Vec3, position: Vec3, velocity: Vec3): void {
    const arm = vec.subtract(point, this.carriage.centreOfMass);
    const [oldest, last, now] = [...this.#earlier, this.pose].map((at) => pose.toWorld(at, arm));
    const travel = vec.limit(vec.subtract(now, last), vec.distance(oldest, last));
    vec.copy(now, position);
    vec.copy(vec.scale(travel, 1 / this.#tick), velocity);
  }

  /**
   * As a tick starts: later, a steady load's impulse would look like motion until ropes undid it. A
   * body that `mayTremble` is judged by how far it gets.
   */
  watchForRest(seconds: number, mayTremble: boolean): void {
    const isSlow = isStill(this.masses.motion(this.id, this.motion));
    const onlyCreeps = mayTremble && this.#onlyCreeps(seconds);
    this.stillFor = isSlow || onlyCreeps ? this.stillFor + seconds : 0;
  }

  /** After one of the engine's steps. */
  endStep(seconds: number): void {
    this.flight.settle();
    const { linear, angular } = this.masses.motion(this.id, this.motion);
    const isTouched = vec.distance(linear, this.expected.linear) > LIGHTEST_TOUCH * seconds;
    const needsEngine = isTouched || this.riders > 0 || vec.length(angular) > FASTEST_FLYING_SPIN;
    this.clearFor = needsEngine ? 0 : this.clearFor + seconds;
  }

  read(): void {
    const source = this.flight.isUnderWay ? this.flight : this.masses;
    source.pose(this.id, this.pose);
    source.motion(this.id, this.motion);
    this.pushed = vec.distance(this.motion.linear, this.expected.linear);
    this.spun = vec.distance(this.motion.angular, this.expected.angular);
    this.swayStiffness = this.turnStiffness = 0;
    this.drag = -1;
    this.anchors = 0;
    vec.copy(vec.ZERO, this.anchorVelocity);
    vec.copy(vec.ZERO, this.drawn);
    this.pulled = false;
  }

  /** Tells it of a taut span that meets it at `arm`. `anchor` is the velocity of a fixed far end. */
  brace(tension: number, span: number, arm: Vec3, drag: number, anchor: Vec3 | null): void {
    const sideways = tension / span, reach = vec.length(arm);
    this.swayStiffness += sideways;
    this.turnStiffness += tension * reach + sideways * reach * reach;
    this.drag = Math.max(this.drag, drag);
    if (!anchor) return;
    addScaled(this.anchorVelocity, anchor, 1);
    this.anchors++;
  }

  /** Works out how it would move in this substep if nothing pulled. Drag is against `frame`. */
  predict(gravity: Vec3, frame: Vec3, seconds: number): void {
    const { linear, angular } = this.motion;

    // The engine has moved the body alone. Share what it did, and its gravity, with the riders.
    const mass = this.mass + (this.#wasPulled ? this.riders : 0), share = this.mass / mass;
    scale(linear, share);
    addScaled(linear, this.expected.linear, 1 - share);

    addScaled(linear, frame, -1);
    if (this.drag > 0) this.#slow(seconds);
    addScaled(linear, gravity, seconds * share);

    // A light body between taut ropes vibrates across them faster than a substep can follow, and
    // would gain energy. Where h²k exceeds its inertia, the excess acts as an implicit damper.
    const squared = seconds * seconds;
    this.inverseMass = 1 / Math.max(mass, squared * this.swayStiffness);
    scale(linear, mass * this.inverseMass);
    addScaled(linear, frame, 1);
    mask(linear, this.carriage.freedom.linear);
    this.freeSpeed = vec.length(linear);

    const own = this.#ownInverseInertia, used = this.#inverseInertia;
    const most = 1 / (squared * this.turnStiffness);
    used.x = Math.min(own.x, most);
    used.y = Math.min(own.y, most);
    used.z = Math.min(own.z, most);
    if (vec.equal(own, used)) return;

    quat.rotateBack(this.pose.rotation, angular, angular);
    if (own.x > most) angular.x *= most / own.x;
    if (own.y > most) angular.y *= most / own.y;
    if (own.z > most) angular.z *= most / own.z;
    quat.rotate(this.pose.rotation, angular, angular);
    mask(angular, this.carriage.freedom.angular);
  }

  /** In 1/(kg·m²): its inverse inertia about the axis on which it turns most easily, as braced. */
  get greatestInverseInertia(): number {
    const { x, y, z } = this.#inverseInertia;
    return Math.max(x, y, z);
  }

  /** The spin that an angular impulse gives it. */
  spinFrom(impulse: Vec3, out: Vec3): void {
    quat.rotateBack(this.pose.rotation, impulse, out);
    mask(out, this.#inverseInertia);
    quat.rotate(this.pose.rotation, out, out);
    mask(out, this.carriage.freedom.angular);
  }

  /**
   * Hands the motion back, less the gravity that the engine is about to add. The pulls may not have
   * sped it up beyond `topSpeed`, in m/s.
   */
  write(gravity: Vec3, seconds: number, topSpeed: number): void {
    this.#wasPulled = this.pulled;
    const speed = vec.length(this.motion.linear), most = Math.max(topSpeed, this.freeSpeed);
    if (speed > most) scale(this.motion.linear, most / speed);
    vec.copy(this.motion.linear, this.expected.linear);
    vec.copy(this.motion.angular, this.expected.angular);
    if (!this.pulled) return;

    addScaled(this.motion.linear, gravity, -seconds);
    (this.flight.isUnderWay ? this.flight : this.masses).setMotion(this.id, this.motion);
  }

  #onlyCreeps(seconds: number): boolean {
    const now = this.masses.pose(this.id, this.pose), { position, rotation } = this.#lastPlace;
    const hasLeft = vec.distance(now.position, position) > CREEP.distance ||
      Math.abs(quat.dot(now.rotation, rotation)) < Math.cos(CREEP.angle / 2);
    const stayed = this.#inPlaceFor += seconds;
    if (!hasLeft) return true;

    pose.copy(now, this.#lastPlace);
    this.#inPlaceFor = 0;
    return stayed > CREEP.seconds;
  }

  #slow(seconds: number): void {
    const { motion: { linear, angular }, drag, drawn } = this;
    const roughness = Math.min(1, drag / USUAL_DRAG);
    const spared = vec.dot(linear, drawn) / (vec.dot(drawn, drawn) || 1);

    addScaled(linear, drawn, -spared);
    const slowing = drag + roughness * FRICTION / (vec.length(linear) + STILL_SPEED);
    scale(linear, 1 / (1 + slowing * seconds));
    addScaled(linear, drawn, spared);

    const spinSlowing = drag + roughness * SPIN_FRICTION / (vec.length(angular) + STILL_SPIN);
    scale(angular, 1 / (1 + spinSlowing * seconds));
  }
}
