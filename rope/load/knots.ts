// On the host: the knots that tie ropes to each other. Each is a point with the mass of the rope
// around it. The engine knows nothing of them, so they are moved here, beside its bodies.

import { type BodyId, type Pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import {
  type Carriage,
  FREE,
  type Masses,
  massesOf,
  type Motion,
  type PhysicsWorld,
} from "../../physics/mod.ts";
import type { KnotId } from "../path/stops.ts";
import type { RopePreset } from "../settings.ts";
import type { RopeState } from "../state.ts";

/** In m. */
const LEAST_RADIUS = 0.01;
/** A knot that nothing pulls on sleeps after this many seconds under this many m/s. */
const STILL_SECONDS = 2, STILL_SPEED = 0.015;

export interface Knot {
  position: Vec3;
  velocity: Vec3;
  isAwake: boolean;
  stillFor: number;
  /** In kg. */
  mass: number;
  /** That of the rope which it was first tied on, unless another bears bodies. */
  preset: RopePreset;
}

export class Knots implements Masses {
  readonly all = new Map<KnotId, Knot>();
  readonly #bodies: Masses;

  constructor(private readonly state: RopeState, private readonly physics: PhysicsWorld) {
    this.#bodies = massesOf(physics);
    state.knots.mirror((knot, row) => row || this.all.delete(knot));
    state.wind.mirror(() => this.all.forEach((_, id) => this.setAwake(id, true)));
    state.net.hook("resync", () => this.all.clear());
  }

  /** Gives a knot its mass. One that is new to this host starts as it was last told of. */
  weigh(id: KnotId, mass: number, preset: RopePreset): void {
    const known = this.all.get(id), { knotPlaces } = this.state, last = knotPlaces.sample(id);
    if (known || !last) return void (known && Object.assign(known, { mass, preset }));

    const before = knotPlaces.sample(id, last.tick - 1), position = last.value;
    const velocity = before && !last.resting && before.generation === last.generation
      ? vec.scale(
        vec.subtract(position, before.value),
        1 / (TICK_SECONDS * (last.tick - before.tick)),
      )
      : vec.ZERO;
    this.all.set(id, { position, velocity, isAwake: true, stillFor: 0, mass, preset });
  }

  /** Has them slow down and take on the wind for a step, as their ropes do. */
  lean(seconds: number): void {
    if (this.all.size === 0) return;
    const wind = this.state.windNow;
    for (const knot of this.all.values()) {
      if (!knot.isAwake) continue;
      const { damping, drag } = knot.preset,
        blown = vec.addScaled(knot.velocity, wind, drag * seconds);
      knot.velocity = vec.scale(blown, 1 / (1 + (damping + drag) * seconds));
    }
  }

  /** Moves them on by a substep, as the engine has just moved its bodies. */
  step(seconds: number): void {
    if (this.all.size === 0) return;
    for (const knot of this.all.values()) {
      if (!knot.isAwake) continue;
      knot.velocity = vec.addScaled(knot.velocity, this.physics.gravity, seconds);
      this.#move(knot, seconds);
      knot.stillFor = vec.length(knot.velocity) < STILL_SPEED ? knot.stillFor + seconds : 0;
    }
  }

  /** Those that have fallen below a height. */
  below(height: number): KnotId[] {
    return [...this.all].flatMap(([id, { position }]) => position.y >= height ? [] : id);
  }

  /** Tells of where the tick has left them. */
  publish(): void {
    if (this.all.size === 0) return;
    const { knotPlaces } = this.state;
    for (const [id, knot] of this.all) {
      if (knot.stillFor > STILL_SECONDS) this.setAwake(id, false);
      if (knot.isAwake) knotPlaces.set(id, knot.position);
      else if (!knotPlaces.sample(id)?.resting) knotPlaces.rest(id, knot.position);
    }
  }

  pose(id: BodyId, out: Pose): Pose {
    const knot = this.all.get(id);
    if (!knot) return this.#bodies.pose(id, out);
    vec.copy(knot.position, out.position);
    quat.copy(quat.IDENTITY, out.rotation);
    return out;
  }

  motion(id: BodyId, out: Motion): Motion {
    const knot = this.all.get(id);
    if (!knot) return this.#bodies.motion(id, out);
    vec.copy(knot.velocity, out.linear);
    vec.copy(vec.ZERO, out.angular);
    return out;
  }

  setMotion(id: BodyId, motion: Motion): void {
    const knot = this.all.get(id);
    if (!knot) return this.#bodies.setMotion(id, motion);
    knot.velocity = vec.copy(motion.linear);
    knot.isAwake = true;
  }

  inverseInertia(id: BodyId, out: Vec3): Vec3 {
    return this.all.has(id) ? vec.copy(vec.ZERO, out) : this.#bodies.inverseInertia(id, out);
  }

  isAwake(id: BodyId): boolean {
    return this.all.get(id)?.isAwake ?? this.#bodies.isAwake(id);
  }

  setAwake(id: BodyId, isAwake: boolean): void {
    const knot = this.all.get(id);
    if (!knot) return this.#bodies.setAwake(id, isAwake);
    Object.assign(knot, { isAwake, stillFor: 0, velocity: isAwake ? knot.velocity : vec.ZERO });
  }

  carriage(id: BodyId): Carriage {
    return this.all.has(id) ? FREE : this.#bodies.carriage(id);
  }

  neighbours(id: BodyId): BodyId[] {
    return this.all.has(id) ? [] : this.#bodies.neighbours(id);
  }

  /** It slides along the level, with friction. */
  #move(knot: Knot, seconds: number): void {
    const { radius, collisionMask: mask, friction } = knot.preset;
    const shape = { kind: "sphere", radius: Math.max(radius, LEAST_RADIUS) } as const;

    for (let left = seconds, slides = 0; left > 0 && slides < 3; slides++) {
      const target = vec.addScaled(knot.position, knot.velocity, left);
      const hit = this.physics.sweep(shape, knot.position, target, { bodies: false, mask });
      if (!hit) return void (knot.position = target);

      const into = Math.max(0, -vec.dot(knot.velocity, hit.normal));
      const sliding = vec.addScaled(knot.velocity, hit.normal, into);
      knot.position = vec.lerp(knot.position, target, hit.fraction);
      knot.velocity = vec.subtract(sliding, vec.limit(sliding, friction * into));
      left *= 1 - hit.fraction;
    }
  }
}
