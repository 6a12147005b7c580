import { quat, vec, type Vec3 } from "../../common/mod.ts";
import { addScaled, cross, scale } from "./in_place.ts";
import type { CheckedEnd } from "./options.ts";
import type { TiedBody } from "./tied_body.ts";

/** A shorter span, in metres, counts as this long in its sideways stiffness, which stays finite. */
const SHORTEST_SPAN = 0.01;

/** One end of a link in a substep: where it is, and what a pull there does to its body. */
export class End {
  body: TiedBody | null = null;
  /** In the world. */
  readonly position = vec.of();

  /** From the body's centre of mass to the end. */
  readonly #arm = vec.of();
  /** The way the rope pulls; zero when the span has no length. */
  readonly #direction = vec.of();
  /** The angular impulse and the spin that a pull of 1 N·s gives. */
  readonly #lever = vec.of();
  readonly #spin = vec.of();
  #span = 0;

  /** For an end that no pull moves: how it goes on through the tick, in m/s. */
  readonly #velocity = vec.of();
  #timeInTick = 0;
  /** For an end on a kinematic body: where the last tick found it, and how far it had come. */
  #lastSeen: Vec3 | null = null;
  #lastTravel = 0;

  constructor(public options: CheckedEnd) {}

  /** Its body, if a pull can move that. */
  get load(): TiedBody | null {
    return this.body?.mode === "dynamic" ? this.body : null;
  }

  /** In m/s, for an end that no pull moves. */
  get anchorSpeed(): number {
    return vec.length(this.#velocity);
  }

  /** Says whether the end is being moved by something other than the solver. */
  startTick(seconds: number): boolean {
    this.#timeInTick = 0;
    if (this.body?.mode !== "kinematic") {
      this.#lastSeen = null;
      vec.copy(this.body ? vec.ZERO : this.options.velocity, this.#velocity);
      return !vec.equal(this.#velocity, vec.ZERO);
    }

    // The engine's velocity for a kinematic body depends on how and when in the tick it is moved,
    // so the end's own path is used. The lesser of two ticks' travel leaves out a teleport.
    this.locate();
    const seen = this.#lastSeen ??= vec.copy(this.position);
    const travel = vec.distance(this.position, seen), before = this.#lastTravel;
    addScaled(vec.copy(this.position, this.#velocity), seen, -1);
    scale(this.#velocity, travel > 0 ? Math.min(1, before / travel) / seconds : 0);
    vec.copy(this.position, seen);
    this.#lastTravel = travel;
    return travel > 0;
  }

  locate(): void {
    const { body, options, position } = this;
    if (!body) return void vec.copy(options.point, position);

    quat.rotate(body.pose.rotation, options.point, this.#arm);
    addScaled(vec.copy(body.pose.position, position), this.#arm, 1);
    addScaled(position, this.#velocity, this.#timeInTick);
  }

  /** Points the rope at `target`, and returns the distance to it. */
  aim(target: Vec3): number {
    addScaled(vec.copy(target, this.#direction), this.position, -1);
    this.#span = vec.length(this.#direction);
    scale(this.#direction, this.#span > 1e-9 ? 1 / this.#span : 0);
    cross(this.#arm, this.#direction, this.#lever);
    return this.#span;
  }

  /** Tells the body of the tension that it hangs by. */
  brace(tension: number, drag: number): void {
    const body = this.load;
    if (!body) return;

    const sideways = tension / Math.max(this.#span, SHORTEST_SPAN);
    const arm = vec.length(this.#arm);
    body.swayStiffness += sideways;
    body.turnStiffness += tension * arm + sideways * arm * arm;
    body.drag = Math.max(body.drag, drag);
  }

  /** Call once the body has predicted, and before `coupling` or `pull`. */
  weigh(): void {
    this.load?.spinFrom(this.#lever, this.#spin);
  }

  /** How fast it moves the way the rope pulls, in m/s. */
  approach(): number {
    const body = this.load;
    if (!body) return vec.dot(this.#direction, this.#velocity);
    const { linear, angular } = body.motion;
    return vec.dot(this.#direction, linear) + vec.dot(this.#lever, angular);
  }

  /** What a pull of 1 N·s at `other` adds to this end's `approach`. */
  coupling(other: End): number {
    const body = this.body;
    if (body !== other.body || body?.mode !== "dynamic") return 0;
    return body.inverseMass * vec.dot(this.#direction, other.#direction) +
      vec.dot(this.#lever, other.#spin);
  }

  wouldWhip(impulse: number, seconds: number): boolean {
    const reach = impulse * seconds * (this.load?.inverseMass ?? 0);
    return reach > 1.5 * Math.max(this.#span, SHORTEST_SPAN);
  }

  pull(impulse: number): void {
    const body = this.load;
    if (!body) return;
    addScaled(body.motion.linear, this.#direction, impulse * body.inverseMass);
    addScaled(body.motion.angular, this.#spin, impulse);
    body.pulled = true;
  }

  advance(seconds: number): void {
    this.#timeInTick += seconds;
    if (!this.body) addScaled(this.options.point, this.#velocity, seconds);
  }
}
