import { type BodyId, type Pose, vec, type Vec3 } from "../common/mod.ts";
import { TICK_SECONDS } from "../net/mod.ts";
import type { BodyInfo, PhysicsWorld } from "../physics/mod.ts";
import { bulkOf } from "./bulk.ts";
import type { HoldPose } from "./grip.ts";

/** What the surface that it lands on is taken to have: the default for level geometry. */
const SURFACE_FRICTION = 0.8;

/** Metres left after each contact, so that the next sweep starts clear. */
const SKIN = 0.0005;

const MAX_SLIDES = 3;

/**
 * A guess at how a released object moves, to draw until the host's answer comes: it falls, and
 * slides on what it meets, without turning.
 */
export class Flight {
  readonly #world: PhysicsWorld;
  readonly #grip: HoldPose;
  readonly #body: BodyId;
  readonly #info: BodyInfo;
  #velocity: Vec3;
  #previous: Vec3;
  #pose: Pose;
  #ticks = 0;

  constructor(
    world: PhysicsWorld,
    grip: HoldPose,
    launch: { body: BodyId; info: BodyInfo; from: Pose; velocity: Vec3 },
  ) {
    this.#world = world;
    this.#grip = grip;
    this.#body = launch.body;
    this.#info = launch.info;
    this.#velocity = launch.velocity;
    this.#previous = launch.from.position;
    this.#pose = launch.from;
  }

  /** Where it is `age` seconds after it left. The age must not go back. */
  at(age: number): Pose {
    if (this.#info.kinematic) return this.#pose;

    const ticks = age / TICK_SECONDS;
    while (this.#ticks < ticks) this.#step();
    const { position, rotation } = this.#pose;
    return { position: vec.lerp(position, this.#previous, this.#ticks - ticks), rotation };
  }

  #step(): void {
    const { shape, friction } = this.#info, { rotation } = this.#pose;
    const bulk = bulkOf(shape, 0), obstacles = this.#grip.obstaclesOf(this.#body, rotation);
    let position = this.#previous = this.#pose.position;
    let velocity = vec.addScaled(this.#velocity, this.#world.gravity, TICK_SECONDS);

    for (let round = 0, left = TICK_SECONDS; round < MAX_SLIDES; round++) {
      const goal = vec.addScaled(position, velocity, left);
      const hit = this.#world.sweep(bulk, position, goal, obstacles);
      position = hit
        ? vec.addScaled(vec.lerp(position, goal, hit.fraction), hit.normal, SKIN)
        : goal;
      if (!hit) break;

      // Coulomb friction: the speed lost along a surface is in proportion to that lost into it.
      const impact = -vec.dot(velocity, hit.normal);
      const along = vec.addScaled(velocity, hit.normal, impact);
      velocity = vec.subtract(along, vec.limit(along, impact * friction * SURFACE_FRICTION));
      left *= 1 - hit.fraction;
    }

    this.#pose = this.#grip.withinTethers(this.#body, { position, rotation });
    const pull = vec.subtract(this.#pose.position, position);
    this.#velocity = vec.addScaled(velocity, pull, 1 / TICK_SECONDS);
    this.#ticks++;
  }
}
