import { type BodyId, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import { type BodyMode, type Engine, type Motion, stillness } from "../../physics/mod.ts";
import { addScaled, scale } from "./in_place.ts";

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

/** A rope's inner friction, in m/s² and rad/s². Unlike drag, it ends a swing in a finite time. */
const FRICTION = 0.02;
const SPIN_FRICTION = 0.15;

export function isStill({ linear, angular }: Motion): boolean {
  return vec.length(linear) < STILL_SPEED && vec.length(angular) < STILL_SPIN;
}

/** The solver's copy of a body: read once in a substep, and written at most once. */
export class TiedBody {
  readonly pose = pose.identity();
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
  /** In m/s: how fast it would go in this substep if no link pulled. */
  freeSpeed = 0;
  /** Whether a link pulled on it in this substep. */
  pulled = false;

  /** How hard its taut links resist its moving across them, in N/m, and its turning, in N·m/rad. */
  swayStiffness = 0;
  turnStiffness = 0;
  /** The greatest drag of its taut links, or -1 when none is taut. */
  drag = -1;

  /** The velocity that the last substep was to leave it with, if a link pulled on it then. */
  readonly #lastLinear = vec.of();
  #wasPulled = false;

  readonly #ownInverseInertia = vec.of();
  readonly #inverseInertia = vec.of();

  constructor(readonly id: BodyId, private readonly engine: Engine) {}

  /** Takes in a kinematic pose, and any change of mode or mass. Says whether there was a change. */
  refresh(lookup: BodyLookup): boolean {
    const facts = lookup(this.id);
    const mode = facts?.mode ?? "absent", mass = facts?.mass ?? 0;
    if (mode === "kinematic") this.engine.pose(this.id, this.pose);
    if (mode === this.mode && mass === this.mass) return false;

    this.mode = mode;
    this.mass = mass;
    this.inverseMass = 0;
    this.disturbed = true;
    this.#wasPulled = false;
    if (mode === "dynamic") this.engine.inverseInertia(this.id, this.#ownInverseInertia);
    return true;
  }

  /** As a tick starts: later, a steady load's impulse would look like motion until links undid it. */
  watchForRest(seconds: number): void {
    const isStillNow = isStill(this.engine.motion(this.id, this.motion));
    this.stillFor = isStillNow ? this.stillFor + seconds : 0;
  }

  read(): void {
    this.engine.pose(this.id, this.pose);
    this.engine.motion(this.id, this.motion);
    this.swayStiffness = this.turnStiffness = 0;
    this.drag = -1;
    this.pulled = false;
  }

  /** Works out how the body would move in this substep if no link pulled. */
  predict(gravity: Vec3, seconds: number): void {
    const { linear, angular } = this.motion;

    // The engine has moved the body alone. Share what it did, and its gravity, with the riders.
    const mass = this.mass + (this.#wasPulled ? this.riders : 0), share = this.mass / mass;
    scale(linear, share);
    addScaled(linear, this.#lastLinear, 1 - share);

    if (this.drag >= 0) {
      const slowing = this.drag + FRICTION / (vec.length(linear) + STILL_SPEED);
      const spinSlowing = this.drag + SPIN_FRICTION / (vec.length(angular) + STILL_SPIN);
      scale(linear, 1 / (1 + slowing * seconds));
      scale(angular, 1 / (1 + spinSlowing * seconds));
    }
    addScaled(linear, gravity, seconds * share);

    // A light body between taut links vibrates across them faster than a substep can follow, and
    // would gain energy. Where h²k exceeds its inertia, the excess acts as an implicit damper.
    const squared = seconds * seconds;
    this.inverseMass = 1 / Math.max(mass, squared * this.swayStiffness);
    scale(linear, mass * this.inverseMass);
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
  }

  /** The spin that an angular impulse gives it. */
  spinFrom(impulse: Vec3, out: Vec3): void {
    quat.rotateBack(this.pose.rotation, impulse, out);
    out.x *= this.#inverseInertia.x;
    out.y *= this.#inverseInertia.y;
    out.z *= this.#inverseInertia.z;
    quat.rotate(this.pose.rotation, out, out);
  }

  /**
   * Hands the motion back, less the gravity that the engine is about to add. The pulls may not have
   * sped it up beyond `topSpeed`, in m/s.
   */
  write(gravity: Vec3, seconds: number, topSpeed: number): void {
    this.#wasPulled = this.pulled;
    if (!this.pulled) return;

    const speed = vec.length(this.motion.linear), most = Math.max(topSpeed, this.freeSpeed);
    if (speed > most) scale(this.motion.linear, most / speed);
    vec.copy(this.motion.linear, this.#lastLinear);

    addScaled(this.motion.linear, gravity, -seconds);
    this.engine.setMotion(this.id, this.motion);
  }
}
